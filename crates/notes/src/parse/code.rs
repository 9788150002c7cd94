//! Code blocks and code spans, and the text between their fences.

use crate::Span;
use crate::text::{line_start, trim_span_end};

const FENCE_MARKS: [char; 2] = ['`', '~'];
/// What quotes and lists put before each line of a block.
pub(crate) const MARGIN_MARKS: [char; 3] = [' ', '\t', '>'];

/// Where one piece of code stands.
pub(crate) struct Code {
    pub form: CodeForm,
    /// With its fences or backticks.
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CodeForm {
    Span,
    Fenced,
    Indented,
}

impl Code {
    /// The first word after the opening fence, which may be empty. `None` without fences.
    pub fn language<'a>(&self, text: &'a str) -> Option<&'a str> {
        let info = self.opening_line(text)?.trim_start_matches(FENCE_MARKS);
        Some(info.split_whitespace().next().unwrap_or_default())
    }

    /// The Admonition plugin shows an `ad-*` block as Markdown.
    pub fn is_admonition(&self, text: &str) -> bool {
        self.language(text)
            .is_some_and(|name| name.starts_with("ad-"))
    }

    /// The backticks or tildes that open a fenced block.
    pub fn fence<'a>(&self, text: &'a str) -> Option<&'a str> {
        let line = self.opening_line(text)?;
        let mark = line.chars().next()?;
        Some(&line[..line.len() - line.trim_start_matches(mark).len()])
    }

    /// Whether it is a fenced block that runs to the end of what holds it.
    pub fn is_unclosed(&self, text: &str) -> bool {
        self.form == CodeForm::Fenced && self.closing_line(text).is_none()
    }

    fn opening_line<'a>(&self, text: &'a str) -> Option<&'a str> {
        let lines = text[self.span.clone()].trim_start().lines();
        lines.take(1).find(|_| self.form == CodeForm::Fenced)
    }

    /// Where the line of the closing fence starts.
    fn closing_line(&self, text: &str) -> Option<usize> {
        let fence = self.fence(text)?;
        let block = trim_span_end(text, self.span.clone());
        let (_, last_line) = text[block.clone()].rsplit_once('\n')?;

        let marks = last_line.trim_start_matches(MARGIN_MARKS);
        let is_fence = marks.starts_with(fence) && marks.trim_matches(FENCE_MARKS).is_empty();
        is_fence.then_some(block.end - last_line.len())
    }

    /// What stands between the fences or backticks. An indented block has none.
    pub fn content<'a>(&self, text: &'a str) -> Option<Content<'a>> {
        let span = match self.form {
            CodeForm::Indented => return None,
            CodeForm::Span => {
                let opened = text[self.span.clone()].trim_start_matches('`');
                let start = self.span.end - opened.len();
                start..start + opened.trim_end_matches('`').len()
            }
            CodeForm::Fenced => {
                let start = self.span.start + text[self.span.clone()].find('\n')? + 1;
                start..self.closing_line(text).unwrap_or(self.span.end)
            }
        };

        Some(Content {
            written: &text[span.clone()],
            span,
            code_start: self.span.start,
            text,
        })
    }
}

/// The inside of a piece of code.
pub(crate) struct Content<'a> {
    pub span: Span,
    /// With the margins of the quotes and lists around it.
    pub written: &'a str,
    code_start: usize,
    text: &'a str,
}

impl Content<'_> {
    /// The code as a plugin gets it.
    pub fn source(&self) -> String {
        self.lines().into_iter().map(|(_, code)| code).collect()
    }

    /// `source` as it must stand in the note. A line that is new gets the margin of the first.
    pub fn with_margins(&self, source: &str) -> String {
        let old_lines = self.lines();
        let new_lines: Vec<&str> = source.split_inclusive('\n').collect();
        let keeps_lines = new_lines.len() == old_lines.len();

        let mut written = String::new();
        for (index, code) in new_lines.into_iter().enumerate() {
            let model = old_lines.get(if keeps_lines { index } else { 0 });
            written += model.map_or("", |(margin, _)| margin);
            written += code;
        }
        written
    }

    /// Each line's margin, which is no wider than that of the opening fence, and its code.
    fn lines(&self) -> Vec<(&str, &str)> {
        let starts_line = self.text[..self.span.start].ends_with('\n');
        let is_one_line = !starts_line && !self.written.contains('\n');
        if is_one_line {
            return vec![("", self.written)];
        }

        let width = self.code_start - line_start(self.text, self.code_start);
        let mut lines = Vec::new();
        for line in self.written.split_inclusive('\n') {
            let has_margin = starts_line || !lines.is_empty();
            let marks = line.len() - line.trim_start_matches(MARGIN_MARKS).len();
            lines.push(line.split_at(if has_margin { marks.min(width) } else { 0 }));
        }
        lines
    }
}
