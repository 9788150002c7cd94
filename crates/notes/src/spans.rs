//! Sets of places in a text.

use memchr::memmem;

use crate::Span;

/// Spans in order, with those that overlap made one.
#[derive(Default)]
pub struct Spans(Vec<Span>);

impl Spans {
    /// Whether any shares a byte with `span`. An empty `span` overlaps what it lies strictly inside.
    pub fn overlaps(&self, span: &Span) -> bool {
        self.first_ending_after(span.start)
            .is_some_and(|next| next.start < span.end)
    }

    /// The one that holds the byte at `offset`.
    pub fn at(&self, offset: usize) -> Option<&Span> {
        self.first_ending_after(offset)
            .filter(|span| span.start <= offset)
    }

    /// Whether one holds the byte at `offset`.
    pub fn contains(&self, offset: usize) -> bool {
        self.at(offset).is_some()
    }

    /// Each of them, in order.
    pub fn iter(&self) -> impl Iterator<Item = &Span> {
        self.0.iter()
    }

    fn first_ending_after(&self, offset: usize) -> Option<&Span> {
        let passed = self.0.partition_point(|span| span.end <= offset);
        self.0.get(passed)
    }
}

impl FromIterator<Span> for Spans {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Spans {
        let mut spans: Vec<Span> = spans.into_iter().filter(|it| !it.is_empty()).collect();
        spans.sort_unstable_by_key(|span| span.start);

        let mut united: Vec<Span> = Vec::new();
        for span in spans {
            match united.last_mut() {
                Some(last) if span.start < last.end => last.end = last.end.max(span.end),
                _ => united.push(span),
            }
        }
        Spans(united)
    }
}

/// From each `opening` to the next `closing`, with both.
pub(crate) fn between(text: &str, within: Span, opening: &str, closing: &str) -> Vec<Span> {
    let bytes = &text.as_bytes()[..within.end];
    let mut spans = Vec::new();
    let mut done = within.start;
    while let Some(offset) = memmem::find(&bytes[done..], opening.as_bytes())
        && let inside = done + offset + opening.len()
        && let Some(length) = memmem::find(&bytes[inside..], closing.as_bytes())
    {
        let end = inside + length + closing.len();
        spans.push(done + offset..end);
        done = end;
    }
    spans
}

/// As [`between`], for what cannot span lines.
pub(crate) fn within_lines(text: &str, within: Span, opening: &str, closing: &str) -> Vec<Span> {
    if !text[within.clone()].contains(opening) {
        return Vec::new();
    }
    filled_lines(text, within)
        .flat_map(|line| between(text, line, opening, closing))
        .collect()
}

/// Each line that is not blank, without the white space around it.
pub(crate) fn filled_lines(text: &str, within: Span) -> impl Iterator<Item = Span> {
    let mut end = within.start;
    text[within].split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        let start = end - line.trim_start().len();
        Some(start..start + line.trim().len()).filter(|span| !span.is_empty())
    })
}
