//! What each kind of entry covers, and what the owner and an agent are told of it.

use super::*;
use crate::fixture::{DATA_JSON, reviewing, within};

#[test]
fn an_entry_of_within_has_one_reading() {
    for (entry, seen, hidden) in [
        ("Plan", "Plan.md", "Plan.canvas"),
        ("Plan/", "Plan/a.md", "Plan.md"),
        ("W*", "Work/Pay/a.md", "Home/Work.md"),
    ] {
        let policy = policy(within(entry));
        assert!(
            policy.hides_anything() && !policy.is_hidden(seen),
            "{entry}"
        );
        assert!(policy.is_hidden(hidden), "{entry}");
    }
    assert!(!policy(within("/")).is_hidden("Any/a.md"));
}

#[test]
fn limits_that_cannot_be_meant_are_refused_before_they_are_stored() {
    for list in [hiding, protecting, reviewing, within] {
        list("Work/*.md").check().unwrap();
        for (entry, cause) in [
            ("../Work", "would match nothing"),
            ("C:/Work", "would match nothing"),
            ("a{b", "unclosed alternate group"),
        ] {
            let said = refusal(list(entry).check());
            assert!(said.contains(cause), "{entry}: {said}");
        }
    }
}

#[test]
fn a_reviewed_path_also_makes_a_move_of_the_folders_above_it_wait() {
    let policy = policy(reviewing("Work/Pay"));
    let paths = ["Work/Pay/a.md", "Work", "Work/a.md", "Home"];

    assert_eq!(
        paths.map(|path| policy.is_reviewed(path)),
        [true, true, false, false]
    );
    assert!(!policy.hides_anything());
    assert_refused(
        policy.check_command("app:reload"),
        "forbidden: app:reload could get around",
    );
}

#[test]
fn the_description_has_the_visible_entries_of_each_list() {
    let limits = Limits {
        within: vec![vec!["Work".to_owned(), "Diary".to_owned()]],
        review: vec!["Work/Pay".to_owned(), "Diary/Old".to_owned()],
        ..hiding("Diary")
    };
    let described = policy(limits).describe();

    assert_eq!(described["within"], json!(["Work"]));
    assert_eq!(described["reviewed"], json!(["Work/Pay"]));
    assert_eq!(
        policy(Limits::default()).describe(),
        json!({ "off": [], "protected": [], "some_hidden": false, "commands": "any" })
    );
}

#[test]
fn only_limits_from_the_plugins_settings_count_as_saved() {
    let is_saved = |settings| with_settings(hiding("A"), settings).has_saved_limits();

    assert!(is_saved(json!({ "hidden": ["B"] })));
    assert!(!is_saved(json!({ "port": 27201 })));
}

#[test]
fn another_servers_view_has_its_hide_flags_and_the_shared_settings() {
    let own = Limits {
        hide: vec!["Work/Mine".to_owned()],
        ..within("Work")
    };
    let own = with_settings(own, json!({ "hidden": ["Shared"] }));
    let other = own.with_hide_flags(vec!["Theirs".to_owned()]).unwrap();

    let paths = ["Work/Mine/a.md", "Home/a.md", "Theirs/a.md", "Shared/a.md"];
    assert_eq!(
        paths.map(|path| other.is_hidden(path)),
        [false, false, true, true]
    );
}

#[test]
fn lifting_protection_leaves_hidden_notes_unwritable() {
    let settings = json!({ "protected": ["B"], "hidden": ["C"] });
    let lifted = with_settings(protecting("A"), settings).without_protection();

    let lifted = lifted.unwrap();
    let writable = ["A/x.md", "B/x.md", "C/x.md"].map(|path| lifted.is_writable(path));
    assert_eq!(writable, [true, true, false]);
}

#[test]
fn a_client_has_its_own_limits_and_the_servers_allowed_commands() {
    let allowing = |glob: &str, limits| Limits {
        allow_commands: vec![glob.to_owned()],
        ..limits
    };
    let server = Arc::new(policy(allowing("editor:*", Limits::default())));
    let for_client = |limits| Arc::clone(&server).for_client(&limits).unwrap();

    let ann = for_client(allowing("*", hiding("A")));
    let bob = for_client(hiding("B"));
    assert!(ann.is_hidden("A.md") && !ann.is_hidden("B.md"));
    assert!(bob.is_hidden("B.md") && !bob.is_hidden("A.md"));

    ann.check_command("editor:fold").unwrap();
    assert_refused(
        ann.check_command("app:reload"),
        "forbidden: app:reload could get around",
    );

    // Snapshots are cached by a policy's address.
    assert!(Arc::ptr_eq(&bob, &for_client(hiding("B"))));
    assert!(Arc::ptr_eq(&server, &for_client(Limits::default())));
}

#[test]
fn an_entry_is_idle_if_any_part_of_it_covers_nothing() {
    for (entry, is_idle, near) in [
        ("Diary", false, &[][..]),
        ("Dairy", true, &["Diary"]),
        ("Diary, Helth", true, &["Health.md"]),
        ("Dairy, Helth", true, &["Diary", "Health.md"]),
    ] {
        let settings = json!({ "reviewed": [entry] }).to_string();
        let files = [
            (DATA_JSON, &*settings),
            ("Diary/Monday.md", ""),
            ("Health.md", ""),
        ];
        let coverage = Fixture::new(&files).vault.coverage().unwrap().remove(0);

        assert_eq!(coverage.is_idle(), is_idle, "{entry}");
        assert_eq!(coverage.near, near, "{entry}");
    }
}

#[test]
fn a_policy_is_kept_until_the_settings_change() {
    let vault = Fixture::new(&[(DATA_JSON, r#"{"hidden":["A"]}"#)]);
    let policy = || Arc::clone(&vault.reader().policy);

    let first = policy();
    assert!(first.is_hidden("A.md") && Arc::ptr_eq(&first, &policy()));

    vault.put(DATA_JSON, "{}");
    assert!(!policy().is_hidden("A.md"));
}
