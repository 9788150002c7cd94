mod entries;

use serde_json::json;

use super::*;
#[cfg(unix)]
use crate::changes::append;
use crate::changes::tests::move_note;
use crate::fixture::{Fixture, assert_refused, hiding, path, protecting, refusal};
#[cfg(unix)]
use crate::fixture::{reader_of, write_to};
use crate::reading::Overlay;

const ROOT: &str = "D:\\Vault";

fn policy(limits: Limits) -> Policy {
    Policy::new(&limits, Settings::default(), Path::new(ROOT)).unwrap()
}

fn with_settings(limits: Limits, json: Value) -> Policy {
    Policy::new(
        &limits,
        Settings::parse(&json.to_string()).unwrap(),
        Path::new(ROOT),
    )
    .unwrap()
}

#[test]
fn a_glob_covers_what_the_owner_meant() {
    for (glob, covered, not_covered) in [
        ("Diary", "diary/2026/a.md", "Diary2/a.md"),
        ("Diary/", "Diary/a.md", "in/Diary/a.md"),
        ("Work\\Pay", "Work/Pay/a.md", "Work/a.md"),
        ("D:\\Vault\\Diary", "Diary/a.md", "a.md"),
        ("[[:digit:]]*", "2026/a.md", "Diary/a.md"),
        ("Plan", "Plan.md", "Plan.canvas"),
        ("*.pdf", "a.PDF", "in/a.pdf"),
        ("**/*.pdf", "in/deep/a.pdf", "a.pdf.md.png"),
        ("*/Private", "Work/Private/a.md", "Private/a.md"),
        ("Pl?n", "Plan.md", "Plain.md"),
        ("[old]", "[old]/a.md", "old/a.md"),
        ("か\u{3099}き", "がき/a.md", "かき/a.md"),
    ] {
        let policy = policy(hiding(glob));
        assert!(policy.is_hidden(covered), "{glob} should cover {covered}");
        assert!(
            !policy.is_hidden(not_covered),
            "{glob} should not cover {not_covered}"
        );
    }
}

#[test]
fn flags_and_settings_both_hold() {
    let policy = with_settings(
        protecting("A"),
        json!({ "protected": ["B"], "hidden": ["C"] }),
    );

    let writable = ["A/x.md", "B/x.md", "C/x.md", "D/x.md"].map(|path| policy.is_writable(path));
    assert_eq!(writable, [false, false, false, true]);
    let hidden = ["A/x.md", "B/x.md", "C/x.md"].map(|path| policy.is_hidden(path));
    assert_eq!(hidden, [false, false, true]);
}

#[test]
fn a_folder_is_guarded_if_a_limit_lies_inside_it() {
    for limits in [hiding("in/Diary"), protecting("in/Diary")] {
        let policy = policy(limits);
        assert!(policy.guards_inside("IN"));
        assert!(!policy.guards_inside("out"));
    }
}

#[test]
fn each_flag_turns_off_its_own_switches() {
    let off = |limits: Limits| policy(limits).describe()["off"].clone();

    assert_eq!(off(Limits::default()), json!([]));
    assert_eq!(
        off(Limits {
            no_trash: true,
            ..Limits::default()
        }),
        json!(["delete"])
    );
    assert_eq!(
        off(Limits {
            no_moves: true,
            ..Limits::default()
        }),
        json!(["rename"])
    );
    assert_eq!(
        off(Limits {
            no_commands: true,
            ..Limits::default()
        }),
        json!(["command"])
    );
    assert_eq!(
        off(Limits {
            no_writes: true,
            ..Limits::default()
        }),
        json!(Switch::ALL.map(Switch::name))
    );

    let policy = with_settings(Limits::default(), json!({ "disabled": ["append"] }));
    assert_eq!(policy.describe()["off"], json!(["append"]));
}

#[test]
fn under_any_limit_a_command_must_be_allowed_by_name() {
    assert!(
        policy(Limits::default())
            .check_command("app:delete-file")
            .is_ok()
    );

    for limits in [
        hiding("A"),
        protecting("A"),
        Limits {
            no_trash: true,
            ..Limits::default()
        },
        Limits {
            no_moves: true,
            ..Limits::default()
        },
    ] {
        let policy = policy(Limits {
            allow_commands: vec!["editor:*".to_owned()],
            ..limits
        });
        assert!(policy.check_command("editor:fold").is_ok());
        assert_refused(policy.check_command("app:delete-file"), "forbidden");
    }
}

#[test]
fn the_description_names_nothing_hidden() {
    let limits = Limits {
        protect: [
            "Diary/Old",
            "A, Diary/Old",
            "D:/Vault/Diary/Old",
            "Templates",
        ]
        .map(str::to_owned)
        .into(),
        ..hiding("Diary")
    };

    assert_eq!(
        policy(limits).describe(),
        json!({ "off": [], "protected": ["Templates"], "some_hidden": true, "commands": [] })
    );
}

#[test]
fn leave_is_given_for_the_name_that_the_disk_has() {
    let vault = Fixture::limited(
        &[("Notes/Plan.md", ""), ("Diary/Day.md", "")],
        hiding("Diary"),
    );
    let reader = vault.reader();
    let files = Overlay::new(reader.parts);
    let readable = |wanted| {
        reader
            .policy
            .readable(&files, &path(wanted))
            .unwrap()
            .map(|file| file.to_string())
    };

    assert_eq!(readable("notes/PLAN.md").as_deref(), Some("Notes/Plan.md"));
    assert_eq!(readable("Notes/Other.md"), None);
    assert_eq!(readable("Diary/Day.md"), None);

    let target = reader
        .policy
        .writable(&files, &path("notes/New.md"))
        .unwrap();
    assert_eq!(
        (target.path.to_string(), target.is_file),
        ("Notes/New.md".to_owned(), false)
    );
    assert_refused(
        reader.policy.writable(&files, &path("Diary/New.md")),
        "forbidden",
    );
}

