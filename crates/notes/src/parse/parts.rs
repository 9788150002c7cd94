//! Headings, list items and blocks, each read from the span that holds it.

use crate::Span;
use crate::text::{trim_span, trim_span_end};

const BULLETS: [char; 3] = ['-', '*', '+'];
/// What follows the number of an item in a numbered list.
const NUMBER_ENDS: [char; 2] = ['.', ')'];

/// A heading that starts a section.
pub struct Heading {
    /// From 1 to 6.
    pub level: usize,
    /// The whole heading, with its `#` marks or its underline.
    pub span: Span,
    /// The heading's own text, with any inline markup.
    pub text: Span,
}

impl Heading {
    pub(super) fn at(text: &str, span: Span, level: usize) -> Heading {
        let span = trim_span_end(text, span);
        let own = match text[span.clone()].rfind('\n') {
            Some(underline) => span.start..span.start + underline,
            None => between_hashes(text, &span),
        };

        Heading {
            level,
            span,
            text: trim_span(text, own),
        }
    }

    /// The heading's own text in `source`, which was parsed.
    pub(crate) fn title<'a>(&self, source: &'a str) -> &'a str {
        &source[self.text.clone()]
    }
}

/// The `Title` of `## Title` or `## Title ##`.
fn between_hashes(text: &str, line: &Span) -> Span {
    let opened = text[line.clone()].trim_start().trim_start_matches('#');
    let start = line.end - opened.len();

    // Closing marks stand apart from the text, unlike the one in `C#`.
    let unclosed = opened.trim_end_matches('#');
    if unclosed.ends_with([' ', '\t']) {
        start..start + unclosed.len()
    } else {
        start..line.end
    }
}

/// A paragraph, list item or whole block that carries a `^id`.
pub struct Block {
    /// The id, without `^`.
    pub id: Span,
    /// What the id names, without the id.
    pub content: Span,
}

impl Block {
    /// The id, with `^`.
    pub(crate) fn marker(&self) -> Span {
        self.id.start - 1..self.id.end
    }
}

pub(crate) fn is_id_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-'
}

/// The ` ^id` that ends the text at `span`.
pub(crate) fn trailing_id(text: &str, span: &Span) -> Option<Block> {
    let before_id = text[span.clone()].trim_end_matches(is_id_char);
    let content = before_id.strip_suffix('^')?;
    let id = span.start + before_id.len()..span.end;

    let stands_apart =
        content.is_empty() || content.ends_with(char::is_whitespace) || content.ends_with("]]");
    if id.is_empty() || !stands_apart {
        return None;
    }

    let content = span.start..span.start + content.trim_end().len();
    Some(Block { id, content })
}

/// An item of a list, which may be a task.
pub struct ListItem {
    /// From the marker to the end of the item's own text, before any nested list.
    pub span: Span,
    /// The index of the item that this one is nested in.
    pub parent: Option<usize>,
    /// The character between a task's brackets.
    pub status: Option<Span>,
}

impl ListItem {
    /// The item at `span`, which may start with indentation.
    pub(super) fn at(text: &str, span: Span, parent: Option<usize>) -> ListItem {
        let is_marker = |c: char| c.is_ascii_digit() || BULLETS.contains(&c);
        let indent = text[span.clone()].find(is_marker).unwrap_or(0);
        let span = trim_span_end(text, span.start + indent..span.end);
        let status = task_status(text, &span);

        ListItem {
            span,
            parent,
            status,
        }
    }

    /// `-` or `1.`, say.
    pub(crate) fn marker(&self, text: &str) -> Span {
        let written = &text[self.span.clone()];
        let length = written.find(char::is_whitespace).unwrap_or(written.len());

        self.span.start..self.span.start + length
    }

    /// Ends the item's own text before the nested item that starts at `child`.
    pub(super) fn end_before(&mut self, text: &str, child: usize) {
        let start = self.span.start;
        let before_child = &text[start..child.max(start)];
        let own = before_child.trim_end_matches(|c: char| c.is_whitespace() || c == '>');

        self.span.end = self.span.end.min(start + own.len());
    }

    /// Obsidian reads a task's text as a block of its own, so `- [ ] 1. first` holds a second item.
    pub(super) fn item_inside_task(&self, text: &str) -> Option<Span> {
        let after_box = self.status.as_ref()?.end + "]".len();
        let rest = text
            .get(after_box..self.span.end)?
            .trim_start_matches([' ', '\t']);

        let unnumbered = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let after_marker = if unnumbered.len() < rest.len() {
            unnumbered.strip_prefix(NUMBER_ENDS)?
        } else {
            rest.strip_prefix(BULLETS)?
        };
        if !after_marker.starts_with(' ') {
            return None;
        }

        Some(self.span.end - rest.len()..self.span.end)
    }
}

/// The `x` of `- [x] text` or `1. [x] text`.
fn task_status(text: &str, item: &Span) -> Option<Span> {
    let after_number = text[item.clone()].trim_start_matches(|c: char| c.is_ascii_digit());
    let after_marker = after_number.get(1..)?.trim_start_matches([' ', '\t']);
    let inside = after_marker.strip_prefix('[')?;
    let status = inside.chars().next()?;
    let after_box = inside[status.len_utf8()..].strip_prefix(']')?;

    let stands_apart = after_box.is_empty() || after_box.starts_with(char::is_whitespace);
    if matches!(status, '\r' | '\n') || !stands_apart {
        return None;
    }

    let start = item.end - inside.len();
    Some(start..start + status.len_utf8())
}
