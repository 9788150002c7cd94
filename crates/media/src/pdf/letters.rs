//! The letters that a font's glyphs stand for. Fonts often give a ligature for two letters, or for a
//! kanji the radical that looks the same.

use std::ops::RangeInclusive;

use notes::fold::fold;

/// Unicode folds each of these to its kanji.
const KANGXI_RADICALS: RangeInclusive<char> = '\u{2f00}'..='\u{2fdf}';

/// From `ff` to `st`.
const LIGATURES: RangeInclusive<char> = '\u{fb00}'..='\u{fb06}';
/// The forms that punctuation has in vertical text.
const VERTICAL_FORMS: [RangeInclusive<char>; 2] =
    ['\u{fe10}'..='\u{fe18}', '\u{fe35}'..='\u{fe44}'];
/// A glyph that is mapped to this was drawn, so it is an ordinary hyphen.
const SOFT_HYPHEN: char = '\u{ad}';

/// Scripts that put no space between words, with their punctuation.
const UNSPACED: [RangeInclusive<char>; 6] = [
    '\u{3001}'..='\u{30ff}',
    '\u{3400}'..='\u{9fff}',
    '\u{f900}'..='\u{faff}',
    '\u{ff01}'..='\u{ff9f}',
    '\u{20000}'..='\u{3ffff}',
    '\u{e0100}'..='\u{e01ef}',
];

/// Radicals that fonts draw with the glyph of a kanji, and that Unicode does not fold to it.
const OTHER_RADICALS: [(char, char); 15] = [
    ('\u{2e9f}', '母'),
    ('\u{2ea0}', '民'),
    ('\u{2ec1}', '虎'),
    ('\u{2ec4}', '西'),
    ('\u{2ed1}', '長'),
    ('\u{2ed8}', '青'),
    ('\u{2edd}', '食'),
    ('\u{2ee3}', '骨'),
    ('\u{2ee4}', '鬼'),
    ('\u{2ee8}', '麦'),
    ('\u{2ee9}', '黄'),
    ('\u{2eeb}', '斉'),
    ('\u{2eed}', '歯'),
    ('\u{2eef}', '竜'),
    ('\u{2ef2}', '亀'),
];

/// `glyph` as someone would type it.
pub fn as_typed(glyph: &str) -> String {
    let mut typed = String::new();
    for c in glyph.chars() {
        match c {
            _ if c.is_whitespace() => typed.push(' '),
            _ if c.is_control() => {}
            SOFT_HYPHEN => typed.push('-'),
            _ if folds_to_typed(c) => typed += &fold(&c.to_string()),
            _ => typed.push(kanji_for(c).unwrap_or(c)),
        }
    }
    typed
}

/// Whether it is Japanese or Chinese.
pub fn is_unspaced(c: char) -> bool {
    UNSPACED.iter().any(|range| range.contains(&c))
}

pub fn is_kana(c: char) -> bool {
    ('ぁ'..='ヿ').contains(&c)
}

fn folds_to_typed(c: char) -> bool {
    KANGXI_RADICALS.contains(&c)
        || LIGATURES.contains(&c)
        || VERTICAL_FORMS.iter().any(|range| range.contains(&c))
}

fn kanji_for(c: char) -> Option<char> {
    let &(_, kanji) = OTHER_RADICALS.iter().find(|&&(radical, _)| radical == c)?;
    Some(kanji)
}
