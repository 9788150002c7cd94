//! Undoing whole operations, one at a time and as a run.

use std::fs;

use notes::Result;
use query::Budget;

use crate::changes::tests::{move_note, new_note, set_text};
use crate::changes::{Force, append, delete, undo, undo_run};
use crate::fixture::{Fixture, assert_refused, hiding, protecting, undo_in};
use crate::history::tests::op_of;
use crate::{Author, Draft, Limits, Outcome, TimeRange};

#[test]
fn undo_restores_every_byte_and_folder() {
    let vault = Fixture::new(&[
        ("T.md", "\u{feff}t\r\n"),
        ("A.md", "[[T]]"),
        ("p.png", "\0"),
        ("か\u{3099}.md", ""),
    ]);
    op_of(&vault, |draft| {
        append(draft, "T", "more")?;
        move_note(draft, "T", "new/deep/U")?;
        move_note(draft, "が", "Ga")?;
        delete(draft, "p.png", Force::Off)?;
        new_note(draft, "other/T", "again")
    });

    vault.undo(None).unwrap();
    assert_eq!(vault.changes(), "");
}

#[test]
fn repeated_undo_walks_back_and_an_undo_can_be_undone() {
    let vault = Fixture::new(&[("N.md", "0")]);
    let first = op_of(&vault, |draft| set_text(draft, "N", "1"));
    op_of(&vault, |draft| set_text(draft, "N", "2"));

    vault.undo(None).unwrap();
    let last_undo = vault.undo(None).unwrap().op.unwrap();
    assert_eq!(vault.text("N.md"), "0");
    assert_refused(vault.undo(None), "not_found");
    assert_refused(
        vault.undo(Some(&first)),
        &format!("conflict: {first} has been undone"),
    );

    vault.undo(Some(&last_undo)).unwrap();
    assert_eq!(vault.text("N.md"), "1");
    vault.undo(Some(&first)).unwrap();
    assert_eq!(vault.text("N.md"), "0");
}

