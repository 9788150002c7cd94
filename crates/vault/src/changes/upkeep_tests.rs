//! Everyday upkeep: each job is one call.

use notes::Result;
use notes::edit::body::Occurrences;
use notes::edit::property::Action;

use super::tests::move_note;
use super::*;
use crate::Draft;
use crate::fixture::{Fixture, assert_refused, hiding, protecting};

fn redirect(draft: &mut Draft<'_>, from: &str, to: &str) -> Result<()> {
    merge(
        draft,
        &Rename {
            from,
            to,
            links: Links::Update,
            force: Force::Off,
        },
    )
}

#[test]
fn a_regex_reads_each_saved_form_alike() {
    let vault = Fixture::new(&[
        ("Clean.md", "がく 1/2\nend `がく 1/2\nend`\n"),
        ("Saved.md", "\u{feff}か\u{3099}く 1/2\r\nend\r\n"),
    ]);
    let swap = Replacement::regex(r"^がく (\d)/(\d)\nend", "$2-$1\nfin").unwrap();

    vault
        .write(|draft| replace_where(draft, &Selection::parse("*")?, &swap))
        .unwrap();
    assert_eq!(vault.text("Clean.md"), "2-1\nfin `がく 1/2\nend`\n");
    assert_eq!(vault.text("Saved.md"), "\u{feff}2-1\r\nfin\r\n");

    for pattern in ["x*", "^", r"\b"] {
        assert_refused(
            Replacement::regex(pattern, "y"),
            "invalid: the regular expression can match empty text",
        );
    }
}

#[test]
fn a_replacement_cannot_name_a_group_that_the_regex_lacks() {
    for new in ["$2", "$<cost>", "${cost}", r"\1", "$5 each"] {
        assert_refused(
            Replacement::regex(r"(\d+) USD", new),
            "invalid: the replacement has",
        );
    }

    let vault = Fixture::new(&[("N.md", "Tea is 5 USD.\n")]);
    let price = Replacement::regex(r"(\d+) USD", "$$$1").unwrap();
    vault
        .write(|draft| replace_where(draft, &Selection::parse("*")?, &price))
        .unwrap();
    assert_eq!(vault.text("N.md"), "Tea is $5.\n");
}

#[test]
fn a_line_picks_among_matches() {
    let vault = Fixture::new(&[("N.md", "oak\noak oak\noak\nelm")]);
    let on_line = |line| {
        vault.write(|draft| {
            let note = find(draft, "N")?;
            replace_in(
                draft,
                &note,
                &Replacement::literal("oak", "ash")?,
                Occurrences::One,
                Some(line),
            )
        })
    };

    assert_refused(on_line(2), "ambiguous: `old` occurs 2 times");
    assert_refused(on_line(4), "not_found: `old` is not on line 4");
    on_line(3).unwrap();
    assert_eq!(vault.text("N.md"), "oak\noak oak\nash\nelm");
}

#[test]
fn the_links_to_a_missing_name_are_redirected() {
    let vault = Fixture::new(&[
        ("Trees/Willow.md", "[[wilow#Bark]] [[./Elm]]\n# Bark\n"),
        ("Trees/Elm.md", "[a](Wilow.md) [[#Roots]] ![[Wilow|w]]"),
    ]);

    vault
        .write(|draft| redirect(draft, "Wilow", "Willow"))
        .unwrap();
    assert_eq!(
        vault.text("Trees/Willow.md"),
        "[[Willow#Bark]] [[./Elm]]\n# Bark\n"
    );
    assert_eq!(
        vault.text("Trees/Elm.md"),
        "[a](Willow.md) [[#Roots]] ![[Willow|w]]"
    );
    assert_refused(
        vault.write(|draft| redirect(draft, "Wilow", "Willow")),
        "not_found: there is no Wilow.md",
    );
}

#[test]
fn a_link_to_a_hidden_note_is_not_redirected() {
    let vault = Fixture::limited(&[("Own/Plan.md", ""), ("A.md", "[[Plan]]")], hiding("Own"));
    assert_refused(
        vault.write(|draft| redirect(draft, "Plan", "A")),
        "forbidden: this would change a link",
    );
}

#[test]
fn matching_notes_move_together_or_not_at_all() {
    let files = [
        ("P/A.md", "#old [b](./B.md)"),
        ("P/B.md", "#old"),
        ("P/C.md", "[[P/A]]"),
        ("Old/1/D.md", "#old"),
    ];
    let archive = |draft: &mut Draft<'_>| {
        move_where(
            draft,
            &Selection::parse("tag:old")?,
            "Old",
            Links::Update,
            Force::Off,
        )
    };

    let vault = Fixture::new(&files);
    vault.write(archive).unwrap();
    assert_eq!(vault.text("Old/A.md"), "#old [b](./B.md)");
    assert_eq!(vault.text("P/C.md"), "[[Old/A]]");
    assert_eq!(vault.text("Old/1/D.md"), "#old");

    let vault = Fixture::limited(&files, protecting("P/B.md"));
    assert_refused(vault.write(archive), "forbidden: ");
    assert_eq!(vault.text("P/A.md"), files[0].1);
}

