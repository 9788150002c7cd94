//! A text as a tree of lines: each belongs to a heading, a list item, a callout or a YAML key.

use std::ops::{Index, Range};

use notes::parse::Note;
use notes::path::Kind;

/// The line above the first, which all others lie under. With it, an index is a line's number.
pub(super) const TOP: usize = 0;

/// Headings rank by their level, from 1 to 6.
const FENCE_RANK: usize = 7;
const TEXT_RANK: usize = 8;
const TAB_WIDTH: usize = 4;
/// A longer value tells its line from others with the same key.
const MAX_FIELD_VALUE_CHARS: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum LineRole {
    Blank,
    /// The `---` that opens the properties.
    Properties,
    Heading,
    /// A list item, or any line of YAML or JSON.
    Item,
    Text,
}

pub(super) struct Line<'a> {
    /// With its ending.
    pub raw: &'a str,
    pub role: LineRole,
    /// The nesting depth: lower for an outer line.
    pub rank: usize,
    pub parent: usize,
    /// The line after the last one under it.
    pub end: usize,
}

impl<'a> Line<'a> {
    pub fn text(&self) -> &'a str {
        self.raw.trim_end_matches(['\r', '\n'])
    }

    pub fn is_blank(&self) -> bool {
        self.role == LineRole::Blank
    }

    /// What stays the same when a task is ticked or a list is numbered anew.
    pub fn label(&self) -> &'a str {
        match self.role {
            // No line has this text, so a rule in the body is never taken for it.
            LineRole::Properties => "\n",
            LineRole::Item => without_marker(self.text()),
            LineRole::Blank | LineRole::Heading | LineRole::Text => self.text().trim(),
        }
    }

    /// What stays the same when a short value changes too: the `Paid` of `Paid: no`.
    pub fn key(&self) -> &'a str {
        let label = self.label();
        let field = label.split_once(": ").or_else(|| label.split_once('：'));
        match field {
            _ if self.role == LineRole::Heading => label,
            Some((key, value)) if value.chars().nth(MAX_FIELD_VALUE_CHARS).is_none() => {
                key.trim_end_matches(':')
            }
            _ => label.trim_end_matches(':'),
        }
    }
}

/// Whether `longer` is `label` with more words after it.
pub(super) fn extends(longer: &str, label: &str) -> bool {
    let starts_a_word = |rest: &str| rest.starts_with(|c: char| !c.is_alphanumeric());
    label.contains(char::is_alphanumeric) && longer.strip_prefix(label).is_some_and(starts_a_word)
}

/// Whether two lines are one and the same, but for a tick or for words added at the end.
pub(super) fn are_versions(one: &Line<'_>, other: &Line<'_>) -> bool {
    let (one, other) = (one.label(), other.label());
    one == other || extends(one, other) || extends(other, one)
}

fn without_marker(line: &str) -> &str {
    let item = line.trim_start_matches([' ', '\t', '>']);
    let unnumbered = item.trim_start_matches(|c: char| c.is_ascii_digit());
    let Some(rest) = unnumbered
        .strip_prefix(['-', '*', '+', '.', ')'])
        .filter(|rest| rest.starts_with([' ', '\t']))
    else {
        return item.trim_end();
    };

    let rest = rest.trim();
    let mut chars = rest.chars();
    match [chars.next(), chars.next(), chars.next()] {
        [Some('['), Some(_), Some(']')] => chars.as_str().trim_start(),
        _ => rest,
    }
}

pub(super) struct Outline<'a> {
    lines: Vec<Line<'a>>,
    /// The first line after the properties.
    pub body: usize,
}

impl<'a> Outline<'a> {
    /// `text` has no BOM, and its lines end in LF or CRLF.
    pub fn new(text: &'a str, kind: Kind) -> Outline<'a> {
        let line = |raw: &'a str| Line {
            raw,
            role: match kind {
                _ if raw.trim().is_empty() => LineRole::Blank,
                Kind::Canvas | Kind::Base => LineRole::Item,
                Kind::Note | Kind::Attachment => LineRole::Text,
            },
            rank: rank_by_indent(raw, kind != Kind::Note),
            parent: TOP,
            end: 0,
        };
        let lines = std::iter::once("").chain(text.split_inclusive('\n'));
        let mut outline = Outline {
            lines: lines.map(line).collect(),
            body: 1,
        };

        outline.lines[TOP].role = LineRole::Heading;
        outline.lines[TOP].rank = 0;
        if kind == Kind::Note {
            outline.mark_markdown(text);
        }
        outline.nest(kind);
        outline
    }

