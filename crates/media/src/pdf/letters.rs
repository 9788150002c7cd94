//! The letters that a font's glyphs stand for. Fonts often give a ligature for two letters, or for a
//! kanji the radical that looks the same.

use std::ops::RangeInclusive;

use notes::fold::FOR_FILTERS;

/// A radical that looks like a kanji is folded to that kanji.
const RADICALS: RangeInclusive<char> = '\u{2e80}'..='\u{2fdf}';

/// From `ff` to `st`.
const LIGATURES: RangeInclusive<char> = '\u{fb00}'..='\u{fb06}';
/// The forms that punctuation has in vertical text.
const VERTICAL_FORMS: [RangeInclusive<char>; 2] =
    ['\u{fe10}'..='\u{fe18}', '\u{fe35}'..='\u{fe44}'];
/// A soft hyphen that was drawn is visible, so it counts as an ordinary hyphen.
const SOFT_HYPHEN: char = '\u{ad}';

/// `glyph` as someone would type it.
pub fn as_typed(glyph: &str) -> String {
    let mut typed = String::new();
    for c in glyph.chars() {
        match c {
            _ if c.is_whitespace() => typed.push(' '),
            _ if c.is_control() => {}
            SOFT_HYPHEN => typed.push('-'),
            _ if folds_to_typed(c) => typed += &FOR_FILTERS.fold(&c.to_string()),
            _ => typed.push(c),
        }
    }
    typed
}

pub fn is_kana(c: char) -> bool {
    ('ぁ'..='ヿ').contains(&c)
}

fn folds_to_typed(c: char) -> bool {
    RADICALS.contains(&c)
        || LIGATURES.contains(&c)
        || VERTICAL_FORMS.iter().any(|range| range.contains(&c))
}
