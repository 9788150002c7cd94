//! Differences that a reader cannot see, or cannot type. Web clips and PDFs are full of them.

/// Radicals that fonts draw with the glyph of a kanji, and that Unicode does not fold to it.
const RADICALS: [(char, char); 34] = [
    ('\u{2ea0}', '民'),
    ('\u{2ec1}', '虎'),
    ('\u{2ec4}', '西'),
    ('\u{2ec5}', '见'),
    ('\u{2ec6}', '角'),
    ('\u{2ec9}', '贝'),
    ('\u{2eca}', '足'),
    ('\u{2ecb}', '车'),
    ('\u{2ed1}', '長'),
    ('\u{2ed3}', '长'),
    ('\u{2ed4}', '门'),
    ('\u{2ed7}', '雨'),
    ('\u{2ed8}', '青'),
    ('\u{2ed9}', '韦'),
    ('\u{2eda}', '页'),
    ('\u{2edb}', '风'),
    ('\u{2edc}', '飞'),
    ('\u{2edd}', '食'),
    ('\u{2ee2}', '马'),
    ('\u{2ee3}', '骨'),
    ('\u{2ee4}', '鬼'),
    ('\u{2ee5}', '鱼'),
    ('\u{2ee6}', '鸟'),
    ('\u{2ee7}', '卤'),
    ('\u{2ee8}', '麦'),
    ('\u{2ee9}', '黄'),
    ('\u{2eea}', '黾'),
    ('\u{2eeb}', '斉'),
    ('\u{2eec}', '齐'),
    ('\u{2eed}', '歯'),
    ('\u{2eee}', '齿'),
    ('\u{2eef}', '竜'),
    ('\u{2ef0}', '龙'),
    ('\u{2ef2}', '亀'),
];

pub(super) fn is_invisible(c: char) -> bool {
    matches!(
        c,
        // The soft hyphen, and the spaces and joiners without width.
        '\u{ad}' | '\u{34f}' | '\u{200b}'..='\u{200d}' | '\u{2060}'..='\u{2064}' | '\u{feff}'
        // The marks of direction.
        | '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        // What picks the shape of an emoji or a kanji.
        | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}'
    )
}

/// The character that someone types who sees `c`.
pub(super) fn as_typed(c: char) -> char {
    match c {
        // Phones and Macs curl an apostrophe as it is typed.
        '’' => '\'',
        '\u{2e80}'..='\u{2eff}' => {
            let known = RADICALS.iter().find(|&&(radical, _)| radical == c);
            known.map_or(c, |&(_, kanji)| kanji)
        }
        _ => c,
    }
}
