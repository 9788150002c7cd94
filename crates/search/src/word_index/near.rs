//! The words that matter to a query with typos: those that contain one of its words, or something
//! within a few edits of one.

use std::iter;
use std::ops::Range;

use regex::Regex;

use crate::letters::{Letters, MaxEdits};
use crate::words;

/// Selects those words and some others. Whatever contains a selected word is selected too.
pub(crate) struct NearWords {
    typed: Vec<TypedWord>,
    /// Finds any of their [`pieces`], which is much quicker than cutting a text into words.
    any_piece: Regex,
}

struct TypedWord {
    letters: Letters,
    max_edits: MaxEdits,
}

impl NearWords {
    /// For these folded words, of three letters or more. `None` if there are none.
    pub fn new(typed: &[String]) -> Option<NearWords> {
        let pieces = typed.iter().flat_map(|word| pieces(word));
        let source = Vec::from_iter(pieces.map(|piece| regex::escape(&piece))).join("|");
        let typed_word = |word: &String| TypedWord {
            letters: Letters::of(word),
            max_edits: MaxEdits::for_word(word),
        };

        Some(NearWords {
            any_piece: Regex::new(&source).ok().filter(|_| !typed.is_empty())?,
            typed: typed.iter().map(typed_word).collect(),
        })
    }

    /// Whether every word that contains `part` is selected.
    pub fn selects(&self, part: &str) -> bool {
        self.any_piece.is_match(part) && self.has_letters(part)
    }

    /// Where the selected words of `folded` are.
    pub fn spans_in(&self, folded: &str) -> impl Iterator<Item = Range<usize>> {
        let mut from = 0;
        let with_piece = iter::from_fn(move || {
            let piece = self.any_piece.find_at(folded, from)?;
            let word = words::span_around(folded, piece.range());
            from = word.end;
            Some(word)
        });
        with_piece.filter(|word| self.has_letters(&folded[word.clone()]))
    }

    fn has_letters(&self, word: &str) -> bool {
        let letters = Letters::of(word);
        let mut typed = self.typed.iter();
        typed.any(|typed| letters.has_all_but(typed.max_edits, typed.letters))
    }
}

/// Parts of `word`, one more than it may have edits, so that one of them is still whole in any word
/// near it. A letter is left out between two parts, or one swap could break both.
fn pieces(word: &str) -> Vec<String> {
    let letters: Vec<char> = word.chars().collect();
    let count = MaxEdits::for_word(word) as usize + 1;

    let start = |number: usize| number * (letters.len() + 1) / count;
    let piece = |number: usize| {
        letters[start(number)..start(number + 1) - 1]
            .iter()
            .collect()
    };
    (0..count).map(piece).collect()
}
