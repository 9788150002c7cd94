//! Seeded property tests.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use search::{Mode, Options, Scope, Search, fold};

use crate::exercise;
use crate::world::{EVERY_WAY, Memory, Text};

const MARKDOWN: &[&str] = &[
    "---\n",
    "\n",
    "\r\n",
    "\r",
    "\u{feff}",
    "# ",
    "## ",
    "- ",
    "1. ",
    "> ",
    "[ ] ",
    "[[",
    "]]",
    "[",
    "](",
    ")",
    "|",
    "\\",
    "#",
    " ^b",
    "`",
    "```",
    "%%",
    "$",
    "<!--",
    "-->",
    "a",
    "a: ",
    "tags: ",
    "\"",
    "'",
    " ",
    "\t",
    "語",
    "😀",
    "📅 2026-01-01",
    "===",
    "!",
    "&x ",
    "*x",
];
const WORDS: &[&str] = &[
    "tea",
    "TEA",
    "ｔｅａ",
    " ",
    "\n",
    "同期",
    "同",
    "ﾃﾞ",
    "デ",
    "テ\u{3099}",
    "ß",
    "SS",
    "é",
    "e\u{301}",
    "İ",
    "-",
    "。",
    "ー",
    "t",
    "1",
    "😀",
];
const SYLLABLES: &[&str] = &["ka", "ak", "ri", "t", "on", " ", " ", "カ", "メラ", "の"];
const QUERY: &[&str] = &[
    "(", ")", "[", "]", ":", "-", "\"", "/", "\\", " OR ", " ", "tag:", "line:", "task:", "block:",
    "a", "語", "<", "null",
];

/// Text made of fewer than `limit` of these pieces.
pub fn soup(pieces: &'static [&'static str], limit: usize) -> impl Strategy<Value = String> {
    vec(select(pieces), 1..limit).prop_map(|pieces| pieces.concat())
}

pub fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// The paths of the files that the search finds with all the words of `query`, in order.
fn searched(files: &[(String, String)], query: &str, caching: Text) -> Vec<String> {
    let options = Options {
        mode: Mode::All,
        ..Options::default()
    };
    let memory = Memory::with(caching, files);
    let hits = memory.search(Search::new(query, options).unwrap());

    let mut paths: Vec<String> = hits.iter().map(|hit| hit.path.to_owned()).collect();
    paths.sort();
    paths
}

/// The same, found by reading every file.
fn scanned(files: &[(String, String)], query: &str) -> Vec<String> {
    let mut paths = Vec::new();
    for (path, text) in files {
        if query
            .split_whitespace()
            .all(|word| fold(text).contains(&fold(word)))
        {
            paths.push(path.clone());
        }
    }
    paths
}

/// No query of [`WORDS`] is in one of these paths.
pub fn named(texts: Vec<String>) -> Vec<(String, String)> {
    let paths = (2..).map(|number| format!("{number}.md"));
    paths.zip(texts).collect()
}

/// What `query` finds as it is written, and then loosely.
fn scores(memory: &Memory, query: &str) -> Vec<(String, f32)> {
    let mut hits = memory.search(Search::new(query, Options::default()).unwrap());
    hits.extend(memory.search(Search::loose(query, Scope::All)));

    hits.iter()
        .map(|hit| (hit.path.to_owned(), hit.score))
        .collect()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_note_causes_a_panic(text in soup(MARKDOWN, 40)) {
        exercise::searched_note(&text);
    }

    #[test]
    fn no_query_causes_a_panic(text in soup(QUERY, 12)) {
        exercise::query(&text);
    }

    #[test]
    fn indexed_search_equals_a_naive_scan(
        texts in vec(soup(WORDS, 30), 8),
        query in soup(WORDS, 4),
        caching in select(&EVERY_WAY[..]),
    ) {
        prop_assume!(!query.trim().is_empty());
        prop_assume!(query.split_whitespace().all(|word| !word.starts_with('-')));
        let files = named(texts);

        prop_assert_eq!(searched(&files, &query, caching), scanned(&files, &query));
    }

    /// `correct` itself compares the corrections that the two indexes give.
    #[test]
    fn a_correction_needs_only_the_near_words(
        texts in vec(soup(SYLLABLES, 30), 4),
        query in soup(SYLLABLES, 7),
    ) {
        prop_assume!(!query.trim().is_empty());
        let files = named(texts);
        let whole = Memory::new(&files);
        let corrected = whole.correct(&query).unwrap_or_else(|| query.clone());

        let near = Memory::new(&files).indexed_near(&query);
        for query in [format!("\"{corrected}\""), corrected] {
            prop_assert_eq!(scores(&near, &query), scores(&whole, &query));
        }
    }

    #[test]
    fn the_index_changes_no_score(texts in vec(soup(WORDS, 60), 8), query in soup(WORDS, 6)) {
        prop_assume!(!query.trim().is_empty());
        let paths = texts.iter().map(|text| text.chars().take(3).collect::<String>() + ".md");
        let files: Vec<_> = paths.zip(texts.clone()).collect();

        for query in [format!("\"{query}\""), format!("line:({query})"), query] {
            let by_index = scores(&Memory::new(&files), &query);
            prop_assert_eq!(by_index, scores(&Memory::with(Text::ReadAgain, &files), &query));
        }
    }
}