#[test]
fn a_bare_attachment_moves_into_a_folder_that_exists() {
    let vault = Fixture::new(&[
        ("Files/map.png", "m"),
        ("Art/A.md", "# H\ntext"),
        ("B.md", "b"),
    ]);

    vault
        .write(|draft| move_note(draft, "map.png", "Art"))
        .unwrap();
    vault.write(|draft| move_note(draft, "B", "Art")).unwrap();
    assert_eq!(vault.text("Art/map.png") + &vault.text("Art/B.md"), "mb");

    let move_section = |draft: &mut Draft<'_>| {
        let note = find_note(draft, "A")?;
        move_part(
            draft,
            &note,
            notes::transplant::Part::Section(0),
            "Art",
            Force::Off,
        )
    };
    assert_refused(vault.write(move_section), "invalid: Art is a folder");
}

#[test]
fn a_removed_tag_takes_one_space_and_its_queries_are_named() {
    let query = "```dataview\nLIST FROM #new\n```";
    let vault = Fixture::new(&[
        (
            "A.md",
            "---\ntags:\n  - New/a\n  - tea\n---\n  #new a #new #new/b\r\nb #new, #newt\n",
        ),
        ("Q.md", query),
        ("Q.base", "filters: file.hasTag(\"new\")\n"),
    ]);

    let outcome = vault
        .write(|draft| remove_tag(draft, "#new", Force::Off))
        .unwrap();
    assert_eq!(
        vault.text("A.md"),
        "---\ntags:\n  - tea\n---\n  a\r\nb #newt\n"
    );
    assert_eq!(vault.text("Q.md"), query);
    assert_eq!(
        outcome.remarks,
        ["queries in Q.base, Q.md may still name #new; check them"]
    );
}

#[test]
fn a_removed_tag_leaves_no_dash_that_would_make_a_heading() {
    let vault = Fixture::new(&[
        ("A.md", "- a\n  - #x\n- b #x\n"),
        ("B.md", "- a\n  - #y\n    - b\n"),
    ]);

    vault
        .write(|draft| remove_tag(draft, "x", Force::Off))
        .unwrap();
    assert_eq!(vault.text("A.md"), "- a\n- b\n");
    assert_refused(
        vault.write(|draft| remove_tag(draft, "y", Force::Off)),
        "invalid: without #y, a line of B.md would become a heading",
    );
}

#[test]
fn spellings_are_made_one() {
    let vault = Fixture::new(&[
        (
            "A.md",
            "---\nsoil:\n  - 'peat' # wet\n  - clay\n  - Clay\n  - sand\n---\n",
        ),
        ("B.md", "---\nSoil: CLAY\n---\n"),
        ("C.md", "---\nsoil: [clay, Loam]\n---\n"),
        ("D.md", "---\nsoil: clayey\n---\n"),
    ]);

    let edit = PropertyEdit {
        key: "soil",
        action: Action::Set,
        value: "Loam".into(),
        kind: None,
    };
    vault
        .write(|draft| replace_value(draft, Scope::new(None, Some("*"))?, "clay", &edit))
        .unwrap();
    assert_eq!(
        vault.text("A.md"),
        "---\nsoil:\n  - 'peat' # wet\n  - Loam\n  - sand\n---\n"
    );
    assert_eq!(vault.text("B.md"), "---\nSoil: Loam\n---\n");
    assert_eq!(vault.text("C.md"), "---\nsoil: [Loam]\n---\n");
    assert_eq!(vault.text("D.md"), "---\nsoil: clayey\n---\n");
}

#[test]
fn a_renamed_heading_takes_the_level_that_is_given() {
    for (before, title, after) in [
        ("### Sub ^id\ntext", "## Sub", "## Sub ^id\ntext"),
        ("Sub\n---\ntext", "### New", "### New\ntext"),
        ("### Sub\ntext", "New", "### New\ntext"),
    ] {
        let vault = Fixture::new(&[("N.md", before)]);
        vault
            .write(|draft| {
                let note = find_note(draft, "N")?;
                rename_heading(draft, &note, 0, title, Force::Off)
            })
            .unwrap();
        assert_eq!(vault.text("N.md"), after);
    }
}

#[test]
fn an_empty_span_says_where_it_looked() {
    let vault = Fixture::new(&[(".obsidian/daily-notes.json", r#"{"folder": "Days"}"#)]);
    let span = vault
        .reader()
        .find_span("daily:2031-01-01..2031-01-07")
        .unwrap()
        .unwrap();
    assert!(
        span.remark
            .unwrap()
            .contains("Days/2031-01-01.md to Days/2031-01-07.md")
    );
}
