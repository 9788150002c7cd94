//! Folds text, and cuts it into the words that the index keeps.
//!
//! Japanese needs no dictionary for this. A whole run without spaces is one word, and a search looks
//! inside words anyway.

use std::iter;
use std::ops::Range;

use memchr::memchr_iter;
use notes::fold::WITHOUT_ACCENTS;

/// Shorter runs of punctuation are in nearly every note, and would rule none out.
pub(crate) const MIN_PUNCTUATION_BYTES: usize = 4;

/// The form in which search compares texts: without case, width, accents or invisible characters.
pub fn fold(text: &str) -> String {
    WITHOUT_ACCENTS.fold(text)
}

/// Maps a byte offset in `folded` back to `text`, of which it is the fold.
pub(crate) fn original_offset(text: &str, folded: &str, offset: usize) -> usize {
    WITHOUT_ACCENTS.original_offset(text, folded, offset)
}

/// The length of a text in bytes, without CRs, so that line endings do not change the ranking.
pub(crate) fn length(folded: &str) -> usize {
    folded.len() - memchr_iter(b'\r', folded.as_bytes()).count()
}

/// What a character is to a word. Two of different classes are never in one word.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    /// Space, or common punctuation.
    Gap,
    /// A digit, or a letter of a script that puts spaces between its words.
    Spaced,
    /// Japanese, Chinese, Thai, symbols and the rest.
    Unspaced,
}

#[inline]
fn class(c: char) -> Class {
    match c {
        'a'..='z' | 'A'..='Z' | '0'..='9' => Class::Spaced,
        '\0'..='\x7f' | '、' | '。' | '،' => Class::Gap,
        // From Latin to Sinhala, then Georgian, Ethiopic and Hangul.
        'À'..='\u{dff}' | '\u{10a0}'..='\u{137f}' | '가'..='힣' => Class::Spaced,
        _ => Class::Unspaced,
    }
}

/// Where the words of a text are.
#[inline]
pub(crate) fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    iter::from_fn(move || {
        let mut rest = text[start..].char_indices();
        let (gap, first) = rest.find(|&(_, c)| class(c) != Class::Gap)?;
        let own_class = class(first);
        let after = rest.find(|&(_, c)| class(c) != own_class);

        let span = start + gap..after.map_or(text.len(), |(offset, _)| start + offset);
        start = span.end;
        Some(span)
    })
}

/// The whole word of which `part` is a part.
pub(crate) fn span_around(text: &str, part: Range<usize>) -> Range<usize> {
    let own_class = text[part.clone()].chars().next().map(class);
    let is_same = |c: char| Some(class(c)) == own_class;

    let before = text[..part.start].trim_end_matches(is_same);
    let after = text[part.end..].trim_start_matches(is_same);
    before.len()..text.len() - after.len()
}

/// The runs of punctuation and spaces within a line, such as `- [ ] `, that the index keeps too.
pub(crate) fn punctuation(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c| class(c) != Class::Gap || c == '\n' || c == '\r');
    runs.filter(|run| run.len() >= MIN_PUNCTUATION_BYTES)
}

/// Whether all of `text` lies within one word.
pub(crate) fn is_one(text: &str) -> bool {
    spans(text).next() == Some(0..text.len())
}

/// Whether one of the words that [`spans`] finds is in a script with spaces.
#[inline]
pub(crate) fn is_spaced(word: &str) -> bool {
    word.starts_with(|c| class(c) == Class::Spaced)
}

/// Where a text has runs of katakana. They are whole words, though no space sets them off.
pub(crate) fn katakana_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    iter::from_fn(move || {
        let start = end + text[end..].find(is_katakana)?;
        let length = text[start..].find(|c| !is_katakana(c));

        end = length.map_or(text.len(), |length| start + length);
        Some(start..end)
    })
}

#[inline]
pub(crate) fn is_katakana(c: char) -> bool {
    matches!(c, 'ァ'..='ヺ' | 'ー')
}
