use std::fs;
use std::path::Path;

use notes::Result;
use query::Budget;

use crate::changes::tests::{move_note, new_note, set_text};
use crate::changes::{Force, append, delete, rename_tag};
use crate::fixture::{DATA_JSON, Fixture, assert_refused, reader_of, reviewing, undo_in, write_to};
use crate::{Author, Draft, HistoryFilter, Limits, OpId, OperationState, Outcome, Vault};

pub(super) fn waiting(vault: &Fixture, plan: impl Fn(&mut Draft<'_>) -> Result<()>) -> OpId {
    let outcome = vault.write(plan).unwrap();
    assert!(outcome.is_waiting);
    outcome.op.unwrap()
}

/// The owner's own process has none of the agent's flags.
pub(super) fn owner(vault: &Fixture) -> Vault {
    vault.other_server(Limits::default())
}

pub(super) fn approve(vault: &Fixture, op: &OpId) -> Result<Outcome> {
    owner(vault)
        .reviewer(&Budget::unlimited())?
        .approve(op, crate::FileChoice::All)
}

pub(super) fn states(vault: &Fixture) -> Vec<(OpId, OperationState)> {
    let reader = reader_of(&vault.vault);
    let all = vault
        .vault
        .history(&reader)
        .operations(&HistoryFilter::default())
        .unwrap();
    all.iter()
        .map(|entry| (entry.operation.id().clone(), entry.state))
        .collect()
}

#[test]
fn a_merged_append_needs_no_rewrite_only_while_it_stays_last() {
    let files = [
        ("N.md", "a\nb\nc\n"),
        (DATA_JSON, r#"{"disabled":["rewrite"]}"#),
    ];
    let vault = Fixture::limited(&files, reviewing("N.md"));

    let op = waiting(&vault, |draft| append(draft, "N", "d\n"));
    vault.put("N.md", "A\nb\nc\n");
    approve(&vault, &op).unwrap();
    assert_eq!(vault.text("N.md"), "A\nb\nc\nd\n");

    // Text goes above a note's definitions, which takes a rewrite.
    vault.put(DATA_JSON, "{}");
    vault.put("N.md", "a\nb\nc\n\n[^1]: n\n");
    let op = waiting(&vault, |draft| append(draft, "N", "d\n"));
    vault.put(DATA_JSON, files[1].1);
    vault.put("N.md", "A\nb\nc\n\n[^1]: n\n");
    assert_refused(approve(&vault, &op), "forbidden");
}

#[test]
fn a_write_on_top_of_a_waiting_undo_may_do_no_harm() {
    let vault = Fixture::limited(&[("N.md", "a\n")], reviewing("N.md"));
    let done = write_to(&owner(&vault), |draft| append(draft, "N", "b\n"));
    let done = done.unwrap().op.unwrap();
    assert!(vault.undo(None).unwrap().is_waiting);

    assert_refused(vault.write(|draft| append(draft, "N", "\0")), "invalid");

    let op = waiting(&vault, |draft| append(draft, "N", "c\n"));
    approve(&vault, &op).unwrap();
    assert_eq!(vault.text("N.md"), "a\nc\n");
    assert_eq!(
        states(&vault),
        [(op, OperationState::Done), (done, OperationState::Undone)]
    );
}

#[test]
fn a_change_keeps_its_id_from_waiting_to_undone() {
    let vault = Fixture::limited(&[("Work/N.md", "a\n")], reviewing("Work"));
    let op = waiting(&vault, |draft| append(draft, "N", "b"));
    assert_eq!(
        (vault.changes(), states(&vault)),
        (String::new(), vec![(op.clone(), OperationState::Waiting)])
    );

    approve(&vault, &op).unwrap();
    assert_eq!(
        (vault.text("Work/N.md"), states(&vault)),
        ("a\nb".to_owned(), vec![(op.clone(), OperationState::Done)])
    );
    assert_refused(approve(&vault, &op), "conflict");

    undo_in(&owner(&vault), Some(&op)).unwrap();
    assert_eq!(
        (vault.changes(), states(&vault).pop()),
        (String::new(), Some((op, OperationState::Undone)))
    );
}

#[test]
fn whatever_reaches_a_reviewed_note_waits_whole() {
    type Write = fn(&mut Draft<'_>) -> Result<()>;
    let writes: [Write; 6] = [
        |draft| move_note(draft, "A", "C"),
        |draft| move_note(draft, "B", "IN/work/B"),
        |draft| move_note(draft, "in", "out"),
        |draft| move_note(draft, "N", "Out"),
        |draft| rename_tag(draft, "x", "y", Force::Off),
        |draft| append(draft, "B", "x").and_then(|()| append(draft, "N", "x")),
    ];

    for write in writes {
        let vault = Fixture::limited(
            &[("in/Work/N.md", "[[A]] #x"), ("A.md", ""), ("B.md", "")],
            reviewing("in/Work"),
        );
        waiting(&vault, write);
        assert_eq!(vault.changes(), "");
    }
}

#[test]
fn an_agents_undo_waits_too() {
    let vault = Fixture::limited(&[("N.md", "a")], reviewing("**"));
    let done = write_to(&owner(&vault), |draft| set_text(draft, "N", "b"))
        .unwrap()
        .op
        .unwrap();

    let undo = vault.undo(None).unwrap();
    assert_eq!((undo.is_waiting, vault.text("N.md").as_str()), (true, "b"));
    approve(&vault, &undo.op.unwrap()).unwrap();
    assert_eq!(
        (vault.text("N.md").as_str(), states(&vault).pop()),
        ("a", Some((done, OperationState::Undone)))
    );
}

#[test]
fn a_later_write_replaces_only_what_waits_for_the_same_files() {
    let vault = Fixture::limited(&[], reviewing("Work"));
    let first = waiting(&vault, |draft| new_note(draft, "Work/N", "one\n"));
    let other = waiting(&vault, |draft| new_note(draft, "Work/M", ""));
    let second = waiting(&vault, |draft| append(draft, "N", "two\n"));
    assert!(
        !vault
            .write(|draft| new_note(draft, "Free", ""))
            .unwrap()
            .is_waiting
    );

    assert_refused(
        approve(&vault, &first),
        &format!("conflict: the agent has added to {first} since; review {second}"),
    );
    approve(&vault, &second).unwrap();
    assert_eq!(vault.text("Work/N.md"), "one\ntwo\n");
    assert_eq!(states(&vault).pop(), Some((other, OperationState::Waiting)));
}

#[test]
fn another_client_does_not_build_on_it() {
    let vault = Fixture::limited(&[("N.md", "a\n\nz\n")], reviewing("**"));
    let first = waiting(&vault, |draft| append(draft, "N", "last\n"));

    let author = Author {
        client: "other".to_owned(),
        ..Author::default()
    };
    let writer = vault.vault.writer(author, &Budget::unlimited()).unwrap();
    let second = writer
        .write(|draft| set_text(draft, "N", "A\n\nz\n"))
        .unwrap()
        .op
        .unwrap();
    drop(writer);

    approve(&vault, &second).unwrap();
    approve(&vault, &first).unwrap();
    assert_eq!(vault.text("N.md"), "A\n\nz\nlast\n");
}

#[test]
fn a_plan_that_would_now_do_more_than_was_shown_is_refused() {
    type Write = fn(&mut Draft<'_>) -> Result<()>;
    let cases: [(Write, &str, &str); 5] = [
        (|draft| move_note(draft, "N", "M"), "New.md", "[[N]]"),
        (|draft| move_note(draft, "in", "out"), "in/New.md", ""),
        (
            |draft| delete(draft, "N", Force::Off),
            "in/N.md",
            "text\nand more",
        ),
        (|draft| delete(draft, "N", Force::Off), "New.md", "[[N]]"),
        (|draft| set_text(draft, "N", "agent"), "in/N.md", "owner"),
    ];

    for (write, file, text) in cases {
        let vault = Fixture::limited(&[("in/N.md", "text")], reviewing("**"));
        let op = waiting(&vault, write);
        vault.put(file, text);
        let before = vault.contents();

        assert_refused(approve(&vault, &op), "conflict");
        assert_eq!(vault.contents(), before);
    }
}

#[test]
fn both_the_limits_of_then_and_those_of_now_hold() {
    let vault = Fixture::limited(
        &[("N.md", ""), ("in/A.md", "")],
        Limits {
            protect: vec!["**/*.pdf".to_owned()],
            ..reviewing("**")
        },
    );

    let moved = waiting(&vault, |draft| move_note(draft, "in", "far"));
    vault.put("in/Paper.pdf", "");
    assert_refused(approve(&vault, &moved), "forbidden");

    let edited = waiting(&vault, |draft| append(draft, "N", "x"));
    vault.put(DATA_JSON, r#"{"protected":["N"]}"#);
    assert_refused(approve(&vault, &edited), "forbidden");
}

#[test]
fn a_verdict_stands_though_a_crash_left_the_waiting_file() {
    let vault = Fixture::limited(&[], reviewing("**"));
    let folder = vault.vault.journal().folder().join("waiting");
    let ops = ["A", "B", "C"].map(|name| waiting(&vault, |draft| append(draft, name, "x")));
    let files = ops.clone().map(|op| {
        (
            folder.join(op.as_str()),
            fs::read(folder.join(op.as_str())).unwrap(),
        )
    });

    approve(&vault, &ops[0]).unwrap();
    owner(&vault)
        .reviewer(&Budget::unlimited())
        .unwrap()
        .reject(&ops[1], Some("no"))
        .unwrap();
    waiting(&vault, |draft| append(draft, "C", "y"));
    for (file, bytes) in files {
        fs::write(file, bytes).unwrap();
    }

    for op in &ops {
        assert_refused(approve(&vault, op), "conflict");
    }
    assert_eq!(vault.changes(), "A.md: \"x\"\n");
}

#[test]
fn under_review_a_command_must_be_allowed_by_name() {
    let vault = Fixture::limited(&[], reviewing("Work"));
    assert_refused(
        vault.reader().policy.check_command("app:delete-file"),
        "forbidden",
    );
}

/// The vault that the operations in `tests/formats/v1` were planned on.
const STORED_FOR: [(&str, &str); 4] = [
    ("Work/Old.md", "\u{feff}# 茶\r\none\r\n"),
    ("Work/Gone.md", "gone"),
    ("Work/Kept.md", "kept\n"),
    ("Link.md", "[[Old]] [[Gone]]\n"),
];

/// That vault, with the one operation that the fixtures have in `folder`.
fn with_stored(folder: &str) -> (Fixture, OpId) {
    let vault = Fixture::new(&STORED_FOR);
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/formats/v1");
    let mut files = fs::read_dir(fixtures.join(folder)).unwrap();
    let stored = files.next().unwrap().unwrap();

    let place = vault.vault.journal().folder().join(folder);
    fs::create_dir_all(&place).unwrap();
    fs::copy(stored.path(), place.join(stored.file_name())).unwrap();

    let op = OpId::parse(stored.file_name().to_str().unwrap()).unwrap();
    (vault, op)
}

#[test]
fn a_waiting_operation_of_version_1_is_approved() {
    let (vault, op) = with_stored("waiting");
    assert_eq!(states(&vault), [(op.clone(), OperationState::Waiting)]);

    approve(&vault, &op).unwrap();

    assert_eq!(vault.text("Work/New.md"), "\u{feff}# 茶\r\none\r\ntwo");
    assert_eq!(vault.text("Link.md"), "[[New]] [[Gone]]\n");
    assert_eq!(vault.text("Made.md"), "m");
    assert!(!vault.file("Work/Old.md").exists());
    assert!(!vault.file("Work/Gone.md").exists());
    assert_eq!(states(&vault), [(op, OperationState::Done)]);
}

#[test]
fn a_rejected_operation_of_version_1_keeps_its_reason() {
    let (vault, op) = with_stored("rejected");

    let reader = vault.reader();
    let history = vault.vault.history(&reader);
    let all = history.operations(&HistoryFilter::default()).unwrap();

    assert_eq!(states(&vault), [(op.clone(), OperationState::Rejected)]);
    assert_eq!(all[0].why.as_deref(), Some("まだ早い\nask next week"));
    assert_refused(approve(&vault, &op), "conflict");
    assert_eq!(vault.changes(), "");
}

#[test]
fn a_namesake_made_since_does_not_catch_the_rewritten_links() {
    let vault = Fixture::limited(&[("Work/N.md", ""), ("In.md", "[[N]]")], reviewing("**"));
    let op = waiting(&vault, |draft| move_note(draft, "Work/N", "Work/M"));
    vault.put("M.md", "");

    assert_refused(approve(&vault, &op), "conflict");
}
