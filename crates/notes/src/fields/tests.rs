use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Code;
use crate::edit::field::{delete, pairs, set};

fn found(text: &str) -> Vec<(&str, &str)> {
    pairs(text, &Fields::read(text, &Note::parse(text)))
}

#[test]
fn fields_are_found_in_three_spellings() {
    assert_eq!(
        found("\u{feff}> **A b**:: 1\r\nx:: lost [c:: f(x) [y]] (名物:: 寿司)\r\nd::"),
        [("A b", "1"), ("c", "f(x) [y]"), ("名物", "寿司"), ("d", "")]
    );
    assert_eq!(
        found("[a:: 1][b:: 2] [c:: \\]]"),
        [("a", "1"), ("c", "\\]")]
    );
    assert_eq!(found("---\na:: 1\n---\nok?:: no\n[b($):: 9]"), []);
}

#[test]
fn a_task_holds_only_bracketed_fields() {
    assert_eq!(
        found("1. a:: 1\n- [ ] b:: 2\n- [x] [c:: 3]\n\nd:: 4"),
        [("a", "1"), ("c", "3"), ("d", "4")]
    );
}

#[test]
fn keys_have_a_canonical_form() {
    assert_eq!(canonical("Rate  %/h"), "rate-h");
    assert_eq!(canonical("🎯 Cafe\u{301}_1"), "🎯-café_1");
}

#[test]
fn setting_changes_only_the_value() {
    for (before, after) in [
        ("It was [a b:: grim].\r\n", "It was [a b:: glad].\r\n"),
        ("**A B**::  old  \nrest", "**A B**::  glad  \nrest"),
        ("a-b::\r\n", "a-b:: glad\r\n"),
        ("- a b:: old ^id\n", "- a b:: glad ^id\n"),
        ("- a b:: ^id\n", "- a b:: glad ^id\n"),
        ("a b:: [[Old]]^id\n", "a b:: glad ^id\n"),
    ] {
        assert_eq!(set(before, "a b", "glad").unwrap(), after);
    }
}

#[test]
fn deleting_leaves_the_text_around() {
    for (before, after) in [
        ("x\r\n**a**:: 1\r\ny", "x\r\ny"),
        ("\u{feff}a:: 1\ny", "\u{feff}y"),
        ("one [a:: 1] two", "one two"),
        ("- [ ] do (a:: 1)\n", "- [ ] do\n"),
        ("- x\n- a:: 1\n- y\n", "- x\n- y\n"),
        ("- a:: 1\n  - child\n", "-\n  - child\n"),
        ("- a:: 1 ^id\n", "- ^id\n"),
        ("a:: 1\n---\nby: me\n\n---\n", "\n---\nby: me\n\n---\n"),
    ] {
        assert_eq!(delete(before, "a").unwrap(), after);
    }
}

#[test]
fn an_unclear_edit_is_refused() {
    for (text, value, code) in [
        ("b:: 1", "2", Code::NotFound),
        ("a:: 1\n[a:: 1]", "2", Code::Ambiguous),
        ("[a:: 1]", "x] y", Code::Invalid),
        ("a:: 1", "[b:: 2]", Code::Invalid),
        ("a:: 1", "x\nb:: 2", Code::Invalid),
        ("- a:: 1\n  more", "2", Code::Invalid),
    ] {
        assert_eq!(set(text, "a", value).unwrap_err().code, code, "{text}");
    }
    assert_eq!(
        delete("b:: 2 [a:: 1]", "a").unwrap_err().code,
        Code::Invalid
    );
}

fn soup(most: usize) -> impl Strategy<Value = String> {
    const PIECES: &str = "a¦a:: ¦::¦[¦]¦(¦)¦\\¦ ¦\t¦\n¦\r\n¦\r¦- ¦1. ¦[ ] ¦> ¦ ^i¦語¦**¦\u{feff}";
    let piece = prop::sample::select(PIECES.split('¦').collect::<Vec<_>>());

    prop::collection::vec(piece, 0..most).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn an_edit_adds_or_drops_no_other_field(text in soup(14), value in soup(3)) {
        let count = found(&text).len();

        if let Ok(edited) = set(&text, "a", &value) {
            prop_assert_eq!(found(&edited).len(), count);
        }
        if let Ok(edited) = delete(&text, "a") {
            prop_assert_eq!(found(&edited).len(), count - 1);
        }
    }
}
