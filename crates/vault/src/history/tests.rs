//! What the history lists, shows and keeps.

use std::fs;

use notes::Result;

use crate::changes::tests::{move_note, new_note};
use crate::changes::{Force, append, delete};
use crate::fixture::{Fixture, assert_refused, hiding, reader_of, undo_in};
use crate::{Draft, HistoryFilter, Limits, OpId, Vault};

pub(crate) fn op_of(vault: &Fixture, plan: impl Fn(&mut Draft<'_>) -> Result<()>) -> OpId {
    vault.write(plan).unwrap().op.unwrap()
}

pub(crate) fn listed(vault: &Vault, name: Option<&str>) -> Vec<OpId> {
    let reader = reader_of(vault);
    let operations = vault
        .history(&reader)
        .operations(&HistoryFilter {
            path: name,
            ..HistoryFilter::default()
        })
        .unwrap();
    operations
        .into_iter()
        .map(|entry| entry.operation.op)
        .collect()
}

#[test]
fn an_operation_on_a_hidden_file_does_not_exist() {
    let vault = Fixture::new(&[]);
    let open = op_of(&vault, |draft| new_note(draft, "Open", ""));
    let secret = op_of(&vault, |draft| new_note(draft, "Diary/D", ""));
    let other = vault.other_server(hiding("Diary"));

    assert_eq!(listed(&other, None), [open]);
    assert_refused(undo_in(&other, Some(&secret)), "not_found");
    assert_eq!(
        undo_in(&other, None).unwrap().changed[0].as_str(),
        "Open.md"
    );
}

#[test]
fn a_deleted_note_still_has_its_history() {
    let vault = Fixture::new(&[("in/N.md", ""), ("M.md", "")]);
    let deleted = op_of(&vault, |draft| delete(draft, "N", Force::Off));
    op_of(&vault, |draft| append(draft, "M", "x"));

    for name in ["in/n", "IN"] {
        assert_eq!(
            listed(&vault.vault, Some(name)),
            std::slice::from_ref(&deleted)
        );
    }
}

#[test]
fn the_text_of_a_note_that_was_hidden_later_is_not_shown() {
    let vault = Fixture::new(&[]);
    let op = op_of(&vault, |draft| new_note(draft, "N", "okapi"));
    op_of(&vault, |draft| move_note(draft, "N", "Secret/N"));

    let limited = vault.other_server(hiding("Secret"));
    let reader = reader_of(&limited);
    assert!(limited.history(&reader).with_diff(&op, None).is_err());
}

#[test]
fn a_diff_is_narrowed_to_a_path_and_the_move_that_carried_it() {
    let vault = Fixture::new(&[("a/N.md", ""), ("In.md", "[[a/N]]")]);
    let op = op_of(&vault, |draft| move_note(draft, "a", "b"));

    let reader = vault.reader();
    let history = vault.vault.history(&reader);
    let diff_on = |name| history.with_diff(&op, Some(name)).unwrap().1;

    assert_eq!(diff_on("N"), "rename from a\nrename to b\n");
    assert_eq!(
        diff_on("In"),
        "--- In.md\n+++ In.md\n@@ line 1 @@\n-[[a/N]]\n+[[b/N]]\n"
    );
    assert_eq!(diff_on("Other"), "");
}

#[test]
fn a_write_under_a_clock_that_is_far_ahead_forgets_nothing() {
    let vault = Fixture::new(&[("N.md", "a\n")]);
    let op = op_of(&vault, |draft| append(draft, "N", "b\n"));

    let long_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(100 * 24 * 3600);
    for folder in ["history", "texts"] {
        for file in fs::read_dir(vault.vault.journal().folder().join(folder)).unwrap() {
            let file = fs::File::options().write(true).open(file.unwrap().path());
            file.unwrap().set_modified(long_ago).unwrap();
        }
    }
    let restarted = vault.other_server(Limits::default());
    crate::fixture::write_to(&restarted, |draft| new_note(draft, "M", "")).unwrap();

    vault.put("N.md", "A\nb\n");
    vault.undo(Some(&op)).unwrap();
    assert_eq!(vault.text("N.md"), "A\n");
}
