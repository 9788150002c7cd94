//! Estimates from its source how slow a regular expression can be, since a match cannot be stopped
//! halfway.
//!
//! Matching is linear in the text. But where the engine's table of states overflows, each byte
//! takes a step for every place in the expression that a match could have reached.

use std::mem;
use std::str::Chars;

use super::Flags;
use crate::meter::cost::STEP;

/// The size limit for a compiled expression, in either engine.
pub(super) const MAX_COMPILED_BYTES: usize = 10 << 20;
// In nanoseconds for each byte of text.
const PER_PLACE: usize = 8;
const FROM_TABLE: usize = 3;

/// Each choice can double the number of states. With this many, the table still holds them.
const MAX_CHOICES_IN_TABLE: usize = 12;

/// What makes a regular expression slow. Counted repetitions are multiplied out.
#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    /// How many partial matches can be under way at once.
    places: usize,
    /// The classes and groups, which can match in several ways.
    choices: usize,
    /// The table cannot tell where a word ends outside ASCII.
    has_word_boundary: bool,
}

impl Cost {
    const LETTER: Cost = Cost {
        places: 1,
        choices: 0,
        has_word_boundary: false,
    };
    const CHOICE: Cost = Cost {
        choices: 1,
        ..Cost::LETTER
    };
    const WORD_BOUNDARY: Cost = Cost {
        has_word_boundary: true,
        ..Cost::LETTER
    };

    pub fn of(source: &str, flags: Flags) -> Cost {
        let mut chars = source.chars();
        let mut outer_groups = Vec::new();
        let mut total = Cost::default();
        let mut last = Cost::default();

        while let Some(c) = chars.next() {
            last = match c {
                '(' => {
                    outer_groups.push(mem::take(&mut total));
                    Cost::CHOICE
                }
                ')' => mem::replace(&mut total, outer_groups.pop().unwrap_or_default()),
                '{' if let Some(count) = repetitions(&mut chars) => {
                    last.times(count.saturating_sub(1))
                }
                '[' => class(&mut chars),
                '\\' => escape(&mut chars),
                '.' => Cost::CHOICE,
                '*' | '+' | '?' => continue,
                _ => Cost::LETTER,
            };
            total = total.plus(last);
        }

        total.has_word_boundary &= flags.all_scripts;
        total
    }

    /// The most nanoseconds that it takes to find a match and its groups in `length` bytes.
    pub fn at_worst(self, length: usize) -> usize {
        let per_byte = self.places.max(1).saturating_mul(PER_PLACE);
        per_byte.saturating_mul(length + 1)
    }

    /// The most nanoseconds that it takes to tell whether `text` has a match.
    pub fn to_test(self, text: &str) -> usize {
        if self.leaves_table(text) {
            self.at_worst(text.len())
        } else {
            STEP + text.len() * FROM_TABLE
        }
    }

    /// Whether the engine may have to give up its table of states on `text`.
    pub fn leaves_table(self, text: &str) -> bool {
        self.choices > MAX_CHOICES_IN_TABLE || (self.has_word_boundary && !text.is_ascii())
    }

    fn plus(self, other: Cost) -> Cost {
        Cost {
            places: self.places.saturating_add(other.places),
            choices: self.choices.saturating_add(other.choices),
            has_word_boundary: self.has_word_boundary || other.has_word_boundary,
        }
    }

    /// A repeated letter counts as a choice, since a match could have begun at any of them.
    fn times(self, count: usize) -> Cost {
        Cost {
            places: self.places.saturating_mul(count),
            choices: self.choices.max(1).saturating_mul(count),
            ..self
        }
    }
}

/// The greater bound of `{2,5}`, after its opening brace. Any other brace is only a character.
fn repetitions(chars: &mut Chars<'_>) -> Option<usize> {
    let (inside, after) = chars.as_str().split_once('}')?;
    let bounds = inside.trim_end_matches(',').rsplit(',');
    let counts: Option<Vec<usize>> = bounds.map(|bound| bound.parse().ok()).collect();

    let greatest = counts?.into_iter().max();
    *chars = after.chars();
    greatest
}

/// Passes a class, after its opening bracket.
fn class(chars: &mut Chars<'_>) -> Cost {
    while let Some(c) = chars.next().filter(|&c| c != ']') {
        if c == '\\' {
            chars.next();
        }
    }
    Cost::CHOICE
}

/// Passes what follows a backslash.
fn escape(chars: &mut Chars<'_>) -> Cost {
    match chars.next() {
        Some('b' | 'B' | '<' | '>') => Cost::WORD_BOUNDARY,
        Some('p' | 'P' | 'x' | 'u' | 'U') if chars.as_str().starts_with('{') => {
            chars.find(|&c| c == '}');
            Cost::CHOICE
        }
        Some(letter) if letter.is_ascii_alphabetic() => Cost::CHOICE,
        _ => Cost::LETTER,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counted_repetitions_multiply() {
        let places = |source| Cost::of(source, Flags::default()).places;

        assert_eq!(places("ab+"), 2);
        assert_eq!(places(r"[a{9}\]]{2,5}"), 5);
        assert_eq!(places(r"x(a\d{3}){10}"), 51);
        assert_eq!(places(r"\x{3042}\{9\}"), 4);
    }
}
