//! Hidden files stay out of the record.

use super::*;
use crate::fixture::{DATA_JSON, assert_refused, hiding, within};
use crate::tracking::file::{CopyLocation, StoredCopy};

const SECRET: &str = "an okapi\n";

/// Whether any file in the state folder holds the secret, plain or compressed.
fn has_secret(vault: &Fixture) -> bool {
    let CopyLocation::Unsaved(packed) = StoredCopy::of(SECRET.as_bytes()).place else {
        panic!("a new copy is not saved");
    };

    let mut paths = vec![vault.state_dir()];
    while let Some(path) = paths.pop() {
        paths.extend(
            fs::read_dir(&path)
                .into_iter()
                .flatten()
                .map(|it| it.unwrap().path()),
        );
        let bytes = fs::read(&path).unwrap_or_default();
        if [&packed[..], b"okapi"]
            .iter()
            .any(|it| memchr::memmem::find(&bytes, it).is_some())
        {
            return true;
        }
    }
    false
}

#[test]
fn a_server_without_the_flag_copies_nothing_that_another_hides() {
    let vault = tracked_with(&[("Diary/A.md", SECRET)], hiding("Diary"));
    vault.put("Diary/B.md", SECRET);

    assert!(operations(&vault.other_server(Limits::default())).is_empty());
    assert!(!has_secret(&vault));
}

#[test]
fn hiding_a_note_drops_its_copy_and_its_text_in_the_history() {
    let vault = tracked(&[("Diary/A.md", SECRET), (DATA_JSON, "{}")]);
    vault.put("Diary/B.md", SECRET);
    vault.put("Open.md", "open\n");
    snapshot(&vault.vault);
    assert!(has_secret(&vault));

    vault.put(DATA_JSON, r#"{"hidden":["Diary"]}"#);
    assert_eq!(
        newest_diff(&vault.vault),
        "--- /dev/null\n+++ Open.md\n+open\n"
    );
    assert!(!has_secret(&vault));

    // It is not new once it is visible again, and what it held meanwhile is unknown.
    vault.put(DATA_JSON, "{}");
    assert_eq!(operations(&vault.vault).len(), 1);
    let past = text_before(&vault.vault, "Diary/A", newest(&vault.vault));
    assert_refused(
        past,
        "not_found: what Diary/A.md held then is not on record",
    );
}

#[test]
fn a_note_that_is_moved_out_of_sight_leaves_no_text_behind() {
    let ways: [fn(&Fixture); 4] = [
        |vault| mv(vault, "F/A.md", "Diary/B.md"),
        |vault| mv(vault, "F", "Diary/F"),
        |vault| {
            vault.put("Diary/B.md", SECRET);
            rm(vault, "F/A.md");
        },
        |vault| {
            mv(vault, "F/A.md", "Diary/B.md");
            vault.put("F/A.md", "another\n");
        },
    ];
    for hide in ways {
        let vault = tracked_with(&[("Open.md", "open\n")], hiding("Diary"));
        vault.put("F/A.md", SECRET);
        snapshot(&vault.vault);
        let then = jiff::Timestamp::now();

        hide(&vault);
        vault.put("Open.md", "edited\n");
        assert!(newest_diff(&vault.vault).contains("+edited"));
        assert!(!has_secret(&vault));
        for name in ["F/A.md", "A", "Diary/B.md"] {
            assert_refused(
                text_before(&vault.vault, name, then),
                "not_found: there was no",
            );
        }
    }
}

#[test]
fn a_deleted_note_is_hidden_with_the_folder_that_it_was_in() {
    let vault = tracked_with(&[("F/A.md", SECRET), ("F/B.md", "b")], hiding("Diary"));
    let then = jiff::Timestamp::now();
    rm(&vault, "F/A.md");
    assert_eq!(text_before(&vault.vault, "A", then).unwrap(), SECRET);
    assert_eq!(operations(&vault.vault).len(), 1);

    mv(&vault, "F", "Diary");
    assert_refused(
        text_before(&vault.vault, "A", then),
        "not_found: there was no",
    );
    assert!(operations(&vault.vault).is_empty());
}

#[test]
fn forgetting_leaves_none_of_the_owners_text() {
    let vault = tracked(&[("A.md", SECRET)]);
    vault.put("B.md", SECRET);
    snapshot(&vault.vault);

    vault.vault.forget_snapshots(&Budget::unlimited()).unwrap();
    assert!(!vault.vault.is_tracked() && !has_secret(&vault));
}

#[test]
fn only_what_the_owners_snapshots_have_been_within_is_copied() {
    let files = [("Work/A.md", "a"), ("Home/B.md", "b"), ("C.md", SECRET)];
    let vault = tracked_with(&files, within("Work"));
    vault
        .other_server(Limits::default())
        .record_outside(ScanScope::Vault, &Budget::unlimited())
        .unwrap();

    let tracked = snapshot(&vault.other_server(within("Home")));
    assert_eq!((tracked.copies, tracked.changed), (2, 0));
    assert!(!has_secret(&vault));
    assert_eq!(snapshot(&vault.other_server(Limits::default())).copies, 3);
}
