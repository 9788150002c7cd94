//! A file's passages as the lines of a diff.

use maud::{Markup, html};
use notes::text::head;
use vault::{ChangedLines, DiffPassage, FileChange};

use crate::owner::marks::{MarkedLine, Piece, mark};
use crate::printable::printable;

const ROWS_IN_BRIEF: usize = 40;
const CHARS_IN_BRIEF_ROW: usize = 1200;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Same,
    Old,
    New,
    /// The heading that the rows below stand under.
    Heading,
    /// Stands for rows that are left out.
    Gap,
}

/// One line of a diff.
pub struct Row {
    side: Side,
    /// Its place in the new text. An old line has none.
    number: Option<usize>,
    /// Whether lines are left out above it.
    is_apart: bool,
    pieces: MarkedLine,
}

/// All the rows of `change`.
pub fn rows(change: &FileChange) -> Vec<Row> {
    let mut rows = Rows::default();
    for replacement in replacements(change) {
        rows.add(replacement, usize::MAX);
    }
    rows.all
}

/// The first rows of `change`, and whether anything is left out. A long rewrite shows both its sides.
pub fn brief_rows(change: &FileChange) -> (Vec<Row>, bool) {
    let mut rows = Rows::default();
    let mut is_cut = false;
    for replacement in replacements(change) {
        if rows.all.len() >= ROWS_IN_BRIEF {
            is_cut = true;
            break;
        }
        rows.add(replacement, ROWS_IN_BRIEF / 2);
    }

    for row in &mut rows.all {
        is_cut |= row.shorten() || row.side == Side::Gap;
    }
    (rows.all, is_cut)
}

fn replacements(change: &FileChange) -> impl Iterator<Item = &ChangedLines> {
    change.passages.iter().filter_map(|passage| match passage {
        DiffPassage::Text(replacement) => Some(replacement),
        DiffPassage::Binary(_) => None,
    })
}

#[derive(Default)]
struct Rows<'a> {
    all: Vec<Row>,
    /// The line of the new text that follows the rows so far.
    next_line: usize,
    heading: Option<&'a str>,
}

impl<'a> Rows<'a> {
    /// Adds at most `most` of its old lines, and as many of its new ones.
    fn add(&mut self, replacement: &'a ChangedLines, most: usize) {
        let start = self.all.len();
        let mut first_line = replacement.line;
        let last_end = self.next_line;

        let heading = replacement.heading.as_deref();
        if let Some(text) = heading.filter(|_| heading != self.heading) {
            self.push(Side::Heading, unchanged(text));
        }
        self.heading = heading;

        if let Some(above) = &replacement.above
            && replacement.line > last_end
        {
            first_line -= 1;
            self.next_line = first_line;
            self.push(Side::Same, unchanged(above));
        }

        self.next_line = replacement.line;
        let marked = mark(&replacement.old, &replacement.new);
        let end = replacement.line + marked.new.len();
        for (side, lines) in [(Side::Old, marked.old), (Side::New, marked.new)] {
            let has_gap = lines.len() > most;
            for line in lines.into_iter().take(most) {
                self.push(side, line);
            }
            if has_gap {
                self.push(Side::Gap, Vec::new());
            }
        }

        self.next_line = end;
        if let Some(below) = &replacement.below {
            self.push(Side::Same, unchanged(below));
        }
        if let Some(first) = self.all.get_mut(start) {
            first.is_apart = start > 0 && first_line > last_end;
        }
    }

    fn push(&mut self, side: Side, pieces: MarkedLine) {
        let mut number = None;
        if matches!(side, Side::Same | Side::New) {
            number = Some(self.next_line);
            self.next_line += 1;
        }

        self.all.push(Row {
            side,
            number,
            is_apart: false,
            pieces,
        });
    }
}

fn unchanged(text: &str) -> MarkedLine {
    vec![Piece {
        text: text.to_owned(),
        is_changed: false,
    }]
}

impl Row {
    /// Gives whether anything was lost.
    fn shorten(&mut self) -> bool {
        let mut room = CHARS_IN_BRIEF_ROW;
        let mut is_cut = false;
        for piece in &mut self.pieces {
            let kept = head(&piece.text, room).len();
            is_cut |= kept < piece.text.len();

            piece.text.truncate(kept);
            room -= piece.text.chars().count();
        }
        is_cut
    }

    pub fn markup(&self) -> Markup {
        let (class, sign) = match self.side {
            Side::Same => ("same", ""),
            Side::Old => ("old", "−"),
            Side::New => ("new", "+"),
            Side::Heading => ("heading", "§"),
            Side::Gap => ("same", "⋮"),
        };

        html! {
            .line.(class).apart[self.is_apart] {
                span.number { @if let Some(number) = self.number { (number) } }
                span.sign { (sign) }
                span {
                    @for piece in &self.pieces {
                        @let text = printable(&piece.text);
                        @match (piece.is_changed, self.side) {
                            (false, _) => (text),
                            (true, Side::Old) => del { (text) },
                            (true, _) => ins { (text) },
                        }
                    }
                }
            }
        }
    }
}
