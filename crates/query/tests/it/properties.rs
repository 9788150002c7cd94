//! Seeded property tests.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::exercise;

const EXPRESSION: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    ",",
    ".",
    "+",
    "*",
    "-",
    "!",
    "1",
    "\"語\"",
    "/a/",
    "l",
    "day",
    "file",
    ".map(",
    ".repeat(",
    ".slice(",
    "value",
    "if(",
    "formula.f",
];
const DATE_FORMAT: &[&str] = &[
    "Y",
    "M",
    "D",
    "d",
    "o",
    "w",
    "g",
    "L",
    "S",
    "[",
    "]",
    "\\",
    "語",
    "{{",
    "}}",
    "date",
    ":",
    "+9999999y",
    "-1d",
];

/// Text made of fewer than `limit` of these pieces.
fn soup(pieces: &'static [&'static str], limit: usize) -> impl Strategy<Value = String> {
    vec(select(pieces), 1..limit).prop_map(|pieces| pieces.concat())
}

fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_expression_causes_a_panic(text in soup(EXPRESSION, 10)) {
        exercise::expression(&text);
    }

    #[test]
    fn no_date_format_causes_a_panic(text in soup(DATE_FORMAT, 10)) {
        exercise::date_format(&text);
    }
}
