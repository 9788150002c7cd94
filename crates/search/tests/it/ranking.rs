//! What searches find, in what order, and with what excerpts.

use insta::assert_snapshot;
use notes::Code;
use query::meter::Meter;
use search::{Case, Options, Pattern, Scope, Search, Syntax};

use crate::world::{EVERY_WAY, Memory, Text};

const FILES: [(&str, &str); 3] = [
    (
        "Tea.md",
        "---\nrating: 5\ndue date: soon\n---\ngreen leaves\n\n- [ ] buy a pot #shop\n",
    ),
    (
        "Old/Coffee.md",
        "---\nrating: 2\n---\n# Beans\nGreen beans\nare not tea\n- [x] buy a mill\n",
    ),
    ("同期.md", "---\nrating:\n---\nﾃﾞｰﾀを同期する\n"),
];

fn paths(memory: &Memory, search: Search) -> String {
    let hits = memory.search(search);
    let paths: Vec<&str> = hits.iter().map(|hit| hit.path).collect();
    paths.join(" ")
}

/// Whether or not their text is in memory or in an index, `query` finds these files, in this order.
#[track_caller]
fn check(query: &str, expected: &str) {
    check_in(&FILES, query, expected);
}

#[track_caller]
fn check_in(files: &[(&str, &str)], query: &str, expected: &str) {
    for caching in EVERY_WAY {
        let search = Search::new(query, Options::default()).unwrap();
        assert_eq!(
            paths(&Memory::with(caching, files), search),
            expected,
            "{caching:?}"
        );
    }
}

#[test]
fn accents_are_optional_and_voicing_marks_are_not() {
    let files = [
        ("A.md", "crème"),
        ("B.md", "Cre\u{300}me"),
        ("C.md", "creme がき"),
        ("D.md", "かき"),
    ];

    check_in(&files, "creme", "A.md B.md C.md");
    check_in(&files, "CRÈME", "A.md B.md C.md");
    check_in(&files, "match-case:creme", "C.md");
    check_in(&files, "かき", "D.md");
}

#[test]
fn an_exact_search_does_not_mind_how_an_accent_is_stored() {
    let files = [("A.md", "café"), ("B.md", "cafe\u{301}"), ("C.md", "cafe")];

    check_in(&files, "match-case:café", "A.md B.md");
    check_in(&files, "match-case:cafe\u{301}", "A.md B.md");
    check_in(&files, "match-case:cafe", "C.md");
}

#[test]
fn an_excerpt_has_the_notes_own_letters() {
    let text = format!("{}Cre\u{300}me brûlée", "é".repeat(300));
    let memory = Memory::new(&[("A.md", text)]);

    let hits = memory.search(Search::new("brulee", Options::default()).unwrap());
    assert!(
        hits[0]
            .description
            .excerpt
            .ends_with("éCre\u{300}me brûlée")
    );
}

#[test]
fn words_that_stand_together_rank_first() {
    let files = [("A.md", "green, not tea"), ("B.md", "not, green tea")];

    check_in(&files, "green tea", "B.md A.md");
}

#[test]
fn a_word_of_the_path_is_not_in_the_content() {
    check("old", "Old/Coffee.md");
    check("content:old", "");
    check("coffee.md", "Old/Coffee.md");
    check("md", "");
}

#[test]
fn words_past_those_that_are_looked_up_still_count() {
    let excluded: String = (0..200).map(|number| format!("-w{number} ")).collect();

    check(&format!("green {excluded} -beans"), "Tea.md");
}

#[test]
fn a_match_in_the_title_ranks_first() {
    check("tea", "Tea.md Old/Coffee.md");
}

#[test]
fn case_and_width_matter_only_when_asked() {
    check("データ", "同期.md");
    check("match-case:Green", "Old/Coffee.md");
}

#[test]
fn words_combine() {
    check("green -beans", "Tea.md");
    check("(pot OR missing) green", "Tea.md");
    check("\"green leaves\"", "Tea.md");
    check("/be+ans$/", "Old/Coffee.md");
}

#[test]
fn operators_look_at_one_part_of_a_file() {
    check("path:old", "Old/Coffee.md");
    check("file:old", "");
    check("tag:shop", "Tea.md");
    check("line:(beans tea)", "");
    check("block:(beans tea)", "Old/Coffee.md");
    check("block:(leaves pot)", "");
    check("section:(leaves pot)", "Tea.md");
    check("task-todo:buy", "Tea.md");
    check("task-done:buy", "Old/Coffee.md");
}

#[test]
fn properties_are_compared() {
    check("[rating:>3]", "Tea.md");
    check("[rating:<3]", "Old/Coffee.md");
    check("[rating:null]", "同期.md");
    check("[due date:soon]", "Tea.md");
}

#[test]
fn a_relaxed_search_keeps_its_operators() {
    let search = Search::relaxed("buying missing -path:Old", Options::default()).unwrap();

    assert_eq!(paths(&Memory::new(&FILES), search), "Tea.md");
}

#[test]
fn a_hit_says_where_it_matched() {
    let long = format!("{}the tea is here", "filler. ".repeat(30));
    let memory = Memory::new(&[
        ("Tea.md", "---\na: 1\n---\nNo such word."),
        ("Long.md", &long),
    ]);

    let mut lines = Vec::new();
    for hit in memory.search(Search::loose("tea", Scope::All)) {
        let found = hit.description;
        lines.push(format!(
            "{}: in name {}, in content {}\n  {}",
            hit.path, found.in_name, found.in_content, found.excerpt
        ));
    }

    assert_snapshot!(lines.join("\n"), @r"
    Tea.md: in name true, in content false
      No such word.
    Long.md: in name false, in content true
      er. filler. filler. filler. filler. filler. filler. filler. filler. filler. the tea is here
    ");
}

fn count_in(note: &str, query: &str) -> Result<usize, Code> {
    let search = Search::new(query, Options::default()).unwrap();
    let memory = Memory::with(Text::Cached, &[("A.md", note)]);

    let hits = memory.try_search(search).map_err(|cause| cause.code)?;
    Ok(hits.len())
}

#[test]
fn many_operators_share_one_parse_of_a_note() {
    let filler = "filler ".repeat(100);
    let note = format!("alpha {filler}\n\nwords {filler}\n\n").repeat(700);

    assert_eq!(count_in(&note, &"-block:(alpha words) ".repeat(90)), Ok(1));
}

#[test]
fn a_query_that_would_take_long_on_one_file_is_refused() {
    let note = "ab".repeat(500_000);
    let slow = "a[ab]{999}c";

    assert_eq!(count_in(&note, "/(ab)+$/"), Ok(1));
    assert_eq!(count_in(&note, &format!("-/{slow}/")), Err(Code::TooLarge));

    let pattern = Pattern::new(slow, Syntax::Regex, Case::Folded).unwrap();
    assert!(pattern.lines("ab", &Meter::default()).is_ok());
    assert!(pattern.lines(&note, &Meter::default()).is_err());
}

#[test]
fn reading_the_whole_note_for_each_line_is_paid_for() {
    let note = format!("tea\n{}", "filler\n".repeat(50_000));

    assert_eq!(count_in(&note, "line:(-content:tea)"), Err(Code::TooLarge));
}
