//! Tasks and their due dates, in the styles of the Tasks and Dataview plugins.

use crate::Span;
use crate::parse::Note;
use crate::text::{Lines, line_end};

pub struct Task<'a> {
    pub line: usize,
    /// The character between the brackets. A space is open, and any other is done.
    pub status: &'a str,
    /// The rest of the task's first line.
    pub text: &'a str,
    pub due: Option<&'a str>,
    pub(crate) status_span: Span,
    pub(crate) text_span: Span,
    pub(crate) due_span: Option<Span>,
}

impl Task<'_> {
    pub fn is_open(&self) -> bool {
        self.status == " "
    }

    pub fn recurs(&self) -> bool {
        self.text.contains('🔁') || self.text.contains("repeat::")
    }
}

pub fn list<'a>(text: &'a str, note: &Note) -> Vec<Task<'a>> {
    let lines = Lines::new(text);
    let task = |status_span: Span| {
        let rest = &text[status_span.end + 1..line_end(text, status_span.end)];
        let start = status_span.end + 1 + rest.len() - rest.trim_start().len();
        let due_span = due_date(rest.trim()).map(|at| start + at..start + at + DATE_BYTES);
        Task {
            line: lines.number(status_span.start),
            status: &text[status_span.clone()],
            text: rest.trim(),
            due: due_span.clone().map(|span| &text[span]),
            text_span: start..start + rest.trim().len(),
            status_span,
            due_span,
        }
    };
    note.items.iter().filter_map(|item| item.status.clone()).map(task).collect()
}

const DATE_BYTES: usize = "2000-01-01".len();
pub(crate) const DUE_MARKS: [&str; 5] = ["📅", "📆", "🗓", "[due::", "(due::"];

fn due_date(text: &str) -> Option<usize> {
    let text = text.to_ascii_lowercase();
    DUE_MARKS.iter().find_map(|mark| {
        let date = text.split_once(mark)?.1.trim_start_matches([' ', '\u{fe0f}', '[']);
        let is_date_byte =
            |(at, byte): (usize, u8)| if matches!(at, 4 | 7) { byte == b'-' } else { byte.is_ascii_digit() };
        date.get(..DATE_BYTES)?.bytes().enumerate().all(is_date_byte).then_some(text.len() - date.len())
    })
}
