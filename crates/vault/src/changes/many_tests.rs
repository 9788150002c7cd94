//! Changes to many notes, and properties that look beyond their note.

use std::fs;

use notes::Result;
use notes::edit::property::Action;
use protocol::Version;

use super::tests::{move_note, new_note, set_text};
use super::*;
use crate::fixture::{DATA_JSON, Fixture, assert_refused, hiding, protecting, refusal};
use crate::{Draft, Outcome};

fn replace(draft: &mut Draft<'_>, query: &str) -> Result<()> {
    replace_where(
        draft,
        &Selection::parse(query)?,
        &crate::changes::Replacement::literal("kiwi", "fig")?,
    )
}

fn rekey(draft: &mut Draft<'_>, query: &str) -> Result<()> {
    rename_property_where(draft, &Selection::parse(query)?, "rating", "stars")
}

fn setting<'a>(key: &'a str, value: &str) -> PropertyEdit<'a> {
    PropertyEdit {
        key,
        action: Action::Set,
        value: value.into(),
        kind: None,
    }
}

fn set(draft: &mut Draft<'_>, key: &str, value: &str) -> Result<()> {
    let note = find_note(draft, "N")?;
    set_property(draft, &note, &setting(key, value))
}

#[track_caller]
fn assert_remark(outcome: &Outcome, part: &str) {
    let remarks = outcome.remarks.join("\n");
    assert!(remarks.contains(part), "{remarks}");
}

#[test]
fn a_replacement_counts_what_it_left_and_links_follow_its_headings() {
    let vault = Fixture::new(&[
        ("A.md", "# kiwi\n`kiwi` #kiwi"),
        ("B.md", "[[A#kiwi]] kiwi"),
    ]);
    let outcome = vault.write(|draft| replace(draft, "file:A")).unwrap();

    assert_eq!(vault.text("A.md"), "# fig\n`kiwi` #kiwi");
    assert_eq!(vault.text("B.md"), "[[A#fig]] kiwi");
    assert_remark(&outcome, "left 1 match in code, maths or HTML: A.md");
    assert_remark(&outcome, "left 1 match in tags: A.md");
    assert_refused(vault.write(|draft| replace(draft, "file:A")), "not_found");
}

#[test]
fn a_replacement_leaves_a_heading_whose_link_is_off_limits() {
    let files = [("A.md", "# kiwi\n"), ("Diary/D.md", "[[A#kiwi]]")];
    for limits in [hiding("Diary"), protecting("Diary")] {
        let vault = Fixture::limited(&files, limits);
        let refused = refusal(vault.write(|draft| replace(draft, "file:A")));

        assert!(refused.starts_with("forbidden") && refused.contains("narrow `where`"));
        assert_eq!(vault.changes(), "");
    }
}

#[test]
fn a_query_sees_the_disk_and_the_earlier_steps() {
    let vault = Fixture::new(&[("A.md", "kiwi #go"), ("B.md", "kiwi"), ("C.md", "kiwi #go")]);
    assert_refused(vault.write(|draft| replace(draft, "tag:none")), "not_found");
    vault.put("B.md", "kiwi #go");

    let steps = |draft: &mut Draft<'_>| {
        set_text(draft, "A", "kiwi")?;
        move_note(draft, "C", "Old/C")?;
        new_note(draft, "D", "kiwi #go")?;
        replace(draft, "tag:go -path:Old")
    };
    vault.write(steps).unwrap();

    let texts = ["A.md", "B.md", "Old/C.md", "D.md"].map(|name| vault.text(name));
    assert_eq!(texts, ["kiwi", "fig #go", "kiwi #go", "fig #go"]);
}

#[test]
fn only_a_protected_note_that_would_change_refuses() {
    let vault = Fixture::limited(
        &[("A.md", "kiwi"), ("Keep/K.md", "`kiwi`")],
        protecting("Keep"),
    );
    vault.write(|draft| replace(draft, "*")).unwrap();

    vault.put("Keep/K.md", "kiwi");
    assert_refused(vault.write(|draft| replace(draft, "*")), "forbidden");
}

#[test]
fn a_hidden_note_is_neither_changed_nor_named_nor_copied_from() {
    let secret = "---\nrating: 1\npages: 2\n---\nkiwi `kiwi` `= this.rating`";
    let vault = Fixture::limited(
        &[
            ("N.md", "---\nrating: 1\n---\nkiwi"),
            ("Diary/D.md", secret),
        ],
        hiding("Diary"),
    );

    let steps = |draft: &mut Draft<'_>| {
        replace(draft, "*")?;
        rekey(draft, "*")?;
        set(draft, "pages", "3")
    };
    assert_eq!(
        vault.write(steps).unwrap().remarks,
        ["replaced 1 match in 1 note"]
    );
    assert_eq!(vault.text("N.md"), "---\nstars: 1\npages: \"3\"\n---\nfig");
    assert_eq!(vault.text("Diary/D.md"), secret);
}

#[test]
fn a_selection_needs_one_clear_query_and_no_version() {
    assert_refused(Selection::parse(" "), "invalid");
    assert_refused(Selection::parse("\"\""), "invalid");

    let with_version = |draft: &mut Draft<'_>| {
        draft.expect_version(Some(Version::of("kiwi")));
        replace(draft, "*")
    };
    assert_refused(
        Fixture::new(&[("A.md", "kiwi")]).write(with_version),
        "invalid",
    );
}

