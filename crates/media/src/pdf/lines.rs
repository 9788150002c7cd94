//! Gathers glyphs into lines by where they are drawn. A PDF often stores no spaces, and no line ends.
//!
//! Distances are in ems, the size of the font.

use notes::pdf::is_unspaced;
use pdf_extract::{MediaBox, OutputDev, OutputError, Transform};

use super::letters::{as_typed, is_kana};

const NO_GAP: f64 = 0.02;
/// The smallest gap that counts as a space between words.
const SPACE: f64 = 0.12;
/// The smallest space beside a Japanese letter, where smaller gaps only justify the line.
const SPACE_BESIDE_UNSPACED: f64 = 0.9;
/// How far a raised or lowered letter may be from its line.
const OFF_LINE: f64 = 0.6;
/// How far back a letter may be drawn, as for an accent, before it starts a new line.
const OVERLAP: f64 = 1.0;
/// An upper bound on the distance between two lines of a paragraph.
const MAX_LEADING: f64 = 2.5;
/// Furigana is at most this share of the size of its word.
const FURIGANA_SIZE: f64 = 0.65;

/// A place on the page. `y` grows upwards.
#[derive(Clone, Copy, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// The writing direction of a line, as a unit vector.
#[derive(Clone, Copy, PartialEq)]
pub struct Direction(Point);

/// How far one point is from another, along and across the writing direction.
pub struct Offset {
    pub ahead: f64,
    /// Towards the next line.
    pub below: f64,
}

impl Direction {
    const DOWN: Direction = Direction(Point { x: 0.0, y: -1.0 });

    pub fn offset(self, from: Point, to: Point, em: f64) -> Offset {
        let Direction(step) = self;
        let (x, y) = ((to.x - from.x) / em, (to.y - from.y) / em);
        Offset {
            ahead: x * step.x + y * step.y,
            below: x * step.y - y * step.x,
        }
    }

    fn advance(self, from: Point, distance: f64) -> Point {
        Point {
            x: from.x + self.0.x * distance,
            y: from.y + self.0.y * distance,
        }
    }
}

/// A line, a part of one, or a single glyph.
pub struct Line {
    pub text: String,
    pub start: Point,
    pub direction: Direction,
    /// In the page's units, as is `em`.
    pub length: f64,
    pub em: f64,
    /// How much of `length` comes before any spaces at the end.
    inked_length: f64,
}

impl Line {
    pub fn end(&self) -> Point {
        self.direction.advance(self.start, self.length)
    }

    /// Appends `next` if it starts where this line ends, when both are read in `direction`.
    fn try_append(&mut self, next: &Line, direction: Direction) -> bool {
        let end = direction.advance(self.start, self.length);
        let gap = direction.offset(end, next.start, self.em.max(next.em));
        let goes_on = gap.below.abs() <= OFF_LINE && gap.ahead >= -OVERLAP;
        if !goes_on {
            return false;
        }

        // Browsers draw a hyphen that was not needed as a space, and the next letter over it.
        let start = direction.offset(self.start, next.start, 1.0).ahead;
        if next.length > 0.0 && start - self.inked_length < NO_GAP * self.em {
            self.text.truncate(self.text.trim_end().len());
        }

        let least_space = if self.meets_unspaced(next) {
            SPACE_BESIDE_UNSPACED
        } else {
            SPACE
        };
        if gap.ahead > least_space && !self.text.ends_with(' ') && !next.text.starts_with(' ') {
            self.text.push(' ');
        }

        self.text += &next.text;
        self.length = start + next.length;
        if !next.text.trim().is_empty() {
            self.inked_length = start + next.inked_length;
        }
        self.direction = direction;
        self.em = self.em.max(next.em);
        true
    }

    /// Whether there is a Japanese letter on either side of the seam with `next`.
    pub fn meets_unspaced(&self, next: &Line) -> bool {
        self.text.ends_with(is_unspaced) || next.text.starts_with(is_unspaced)
    }

    fn may_be_furigana_of(&self, word: &Line) -> bool {
        self.em <= FURIGANA_SIZE * word.em && self.text.chars().all(|c| is_kana(c) || c == ' ')
    }

    /// Appends `next` if it continues this line, horizontally or vertically.
    fn join(&mut self, next: &Line) -> bool {
        if self.runs_down_to(next) && self.try_append(next, Direction::DOWN) {
            return true;
        }
        self.direction != Direction::DOWN && self.try_append(next, self.direction)
    }

    /// `pdf-extract` advances to the right even in a vertical font. So the only sign of vertical text is
    /// that `next` starts below this line's start by this line's length.
    fn runs_down_to(&self, next: &Line) -> bool {
        let end = Direction::DOWN.advance(self.start, self.length);
        let gap = Direction::DOWN.offset(end, next.start, self.em);

        if self.direction == Direction::DOWN {
            return gap.ahead < MAX_LEADING;
        }

        // Below a word or two, the next horizontal line starts at about that place too.
        let is_short = self.length < MAX_LEADING * self.em;
        let tolerance = if is_short { SPACE } else { OFF_LINE };
        gap.ahead.abs() < tolerance && self.meets_unspaced(next)
    }
}

/// What a page has drawn so far.
#[derive(Default)]
pub struct Lines(Vec<Line>);

impl Lines {
    /// The lines that have any text, in the order they were drawn.
    ///
    /// Furigana comes last, since it is drawn in the middle of the words that it explains.
    pub fn finish(self) -> Vec<Line> {
        let mut lines: Vec<Line> = Vec::new();
        let mut furigana = Vec::new();

        let mut parts = self.0.into_iter().peekable();
        while let Some(part) = parts.next() {
            let mut neighbours = lines.last().into_iter().chain(parts.peek());
            if neighbours.any(|word| part.may_be_furigana_of(word)) {
                furigana.push(part);
            } else if !lines.last_mut().is_some_and(|last| last.join(&part)) {
                lines.push(part);
            }
        }
        lines.append(&mut furigana);

        for line in &mut lines {
            line.text = line.text.trim().to_owned();
        }
        lines.retain(|line| !line.text.is_empty());
        lines
    }
}

type Drawn = Result<(), OutputError>;

impl OutputDev for Lines {
    fn output_character(
        &mut self,
        place: &Transform,
        width: f64,
        _spacing: f64,
        font_size: f64,
        text: &str,
    ) -> Drawn {
        let step = Point {
            x: place.m11 * font_size,
            y: place.m12 * font_size,
        };
        let em = step.x.hypot(step.y).max(f64::EPSILON);
        let glyph = Line {
            text: as_typed(text),
            start: Point {
                x: place.m31,
                y: place.m32,
            },
            direction: Direction(Point {
                x: step.x / em,
                y: step.y / em,
            }),
            length: width * em,
            inked_length: width * em,
            em,
        };

        let is_appended = self
            .0
            .last_mut()
            .is_some_and(|last| last.try_append(&glyph, last.direction));
        if !is_appended {
            self.0.push(glyph);
        }
        Ok(())
    }

    fn begin_page(&mut self, _: u32, _: &MediaBox, _: Option<(f64, f64, f64, f64)>) -> Drawn {
        Ok(())
    }

    fn end_page(&mut self) -> Drawn {
        Ok(())
    }

    fn begin_word(&mut self) -> Drawn {
        Ok(())
    }

    fn end_word(&mut self) -> Drawn {
        Ok(())
    }

    fn end_line(&mut self) -> Drawn {
        Ok(())
    }
}
