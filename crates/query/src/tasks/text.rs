//! Keywords, which ignore case, and the order of texts.

use std::cmp::Ordering;

use crate::js::collation::{self, NaturalKey};

/// What follows `keyword` at the start of `text`.
pub(super) fn after<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then_some(rest)
}

/// The meaning of the first keyword in `table` that `text` starts with, and what follows it.
pub(super) fn after_any<'a, T: Copy>(text: &'a str, table: &[(&str, T)]) -> Option<(T, &'a str)> {
    table
        .iter()
        .find_map(|&(keyword, meaning)| Some((meaning, after(text, keyword)?)))
}

/// The number that `text` starts with. One that is too large to hold is the largest.
pub(super) fn leading_number(text: &str) -> Option<usize> {
    let length = text.bytes().take_while(u8::is_ascii_digit).count();
    (length > 0).then(|| text[..length].parse().unwrap_or(usize::MAX))
}

/// Text in the order of `localeCompare`, with runs of digits as numbers.
#[derive(PartialEq, Eq)]
pub(super) struct Collated {
    key: NaturalKey,
    text: String,
}

impl Collated {
    pub fn new(text: &str) -> Collated {
        Collated {
            key: NaturalKey::of(text),
            text: text.to_owned(),
        }
    }
}

impl Ord for Collated {
    fn cmp(&self, other: &Collated) -> Ordering {
        self.key
            .cmp(&other.key)
            .then_with(|| collation::compare(&self.text, &other.text))
    }
}

impl PartialOrd for Collated {
    fn partial_cmp(&self, other: &Collated) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
