use insta::assert_snapshot;
use notes::Result;
use notes::edit::property::Action;
use query::Budget;

use super::*;
use crate::fixture::{DATA_JSON, Fixture, assert_refused, hiding, protecting, refusal};
use crate::{Author, Draft, Limits, Outcome};

pub(crate) fn move_note(draft: &mut Draft<'_>, from: &str, to: &str) -> Result<()> {
    rename(
        draft,
        &Rename {
            from,
            to,
            links: Links::Update,
            force: Force::Off,
        },
    )
}

pub(crate) fn new_note(draft: &mut Draft<'_>, name: &str, content: &str) -> Result<()> {
    create(
        draft,
        name,
        NewNote {
            template: None,
            content,
        },
        IfExists::Refuse,
    )
}

pub(crate) fn set_text(draft: &mut Draft<'_>, name: &str, text: &str) -> Result<()> {
    let file = find(draft, name)?;
    edit(draft, &file, |_| Ok(text.to_owned()))
}

fn forced_move(vault: &Fixture, from: &str, to: &str) -> Result<Outcome> {
    vault.write(|draft| {
        rename(
            draft,
            &Rename {
                from,
                to,
                links: Links::Update,
                force: Force::On,
            },
        )
    })
}

#[test]
fn links_follow_a_folder_and_the_links_inside_it_hold() {
    let vault = Fixture::new(&[
        ("a/N.md", "[x](../Top.md) [[M]]"),
        ("a/M.md", ""),
        ("Top.md", "[[a/N]]"),
    ]);
    let outcome = vault
        .write(|draft| move_note(draft, "a", "deep/b"))
        .unwrap();

    assert_eq!(outcome.links_rewritten, 2);
    assert_snapshot!(vault.changes(), @r#"
    a/ is gone
    a/M.md is gone
    a/N.md is gone
    Top.md: "[[deep/b/N]]"
    deep/: ""
    deep/b/: ""
    deep/b/M.md: ""
    deep/b/N.md: "[x](../../Top.md) [[M]]"
    "#);
}

#[test]
fn a_move_can_change_only_the_case_or_only_the_folder() {
    let vault = Fixture::new(&[("note.md", ""), ("In/x.md", "[[note]]")]);
    vault
        .write(|draft| move_note(draft, "note", "Note"))
        .unwrap();
    vault
        .write(|draft| move_note(draft, "Note", "in/"))
        .unwrap();

    assert_eq!(
        vault.changes(),
        "note.md is gone\nIn/Note.md: \"\"\nIn/x.md: \"[[Note]]\"\n"
    );
}

#[test]
fn a_move_that_makes_no_sense_is_refused() {
    let vault = Fixture::new(&[("a/N.md", ""), ("a.md", ""), ("B.md", "")]);

    for (from, to, code) in [
        ("a/", "a/inner", "invalid"),
        ("a", "c", "ambiguous"),
        ("B", "B.md", "exists"),
        ("B", "A.md", "exists"),
        ("B", "a.md/x", "exists"),
        ("B", "what?", "invalid"),
        ("B", "what?/B", "invalid"),
        ("B", "B.png", "invalid"),
        ("Gone", "C", "not_found"),
    ] {
        assert_refused(vault.write(|draft| move_note(draft, from, to)), code);
    }
    assert_eq!(vault.changes(), "");
}

#[test]
fn links_that_are_left_are_counted_unless_they_are_hidden() {
    let vault = Fixture::limited(
        &[
            ("T.md", ""),
            ("A.md", "[[T]] [[T]]"),
            ("Diary/D.md", "[[T]]"),
        ],
        hiding("Diary"),
    );
    let request = Rename {
        from: "T",
        to: "U",
        links: Links::Leave,
        force: Force::Off,
    };

    assert_eq!(
        vault
            .write(|draft| rename(draft, &request))
            .unwrap()
            .broken
            .len(),
        2
    );
    assert_eq!(vault.changes(), "T.md is gone\nU.md: \"\"\n");
}

#[test]
fn a_link_in_a_guarded_note_takes_force_and_stays() {
    for (limits, reported) in [(protecting("Keep"), 1), (hiding("Keep"), 0)] {
        let vault = Fixture::limited(&[("T.md", ""), ("Keep/K.md", "[[T]]")], limits);

        let refusal = refusal(vault.write(|draft| move_note(draft, "T", "U")));
        assert!(refusal.starts_with("forbidden") && refusal.contains("set `force`"));
        assert_eq!(refusal.matches("Keep").count(), reported, "{refusal}");

        assert_eq!(
            forced_move(&vault, "T", "U").unwrap().broken.len(),
            reported
        );
        assert_eq!(vault.text("Keep/K.md"), "[[T]]");
    }
}

#[test]
fn a_folder_that_holds_or_would_gain_a_limit_does_not_move() {
    for (glob, from, to) in [
        ("in/Keep", "in", "out"),
        ("out/Keep", "in", "out"),
        ("in/*.md", "in", "out"),
        ("out/*.md", "in", "out"),
    ] {
        let vault = Fixture::limited(&[("in/N.md", "")], protecting(glob));
        assert_refused(forced_move(&vault, from, to), "forbidden");
    }
}

#[test]
fn a_linked_note_is_deleted_only_by_force() {
    let vault = Fixture::new(&[("T.md", "[[T]]"), ("A.md", "[[T]] ![[T]]")]);
    assert_refused(
        vault.write(|draft| delete(draft, "T", Force::Off)),
        "linked: T.md is linked from A.md;",
    );

    assert_eq!(
        vault
            .write(|draft| delete(draft, "T", Force::On))
            .unwrap()
            .broken
            .len(),
        2
    );
    assert_eq!(vault.text(".trash/T.md"), "[[T]]");
}

#[test]
fn namesakes_in_the_trash_are_all_kept() {
    let vault = Fixture::new(&[("a/N.md", "a"), ("b/N.md", "b")]);
    vault
        .write(|draft| {
            delete(draft, "a/N", Force::Off).and_then(|()| delete(draft, "b/N", Force::Off))
        })
        .unwrap();

    let mut kept = [vault.text(".trash/N.md"), vault.text(".trash/N 2.md")];
    kept.sort();
    assert_eq!(kept, ["a", "b"]);
}

#[test]
fn each_step_sees_the_earlier_ones_in_any_spelling() {
    let vault = Fixture::new(&[]);
    let plan = |draft: &mut Draft<'_>| {
        new_note(draft, "New/One", "1")?;
        new_note(draft, "new/Two", "[[One]]")?;
        append(draft, "NEW/one", "2")?;
        move_note(draft, "One", "Three")
    };
    vault.write(plan).unwrap();

    assert_eq!(
        vault.changes(),
        "New/: \"\"\nNew/Two.md: \"[[Three]]\"\nThree.md: \"1\\n2\"\n"
    );
}