#[test]
fn undo_refuses_rather_than_lose_what_came_later() {
    type Write = fn(&mut Draft<'_>) -> Result<()>;
    let cases: [(Write, &str); 4] = [
        (|draft| set_text(draft, "N", "agent"), "N.md"),
        (|draft| new_note(draft, "M", "agent"), "M.md"),
        (|draft| delete(draft, "N", Force::Off), "n.md"),
        (|draft| move_note(draft, "N", "M"), "N.md"),
    ];

    for (write, later) in cases {
        let vault = Fixture::new(&[("N.md", "old")]);
        op_of(&vault, write);
        vault.put(later, "typed since");
        let before = vault.contents();

        assert_refused(vault.undo(None), "conflict");
        assert_eq!(vault.contents(), before);
    }
}

#[test]
fn a_move_is_not_undone_once_its_file_is_gone() {
    let vault = Fixture::new(&[("N.md", "")]);
    op_of(&vault, |draft| move_note(draft, "N", "M"));
    fs::remove_file(vault.file("M.md")).unwrap();

    assert_refused(vault.undo(None), "conflict: M.md");
}

#[test]
fn a_change_of_case_and_the_move_of_an_empty_folder_are_undone() {
    let vault = Fixture::new(&[("note.md", "")]);
    fs::create_dir(vault.file("Empty")).unwrap();
    op_of(&vault, |draft| {
        move_note(draft, "note", "Note").and_then(|()| move_note(draft, "Empty", "Void"))
    });

    vault.undo(None).unwrap();
    assert_eq!(vault.changes(), "Empty/: \"\"\n");
}

#[test]
fn undo_names_the_newer_links_that_it_breaks() {
    let vault = Fixture::new(&[]);
    op_of(&vault, |draft| new_note(draft, "N", ""));
    vault.put("Later.md", "[[N]]");

    let outcome = vault.undo(None).unwrap();
    assert_eq!(outcome.broken.len(), 1);
    assert_eq!(outcome.broken[0].path.as_str(), "Later.md");
}

#[test]
fn undo_obeys_the_limits_of_the_server_that_is_asked() {
    let vault = Fixture::new(&[]);
    op_of(&vault, |draft| new_note(draft, "N", ""));

    for limits in [
        protecting("N"),
        Limits {
            no_trash: true,
            ..Limits::default()
        },
    ] {
        assert_refused(undo_in(&vault.other_server(limits), None), "forbidden");
    }
}

#[cfg(unix)]
#[test]
fn a_private_note_comes_back_private() {
    use std::os::unix::fs::PermissionsExt;

    let vault = Fixture::new(&[("N.md", "")]);
    fs::set_permissions(vault.file("N.md"), PermissionsExt::from_mode(0o600)).unwrap();
    op_of(&vault, |draft| delete(draft, "N", Force::Off));

    vault.undo(None).unwrap();
    assert_eq!(
        fs::metadata(vault.file("N.md"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
}

#[test]
fn undo_keeps_later_edits_by_anyone_and_follows_renames() {
    let vault = Fixture::new(&[(
        "in/N.md", "a
b
c
d
",
    )]);
    let op = op_of(&vault, |draft| {
        set_text(
            draft, "N", "a
c
d
",
        )
    });
    op_of(&vault, |draft| append(draft, "N", "agent"));
    vault.put(
        "in/N.md",
        "owner
a
c
d
agent",
    );
    op_of(&vault, |draft| append(draft, "N", "again"));
    op_of(&vault, |draft| {
        move_note(draft, "N", "in/M").and_then(|()| move_note(draft, "in", "out"))
    });

    vault.undo(Some(&op)).unwrap();
    assert_eq!(
        vault.text("out/M.md"),
        "owner
a
b
c
d
agent
again"
    );
}

#[test]
fn an_overlap_names_the_file_as_it_is_called_now_its_lines_and_the_later_operation() {
    let vault = Fixture::new(&[(
        "N.md", "a
b
",
    )]);
    let op = op_of(&vault, |draft| {
        set_text(
            draft, "N", "a
B
",
        )
    });
    op_of(&vault, |draft| move_note(draft, "N", "M"));
    let later = op_of(&vault, |draft| {
        set_text(
            draft,
            "M",
            "top
a
BB
",
        )
    });

    let refusal = crate::fixture::refusal(vault.undo(Some(&op)));
    assert!(
        refusal.starts_with("conflict: M.md (line 3) has changed")
            && refusal.contains(later.as_str()),
        "{refusal}"
    );
}

#[test]
fn a_history_without_kept_texts_still_merges() {
    let vault = Fixture::new(&[
        (
            "N.md", "a
b
c
",
        ),
        (
            "M.md", "a
b
",
        ),
    ]);
    let removed = op_of(&vault, |draft| {
        set_text(
            draft, "N", "a
c
",
        )
    });
    let replaced = op_of(&vault, |draft| {
        set_text(
            draft, "M", "a
B
",
        )
    });
    op_of(&vault, |draft| append(draft, "N", "later"));
    vault.put(
        "M.md",
        "by hand
a
B
",
    );
    fs::remove_dir_all(vault.vault.journal().folder().join("texts")).unwrap();

    vault.undo(Some(&removed)).unwrap();
    vault.undo(Some(&replaced)).unwrap();
    assert_eq!(
        [vault.text("N.md"), vault.text("M.md")],
        [
            "a
b
c
later",
            "by hand
a
b
"
        ]
    );
}

#[test]
fn undo_does_not_tell_where_a_note_was_hidden() {
    let vault = Fixture::new(&[("N.md", "")]);
    let op = op_of(&vault, |draft| append(draft, "N", "x"));
    op_of(&vault, |draft| move_note(draft, "N", "Diary/Secret"));

    let refusal = crate::fixture::refusal(undo_in(&vault.other_server(hiding("Diary")), Some(&op)));
    assert!(
        refusal.starts_with("not_found: there is no operation") && !refusal.contains("Secret"),
        "{refusal}"
    );
}

fn agent() -> Author {
    Author {
        client: "Agent".to_owned(),
        ..Author::default()
    }
}

fn as_agent(vault: &Fixture, plan: impl Fn(&mut Draft<'_>) -> Result<()>) -> Result<Outcome> {
    vault
        .vault
        .writer(agent(), &Budget::unlimited())?
        .write(plan)
}

#[test]
fn a_whole_run_is_taken_back_as_one_operation() {
    let vault = Fixture::new(&[
        (
            "A.md", "a

z
",
        ),
        ("In.md", "[[A]]"),
        ("Old.md", "old"),
    ]);
    let reader = vault.reader();
    let history = vault.vault.history(&reader).asked_by(&agent());

    as_agent(&vault, |draft| {
        set_text(
            draft,
            "A",
            "agent

z
",
        )
    })
    .unwrap();
    op_of(&vault, |draft| {
        append(
            draft, "A", "mine
",
        )
    });
    as_agent(&vault, |draft| move_note(draft, "A", "B")).unwrap();
    as_agent(&vault, |draft| {
        set_text(draft, "Old", "edited").and_then(|()| delete(draft, "Old", Force::Off))
    })
    .unwrap();
    as_agent(&vault, |draft| move_note(draft, "B", "Old")).unwrap();
    as_agent(&vault, |draft| new_note(draft, "Regretted", "")).unwrap();
    as_agent(&vault, |draft| undo(draft, &history, None)).unwrap();
    let after_run = vault.changes();

    let run_undone = op_of(&vault, |draft| {
        undo_run(
            draft,
            &history,
            "agent",
            TimeRange::default(),
            crate::FileChoice::All,
        )
    });
    assert_eq!(vault.changes(), "A.md: \"a\\n\\nz\\nmine\\n\"\n");
    assert_refused(
        vault.write(|draft| {
            undo_run(
                draft,
                &history,
                "agent",
                TimeRange::default(),
                crate::FileChoice::All,
            )
        }),
        "not_found",
    );

    vault.undo(Some(&run_undone)).unwrap();
    assert_eq!(vault.changes(), after_run);
}

#[test]
fn an_undo_that_would_change_what_properties_mean_is_refused() {
    let vault = Fixture::new(&[("N.md", "---\ntitle: x\n---\n")]);
    let with_tag = "---\ntitle: x\ntags:\n  - a\n---\n";
    let op = op_of(&vault, |draft| set_text(draft, "N", with_tag));
    vault.put("N.md", "---\ntitle: x\ntags:\n  - a\n  - b\n---\n");
    assert_refused(vault.undo(Some(&op)), "conflict");

    fs::remove_dir_all(vault.vault.journal().folder().join("texts")).unwrap();
    assert_refused(vault.undo(Some(&op)), "conflict");
}

#[test]
fn an_undo_leaves_a_new_note_that_has_a_deleted_ones_name() {
    let vault = Fixture::new(&[("N.md", "h\n")]);
    let op = op_of(&vault, |draft| append(draft, "N", "milk\n"));
    op_of(&vault, |draft| delete(draft, "N", Force::Off));
    op_of(&vault, |draft| new_note(draft, "N", "h\nmilk\nnew\n"));

    assert_refused(vault.undo(Some(&op)), "conflict");
}

#[test]
fn a_move_is_undone_though_the_notes_only_line_was_edited() {
    let vault = Fixture::new(&[("A.md", "buy milk")]);
    op_of(&vault, |draft| move_note(draft, "A", "B"));
    vault.put("B.md", "buy oat milk");

    vault.undo(None).unwrap();
    assert_eq!(vault.text("A.md"), "buy oat milk");
}

#[test]
fn a_folder_that_came_and_went_takes_no_place_along() {
    let vault = Fixture::new(&[("a/N.md", ""), ("b/M.md", "")]);
    op_of(&vault, |draft| move_note(draft, "a/N", "N"));
    _ = fs::remove_dir(vault.vault.root().join("a"));
    op_of(&vault, |draft| move_note(draft, "b", "a"));

    vault.undo(None).unwrap();
    vault.undo(None).unwrap();
    assert_eq!(vault.changes(), "");
}
