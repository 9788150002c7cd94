//! Which marks people leave out when they type a word.
//!
//! The others make a different letter: `が` is not `か`, nor `й` an `и`, and the marks of Thai and
//! of India's scripts are vowels.

use unicode_normalization::char::{compose, is_combining_mark};

const DIAERESIS: char = '\u{308}';

/// Whether `mark` may be left out where it follows `base`.
pub(super) fn is_optional(base: char, mark: char) -> bool {
    if !base.is_alphabetic() || !is_combining_mark(mark) {
        return false;
    }

    match (base, mark) {
        // Russian is mostly written with `е` for `ё`.
        ('е', DIAERESIS) => true,
        // A mark that makes no other Cyrillic letter only shows the stress.
        ('\u{400}'..='\u{52f}', _) => compose(base, mark).is_none(),
        (_, '\u{300}'..='\u{36f}') => true,
        // The vowel points of Hebrew and Arabic.
        (_, '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{652}') => true,
        _ => false,
    }
}

/// The plain form of a lower-case letter whose accent Unicode does not take apart.
pub(super) fn plain_letter(letter: char) -> char {
    match letter {
        'đ' => 'd',
        'ħ' => 'h',
        'ı' => 'i',
        'ł' => 'l',
        'ø' => 'o',
        other => other,
    }
}
