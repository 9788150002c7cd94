//! Corrected searches and related notes, on whole vaults.

use search::{Mode, Options};
use vault::Folder;
use vault::fixture::{Fixture, hiding};

use crate::{ranked, related};

/// The paths that were found, after the correction if there was one.
fn found(vault: &Fixture, query: &str, mode: Mode, folder: Option<&str>) -> String {
    let options = Options {
        mode,
        ..Options::default()
    };
    let reader = vault.reader();
    let found = ranked::find(&reader, query, options, &Folder::parse(folder).unwrap()).unwrap();

    let correction = found.corrected.iter().map(|query| format!("{query}:"));
    let paths = found.ranked.iter().map(|hit| hit.entry.path.to_string());
    correction.chain(paths).collect::<Vec<_>>().join(" ")
}

fn garden() -> Fixture {
    let files = [
        ("A.md", "garden hedge"),
        ("in/B.md", "warden pond"),
        ("Diary/C.md", "okapis"),
    ];
    Fixture::limited(&files, hiding("Diary"))
}

#[test]
fn only_an_automatic_search_is_corrected() {
    let vault = garden();

    assert_eq!(found(&vault, "gardn", Mode::Auto, None), "garden: A.md");
    for exact in [Mode::All, Mode::Any, Mode::Phrase] {
        assert_eq!(found(&vault, "gardn", exact, None), "");
    }
}

#[test]
fn a_word_is_corrected_beside_others_that_match() {
    let vault = garden();

    assert_eq!(
        found(&vault, "hedge OR ponnd", Mode::Auto, None),
        "hedge OR pond: in/B.md A.md"
    );
    assert_eq!(
        found(&vault, "hegde zzqxjkv", Mode::Auto, None),
        "hedge zzqxjkv: A.md"
    );
}

#[test]
fn a_word_that_no_note_has_is_still_tried_by_its_stem() {
    assert_eq!(found(&garden(), "gardening", Mode::Auto, None), "A.md");
}

#[test]
fn of_the_nearest_words_one_that_finds_a_note_is_taken() {
    let vault = Fixture::new(&[
        ("A.md", "cards"),
        ("B.md", "cards"),
        ("in/C.md", "carts oak"),
    ]);

    assert_eq!(found(&vault, "carxs", Mode::Auto, None), "cards: A.md B.md");
    assert_eq!(
        found(&vault, "carxs", Mode::Auto, Some("in")),
        "carts: in/C.md"
    );
    assert_eq!(
        found(&vault, "carxs oak", Mode::Auto, None),
        "carts oak: in/C.md"
    );
}

