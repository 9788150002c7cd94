//! Which marks people leave out when they type a word.
//!
//! The others make a different letter: `が` is not `か`, nor `й` an `и`, and the marks of Thai and
//! of India's scripts are vowels.

use std::ops::RangeInclusive;

use unicode_normalization::char::{compose, is_combining_mark};

const CYRILLIC: RangeInclusive<char> = '\u{400}'..='\u{52f}';
const DIAERESIS: char = '\u{308}';

/// Whether `mark` may be left out where it follows `base`.
pub(super) fn is_optional(base: char, mark: char) -> bool {
    match mark {
        // Russian is mostly written with `е` for `ё`.
        DIAERESIS if base == 'е' => true,
        // A mark that makes no other Cyrillic letter only shows the stress.
        '\u{300}'..='\u{36f}' if CYRILLIC.contains(&base) => compose(base, mark).is_none(),
        '\u{300}'..='\u{36f}' => base.is_alphabetic(),
        // The vowel points of Hebrew and Arabic.
        '\u{591}'..='\u{5c7}' | '\u{64b}'..='\u{652}' => is_combining_mark(mark),
        _ => false,
    }
}

/// The plain form of a lower-case letter whose accent or variant Unicode does not take apart.
pub(super) fn plain_letter(letter: char) -> char {
    match letter {
        'đ' => 'd',
        'ħ' => 'h',
        'ı' => 'i',
        'ł' => 'l',
        'ø' => 'o',
        // Unicode folds two radicals to these older forms, where a Japanese font meant today's.
        '戶' => '戸',
        '黑' => '黒',
        other => other,
    }
}
