//! Takes out the spaces that OCR puts between the characters or words of Chinese and Japanese.
//!
//! Such text has real spaces too, in a name or between a table's cells. Those separate longer pieces.

use std::ops::RangeInclusive;

use crate::text::splice;

/// Scripts that put no space between words, with their radicals and punctuation.
const UNSPACED: [RangeInclusive<char>; 7] = [
    '\u{2e80}'..='\u{2fdf}',
    '\u{3001}'..='\u{30ff}',
    '\u{3400}'..='\u{9fff}',
    '\u{f900}'..='\u{faff}',
    '\u{ff01}'..='\u{ff9f}',
    '\u{20000}'..='\u{3ffff}',
    '\u{e0100}'..='\u{e01ef}',
];

/// Pieces that are shorter on average are single characters.
const CHARACTER_LENGTH: f64 = 1.5;
/// Pieces that are shorter on average are words, if there are enough of them.
const WORD_LENGTH: f64 = 2.75;
const MIN_WORDS: usize = 4;

/// Whether `c` is Japanese or Chinese.
pub fn is_unspaced(c: char) -> bool {
    !c.is_ascii() && UNSPACED.iter().any(|range| range.contains(&c))
}

/// Characters of those scripts, without a space among them.
struct Piece {
    start: usize,
    end: usize,
    chars: usize,
}

pub(super) fn closed_up(text: &str) -> String {
    let pieces = pieces(text);
    let is_gap =
        |left: &Piece, right: &Piece| text[left.end..right.start].bytes().all(|byte| byte == b' ');

    let stretches = pieces
        .chunk_by(is_gap)
        .filter(|stretch| is_spaced_out(stretch));
    let gaps = stretches.flat_map(|stretch| stretch.array_windows());
    splice(
        text,
        gaps.map(|[left, right]| (left.end..right.start, String::new())),
    )
}

fn pieces(text: &str) -> Vec<Piece> {
    let mut pieces: Vec<Piece> = Vec::new();
    for (start, c) in text.char_indices().filter(|&(_, c)| is_unspaced(c)) {
        let end = start + c.len_utf8();
        match pieces.last_mut() {
            Some(last) if last.end == start => {
                last.end = end;
                last.chars += 1;
            }
            _ => pieces.push(Piece {
                start,
                end,
                chars: 1,
            }),
        }
    }
    pieces
}

/// A sentence that was cut into words has particles of one character, and a row of a table seldom does.
fn is_spaced_out(stretch: &[Piece]) -> bool {
    let chars: usize = stretch.iter().map(|piece| piece.chars).sum();
    let average = chars as f64 / stretch.len() as f64;
    let has_particle = stretch.iter().any(|piece| piece.chars == 1);

    average < CHARACTER_LENGTH
        || (average < WORD_LENGTH && stretch.len() >= MIN_WORDS && has_particle)
}

#[cfg(test)]
mod tests {
    use super::closed_up;

    #[test]
    fn the_spaces_of_ocr_go() {
        for (scanned, meant) in [
            ("本 月 的 水 费 已 经 缴 纳 。", "本月的水费已经缴纳。"),
            (
                "今月 の 水道 料金 は 支払い 済み",
                "今月の水道料金は支払い済み",
            ),
            ("水  费\nPDF を 読 む a b", "水费\nPDF を読む a b"),
        ] {
            assert_eq!(closed_up(scanned), meant);
        }
    }

    #[test]
    fn the_spaces_of_names_tables_and_korean_stay() {
        for kept in ["林 太郎", "東京 大阪 京都 福岡", "나 는 집 에", "水\n费"] {
            assert_eq!(closed_up(kept), kept);
        }
    }
}
