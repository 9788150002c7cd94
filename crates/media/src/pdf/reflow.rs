//! Joins the lines of each paragraph, so that a search finds a word or phrase that a line end cut.
//!
//! Distances are in ems, the size of the font.

use std::ops::Range;

use notes::pdf::is_unspaced;

use super::lines::Line;

/// How far apart the lines of one paragraph are.
const LEADING: Range<f64> = 0.8..2.2;
/// A heading differs from its text by more than this share of their size.
const SIZE_TOLERANCE: f64 = 0.15;
/// Shorter lines are taken for the items of a list.
const MIN_WRAPPED_LENGTH: f64 = 8.0;
/// The limit is lower for Japanese, where columns can be narrow and a line may end inside a word.
const MIN_UNSPACED_LENGTH: f64 = 5.0;
/// How much room a full line may leave, besides that for the next word.
const RAGGEDNESS: f64 = 2.0;
const LETTER_WIDTH: f64 = 0.55;
const SENTENCE_ENDS: [char; 4] = ['。', '．', '！', '？'];
const BULLETS: [char; 1] = ['・'];
const HYPHENS: [char; 2] = ['-', '\u{2010}'];

/// What a line end stands for.
enum Seam {
    Break,
    Space,
    Nothing,
    /// Nothing, and the hyphen before it is not part of the word.
    Hyphenation,
}

pub fn text_of(lines: &[Line]) -> String {
    let mut text = String::new();
    for (index, line) in lines.iter().enumerate() {
        text += &line.text;

        let Some(next) = lines.get(index + 1) else {
            break;
        };
        match seam(line, next, lines) {
            Seam::Break => text.push('\n'),
            Seam::Space => text.push(' '),
            Seam::Nothing => {}
            Seam::Hyphenation => _ = text.pop(),
        }
    }
    text
}

fn seam(line: &Line, next: &Line, page: &[Line]) -> Seam {
    // A cut word may also go on in the next column.
    if let Some(seam) = seam_at_hyphen(line, next, page) {
        return seam;
    }
    if line.text.ends_with(SENTENCE_ENDS) || next.text.starts_with(BULLETS) {
        return Seam::Break;
    }

    if line.meets_unspaced(next) {
        let is_wrapped = wraps(line, next, MIN_UNSPACED_LENGTH) || ends_column(line, next);
        return if is_wrapped {
            Seam::Nothing
        } else {
            Seam::Break
        };
    }

    let is_in_sentence = line.text.ends_with(|c: char| c.is_alphabetic() || c == ',')
        && next.text.starts_with(char::is_alphabetic);
    if is_in_sentence && wraps(line, next, MIN_WRAPPED_LENGTH) {
        Seam::Space
    } else {
        Seam::Break
    }
}

/// `None` unless a hyphen cuts a word. The hyphen stays if it seems part of the word, as in `well-known`.
fn seam_at_hyphen(line: &Line, next: &Line, page: &[Line]) -> Option<Seam> {
    let before = line.text.strip_suffix(HYPHENS)?;
    if !before.ends_with(char::is_alphabetic) || !next.text.starts_with(char::is_lowercase) {
        return None;
    }

    let head = before.rsplit(' ').next()?;
    let compound = format!("{head}-{}", first_word(next));
    let belongs = head.contains('-') || page.iter().any(|other| other.text.contains(&compound));
    Some(if belongs {
        Seam::Nothing
    } else {
        Seam::Hyphenation
    })
}

/// Whether `next` stands right below `line`, which had no room for more.
fn wraps(line: &Line, next: &Line, min_length: f64) -> bool {
    let from_end = |point| line.direction.offset(line.end(), point, line.em);
    let start = from_end(next.start);
    let room = from_end(next.end()).ahead;
    let needed = first_word(next).chars().count() as f64 * LETTER_WIDTH;

    is_same_size(line, next)
        && LEADING.contains(&start.below)
        && start.ahead < 0.0
        && line.length >= min_length * line.em
        && room <= needed + RAGGEDNESS
}

/// A vertical line that was drawn in one go looks horizontal, with the next one just to its left.
fn ends_column(line: &Line, next: &Line) -> bool {
    let leftwards = (line.start.x - next.start.x) / line.em;
    let downwards = (line.start.y - next.start.y) / line.em;
    let longer_by = (next.length - line.length) / line.em;

    is_same_size(line, next)
        && LEADING.contains(&leftwards)
        && downwards < LEADING.start
        && longer_by <= RAGGEDNESS
}

fn is_same_size(line: &Line, next: &Line) -> bool {
    (line.em - next.em).abs() <= SIZE_TOLERANCE * line.em
}

/// Empty if the line starts in Japanese, which can be cut anywhere.
fn first_word(line: &Line) -> &str {
    let mut words = line
        .text
        .split(|c: char| !c.is_alphabetic() || is_unspaced(c));
    words.next().unwrap_or_default()
}
