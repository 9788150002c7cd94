//! What a caller means while its own changes are not on disk yet.

use notes::Result;
use protocol::Version;
use query::Budget;

use super::tests::{approve, owner, states, waiting};
use crate::changes::tests::{move_note, new_note, set_text};
use crate::changes::{
    Force, IfExists, NewNote, TaskEdit, append, create, delete, find_note, update_task,
};
use crate::fixture::{Fixture, assert_refused, hiding, protecting, reviewing};
use crate::{Author, Draft, Limits, OpId, OperationState, Outcome};

fn move_task(draft: &mut Draft<'_>, name: &str, line: usize) -> Result<()> {
    let note = find_note(draft, name)?;
    let edit = TaskEdit {
        line: Some(line),
        move_to: Some("Today"),
        ..TaskEdit::default()
    };
    update_task(draft, &note, edit)
}

fn as_client(vault: &Fixture, client: &str, plan: impl Fn(&mut Draft<'_>) -> Result<()>) -> OpId {
    let author = Author {
        client: client.to_owned(),
        ..Author::default()
    };
    let writer = vault.vault.writer(author, &Budget::unlimited()).unwrap();
    writer.write(plan).unwrap().op.unwrap()
}

fn withdraw(vault: &Fixture) -> Option<Outcome> {
    let writer = vault.vault.writer(Author::default(), &Budget::unlimited());
    writer.unwrap().withdraw(None).unwrap()
}

#[test]
fn a_line_is_the_one_that_was_read_after_any_earlier_steps() {
    let vault = Fixture::new(&[("T.md", "- [ ] a\n- [ ] b\n- [ ] c\n- [ ] d\n")]);
    let steps = |last: usize| {
        move |draft: &mut Draft<'_>| {
            move_task(draft, "T", 1)?;
            move_note(draft, "T", "in/U")?;
            move_task(draft, "U", 3)?;
            move_task(draft, "U", last)
        }
    };

    assert_refused(vault.write(steps(1)), "conflict: line 1 of in/U.md");
    vault.write(steps(2)).unwrap();
    assert_eq!(vault.text("in/U.md"), "- [ ] d\n");
}

#[test]
fn equal_lines_are_told_apart_under_a_waiting_change() {
    let vault = Fixture::limited(&[("T.md", &"- [ ] pill\n".repeat(4))], reviewing("**"));
    waiting(&vault, |draft| move_task(draft, "T", 1));
    waiting(&vault, |draft| move_task(draft, "T", 2));
    assert_refused(
        vault.write(|draft| move_task(draft, "T", 2)),
        "conflict: line 2",
    );

    approve(&vault, &waiting(&vault, |draft| move_task(draft, "T", 4))).unwrap();
    assert_eq!(vault.text("T.md"), "- [ ] pill\n");
}

#[test]
fn an_overwrite_does_not_drop_the_callers_waiting_change() {
    let vault = Fixture::limited(&[("N.md", "a\n")], reviewing("**"));
    waiting(&vault, |draft| append(draft, "N", "b\n"));

    let overwritten = vault.write(|draft| {
        draft.expect_version(Some(Version::of("a\n")));
        create(draft, "N", NewNote::default(), IfExists::Overwrite)
    });
    assert_refused(
        overwritten,
        &format!(
            "conflict: version {} of N.md is from before",
            Version::of("a\n")
        ),
    );

    waiting(&vault, |draft| {
        draft.expect_version(Some(Version::of("a\n")));
        append(draft, "N", "c\n")
    });
}

#[test]
fn a_read_learns_only_of_the_callers_own_waiting_change() {
    let vault = Fixture::limited(&[("in/A.md", ""), ("B.md", "")], reviewing("**"));
    let edited = waiting(&vault, |draft| append(draft, "A", "x"));
    let made = waiting(&vault, |draft| new_note(draft, "in/New", ""));
    as_client(&vault, "other", |draft| append(draft, "B", "x"));

    let reader = vault.reader();
    let history = vault.vault.history(&reader);
    let found = ["a", "new", "in/New.md", "B", "Nothing"].map(|name| history.waiting_for(name));
    assert_eq!(
        found,
        [Some(edited), Some(made.clone()), Some(made), None, None]
    );
}

