//! Where in the target a piece goes, and putting it there.

use super::cut::Shape;
use super::lines::{append_apart, ended, is_blank};
use crate::edit::body;
use crate::edit::join::without_blank_lines;
use crate::edit::section::{self, Action};
use crate::parse::Note;
use crate::{Result, Span, bail};

/// A position in the target. It is given by headings, so it stays valid while links are rewritten.
pub(super) struct Landing {
    shape: Shape,
    /// The heading whose own text the piece follows. `None` is the end of the note's text.
    after: Option<usize>,
    /// The level of the heading that was asked for.
    pub parent_level: Option<usize>,
    /// How many of the target's headings stand above the piece.
    pub headings_above: usize,
}

impl Landing {
    /// The end of the section `heading`, which must be there, or else of the note.
    pub fn find(text: &str, heading: Option<&str>, shape: Shape) -> Result<Landing> {
        let note = &Note::parse(text);
        let headings_before = |at| note.headings.partition_point(|it| it.span.start < at);
        let mut landing = Landing {
            shape,
            after: None,
            parent_level: None,
            headings_above: headings_before(note.text_end(text)),
        };

        if let Some(name) = heading {
            let index = section::find(text, note, name, None)?;
            // A section goes below the other subsections, so that they do not become its children.
            let last = match shape {
                Shape::Item | Shape::Block => index,
                _ => headings_before(section::body(text, note, index).end).max(index + 1) - 1,
            };
            landing.after = Some(last);
            landing.parent_level = Some(note.headings[index].level);
            landing.headings_above = last + 1;
        }

        Ok(landing)
    }

    /// The `target` with the body of `piece` in it.
    pub fn join(&self, target: &str, piece: &str) -> Result<String> {
        let note = Note::parse(piece);
        let text_end = note.text_end(piece);
        let lines_in = |span: Span| ended(&piece[without_blank_lines(piece, span)], piece);
        let lines = lines_in(note.frontmatter.body_start..text_end);
        let definitions = lines_in(text_end..piece.len());

        let expected = Census::of(&Note::parse(target)).plus(&Census::of(&note));
        let spacings: &[Spacing] = match self.shape {
            Shape::Item => &[Spacing::Tight, Spacing::Apart],
            _ => &[Spacing::Apart],
        };
        for &spacing in spacings {
            let mut joined = self.insert(target, &lines, spacing)?;
            if !is_blank(&definitions) {
                joined = append_apart(&joined, &definitions);
            }
            if Census::of(&Note::parse(&joined)).has_all_of(&expected) {
                return Ok(joined);
            }
        }

        bail!(
            Invalid,
            "the text would be read differently there; close any code block or comment that is left open in either note"
        )
    }

    fn insert(&self, target: &str, lines: &str, spacing: Spacing) -> Result<String> {
        if is_blank(lines) {
            return Ok(target.to_owned());
        }

        let Some(index) = self.after else {
            return Ok(match spacing {
                Spacing::Tight => body::append(target, lines),
                Spacing::Apart => append_apart(target, lines),
            });
        };
        let content = match spacing {
            Spacing::Tight => lines,
            Spacing::Apart => &format!("\n{lines}"),
        };
        section::edit_heading(target, &Note::parse(target), index, Action::Append, content)
    }
}

/// Whether a blank line sets a piece off from the text above it.
#[derive(Clone, Copy)]
enum Spacing {
    Tight,
    Apart,
}

/// Counts of the elements that neighbouring text could absorb when two texts are joined.
struct Census {
    headings: usize,
    blocks: usize,
    definitions: usize,
    tasks: usize,
    links: usize,
}

impl Census {
    fn of(note: &Note) -> Census {
        Census {
            headings: note.headings.len(),
            blocks: note.blocks.len(),
            definitions: note.definitions.len(),
            tasks: note.items.iter().filter(|it| it.status.is_some()).count(),
            links: note.links.iter().filter(|it| it.property.is_none()).count(),
        }
    }

    fn plus(&self, other: &Census) -> Census {
        Census {
            headings: self.headings + other.headings,
            blocks: self.blocks + other.blocks,
            definitions: self.definitions + other.definitions,
            tasks: self.tasks + other.tasks,
            links: self.links + other.links,
        }
    }

    /// Headings are followed by their index, so there must be no more of those either.
    fn has_all_of(&self, expected: &Census) -> bool {
        self.headings == expected.headings
            && self.blocks >= expected.blocks
            && self.definitions >= expected.definitions
            && self.tasks >= expected.tasks
            && self.links >= expected.links
    }
}