#[test]
fn excluded_files_have_no_say_in_a_correction() {
    let vault = Fixture::new(&[
        (".obsidian/app.json", r#"{"userIgnoreFilters":["Old/"]}"#),
        ("A.md", "garden"),
        ("Old/B.md", "gardn okapis"),
    ]);

    assert_eq!(found(&vault, "gardn", Mode::Auto, None), "garden: A.md");
    assert_eq!(found(&vault, "okapiz", Mode::Auto, None), "");
}

#[test]
fn a_word_of_another_folder_is_no_typo() {
    assert_eq!(found(&garden(), "garden", Mode::Auto, Some("in")), "");
}

#[test]
fn a_correction_follows_the_notes_and_passes_over_hidden_ones() {
    let vault = garden();
    vault.catalogue();
    assert_eq!(found(&vault, "okapiz", Mode::Auto, None), "");

    vault.put("A.md", "meadow");
    vault.mark_stale("A.md");
    assert_eq!(found(&vault, "medow", Mode::Auto, None), "meadow: A.md");
    assert_eq!(found(&vault, "hegde", Mode::Auto, None), "");
    assert_eq!(found(&vault, "hedge", Mode::Auto, None), "");
}

fn related_to(vault: &Fixture, name: &str) -> String {
    let reader = vault.reader();
    let note = related::subject(&reader, name).unwrap();
    let found = related::to(&reader, note, &Folder::default()).unwrap();

    let paths = found.ranked.iter().map(|hit| hit.entry.path.as_str());
    paths.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_rare_shared_word_relates_more_than_common_ones() {
    let files = [
        ("A.md", "today morning sourdough"),
        ("B.md", "today morning"),
        ("C.md", "today morning"),
        ("D.md", "today morning"),
        ("E.md", "sourdough starter"),
        ("F.md", "unrelated"),
        ("Diary/G.md", "today morning sourdough [[A]]"),
    ];
    let vault = Fixture::limited(&files, hiding("Diary"));

    assert_eq!(related_to(&vault, "a"), "E.md B.md C.md D.md");
}

#[test]
fn japanese_notes_are_related_without_spaces() {
    let vault = Fixture::new(&[
        ("A.md", "今日は味噌を仕込みました。"),
        ("B.md", "今日は電車に乗りました。"),
        ("C.md", "味噌の仕込みには麹が要る。"),
        ("D.md", "今日は雨でした。"),
    ]);

    assert!(related_to(&vault, "A").starts_with("C.md "));
}

#[test]
fn links_relate_notes_that_share_no_word() {
    let vault = Fixture::new(&[
        ("A.md", "[[X]] ![[p.png]]"),
        ("B.md", "[[A]]"),
        ("C.md", "[[X]]"),
        ("D.md", "[[C]]"),
        ("X.md", ""),
        ("p.png", ""),
    ]);

    assert_eq!(related_to(&vault, "A"), "B.md C.md X.md");
    assert!(related::subject(&vault.reader(), "p.png").is_err());
}

#[test]
fn a_question_needs_only_some_words_and_keywords_need_all() {
    let filler = "Rain again.\n".repeat(60);
    let long = format!("How do I do this?\n{filler}prune\n{filler}my roses");
    let vault = Fixture::new(&[
        ("Long.md", &long),
        ("Short.md", "Pruning roses"),
        ("Other.md", "roses"),
    ]);

    assert!(found(&vault, "how do I prune my roses", Mode::Auto, None).starts_with("Short.md"));
    assert_eq!(found(&vault, "prune roses", Mode::Auto, None), "Long.md");
    assert_eq!(
        found(&vault, "how do I prune my roses", Mode::All, None),
        "Long.md"
    );
}

#[test]
fn the_note_whose_words_stand_together_answers_a_question() {
    let filler = "Rain again.\n".repeat(60);
    let vault = Fixture::new(&[
        ("Apart.md", &format!("Ann\n{filler}bought\n{filler}spade")),
        (
            "Together.md",
            &format!("{filler}Ann bought a spade\n{filler}"),
        ),
    ]);
    assert_eq!(
        found(&vault, "did Ann buy a spade?", Mode::Auto, None),
        "Together.md Apart.md"
    );
}

#[test]
fn a_note_of_the_day_that_a_question_names_comes_first() {
    let vault = Fixture::new(&[
        ("2031-03-02.md", "会議 会議 meeting meeting"),
        ("2031-05-07.md", "雨 rain 会議 meeting"),
        ("2031-07-05.md", "晴れ sun"),
    ]);

    for (question, first) in [
        ("what was the meeting on May 7 about?", "2031-05-07.md"),
        ("2031年5月の会議では何を話しましたか", "2031-05-07.md"),
        ("7月5日は何をした？", "2031-07-05.md"),
    ] {
        let all = found(&vault, question, Mode::Auto, None);
        assert_eq!(
            all.split(' ').find(|word| word.ends_with(".md")),
            Some(first),
            "{question}"
        );
    }
}

#[test]
fn a_hit_is_cited_by_its_prose() {
    let note = "---\r\nabout: mulch\r\n---\r\n## Beds ##\r\n![](https://a.example/mulch.png)\r\n\
        ````\r\n```\r\n# Code\r\n````\r\nSpread mulch.";
    let vault = Fixture::new(&[("N.md", note)]);
    let reader = vault.reader();
    let found = ranked::find(&reader, "mulch", Options::default(), &Folder::default()).unwrap();

    assert_eq!(
        serde_json::json!(found.hits(0..1).next()),
        serde_json::json!({ "path": "N.md", "matchedIn": "content", "excerpt": "Spread mulch.", "line": 10, "heading": "Beds" })
    );
}
