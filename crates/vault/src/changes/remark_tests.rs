//! An edit does what was meant, and tells the caller of whatever it leaves.

use notes::Result;
use notes::edit::body::Occurrences;
use notes::edit::property::Action;

use super::tests::move_note;
use super::*;
use crate::fixture::{Fixture, hiding, refusal};
use crate::{Draft, Outcome};

const TASKS_SETTINGS: &str = ".obsidian/plugins/obsidian-tasks-plugin/data.json";
const EMOJI: Option<&str> = Some("{}");
const DATAVIEW: Option<&str> = Some(r#"{"taskFormat": "dataview"}"#);

/// The task's text after `edit`, and the remarks. Without `settings` there is no Tasks plugin.
fn edited_task(settings: Option<&str>, task: &str, edit: TaskEdit<'_>) -> (String, String) {
    let note = format!("- [ ] {task}");
    let mut files = vec![("N.md", note.as_str())];
    files.extend(settings.map(|settings| (TASKS_SETTINGS, settings)));
    let vault = Fixture::new(&files);

    let line = Some(1);
    let plan = |draft: &mut Draft<'_>| {
        let note = find_note(draft, "N")?;
        update_task(draft, &note, TaskEdit { line, ..edit })
    };
    let remarks = vault.write(plan).unwrap().remarks.join("\n");
    (vault.text("N.md").replace("- [ ] ", ""), remarks)
}

fn priority(name: &str) -> TaskEdit<'_> {
    TaskEdit {
        priority: Some(name),
        ..TaskEdit::default()
    }
}

fn due(date: &str) -> TaskEdit<'_> {
    TaskEdit {
        due: Some(date),
        ..TaskEdit::default()
    }
}

#[test]
fn a_task_keeps_no_old_priority_in_either_format() {
    for (settings, before, name, after) in [
        (EMOJI, "a [priority:: low]", "high", "a [priority:: high]"),
        (
            EMOJI,
            "a (priority:: low) 🔽",
            "high",
            "a (priority:: high) ⏫",
        ),
        (EMOJI, "a [priority:: low] 🔽 ^id", "none", "a ^id"),
        (EMOJI, "fix the 🔼 key", "high", "fix the 🔼 key ⏫"),
        (
            EMOJI,
            "a `[priority:: low]`",
            "high",
            "a `[priority:: low]` ⏫",
        ),
        (DATAVIEW, "a 🔽 📅 2031-01-01", "high", "a ⏫ 📅 2031-01-01"),
        (
            DATAVIEW,
            "a [priority:: Low]",
            "high",
            "a [priority:: high]",
        ),
        (None, "a [priority:: P1]", "high", "a [priority:: high]"),
        (
            None,
            "a [priority:: very low]",
            "high",
            "a [priority:: high]",
        ),
        (None, "a [priority:: 2]", "none", "a"),
        (
            None,
            "a [priority:: [priority:: 2]]",
            "low",
            "a [priority:: low]",
        ),
    ] {
        assert_eq!(edited_task(settings, before, priority(name)).0, after);
    }
}

#[test]
fn a_task_keeps_no_old_date_in_either_format() {
    for (settings, before, after) in [
        (EMOJI, "a [due:: 2031-01-01]", "a [due:: 2031-02-03]"),
        (
            EMOJI,
            "a 📅 2031-01-01 [who:: Al]",
            "a 📅 2031-02-03 [who:: Al]",
        ),
        (DATAVIEW, "a 📅 2031-01-01", "a 📅 2031-02-03"),
        (None, "a [due:: soon] b", "a [due:: 2031-02-03] b"),
        (None, "a [due:: ]", "a [due:: 2031-02-03]"),
        (None, "a [due:: [[2031-01-01]]]", "a [due:: [[2031-02-03]]]"),
        (
            None,
            "a [priority:: low]",
            "a [priority:: low] [due:: 2031-02-03]",
        ),
    ] {
        assert_eq!(edited_task(settings, before, due("2031-02-03")).0, after);
        assert!(
            !edited_task(settings, before, due("none"))
                .0
                .contains("2031")
        );
    }
}

#[test]
fn a_field_that_the_tasks_plugin_does_not_read_is_named() {
    let (_, remarks) = edited_task(EMOJI, "a [priority:: low]", priority("high"));
    assert!(
        remarks.contains("does not read [priority:: high]"),
        "{remarks}"
    );

    let (text, remarks) = edited_task(EMOJI, "a 📅 2031-01-01 was missed", due("2031-02-03"));
    assert_eq!(text, "a 📅 2031-01-01 was missed 📅 2031-02-03");
    assert!(remarks.contains("does not read 📅 2031-01-01"), "{remarks}");

    assert_eq!(
        edited_task(EMOJI, "a 🔽 [due:: 2031-01-01]", due("none")).1,
        ""
    );
    assert_eq!(edited_task(EMOJI, "a 🔽", priority("high")).1, "");
}