#[test]
fn notes_that_are_passed_over_are_named() {
    let vault = Fixture::new(&[
        ("A.md", "kiwi"),
        ("Bad.md", "---\nt: 'oops\n---\nkiwi"),
        ("Old/O.md", "kiwi"),
        (".obsidian/app.json", r#"{"userIgnoreFilters":["Old/"]}"#),
    ]);
    fs::write(vault.file("Latin.md"), b"kiwi \xe9").unwrap();
    let set_in = |query| {
        let selection = Selection::parse(query).unwrap();
        vault.write(|draft| set_property_where(draft, &selection, &setting("k", "v")))
    };

    let outcome = set_in("kiwi").unwrap();
    assert_eq!(outcome.changed.len(), 1);
    for name in ["Bad.md", "Old/O.md", "Latin.md"] {
        assert_remark(&outcome, name);
    }

    assert_refused(set_in("file:Bad"), "invalid: could not change Bad.md");
    assert!(refusal(set_in("file:Latin")).contains("Latin.md"));

    // A repeated call finds its work done, which is no failure.
    assert_remark(&set_in("kiwi").unwrap(), "Bad.md");
}

#[test]
fn bases_follow_a_key_in_files_and_in_blocks() {
    let blocks = "```base\r\nfilters: KEY > 1\r\n```\r\n\r\n> [!note]\r\n> ~~~base\r\n> views:\r\n>\r\n\
                  >   - order: [KEY]\r\n> ~~~\r\n\r\n```yaml\r\nfilters: rating\r\n```";
    let vault = Fixture::new(&[
        ("N.md", "---\nrating: 1\n---\n"),
        ("Blocks.md", &blocks.replace("KEY", "rating")),
        ("B.base", "filters: rating > 1\n"),
    ]);

    let outcome = vault.write(|draft| rekey(draft, "[rating]")).unwrap();
    assert_remark(&outcome, "where=*: B.base, Blocks.md");
    assert_eq!(outcome.changed.len(), 1);

    vault.write(|draft| rekey(draft, "*")).unwrap();
    assert_eq!(vault.text("Blocks.md"), blocks.replace("KEY", "stars"));
    assert_eq!(vault.text("B.base"), "filters: stars > 1\n");
    assert_refused(vault.write(|draft| rekey(draft, "*")), "not_found");
}

#[test]
fn what_keeps_the_old_key_is_named() {
    let both = "---\nrating: 1\nstars: 2\n---\n";
    let vault = Fixture::new(&[
        (
            "N.md",
            "---\nrating: 1\n---\nrating\n```dataview\nLIST ratings\n```",
        ),
        ("Both.md", both),
        ("Block.md", "```dataview\nTABLE Rating\n```"),
        ("Span.md", "`= this.rating`"),
        ("Code.md", "<% tp.frontmatter.rating %>"),
        ("Forms/Book.md", "rating:: "),
        (".obsidian/templates.json", r#"{"folder":"Forms"}"#),
        (".obsidian/types.json", r#"{"types":{"rating":"number"}}"#),
    ]);
    let outcome = vault.write(|draft| rekey(draft, "*")).unwrap();

    assert_eq!(vault.text("Both.md"), both);
    assert_remark(&outcome, "not changed: Both.md");
    assert_remark(&outcome, "queries in Block.md, Span.md may");
    assert_remark(&outcome, "commands in Code.md may");
    assert_remark(&outcome, "templates: Forms/Book.md\n");
    assert_remark(&outcome, "types.json");
}

#[test]
fn a_new_key_is_written_as_most_notes_write_it() {
    let usual = "---\npages: 1\ngenre: [a]\nv1.2: x\nhealth:\n  mood: 1\n---\n";
    let vault = Fixture::new(&[
        ("A.md", "---\npages: few\n---\n"),
        ("B.md", usual),
        ("C.md", usual),
        ("N.md", ""),
    ]);

    for (key, value) in [
        ("pages", "3"),
        ("genre", "b"),
        ("v1.2", "y"),
        ("health.mood", "4"),
    ] {
        vault.write(|draft| set(draft, key, value)).unwrap();
    }
    assert_eq!(
        vault.text("N.md"),
        "---\npages: 3\ngenre:\n  - b\nv1.2: y\nhealth:\n  mood: 4\n---\n"
    );
}

#[test]
fn a_bad_tag_is_refused_unless_the_note_has_it_already() {
    let vault = Fixture::new(&[("N.md", "---\ntags: [a b]\n---\n")]);

    for value in ["two words", "2031", "[7]"] {
        assert_refused(vault.write(|draft| set(draft, "Tags", value)), "invalid");
    }
    vault
        .write(|draft| set(draft, "tags", r##"["a b", "#日本/語"]"##))
        .unwrap();
}

#[test]
fn edits_that_go_as_rewrites_obey_the_switch_for_properties() {
    let vault = Fixture::new(&[
        ("N.md", "---\nrating: 1\n---\n"),
        (DATA_JSON, r#"{"disabled":["frontmatter"]}"#),
    ]);

    assert_refused(vault.write(|draft| set(draft, "a.b", "1")), "forbidden");
    assert_refused(vault.write(|draft| rekey(draft, "*")), "forbidden");
}
