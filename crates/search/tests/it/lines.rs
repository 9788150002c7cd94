//! Search by line skips most lines and files, and must find what trying each line finds.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use query::meter::Meter;
use search::{Case, Pattern, Syntax, grep_regex};

use crate::properties::{named, seeded, soup};
use crate::world::{EVERY_WAY, Memory, Text};

const PIECES: &[&str] = &[
    "- [ ] ", "- [x] ", "[ ]", "-", " ", "...", "。", "tea", "TEA", "茶", "1", "\n", "\r\n", "\n\n",
];
const REGEXES: &[&str] = &[
    r"^tea",
    r"tea$",
    r"\Atea",
    r"tea\z",
    r"(?-m:^)1",
    r"^$",
    r"a\s+t",
    r"1[^x]*茶",
    r"\btea\b",
    r"(?<!\s)tea(?!\s)",
    r"(1)\1",
    r"\n",
];

fn lines_where(text: &str, matches: impl Fn(&str) -> bool) -> Vec<usize> {
    let numbered = text.lines().enumerate();
    let matching = numbered.filter(|(_, line)| matches(line));
    matching.map(|(number, _)| number).collect()
}

#[test]
fn the_index_rules_files_out_by_punctuation_and_counts_a_single_match() {
    let files = [
        ("A.md", "- [ ] tea\n- [ ] more tea"),
        ("B.md", "- [x] tea"),
        ("tea.md", "[ ]\n-"),
    ];
    let known = |caching, query| {
        let pattern = Pattern::new(query, Syntax::Text, Case::Folded).unwrap();
        Memory::with(caching, &files).known_line_counts(&pattern)
    };

    assert_eq!(known(Text::Indexed, "- [ ]"), [None, Some(0), Some(0)]);
    assert_eq!(known(Text::Indexed, "tea"), [None, Some(1), Some(0)]);
    assert_eq!(known(Text::Cached, "tea"), [Some(2), Some(1), Some(0)]);
    assert_eq!(known(Text::ReadAgain, "tea"), [None; 3]);
}

#[test]
fn a_line_starts_after_the_bom_of_a_joined_file() {
    let pattern = Pattern::new("^# Tea", Syntax::Regex, Case::Folded).unwrap();
    let lines = pattern.lines("a\n\u{feff}# Tea\n", &Meter::default());
    assert_eq!(lines.unwrap(), [1]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn text_is_found_in_the_lines_that_hold_it(
        texts in vec(soup(PIECES, 12), 4),
        query in soup(PIECES, 4),
        case in select(&[Case::Folded, Case::Exact][..]),
        caching in select(&EVERY_WAY[..]),
    ) {
        prop_assume!(!query.trim().is_empty());
        let holds = |line: &str| match case {
            Case::Folded => line.to_lowercase().contains(&query.to_lowercase()),
            Case::Exact => line.contains(&query),
        };
        let pattern = Pattern::new(&query, Syntax::Text, case).unwrap();
        let expected: Vec<_> = texts.iter().map(|text| lines_where(text, holds)).collect();

        for (text, lines) in texts.iter().zip(&expected) {
            prop_assert_eq!(&pattern.lines(text, &Meter::default()).unwrap(), lines);
        }
        let counts = Memory::with(caching, &named(texts)).line_counts(&pattern);
        prop_assert_eq!(counts, Vec::from_iter(expected.iter().map(Vec::len)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, ..seeded() })]

    #[test]
    fn a_regular_expression_sees_each_line_alone(
        text in soup(PIECES, 500),
        source in select(REGEXES),
    ) {
        let meter = Meter::default();
        let regex = grep_regex(source, Case::Exact).unwrap();
        let pattern = Pattern::new(source, Syntax::Regex, Case::Exact).unwrap();

        let expected = lines_where(&text, |line| regex.is_match(line, &meter).unwrap());
        prop_assert_eq!(pattern.lines(&text, &meter).unwrap(), expected);
    }
}
