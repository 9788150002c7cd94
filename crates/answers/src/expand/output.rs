//! Puts results into a note's text, inside the callouts, lists and tables that hold their sources.

use std::mem;

use notes::Span;
use notes::text::{head, line_ending, line_start};

const MAX_MARK_CHARS: usize = 400;
/// A line's start is read no further than this, which bounds what each line of a result gains.
const MAX_MARGIN_CHARS: usize = 80;
/// A result whose margins would take more than this goes without them.
const MAX_MARGIN_BYTES: usize = 1 << 20;

/// What becomes of an embed or of a piece of code.
pub enum Shown {
    AsWritten,
    /// As it is written, with the reason.
    Failed(String),
    /// Lines, between marks that name their kind and their source.
    Lines {
        kind: &'static str,
        source: String,
        text: String,
    },
    /// A value within a line. Its mark goes to the end of the line, so that the sentence reads on.
    Value(String),
}

/// The expansion of one part of a note, written from its start to its end.
pub struct Output<'a> {
    source: &'a str,
    /// How much of `source` has been copied or replaced.
    done: usize,
    ending: &'static str,
    text: String,
    /// The marks that wait for the end of the line.
    waiting: String,
}

impl<'a> Output<'a> {
    pub fn new(source: &'a str, start: usize) -> Output<'a> {
        Output {
            source,
            done: start,
            ending: line_ending(source),
            text: String::new(),
            waiting: String::new(),
        }
    }

    /// Whether `span` starts in what has been written, as code in an embed's label does.
    pub fn has_passed(&self, span: &Span) -> bool {
        span.start < self.done
    }

    /// Writes `shown` for the source at `span`, and gives the bytes that it took.
    pub fn put(&mut self, span: Span, shown: &Shown) -> usize {
        self.copy_to(span.start);
        let before = self.len();

        match shown {
            Shown::AsWritten => {}
            Shown::Failed(cause) => self.put_failure(span, cause),
            Shown::Lines { kind, source, text } => {
                let opening = mark(&format!("{kind}: {source}"));
                let closing = mark(&format!("/{kind}"));
                let text = text.trim_start_matches(['\r', '\n']).trim_end();

                self.replace(span, &format!("{opening}\n{text}\n{closing}"));
            }
            Shown::Value(value) => {
                self.waiting += " ";
                self.waiting += &mark(&self.source[span.clone()]);
                self.replace(span, value);
            }
        }
        self.len() - before
    }

    /// The whole text, with the source up to `end`.
    pub fn finish(mut self, end: usize) -> String {
        self.copy_to(end);
        self.text + &self.waiting
    }

    fn len(&self) -> usize {
        self.text.len() + self.waiting.len()
    }

    fn copy_to(&mut self, end: usize) {
        let mut rest = &self.source[self.done..end];
        self.done = end;

        if !self.waiting.is_empty()
            && let Some(at) = rest.find(['\r', '\n'])
        {
            self.text += &rest[..at];
            self.text += &mem::take(&mut self.waiting);
            rest = &rest[at..];
        }
        self.text += rest;
    }

    fn put_failure(&mut self, span: Span, cause: &str) {
        let has_lines = self.source[span.clone()].contains('\n');
        self.copy_to(span.end);

        // Nothing may follow a closing fence on its line.
        if has_lines {
            self.text += self.ending;
            self.text += &Margin::at(self.source, span.start).text;
        }
        self.text += &mark(&format!("not expanded: {cause}"));
    }

    fn replace(&mut self, span: Span, new: &str) {
        let margin = Margin::at(self.source, span.start);
        self.done = span.end;

        if margin.is_of_table_row {
            let cell: Vec<&str> = new.lines().collect();
            self.text += &cell.join("<br>").replace("\\|", "|").replace('|', "\\|");
            return;
        }

        let has_room = new.lines().count() * margin.text.len() <= MAX_MARGIN_BYTES;
        let margin = if has_room { &margin.text } else { "" };
        for (index, line) in new.lines().enumerate() {
            if index > 0 {
                self.text += self.ending;
                self.text += margin;
            }
            self.text += line;
        }
    }
}

/// An HTML comment on one line, which `words` cannot end early.
pub fn mark(words: &str) -> String {
    let words = head(words, MAX_MARK_CHARS).replace(['\r', '\n'], " ");

    format!("<!-- {} -->", words.replace("-->", "--&gt;"))
}

/// The indent and `>` marks that keep a new line inside the same quotes and list items.
struct Margin {
    text: String,
    is_of_table_row: bool,
}

impl Margin {
    fn at(source: &str, offset: usize) -> Margin {
        let mut rest = head(
            &source[line_start(source, offset)..offset],
            MAX_MARGIN_CHARS,
        );
        let mut text = String::new();

        loop {
            let after_marks = rest.trim_start_matches([' ', '\t', '>']);
            text += &rest[..rest.len() - after_marks.len()];

            let Some(after_marker) = after_list_marker(after_marks) else {
                return Margin {
                    text,
                    is_of_table_row: after_marks.starts_with('|'),
                };
            };
            text += &" ".repeat(after_marks.len() - after_marker.len());
            rest = after_marker;
        }
    }
}

fn after_list_marker(line: &str) -> Option<&str> {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if unnumbered.len() < line.len() {
        unnumbered.strip_prefix(['.', ')'])?
    } else {
        line.strip_prefix(['-', '*', '+'])?
    };

    rest.starts_with([' ', '\t']).then_some(rest)
}
