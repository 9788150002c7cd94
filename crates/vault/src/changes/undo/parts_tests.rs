//! Deciding in parts, and finding what happened to a note.

use notes::Result;
use query::Budget;

use super::{undo_part, undo_run};
use crate::changes::tests::{move_note, new_note, set_text};
use crate::changes::{Force, Replacement, Selection, append, delete, replace_where};
use crate::fixture::{Fixture, assert_refused, refusal};
use crate::{
    Draft, FileChoice, Grouping, HistoryEntry, HistoryFilter, Limits, OpId, OperationState,
    Outcome, TimeRange,
};

const FILES: [(&str, &str); 4] = [
    ("A.md", "a\n"),
    ("B.md", "b\n"),
    ("In.md", "[[Sub/C]]\n"),
    ("Sub/C.md", "c\n"),
];

/// Three requests: two edits, and a move with its link update.
fn three_requests(draft: &mut Draft<'_>) -> Result<()> {
    set_text(draft, "A", "1\n")?;
    draft.begin_request(Grouping::Together);
    set_text(draft, "B", "2\n")?;
    draft.begin_request(Grouping::Together);
    move_note(draft, "Sub/C", "Sub/D")
}

fn done(vault: &Fixture, plan: impl Fn(&mut Draft<'_>) -> Result<()>) -> OpId {
    vault.write(plan).unwrap().op.unwrap()
}

fn undo(vault: &Fixture, op: &OpId, choice: FileChoice<'_>) -> Result<Outcome> {
    let reader = vault.reader();
    vault.write(|draft| undo_part(draft, &vault.vault.history(&reader), Some(op), choice))
}

fn listed(vault: &Fixture, path: Option<&str>) -> Vec<HistoryEntry> {
    let filter = HistoryFilter {
        path,
        ..HistoryFilter::default()
    };
    let reader = vault.reader();
    vault.vault.history(&reader).operations(&filter).unwrap()
}

fn summaries(vault: &Fixture, path: &str) -> Vec<String> {
    let all = listed(vault, Some(path));
    all.iter()
        .map(|it| it.operation.summary().to_string())
        .collect()
}

fn reviewed() -> Fixture {
    let review = vec!["**".to_owned()];
    Fixture::limited(
        &FILES,
        Limits {
            review,
            ..Limits::default()
        },
    )
}

fn approve_without(vault: &Fixture, op: &OpId, glob: &str) -> Result<Outcome> {
    let reviewer = vault.vault.reviewer(&Budget::unlimited())?;
    reviewer.approve(op, FileChoice::Skip(&[glob.to_owned()]))
}

#[test]
fn an_operation_is_undone_part_by_part() {
    let vault = Fixture::new(&FILES);
    let op = done(&vault, three_requests);
    let state = || listed(&vault, None).pop().unwrap().state;

    assert_refused(
        undo(&vault, &op, FileChoice::Only("In")),
        "invalid: In.md and Sub/C.md depend",
    );
    undo(&vault, &op, FileChoice::Only("D")).unwrap();
    assert_eq!(vault.changes(), "A.md: \"1\\n\"\nB.md: \"2\\n\"\n");
    assert_refused(
        undo(&vault, &op, FileChoice::Only("Sub")),
        "not_found: \"Sub\" names no file",
    );

    let of_a = undo(&vault, &op, FileChoice::Skip(&["B".to_owned()])).unwrap();
    assert_eq!(
        (vault.changes().as_str(), state()),
        ("B.md: \"2\\n\"\n", OperationState::Done)
    );
    undo(&vault, &op, FileChoice::All).unwrap();
    assert_eq!(
        (vault.changes().as_str(), state()),
        ("", OperationState::Undone)
    );

    vault.undo(of_a.op.as_ref()).unwrap();
    assert_eq!(
        (vault.changes().as_str(), state()),
        ("A.md: \"1\\n\"\n", OperationState::Done)
    );
    undo(&vault, &op, FileChoice::All).unwrap();
    assert_eq!(vault.changes(), "");
}

#[test]
fn an_approval_skips_whole_parts_or_refuses() {
    let vault = reviewed();
    let op = done(&vault, three_requests);

    assert_refused(
        approve_without(&vault, &op, "In"),
        "invalid: In.md and Sub/C.md depend",
    );
    assert_refused(
        approve_without(&vault, &op, "Sbu"),
        "not_found: \"Sbu\" names no file",
    );
    assert_refused(
        approve_without(&vault, &op, "**"),
        "invalid: that leaves out every file",
    );

    approve_without(&vault, &op, "Sub").unwrap();
    assert_eq!(vault.changes(), "A.md: \"1\\n\"\nB.md: \"2\\n\"\n");
    let skipped = &listed(&vault, None)[0].operation.skipped;
    assert_eq!(notes::text::listing(skipped), "In.md, Sub/C.md, Sub/D.md");
}

#[test]
fn one_note_of_a_deleted_folder_is_kept_or_brought_back() {
    let files = [("F/A.md", "a"), ("F/B.md", "b")];
    let vault = Fixture::new(&files);
    let op = done(&vault, |draft| {
        for name in ["F/A", "F/B", "F"] {
            draft.begin_request(Grouping::Together);
            delete(draft, name, Force::Off)?;
        }
        Ok(())
    });

    undo(&vault, &op, FileChoice::Only("A")).unwrap();
    assert_eq!(vault.changes(), "F/B.md is gone\n");
    undo(&vault, &op, FileChoice::All).unwrap();
    assert_eq!(vault.changes(), "");
}

#[test]
fn a_replaced_id_shows_its_successor_and_undoes_nothing() {
    let vault = reviewed();
    let [first, _, last] =
        ["x", "y", "z"].map(|line| done(&vault, |draft| append(draft, "A", line)));
    let reviewer = vault.vault.reviewer(&Budget::unlimited()).unwrap();
    reviewer.approve(&last, FileChoice::All).unwrap();
    drop(reviewer);

    let reader = vault.reader();
    let (shown, _) = vault
        .vault
        .history(&reader)
        .with_diff(&first, None)
        .unwrap();
    assert_eq!(shown.operation.id(), &last);
    assert!(refusal(vault.undo(Some(&first))).contains(last.as_str()));
}

#[test]
fn a_run_leaves_the_owners_lines_in_a_note_that_it_made() {
    let vault = Fixture::new(&[]);
    done(&vault, |draft| new_note(draft, "N", "# Day\n\none\n"));
    done(&vault, |draft| append(draft, "N", "two\n"));
    vault.put("N.md", "# Day\nmine\n\none\ntwo\n");

    let reader = vault.reader();
    let history = vault.vault.history(&reader);
    let undone =
        vault.write(|draft| undo_run(draft, &history, "", TimeRange::default(), FileChoice::All));
    assert_eq!(
        undone.unwrap().remarks,
        ["N.md stays, with only the lines added since"]
    );
    assert_eq!(vault.text("N.md"), "mine\n");
}

#[test]
fn only_the_operation_in_the_way_is_named() {
    let vault = Fixture::new(&[("N.md", "a\nb\nc\n")]);
    let [op, blocking, unrelated] = ["1\nb\nc\n", "2\nb\nc\n", "2\nb\nc\nd\n"]
        .map(|text| done(&vault, |draft| set_text(draft, "N", text)));

    let said = refusal(vault.undo(Some(&op)));
    assert!(
        said.contains(blocking.as_str()) && !said.contains(unrelated.as_str()),
        "{said}"
    );

    vault.put("N.md", "by hand\nb\nc\nd\n");
    assert!(refusal(vault.undo(Some(&op))).ends_with("outside My Bridge, so edit by hand"));
}

#[test]
fn a_note_is_found_under_every_name_that_it_had() {
    let vault = Fixture::new(&[("P/Plan.md", "a\n"), ("P/Idea.md", "i\n"), ("Q.md", "q\n")]);
    done(&vault, |draft| append(draft, "Plan", "b"));
    done(&vault, |draft| move_note(draft, "Plan", "Q/Garden"));
    done(&vault, |draft| append(draft, "Garden", "c"));
    done(&vault, |draft| delete(draft, "Idea", Force::Off));

    let story = [
        "Edit Q/Garden.md",
        "Move P/Plan.md to Q/Garden.md",
        "Edit P/Plan.md",
    ];
    for name in ["Garden", "plan", "P/Plan.md", "gard", "Q"] {
        assert_eq!(summaries(&vault, name), story, "{name}");
    }
    assert_eq!(summaries(&vault, "Idea"), ["Trash P/Idea.md"]);
    assert_eq!(listed(&vault, Some("Garden"))[1].operation.file_count(), 1);

    std::fs::rename(vault.file("Q/Garden.md"), vault.file("Yard.md")).unwrap();
    let server = vault.other_server(Limits::default());
    let reader = crate::fixture::reader_of(&server);
    let filter = HistoryFilter {
        path: Some("Yard"),
        ..HistoryFilter::default()
    };
    assert_eq!(
        server.history(&reader).operations(&filter).unwrap().len(),
        3
    );
}

#[test]
fn an_earlier_text_is_restored_past_a_rename_and_the_owners_edits() {
    let vault = Fixture::new(&[("N.md", "first\r\n")]);
    let op = done(&vault, |draft| set_text(draft, "N", "second\r\n"));
    let moved = done(&vault, |draft| move_note(draft, "N", "M"));
    vault.put("M.md", "by hand\n");

    let reader = vault.reader();
    let history = vault.vault.history(&reader);
    let restore = |op| vault.write(|draft| super::restore(draft, &history, op, "M"));
    assert_refused(restore(&moved), "not_found: what M.md held");
    restore(&op).unwrap();
    assert_eq!(vault.text("M.md"), "first\r\n");

    vault.undo(None).unwrap();
    assert_eq!(vault.text("M.md"), "by hand\n");
}

#[test]
fn a_link_goes_with_the_heading_that_a_replacement_has_changed() {
    let vault = Fixture::new(&[
        ("A.md", "# kiwi\n"),
        ("B.md", "kiwi\n"),
        ("In.md", "[[A#kiwi]]\n"),
    ]);
    let op = done(&vault, |draft| {
        draft.begin_request(Grouping::Separate);
        replace_where(
            draft,
            &Selection::parse("*")?,
            &Replacement::literal("kiwi", "fig")?,
        )
    });

    undo(&vault, &op, FileChoice::Only("A")).unwrap();
    assert_eq!(vault.changes(), "B.md: \"fig\\n\"\n");
}
