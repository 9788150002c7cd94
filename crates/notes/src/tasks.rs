//! A note's tasks.

use crate::Span;
use crate::parse::Note;
use crate::text::{Lines, cr_as_lf, line_end, trim_span};

/// A list item with a checkbox.
pub struct Task<'a> {
    /// The number of its first line, from 1.
    pub line: usize,
    /// The character between the brackets. A space is open, and any other is done.
    pub status: &'a str,
    /// The rest of the task's first line.
    pub text: &'a str,
    pub(crate) status_span: Span,
    pub(crate) text_span: Span,
}

impl Task<'_> {
    /// Where its checkbox is in the note.
    pub fn offset(&self) -> usize {
        self.status_span.start
    }

    /// Whether the checkbox is empty.
    pub fn is_open(&self) -> bool {
        self.status == " "
    }

    /// Whether the task has a rule by which it repeats.
    pub fn recurs(&self) -> bool {
        self.text.contains('🔁') || self.text.contains("repeat::")
    }
}

/// The tasks of `note`, which was parsed from `text`.
pub fn list<'a>(text: &'a str, note: &Note) -> Vec<Task<'a>> {
    let lines = Lines::new(text);
    let with_lf = cr_as_lf(text);
    let mut tasks = Vec::new();

    for item in &note.items {
        let Some(status_span) = item.status.clone() else {
            continue;
        };
        let after_box = status_span.end + "]".len();
        let text_span = trim_span(text, after_box..line_end(&with_lf, status_span.end));
        let own = &text[text_span.clone()];

        tasks.push(Task {
            line: lines.number(status_span.start),
            status: &text[status_span.clone()],
            text: own,
            status_span,
            text_span,
        });
    }
    tasks
}