fn without_tag(note: &str) -> (String, Vec<String>) {
    let vault = Fixture::new(&[("N.md", note)]);
    let outcome = vault.write(|draft| remove_tag(draft, "x", Force::Off));
    (vault.text("N.md"), outcome.unwrap().remarks)
}

#[test]
fn a_removed_tag_leaves_no_stray_comma_or_empty_line() {
    for (before, after) in [
        ("topics:: #a, #x, #b", "topics:: #a, #b"),
        ("topics:: #a, #x, #x/y\n", "topics:: #a\n"),
        ("#x, #a", "#a"),
        ("- #x - for drafts", "- for drafts"),
        ("[topics:: #a, #x]", "[topics:: #a]"),
        ("one\r\n#x\r\ntwo", "one\r\ntwo"),
        ("> one\n> #x #x/y\n> two", "> one\n> two"),
        ("- one\n  #x\n- two", "- one\n- two"),
        ("one #x  \ntwo", "one  \ntwo"),
        (
            "- [x] #x call Al #x 📅 2031-01-01",
            "- [x] call Al 📅 2031-01-01",
        ),
    ] {
        assert_eq!(without_tag(before), (after.to_owned(), vec![]));
    }
}

#[test]
fn a_removed_tag_turns_no_line_into_another_block() {
    for (note, block) in [("#x > 5", "a quote"), ("#x 1. Advent", "a list item")] {
        let vault = Fixture::new(&[("N.md", note)]);
        let refused = refusal(vault.write(|draft| remove_tag(draft, "x", Force::Off)));
        assert!(
            refused.contains(&format!("would become {block}")),
            "{refused}"
        );
    }
}

#[test]
fn a_sentence_that_loses_a_tag_is_quoted() {
    let (text, remarks) = without_tag("I like #x books. Ask about #x.\n\nSort this #x\n");

    assert_eq!(text, "I like books. Ask about.\n\nSort this\n");
    assert_eq!(
        remarks,
        ["#x was a word of 2 sentences, so check how they read now: \
          N.md \"like #x books.\", N.md \"about #x.\""]
    );
}

fn genre(action: Action, value: &str) -> PropertyEdit<'static> {
    PropertyEdit {
        key: "genre",
        action,
        value: value.into(),
        kind: None,
    }
}

fn replace_genre(vault: &Fixture, old: &str, new: &str) -> Outcome {
    let edit = genre(Action::Set, new);
    let plan =
        |draft: &mut Draft<'_>| replace_value(draft, Scope::new(None, Some("*"))?, old, &edit);
    vault.write(plan).unwrap()
}

const GENRES: [(&str, &str); 4] = [
    ("A.md", "---\ngenre: [scifi, drama]\n---\n"),
    ("B.md", "---\ngenre: \"[[SciFi]]\"\n---\n"),
    ("C.md", "---\ngenre: [[SciFi]]\n---\n"),
    ("D.md", "---\ngenre: \"[[Drama]]\"\n---\n"),
];

#[test]
fn a_replaced_value_names_the_spellings_that_stay() {
    let vault = Fixture::new(&GENRES);
    assert_eq!(
        replace_genre(&vault, "scifi", "SF").remarks,
        [
            "\"genre\" still has \"[[SciFi]]\" in B.md, C.md; to change that too, give it as it is written"
        ]
    );

    // YAML reads a link without quotes as a list in a list.
    assert_eq!(
        replace_genre(&vault, "[[SciFi]]", "[[SF]]").remarks,
        [""; 0]
    );
    assert_eq!(vault.text("B.md"), "---\ngenre: \"[[SF]]\"\n---\n");
    assert!(vault.text("C.md").contains("\"[[SF]]\""));

    // The new value is no leftover.
    assert_eq!(replace_genre(&vault, "sf", "[[SF]]").remarks, [""; 0]);
}

#[test]
fn a_removed_item_names_the_spellings_that_stay() {
    let vault = Fixture::new(&GENRES);
    let edit = genre(Action::Remove, "Drama");
    let outcome = vault.write(|draft| set_property_where(draft, &Selection::parse("*")?, &edit));

    let remarks = outcome.unwrap().remarks.join("\n");
    assert!(remarks.contains("\"drama\" in A.md"), "{remarks}");
    assert!(remarks.contains("\"[[Drama]]\" in D.md"), "{remarks}");
}

#[test]
fn a_value_in_broken_properties_is_named() {
    let broken = |genre| format!("---\ngenre: {genre}\nby: 'Al\n---\n");
    let vault = Fixture::new(&[
        GENRES[0],
        ("X.md", &broken("SciFi")),
        ("Y.md", &broken("pop")),
    ]);

    let remarks = replace_genre(&vault, "scifi", "SF").remarks.join("\n");
    assert!(remarks.starts_with("not changed: X.md ("), "{remarks}");
}

