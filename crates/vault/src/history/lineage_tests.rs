//! Files that are moved or replaced outside, and what undo and the history then make of them.

use std::fs;

use super::tests::{listed, op_of};
use crate::changes::tests::{move_note, new_note, set_text};
use crate::changes::{Force, append, delete};
use crate::fixture::{Fixture, assert_refused, hiding, reader_of, undo_in, write_to};
use crate::{Author, HistoryFilter, Limits, OpId, Vault};

fn rename(vault: &Fixture, from: &str, to: &str) {
    fs::create_dir_all(vault.file(to).parent().unwrap()).unwrap();
    fs::rename(vault.file(from), vault.file(to)).unwrap();
}

/// As a sync tool saves, or an editor that writes a new file over the old one.
fn save_anew(vault: &Fixture, name: &str, text: &str) {
    vault.put(".saving", text);
    rename(vault, ".saving", name);
}

fn is_shown(server: &Vault, op: &OpId) -> bool {
    let reader = reader_of(server);
    let diff = server.history(&reader).with_diff(op, None);

    assert_eq!(listed(server, None).contains(op), diff.is_ok());
    diff.is_ok()
}

#[test]
fn undoing_a_move_carries_off_no_namesake() {
    let template = "# Meeting\n## Who\n## What\n";
    for (from, to, file) in [
        ("A.md", "B.md", "B.md"),
        ("a.png", "b.png", "b.png"),
        ("in", "out", "out/N.md"),
    ] {
        let own = format!("own\n{template}");
        let vault = Fixture::new(&[("A.md", &own), ("a.png", "own"), ("in/N.md", &own)]);
        let op = op_of(&vault, |draft| move_note(draft, from, to));

        rename(&vault, to, ".elsewhere");
        vault.put(file, &format!("other\n{template}"));
        if file.ends_with(".md") {
            op_of(&vault, |draft| {
                append(draft, file, "an agent has written here too")
            });
        }
        let before = vault.contents();

        assert_refused(
            vault.undo(Some(&op)),
            &format!("conflict: {to} is no longer known"),
        );
        assert_eq!(vault.contents(), before);
    }
}

#[test]
fn a_move_is_undone_for_its_own_file_whatever_that_holds_now() {
    type Later = fn(&Fixture);
    let cases: [Later; 4] = [
        |vault| vault.put("B.md", "all new"),
        |vault| save_anew(vault, "B.md", "own\nand more\n"),
        |vault| {
            op_of(vault, |draft| set_text(draft, "B", "all new"));
            save_anew(vault, "B.md", "all new");
        },
        |vault| {
            vault.put("B.md", "all new");
            op_of(vault, |draft| delete(draft, "B", Force::Off));
            vault.undo(None).unwrap();
        },
    ];

    for later in cases {
        let vault = Fixture::new(&[("A.md", "own\n")]);
        let op = op_of(&vault, |draft| move_note(draft, "A", "B"));
        later(&vault);
        let text = vault.text("B.md");

        vault.undo(Some(&op)).unwrap();
        assert_eq!(vault.text("A.md"), text);
    }
}

#[test]
fn undoing_an_edit_leaves_a_copy_that_has_taken_the_notes_name() {
    let vault = Fixture::new(&[("Today.md", "- [ ] run\n")]);
    op_of(&vault, |draft| set_text(draft, "Today", "- [x] run\n"));
    rename(&vault, "Today.md", "Monday.md");
    vault.put("Today.md", "- [x] run\n");

    assert_refused(vault.undo(None), "conflict: Today.md is no longer known");
}

#[test]
fn a_waiting_move_takes_no_namesake() {
    let review = vec!["**".to_owned()];
    let vault = Fixture::limited(
        &[("a.png", "own")],
        Limits {
            review,
            ..Limits::default()
        },
    );
    let op = op_of(&vault, |draft| move_note(draft, "a.png", "b.png"));
    save_anew(&vault, "a.png", "other");

    let reviewer = vault.vault.reviewer(&query::Budget::unlimited()).unwrap();
    assert_refused(
        reviewer.approve(&op, crate::FileChoice::All),
        "conflict: a.png has changed",
    );
}

