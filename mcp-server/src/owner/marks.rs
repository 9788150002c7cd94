//! Which words differ between an old passage and a new one.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

/// Longer passages are shown without marks.
const MAX_MARKED_BYTES: usize = 20_000;
const DIFF_TIME: Duration = Duration::from_millis(50);
/// If less than one part in this many is unchanged, nothing is highlighted, since nearly everything
/// would be.
const LEAST_KEPT_PART: usize = 4;

/// A stretch of one line.
pub struct Piece {
    pub text: String,
    pub is_changed: bool,
}

pub type MarkedLine = Vec<Piece>;

/// Both passages, line by line.
pub struct Marked {
    pub old: Vec<MarkedLine>,
    pub new: Vec<MarkedLine>,
}

pub fn mark(old: &str, new: &str) -> Marked {
    let is_worth_trying = !old.is_empty() && !new.is_empty();
    if is_worth_trying
        && old.len() + new.len() <= MAX_MARKED_BYTES
        && let Some(marked) = by_words(old, new)
    {
        return marked;
    }

    Marked {
        old: unmarked(old),
        new: unmarked(new),
    }
}

/// Each run of words that goes, with the run that comes in its place. `None` if the passages are too long.
pub fn changed_words(old: &str, new: &str) -> Option<Vec<(String, String)>> {
    if old.len() + new.len() > MAX_MARKED_BYTES {
        return None;
    }
    // Japanese words run on into their neighbours, so there each character is compared.
    let [old, new] = [old, new].map(|text| {
        let pieces = words(text).into_iter();
        Vec::from_iter(pieces.flat_map(|word| word.split_inclusive(|it: char| it >= '\u{3000}')))
    });
    let deadline = Instant::now().checked_add(DIFF_TIME);
    let ops = capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline);

    let (mut old, mut new) = (old.into_iter(), new.into_iter());
    let mut changed = Vec::new();
    for op in ops {
        let gone: String = old.by_ref().take(op.old_range().len()).collect();
        let come: String = new.by_ref().take(op.new_range().len()).collect();
        if gone != come {
            changed.push((gone, come));
        }
    }
    Some(changed)
}

fn unmarked(text: &str) -> Vec<MarkedLine> {
    into_lines(&[Piece {
        text: text.to_owned(),
        is_changed: false,
    }])
}

fn by_words(old: &str, new: &str) -> Option<Marked> {
    let old_words = words(old);
    let new_words = words(new);
    let deadline = Instant::now().checked_add(DIFF_TIME);
    let ops = capture_diff_slices_deadline(Algorithm::Myers, &old_words, &new_words, deadline);

    let mut old_words = old_words.into_iter();
    let mut new_words = new_words.into_iter();
    let mut old_pieces = Vec::new();
    let mut new_pieces = Vec::new();
    let mut kept_bytes = 0;

    for op in ops {
        let gone: String = old_words.by_ref().take(op.old_range().len()).collect();
        let come: String = new_words.by_ref().take(op.new_range().len()).collect();

        // A space between two changed words belongs to the change.
        let follows_change = new_pieces
            .last()
            .is_some_and(|last: &Piece| last.is_changed);
        let is_changed = op.tag() != DiffTag::Equal || (gone == " " && follows_change);
        if !is_changed {
            kept_bytes += gone.trim().len();
        }

        add(&mut old_pieces, gone, is_changed);
        add(&mut new_pieces, come, is_changed);
    }

    if kept_bytes * LEAST_KEPT_PART < old.len().min(new.len()) {
        return None;
    }
    Some(Marked {
        old: into_lines(&old_pieces),
        new: into_lines(&new_pieces),
    })
}

fn add(pieces: &mut Vec<Piece>, text: String, is_changed: bool) {
    match pieces.last_mut() {
        Some(last) if last.is_changed == is_changed => last.text += &text,
        _ => pieces.push(Piece { text, is_changed }),
    }
}

fn into_lines(pieces: &[Piece]) -> Vec<MarkedLine> {
    let mut lines = Vec::new();
    let mut line = MarkedLine::new();

    for piece in pieces {
        for part in piece.text.split_inclusive('\n') {
            let text = part.lines().next().unwrap_or_default();
            if !text.is_empty() {
                line.push(Piece {
                    text: text.to_owned(),
                    is_changed: piece.is_changed,
                });
            }
            if part.ends_with('\n') {
                lines.push(std::mem::take(&mut line));
            }
        }
    }

    if !line.is_empty() {
        lines.push(line);
    }
    lines
}

/// Japanese has no spaces, so there a word ends where the script changes.
#[derive(Clone, Copy, PartialEq)]
enum Script {
    Spaced,
    Kanji,
    Katakana,
    LineEnd,
    /// Hiragana, which runs on across words, and spaces and signs. Each stands alone.
    Single,
}

fn script_of(character: char) -> Script {
    match character {
        '\r' | '\n' => Script::LineEnd,
        'ぁ'..='ゟ' => Script::Single,
        'ァ'..='ヺ' | 'ー' => Script::Katakana,
        '々' | '\u{3400}'..='\u{9fff}' => Script::Kanji,
        _ if character.is_alphanumeric() => Script::Spaced,
        _ => Script::Single,
    }
}

/// Whether `character` only changes the look of the one before it, as in decomposed text.
fn is_attached(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36f}' | '\u{3099}' | '\u{309a}' | '\u{fe00}'..='\u{fe0f}')
}

fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut start = 0;
    let mut current = Script::Single;

    for (at, character) in text.char_indices() {
        if is_attached(character) {
            continue;
        }

        let script = script_of(character);
        if at > start && (script != current || script == Script::Single) {
            words.push(&text[start..at]);
            start = at;
        }
        current = script;
    }

    words.push(&text[start..]);
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each side with its marks in brackets.
    fn shown(old: &str, new: &str) -> [String; 2] {
        let piece = |piece: &Piece| match piece.is_changed {
            true => format!("[{}]", piece.text),
            false => piece.text.clone(),
        };
        let line = |line: &MarkedLine| line.iter().map(piece).collect::<String>();

        let marked = mark(old, new);
        [marked.old, marked.new].map(|side| side.iter().map(line).collect::<Vec<_>>().join("/"))
    }

    #[test]
    fn whole_words_are_marked() {
        assert_eq!(
            shown(
                "It gets five hours of sun\r\n",
                "It gets four minutes of sun\r\n"
            ),
            [
                "It gets [five hours] of sun",
                "It gets [four minutes] of sun"
            ]
        );
    }

    #[test]
    fn japanese_words_are_found_without_spaces() {
        assert_eq!(
            shown(
                "煎茶をフライパンで弱火で炒る。",
                "煎茶をフライヤーで中火で炒る。"
            ),
            [
                "煎茶を[フライパン]で[弱火]で炒る。",
                "煎茶を[フライヤー]で[中火]で炒る。"
            ]
        );
    }

    #[test]
    fn a_voicing_mark_stays_with_its_kana() {
        assert_eq!(
            shown("お茶か好き", "お茶か\u{3099}好き"),
            ["お茶[か]好き", "お茶[か\u{3099}]好き"]
        );
    }

    #[test]
    fn unrelated_lines_get_no_marks_and_keep_their_blanks() {
        assert_eq!(shown("tea\n", "one\n\ntwo"), ["tea", "one//two"]);
    }
}