fn replace_all(vault: &Fixture, old: &str, new: &str) -> Result<Outcome> {
    let replacement = Replacement::literal(old, new)?;
    vault.write(|draft| replace_where(draft, &Selection::parse("*")?, &replacement))
}

#[test]
fn a_link_goes_neither_into_a_word_nor_into_its_own_note() {
    let vault = Fixture::new(&[
        ("People/Ann.md", "# Ann\n"),
        ("N.md", "Ann's Annual [[Ann]] `Ann` JoAnn Annさん"),
    ]);
    let outcome = replace_all(&vault, "Ann", "[[Ann]]").unwrap();

    assert_eq!(
        vault.changes(),
        "N.md: \"[[Ann]]'s Annual [[Ann]] `Ann` JoAnn [[Ann]]さん\"\n"
    );
    assert_eq!(
        outcome.remarks,
        [
            "replaced 2 matches in 1 note",
            "left 1 match in code, maths or HTML: N.md",
            "left 1 match in existing links",
            "left 2 matches inside longer words: N.md",
            "left 1 match that would link a note to itself: People/Ann.md",
        ]
    );
}

#[test]
fn a_replacement_inside_longer_words_is_told() {
    let vault = Fixture::new(&[("N.md", "cat category"), ("M.md", "Ann Annual")]);
    let remarks = replace_all(&vault, "cat", "dog").unwrap().remarks;
    assert_eq!(vault.text("N.md"), "dog dogegory");
    assert!(remarks[1].starts_with("replaced 1 match inside longer words"));

    let link = |draft: &mut Draft<'_>| {
        let note = find(draft, "M")?;
        let replacement = Replacement::literal("Ann", "[[Ann]]")?;
        replace_in(draft, &note, &replacement, Occurrences::All, None)
    };
    let remarks = vault.write(link).unwrap().remarks;
    assert!(remarks[0].starts_with("replaced 1 match inside longer words"));
}

#[test]
fn only_the_templates_that_would_have_changed_are_named() {
    let vault = Fixture::new(&[
        (".obsidian/templates.json", r#"{"folder": "Forms"}"#),
        ("Forms/Book.md", "---\ngenre: drama\n---\nkiwi"),
        ("Forms/Day.md", "plum"),
        ("N.md", "---\ngenre: [drama, pop]\n---\nkiwi lime"),
    ]);
    let on_templates = |outcome: Outcome| {
        let mut remarks = outcome.remarks.into_iter();
        remarks.find(|remark| remark.contains("template"))
    };
    let expected = "left out 1 template: Forms/Book.md; to change templates, \
                    name their folder with path: in `where`";

    assert_eq!(
        on_templates(replace_all(&vault, "lime", "fig").unwrap()),
        None
    );
    assert_eq!(on_templates(replace_genre(&vault, "pop", "jazz")), None);
    assert_eq!(
        on_templates(replace_all(&vault, "kiwi", "fig").unwrap()).unwrap(),
        expected
    );
    assert_eq!(
        on_templates(replace_genre(&vault, "drama", "play")).unwrap(),
        expected
    );
}

#[test]
fn a_rename_that_needs_merge_says_so() {
    let files = [
        ("Elm.md", "[[Wilow]]"),
        ("Willow.md", ""),
        ("a.png", ""),
        ("b.png", ""),
        ("Own/Diary.md", "[[Secret]]"),
    ];
    let vault = Fixture::limited(&files, hiding("Own"));
    let advises_merge =
        |from, to| refusal(vault.write(|draft| move_note(draft, from, to))).contains("`merge`");

    assert!(advises_merge("Wilow", "Willow"));
    assert!(advises_merge("Elm", "Willow"));
    assert!(!advises_merge("Oak", "Willow"));
    assert!(!advises_merge("Secret", "Willow"));
    assert!(!advises_merge("a.png", "b.png"));
}

#[test]
fn a_merge_into_a_missing_note_advises_a_rename() {
    let request = Rename {
        from: "Elm",
        to: "Oak",
        links: Links::Update,
        force: Force::Off,
    };
    let refused = refusal(Fixture::new(&[("Elm.md", "")]).write(|draft| merge(draft, &request)));

    assert!(
        refused.starts_with("not_found: there is no Oak.md"),
        "{refused}"
    );
    assert!(refused.ends_with("leave out `merge`"), "{refused}");
}

#[test]
fn a_move_of_many_notes_tells_them_from_the_relinked_ones() {
    let vault = Fixture::new(&[("P/A.md", "#old"), ("P/B.md", "#old"), ("C.md", "[[P/A]]")]);
    let archive = |draft: &mut Draft<'_>| {
        let selection = Selection::parse("tag:old")?;
        move_where(draft, &selection, "Old", Links::Update, Force::Off)
    };

    assert_eq!(
        vault.write(archive).unwrap().remarks,
        ["moved 2 notes: P/A.md, P/B.md"]
    );
}