#[test]
fn an_agent_sees_only_what_can_be_traced_to_a_visible_place() {
    type Later = fn(&Fixture);
    let cases: [(Later, bool); 8] = [
        (|vault| vault.put("N.md", "all new"), true),
        (|vault| save_anew(vault, "N.md", "kiwi\nand more\n"), true),
        (|vault| rename(vault, "N.md", "Open/M.md"), true),
        (
            |vault| _ = op_of(vault, |draft| delete(draft, "N", Force::Off)),
            true,
        ),
        (|vault| rename(vault, "N.md", "Private/N.md"), false),
        (|vault| fs::remove_file(vault.file("N.md")).unwrap(), false),
        (|vault| save_anew(vault, "N.md", "another note"), false),
        (
            |vault| {
                rename(vault, "N.md", "Private/N.md");
                op_of(vault, |draft| new_note(draft, "N", "kiwi\n"));
            },
            false,
        ),
    ];

    for (number, (later, expected)) in cases.into_iter().enumerate() {
        let vault = Fixture::new(&[("N.md", "okapi\n")]);
        let op = op_of(&vault, |draft| set_text(draft, "N", "kiwi\n"));
        later(&vault);

        let server = vault.other_server(hiding("Private"));
        assert_eq!(is_shown(&server, &op), expected, "case {number}");
        assert!(is_shown(&vault.vault, &op), "nothing is hidden");
    }
}

#[test]
fn the_owner_still_sees_the_history_of_a_note_that_is_gone() {
    let vault = Fixture::limited(&[], hiding("Private"));
    let op = op_of(&vault, |draft| new_note(draft, "N", "kiwi"));
    fs::remove_file(vault.file("N.md")).unwrap();

    let reader = vault.reader();
    let history = vault.vault.history(&reader).asked_by(&Author::owner());
    assert!(history.with_diff(&op, None).unwrap().1.contains("+kiwi"));
}

#[test]
fn a_deleted_note_is_as_hidden_as_its_folder_is_today() {
    for (new_name, expected) in [("Journal", false), ("Open", true)] {
        let vault = Fixture::new(&[("Diary/Old.md", "okapi"), ("Diary/Other.md", "")]);
        let op = op_of(&vault, |draft| delete(draft, "Old", Force::Off));
        rename(&vault, "Diary", new_name);
        vault.put("Diary/New.md", "");

        assert_eq!(
            is_shown(&vault.other_server(hiding("Journal")), &op),
            expected
        );
    }
}

#[test]
fn a_note_that_was_undone_with_its_folder_stays_in_sight() {
    let vault = Fixture::limited(&[], hiding("Private"));
    let op = op_of(&vault, |draft| new_note(draft, "new/deep/N", ""));
    let undo = vault.undo(None).unwrap().op.unwrap();

    assert_eq!(listed(&vault.vault, None), [undo, op]);
}

#[test]
fn undo_neither_shows_nor_passes_over_what_has_gone_out_of_sight() {
    let vault = Fixture::limited(&[("A.md", ""), ("N.md", "okapi\n")], hiding("Private"));
    op_of(&vault, |draft| append(draft, "A", "earlier"));
    let op = op_of(&vault, |draft| set_text(draft, "N", ""));
    rename(&vault, "N.md", "Private/N.md");
    vault.put("N.md", "");

    assert_refused(
        undo_in(&vault.vault, Some(&op)),
        "not_found: there is no operation",
    );
    assert_refused(vault.undo(None), "conflict: a file of what would be undone");
}

#[test]
fn a_waiting_change_goes_out_of_sight_with_its_note() {
    let review = vec!["**".to_owned()];
    let vault = Fixture::limited(
        &[("N.md", "okapi\n")],
        Limits {
            review,
            ..hiding("Private")
        },
    );
    let op = write_to(&vault.vault, |draft| set_text(draft, "N", ""))
        .unwrap()
        .op
        .unwrap();
    assert!(is_shown(&vault.vault, &op));

    rename(&vault, "N.md", "Private/N.md");
    assert!(!is_shown(&vault.vault, &op));
}

#[test]
fn an_operation_without_disk_ids_is_traced_by_its_paths() {
    let vault = Fixture::limited(&[("N.md", ""), ("M.md", "")], hiding("Private"));
    let kept = op_of(&vault, |draft| append(draft, "M", "x"));
    op_of(&vault, |draft| append(draft, "N", "x"));
    fs::remove_dir_all(vault.vault.journal().folder().join("disk-ids")).unwrap();
    vault.put("M.md", "edited in place");
    rename(&vault, "N.md", "Private/N.md");

    let reader = vault.reader();
    let all = vault
        .vault
        .history(&reader)
        .operations(&HistoryFilter::default());
    let all: Vec<OpId> = all
        .unwrap()
        .into_iter()
        .map(|entry| entry.operation.op)
        .collect();
    assert_eq!(all, [kept]);
}

#[test]
fn disk_ids_of_version_1_are_read() {
    let vault = Fixture::new(&[]);
    let folder = vault.vault.journal().folder().join("disk-ids");
    let stored = include_str!("../../../../tests/formats/v1/disk-ids/1a2cbc6291f");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("1a2cbc6291f"), stored).unwrap();

    let op = OpId::parse("1a2cbc6291f").unwrap();
    let ids = vault.vault.journal().disk_ids().get(&op).unwrap();
    assert_eq!(serde_json::to_string(&ids).unwrap(), stored);
}