    fn mark_markdown(&mut self, text: &str) {
        let note = Note::parse(text);
        let numbers = notes::text::Lines::new(text);

        if let Some(last_byte) = note.frontmatter.body_start.checked_sub(1) {
            self.body = numbers.number(last_byte) + 1;
            for line in self.lines[1..self.body].iter_mut() {
                if !line.is_blank() {
                    (line.role, line.rank) = (LineRole::Item, rank_by_indent(line.raw, true));
                }
            }
            self.lines[self.body - 1].rank = FENCE_RANK;
            (self.lines[1].role, self.lines[1].rank) = (LineRole::Properties, 0);
        }
        for item in &note.items {
            self.lines[numbers.number(item.span.start)].role = LineRole::Item;
        }
        for heading in &note.headings {
            let line = &mut self.lines[numbers.number(heading.span.start)];
            (line.role, line.rank) = (LineRole::Heading, heading.level);
        }
    }

    /// Gives each line its parent: the nearest line above that has a lower rank and can contain it.
    fn nest(&mut self, kind: Kind) {
        let mut open: Vec<usize> = Vec::new();
        for index in 1..self.lines.len() {
            if index == self.body {
                open.clear();
            }
            let line = &self.lines[index];
            if line.is_blank() {
                continue;
            }

            while open
                .pop_if(|&mut above| !holds(&self[above], line))
                .is_some()
            {}
            let parent = open.last().copied().unwrap_or(TOP);
            if kind != Kind::Note || line.role != LineRole::Text || opens_callout(line.raw) {
                open.push(index);
            }
            self.lines[index].parent = parent;
        }

        for index in (0..self.lines.len()).rev() {
            let end = self[index].end.max(index + 1);
            self.lines[index].end = end;
            if !self[index].is_blank() {
                let parent = self[index].parent;
                self.lines[parent].end = self[parent].end.max(end);
            }
        }
    }

    /// One more than the number of the last line.
    pub fn end(&self) -> usize {
        self.lines.len()
    }

    pub fn get(&self, index: usize) -> Option<&Line<'a>> {
        self.lines.get(index)
    }

    /// Those of `lines` that are not blank.
    pub fn filled(&self, lines: Range<usize>) -> impl DoubleEndedIterator<Item = usize> {
        lines.filter(|&index| !self[index].is_blank())
    }

    /// The first line from `index` on that is not blank, or else [`Self::end`].
    pub fn filled_from(&self, index: usize) -> usize {
        self.filled(index..self.end()).next().unwrap_or(self.end())
    }

    /// The last line before `index` that is not blank.
    pub fn filled_before(&self, index: usize) -> usize {
        self.filled(TOP..index).next_back().unwrap_or(TOP)
    }

    /// The lines directly under `parent`.
    pub fn children(&self, parent: usize) -> Vec<usize> {
        let next = |from: usize| self.filled(from..self[parent].end).next();
        std::iter::successors(next(parent + 1), |&child| next(self[child].end)).collect()
    }

    pub fn has_children(&self, index: usize) -> bool {
        self[index].end > index + 1
    }

    /// The line with all that is under it.
    pub fn subtree(&self, index: usize) -> Range<usize> {
        index..self[index].end
    }

    /// Whether the line is the first of a paragraph, and so may be what the next lines are about.
    pub fn opens_paragraph(&self, index: usize) -> bool {
        self[index].role == LineRole::Text && self[index - 1].role != LineRole::Text
    }

    /// The lines without their endings, as far as there are any.
    pub fn texts(&self, lines: Range<usize>) -> impl Iterator<Item = &'a str> {
        lines.map_while(|index| self.get(index)).map(Line::text)
    }

    /// All lines as they are written, [`TOP`] too.
    pub fn raw_lines(&self) -> Vec<&'a str> {
        self.lines.iter().map(|line| line.raw).collect()
    }
}

impl<'a> Index<usize> for Outline<'a> {
    type Output = Line<'a>;

    fn index(&self, index: usize) -> &Line<'a> {
        &self.lines[index]
    }
}

/// A quote below a list is no part of it, though its marks count as indentation.
fn holds(above: &Line<'_>, line: &Line<'_>) -> bool {
    let starts_quote =
        above.role == LineRole::Item && line.raw.starts_with('>') && !above.raw.starts_with('>');
    above.rank < line.rank && !starts_quote
}

fn opens_callout(line: &str) -> bool {
    line.starts_with('>') && line.trim_start_matches(['>', ' ']).starts_with("[!")
}

fn rank_by_indent(line: &str, is_yaml: bool) -> usize {
    let text = line.trim_start_matches([' ', '\t', '>']);
    let indent = line[..line.len() - text.len()].bytes();
    let width: usize = indent
        .map(|byte| if byte == b'\t' { TAB_WIDTH } else { 1 })
        .sum();

    // YAML lets a list stand as far out as its key, and a callout's lines stand as far as its title.
    let is_yaml_item = is_yaml && text.starts_with("- ");
    TEXT_RANK + width + usize::from(is_yaml_item) - usize::from(opens_callout(line))
}