#[test]
fn a_new_name_is_judged_too() {
    let vault = Fixture::limited(&[("A.md", "")], protecting("B"));
    let reader = vault.reader();
    let place = reader
        .policy
        .writable(&Overlay::new(reader.parts), &path("A.md"))
        .unwrap()
        .path;

    assert!(reader.policy.writable_beside(&place, &path("C.md")).is_ok());
    assert_refused(
        reader.policy.writable_beside(&place, &path("B.md")),
        "forbidden",
    );
}

#[cfg(unix)]
#[test]
fn a_symlink_is_no_way_around_a_limit() {
    let vault = Fixture::limited(&[("Diary/Day.md", "")], hiding("Diary"));
    std::os::unix::fs::symlink(vault.file("Diary"), vault.file("Alias")).unwrap();
    let reader = vault.reader();
    let files = Overlay::new(reader.parts);

    assert_eq!(
        reader
            .policy
            .readable(&files, &path("Alias/Day.md"))
            .unwrap(),
        None
    );
    let refusal = refusal(reader.policy.writable(&files, &path("Alias/Day.md")));
    assert!(
        refusal.starts_with("forbidden") && !refusal.contains("Diary"),
        "{refusal}"
    );
}

#[cfg(unix)]
#[test]
fn a_limit_on_a_symlink_holds_for_its_name() {
    let vault = Fixture::limited(&[("Real/Day.md", "")], hiding("Alias"));
    std::os::unix::fs::symlink(vault.file("Real"), vault.file("Alias")).unwrap();
    let reader = vault.reader();
    let files = Overlay::new(reader.parts);

    assert_eq!(
        reader
            .policy
            .readable(&files, &path("Alias/Day.md"))
            .unwrap(),
        None
    );
    assert_refused(
        reader.policy.writable(&files, &path("Alias/Day.md")),
        "forbidden",
    );
}

/// `Team` and `Shortcut` both lead to what is outside the vault, and `Team/Inner` is a link there.
#[cfg(unix)]
fn with_shared_folder(limits: Limits) -> (Fixture, crate::Vault) {
    use std::os::unix::fs::symlink;

    let vault = Fixture::new(&[
        ("../shared/Private/P.md", ""),
        ("../shared/Open.md", ""),
        ("in/N.md", ""),
    ]);
    symlink("../shared", vault.file("Team")).unwrap();
    symlink("../../shared/Private", vault.file("in/Shortcut")).unwrap();
    symlink("Private", vault.file("../shared/Inner")).unwrap();

    let server = vault.other_server_with(|options| {
        options.limits = limits;
        options.linked_folders = vec![vault.file("../shared")];
    });
    (vault, server)
}

#[cfg(unix)]
#[test]
fn a_limit_on_one_name_of_a_shared_folder_holds_for_all() {
    for glob in ["Team/Private", "in/Shortcut", "**/Priv*"] {
        let (_vault, server) = with_shared_folder(hiding(glob));
        let reader = reader_of(&server);

        let seen: Vec<&str> = reader
            .snapshot()
            .files()
            .iter()
            .map(|entry| entry.path.as_str())
            .collect();
        assert_eq!(seen, ["Team/Open.md", "in/N.md"]);
        for name in ["Team/Private/P.md", "in/Shortcut/P.md", "Team/Inner/P.md"] {
            assert!(reader.find(name).is_err(), "{name}");
            assert_refused(
                write_to(&server, |draft| append(draft, name, "x")),
                "forbidden",
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn a_move_never_takes_a_symlink_for_what_it_leads_to() {
    let (vault, server) = with_shared_folder(Limits::default());

    assert_refused(
        write_to(&server, |draft| move_note(draft, "Team", "Crew")),
        "invalid: Team is a symlink",
    );
    assert_refused(
        write_to(&server, |draft| move_note(draft, "in", "deep/in")),
        "invalid: in holds a relative",
    );
    write_to(&server, |draft| {
        move_note(draft, "Team/Open", "Team/Public")
    })
    .unwrap();
    assert!(vault.file("../shared/Public.md").exists());
}

#[test]
fn a_folder_moves_alike_whether_or_not_a_hidden_note_has_its_name() {
    let vault = Fixture::limited(&[("Diary.md", ""), ("Diary/a.md", "")], hiding("Diary.md"));

    let moved = vault.write(|draft| move_note(draft, "Diary", "Log"));

    assert_eq!(
        moved.unwrap().changed,
        [path("Diary/a.md"), path("Log/a.md")]
    );
}

#[test]
fn each_list_of_within_hides_all_else() {
    let names = [
        "Home/a.md",
        "Plan.md",
        "Work.md",
        "Work/Pay/b.md",
        "Work/c.md",
        "Works/d.md",
    ];
    let within = |lists: &[&str]| Limits {
        within: lists
            .iter()
            .map(|list| list.split(' ').map(String::from).collect())
            .collect(),
        ..Limits::default()
    };
    let vault =
        crate::fixture::Fixture::limited(&names.map(|name| (name, "")), within(&["Work plan"]));
    let seen = |own: Limits| {
        let reader = vault.reader().limited_by(&own).unwrap();
        notes::text::listing(reader.snapshot().files().iter().map(|file| &file.path))
    };

    assert_eq!(seen(Limits::default()), "Plan.md, Work/Pay/b.md, Work/c.md");
    assert_eq!(seen(within(&["Home */Pay"])), "Work/Pay/b.md");
    assert_eq!(
        seen(crate::fixture::hiding("Work/Pay")),
        "Plan.md, Work/c.md"
    );
}