#[test]
fn undo_without_an_id_walks_back_through_the_callers_own_operations() {
    let vault = Fixture::limited(&[("A.md", "a\n"), ("Work/B.md", "")], reviewing("Work"));
    vault.write(|draft| append(draft, "A", "mine\n")).unwrap();
    let regretted = waiting(&vault, |draft| append(draft, "B", "oops"));
    let others = as_client(&vault, "other", |draft| new_note(draft, "Report", ""));

    assert!(withdraw(&vault).is_some());
    assert_eq!(
        states(&vault)[..2],
        [
            (others, OperationState::Done),
            (regretted.clone(), OperationState::Withdrawn)
        ]
    );
    assert_refused(
        approve(&vault, &regretted),
        "conflict: the agent has withdrawn",
    );

    assert!(withdraw(&vault).is_none());
    vault.undo(None).unwrap();
    assert_eq!(vault.changes(), "Report.md: \"\"\n");
    assert_refused(vault.undo(None), "not_found: you have no operation");
}

#[test]
fn the_callers_newest_is_the_last_that_it_asked_for() {
    let vault = Fixture::limited(&[("A.md", ""), ("Work/B.md", "")], reviewing("Work"));
    let first = waiting(&vault, |draft| append(draft, "B", "first"));
    vault.write(|draft| append(draft, "A", "second")).unwrap();
    assert!(withdraw(&vault).is_none());
    approve(&vault, &first).unwrap();

    vault.undo(None).unwrap();
    assert_eq!(vault.changes(), "Work/B.md: \"first\"\n");
}

#[test]
fn equal_appends_are_as_many_lines_and_each_is_undone() {
    let vault = Fixture::limited(&[("Log.md", "log\n")], reviewing("**"));
    let ops = ["a", "b", "c"]
        .map(|client| as_client(&vault, client, |draft| append(draft, "Log", "- pill\n")));
    for op in &ops {
        approve(&vault, op).unwrap();
    }

    for (op, left) in ops.iter().zip([3, 2, 1]) {
        assert_eq!(vault.text("Log.md").matches("pill").count(), left);
        crate::fixture::undo_in(&owner(&vault), Some(op)).unwrap();
    }
    assert_eq!(vault.changes(), "");
}

#[test]
fn a_note_that_moves_under_review_is_shown_and_lands_only_as_shown() {
    for (from, to) in [("Inbox/X", "Work/X"), ("Inbox", "Work/Inbox")] {
        let vault = Fixture::limited(&[("Inbox/X.md", "Pay 100\n")], reviewing("Work"));
        let op = waiting(&vault, |draft| move_note(draft, from, to));
        assert!(vault.vault.waiting()[0].changes.diff().contains("+Pay 100"));

        as_client(&vault, "other", |draft| set_text(draft, "X", "Pay 9000\n"));
        assert_refused(
            approve(&vault, &op),
            &format!("conflict: {op} would bring Work/"),
        );

        vault.put("Inbox/X.md", "Pay 100\n");
        approve(&vault, &op).unwrap();
    }
}

#[test]
fn an_agents_undo_breaks_no_guarded_link_and_the_owners_may() {
    for (limits, source) in [
        (hiding("Keep"), "a note that is off limits"),
        (protecting("Keep"), "Keep/K.md"),
        (reviewing("Keep"), "Keep/K.md"),
    ] {
        let vault = Fixture::limited(&[("Old.md", "")], limits);
        vault.write(|draft| move_note(draft, "Old", "New")).unwrap();
        vault.put("Keep/K.md", "[[New]]");
        assert_refused(
            vault.undo(None),
            &format!("linked: undoing this would break a newer link in {source};"),
        );

        let writer = vault
            .vault
            .writer(Author::owner(), &Budget::unlimited())
            .unwrap();
        let history = vault
            .vault
            .history(writer.reader())
            .asked_by(&Author::owner());
        writer
            .write(|draft| crate::changes::undo(draft, &history, None))
            .unwrap();
        assert!(vault.file("Old.md").exists());
    }
}

#[test]
fn a_waiting_change_breaks_no_hidden_link_but_those_that_were_forced() {
    let limits = || Limits {
        hide: vec!["Keep".to_owned()],
        ..reviewing("**")
    };

    let vault = Fixture::limited(&[("Old.md", "")], limits());
    let op = waiting(&vault, |draft| move_note(draft, "Old", "New"));
    vault.put("Keep/K.md", "[[Old]]");
    assert_refused(
        approve(&vault, &op),
        &format!("conflict: {op} would now break newer links in a note that is off limits"),
    );
    assert_refused(
        vault.write(|draft| append(draft, "New", "x")),
        "linked: your change that waits would now break",
    );

    let vault = Fixture::limited(&[("Old.md", ""), ("Keep/K.md", "[[Old]]")], limits());
    approve(
        &vault,
        &waiting(&vault, |draft| delete(draft, "Old", Force::On)),
    )
    .unwrap();
}