#[test]
fn a_write_checks_the_version_that_the_caller_read() {
    let vault = Fixture::new(&[("N.md", "\u{feff}a\r\n")]);
    let overwrite = |version: Option<&str>| {
        vault.write(|draft| {
            draft.expect_version(version.map(protocol::Version::of));
            create(
                draft,
                "N",
                NewNote {
                    template: None,
                    content: "b\n",
                },
                IfExists::Overwrite,
            )
        })
    };

    assert_refused(overwrite(None), "invalid");
    assert_refused(overwrite(Some("other")), "conflict");
    overwrite(Some("\u{feff}a\r\n")).unwrap();
    assert_eq!(vault.text("N.md"), "\u{feff}b\r\n");
}

#[test]
fn a_missing_daily_note_starts_from_its_template() {
    let vault = Fixture::new(&[
        (".obsidian/daily-notes.json", r#"{"template":"T/Day"}"#),
        ("T/Day.md", "# {{date}}\n"),
    ]);
    vault
        .write(|draft| append(draft, "daily:2031-02-03", "tea"))
        .unwrap();

    assert_eq!(vault.text("2031-02-03.md"), "# 2031-02-03\ntea");
}

#[test]
fn each_kind_of_write_has_its_own_switch() {
    type Write = fn(&mut Draft<'_>) -> Result<()>;
    let set_key: Write = |draft| {
        let note = find_note(draft, "N")?;
        set_property(
            draft,
            &note,
            &PropertyEdit {
                key: "k",
                action: Action::Set,
                value: 1.into(),
                kind: None,
            },
        )
    };
    let writes: [(&str, Write); 8] = [
        ("create", |draft| new_note(draft, "M", "")),
        ("create", |draft| append(draft, "M", "x")),
        ("append", |draft| append(draft, "M", "x")),
        ("append", |draft| append(draft, "N", "x")),
        ("frontmatter", set_key),
        ("rewrite", |draft| set_text(draft, "N", "x")),
        ("rename", |draft| move_note(draft, "N", "M")),
        ("delete", |draft| delete(draft, "N", Force::Off)),
    ];

    for (switch, write) in writes {
        let vault = Fixture::new(&[
            ("N.md", ""),
            (DATA_JSON, &format!(r#"{{"disabled":["{switch}"]}}"#)),
        ]);
        assert_refused(
            vault.write(write),
            &format!("forbidden: /{switch} is switched off"),
        );
    }
}

#[test]
fn a_renamed_tag_passes_over_hidden_notes_and_stops_at_protected_ones() {
    let limits = Limits {
        protect: vec!["Keep".to_owned()],
        ..hiding("Diary")
    };
    let vault = Fixture::limited(
        &[("A.md", "#x/y"), ("Diary/D.md", "#x"), ("Keep/K.md", "#x")],
        limits,
    );

    assert_refused(
        vault.write(|draft| rename_tag(draft, "x", "z", Force::Off)),
        "forbidden: Keep/K.md",
    );
    vault
        .write(|draft| rename_tag(draft, "#x", "z", Force::On))
        .unwrap();
    assert_eq!(vault.changes(), "A.md: \"#z/y\"\n");
}

#[test]
fn links_follow_a_heading_that_changes_with_a_link_in_it() {
    let vault = Fixture::new(&[
        ("T.md", ""),
        ("H.md", "# On [[T]]\n"),
        ("In.md", "[[H#On T]]"),
    ]);
    vault.write(|draft| move_note(draft, "T", "U")).unwrap();

    assert_eq!(vault.text("In.md"), "[[H#On U]]");
}

#[test]
fn links_follow_a_renamed_heading_whatever_ends_the_lines() {
    for ending in ["\n", "\r\n", "\r"] {
        for note in [
            "Intro\n\n# Old\n",
            "Intro\n\nOld\n===\n",
            "Intro\n\nOld\n ---\n",
        ] {
            let note = note.replace('\n', ending);
            let vault = Fixture::new(&[("H.md", &note), ("In.md", "[[H#Old]]")]);
            let retitle = |draft: &mut Draft<'_>| {
                let file = find_note(draft, "H")?;
                rename_heading(draft, &file, 0, "New", Force::Off)
            };
            vault.write(retitle).unwrap();

            assert_eq!(vault.text("In.md"), "[[H#New]]", "{note:?}");
        }
    }
}

#[test]
fn fences_inside_indented_code_hold_no_query() {
    let sample = "Write this:\n\n    ```dataview\n    LIST FROM \"Books\"\n    ```\n";
    let vault = Fixture::new(&[("Books/Fern.md", ""), ("Help.md", sample)]);
    let outcome = vault.write(|draft| move_note(draft, "Books", "Shelf"));

    assert_eq!(outcome.unwrap().remarks, [""; 0]);
    assert_eq!(vault.text("Help.md"), sample);
}

#[test]
fn a_preview_gives_the_diff_and_leaves_no_trace() {
    let vault = Fixture::new(&[("N.md", "a\n")]);
    let outcome = vault.preview(|draft| append(draft, "N", "b")).unwrap();

    assert_eq!(
        outcome.diff.unwrap(),
        "--- N.md\n+++ N.md\n@@ line 2 @@\n+b\n"
    );
    assert!(vault.changes().is_empty() && !vault.file(".my-bridge.lock").exists());
}

#[test]
fn a_write_that_is_cancelled_while_it_is_planned_never_lands() {
    let vault = Fixture::new(&[("N.md", "a\n")]);
    let budget = Budget::unlimited();
    let plan = |draft: &mut Draft<'_>| append(draft, "N", "b").map(|()| budget.cancel());

    assert_refused(
        vault
            .vault
            .writer(Author::default(), &budget)
            .unwrap()
            .write(plan),
        "conflict",
    );
    assert_eq!(vault.changes(), "");
}

#[test]
fn a_refused_step_is_not_applied_though_its_error_is_passed_over() {
    let vault = Fixture::limited(&[("Work/Private/A.md", "")], hiding("Work/Private"));

    vault
        .write(|draft| {
            assert!(move_note(draft, "Work", "Open").is_err());
            Ok(())
        })
        .unwrap();
    assert_eq!(vault.changes(), "");
}
