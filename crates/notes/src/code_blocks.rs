//! The queries in a note's code blocks and code spans.

use crate::parse::{Fencing, Frontmatter, may_have_queries, snippets};
use crate::text::{cr_as_lf, splice, without_bom};
use crate::{Result, Span};

const FENCE_MARKS: [char; 2] = ['`', '~'];
/// What quotes and lists put before each line of a block.
const MARGIN_MARKS: [char; 3] = [' ', '\t', '>'];

/// What a query is written in.
#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    /// The YAML of a base.
    Base,
    /// A block, or a span such as `= this.rating`.
    Dataview,
    /// Dataview's JavaScript, an embedded search or a query for Tasks.
    Other,
}

/// One query, as its plugin gets it.
pub struct Query {
    /// What it is written in.
    pub language: Language,
    /// Its text, without fences and margins.
    pub source: Box<str>,
}

/// The queries of `note`, in order.
pub fn queries(note: &str) -> Vec<Query> {
    let text = &*cr_as_lf(note);

    let queries = find(text).into_iter().map(|found| Query {
        language: found.language,
        source: found.source().into(),
    });
    queries.collect()
}

/// `note` with each query in `language` turned into what `change` makes of it.
pub fn rewrite(
    note: &str,
    language: Language,
    change: impl Fn(&str) -> Result<String>,
) -> Result<String> {
    rewrite_all(note, |found, source| {
        if found == language {
            change(source)
        } else {
            Ok(source.to_owned())
        }
    })
}

/// `note` with each query, in whatever language, turned into what `change` makes of it.
pub fn rewrite_all(
    note: &str,
    mut change: impl FnMut(Language, &str) -> Result<String>,
) -> Result<String> {
    let text = note;
    let mut edits = Vec::new();
    for query in find(text) {
        let old = query.source();
        let new = change(query.language, &old)?;
        if new != old {
            edits.push((query.span.clone(), query.with_margins(&new)));
        }
    }
    Ok(splice(text, edits))
}

fn find(text: &str) -> Vec<Found<'_>> {
    if !may_have_queries(text) {
        return Vec::new();
    }
    let start = Frontmatter::locate(text).body_start;

    let mut queries = Vec::new();
    for snippet in snippets(text, start) {
        queries.extend(match snippet.fencing {
            Fencing::Block(name) => Found::fenced(text, &name, snippet.span),
            Fencing::Span => Found::inline(text, snippet.span),
        });
    }
    queries
}

/// A query where it stands in a note.
struct Found<'a> {
    language: Language,
    /// What lies between the fences or the backticks.
    span: Span,
    lines: Vec<Line<'a>>,
}

struct Line<'a> {
    margin: &'a str,
    /// With its line ending.
    code: &'a str,
}

impl<'a> Found<'a> {
    fn fenced(text: &'a str, language_name: &str, block: Span) -> Option<Found<'a>> {
        let language = match language_name {
            "base" => Language::Base,
            "dataview" => Language::Dataview,
            "dataviewjs" | "query" | "tasks" => Language::Other,
            _ => return None,
        };

        let (opening, rest) = text[block.clone()].split_once('\n')?;
        let info = opening.trim_start_matches(FENCE_MARKS);
        let fence = &opening[..opening.len() - info.len()];

        // A block that is never closed runs to the end of what holds it.
        let last_line = rest.rsplit('\n').next().unwrap_or_default();
        let is_closed = last_line
            .trim_start_matches(MARGIN_MARKS)
            .starts_with(fence);
        let inside = if is_closed {
            &rest[..rest.len() - last_line.len()]
        } else {
            rest
        };

        let before_fence = text[..block.start].rsplit('\n').next().unwrap_or_default();
        let width = without_bom(before_fence).len();
        let lines = inside
            .split_inclusive('\n')
            .map(|line| Line::new(line, width));

        let start = block.end - rest.len();
        Some(Found {
            language,
            span: start..start + inside.len(),
            lines: lines.collect(),
        })
    }

    fn inline(text: &'a str, span: Span) -> Option<Found<'a>> {
        let opened = text[span.clone()]
            .strip_prefix('`')?
            .trim_start_matches('`');
        let code = opened.trim_end_matches('`');

        let language = match code.trim_start().as_bytes() {
            [b'=', b'=', ..] => return None,
            [b'=', ..] => Language::Dataview,
            [b'$', b'=', ..] => Language::Other,
            _ => return None,
        };

        let start = span.end - opened.len();
        Some(Found {
            language,
            span: start..start + code.len(),
            lines: vec![Line { margin: "", code }],
        })
    }

    /// The query as its plugin gets it.
    fn source(&self) -> String {
        self.lines.iter().map(|line| line.code).collect()
    }

    /// `source` as it must stand in the note. A line that is new gets the margin of the first.
    fn with_margins(&self, source: &str) -> String {
        let new_lines: Vec<&str> = source.split_inclusive('\n').collect();
        let keeps_lines = new_lines.len() == self.lines.len();
        let first_margin = self.lines.first().map_or("", |line| line.margin);

        let mut written = String::new();
        for (index, code) in new_lines.into_iter().enumerate() {
            written += if keeps_lines {
                self.lines[index].margin
            } else {
                first_margin
            };
            written += code;
        }
        written
    }
}

impl<'a> Line<'a> {
    /// The margin is no wider than that of the opening fence.
    fn new(line: &'a str, width: usize) -> Line<'a> {
        let marks = line.len() - line.trim_start_matches(MARGIN_MARKS).len();
        let (margin, code) = line.split_at(marks.min(width));
        Line { margin, code }
    }
}
