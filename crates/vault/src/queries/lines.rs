//! Search by line, like grep.

use std::ops::Range;

use notes::Result;
use notes::path::{Kind, VaultPath};
use notes::text::{Lines, cr_as_lf, excerpt, head, without_bom};
use query::search::{Pattern, Source};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use super::Part;
use super::included::included;
use crate::index::Entry;
use crate::reading::{Folder, Reader};

const MAX_LINE_CHARS: usize = 400;

/// What to look for.
pub struct Grep {
    /// What a line must hold.
    pub pattern: Pattern,
    /// How many lines to show on each side of it.
    pub context: usize,
}

/// A line that matched.
#[derive(Serialize)]
pub struct LineItem {
    path: VaultPath,
    line: usize,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<Vec<String>>,
}

/// The matching lines below `folder`. Only those in `wanted` are built, as there can be millions.
pub fn find(
    reader: &Reader<'_>,
    grep: &Grep,
    folder: &Folder,
    wanted: Range<usize>,
) -> Result<Part<LineItem>> {
    let pages = included(reader, folder)?.filter(|entry| entry.kind.is_page());
    let sieve = grep.pattern.sieve(reader.snapshot().words());
    let candidates = pages.filter(|entry| sieve.passes(*entry));
    let counts = candidates.map(|entry| {
        reader.budget().check()?;

        let prose = searched_text(entry);
        grep.pattern.check_effort(&entry.path, &prose)?;
        Ok((entry, grep.pattern.lines(&prose).len()))
    });

    let mut found = Part {
        total: 0,
        items: Vec::new(),
    };
    for (entry, count) in counts.collect::<Result<Vec<_>>>()? {
        let first = wanted.start.saturating_sub(found.total);
        let end = wanted.end.saturating_sub(found.total).min(count);
        if first < end {
            found.items.extend(grep.matches_in(entry, first..end));
        }
        found.total += count;
    }
    Ok(found)
}

impl Grep {
    /// `wanted` counts the matches in this file alone.
    fn matches_in(&self, entry: &Entry, wanted: Range<usize>) -> Vec<LineItem> {
        let prose = searched_text(entry);
        let lines: Vec<&str> = without_bom(&prose).lines().collect();
        // A canvas is searched by the text of its cards, and read by the lines of its file.
        let canvas = (entry.kind == Kind::Canvas).then(|| entry.text().unwrap_or_default());

        let mut items = Vec::new();
        for index in self
            .pattern
            .lines(&prose)
            .into_iter()
            .take(wanted.end)
            .skip(wanted.start)
        {
            let Some(line) = lines.get(index) else {
                continue;
            };
            let end_of_context = lines.len().min(index + 1 + self.context);

            items.push(LineItem {
                path: entry.path.clone(),
                line: canvas
                    .as_ref()
                    .map_or(index + 1, |json| line_in_canvas(json, line)),
                text: self.shortened(line).to_owned(),
                before: self.context_of(&lines[index.saturating_sub(self.context)..index]),
                after: self.context_of(&lines[index + 1..end_of_context]),
            });
        }
        items
    }

    fn shortened<'a>(&self, line: &'a str) -> &'a str {
        if head(line, MAX_LINE_CHARS) == line {
            return line;
        }
        excerpt(line, self.pattern.find(line).unwrap_or(0))
    }

    fn context_of(&self, lines: &[&str]) -> Option<Vec<String>> {
        if self.context == 0 {
            return None;
        }
        Some(
            lines
                .iter()
                .map(|line| head(line, MAX_LINE_CHARS).to_owned())
                .collect(),
        )
    }
}

fn searched_text(entry: &Entry) -> String {
    cr_as_lf(&entry.prose().unwrap_or_default()).into_owned()
}

fn line_in_canvas(json: &str, line_of_card: &str) -> usize {
    let quoted = Value::from(line_of_card).to_string();
    let escaped = &quoted[1..quoted.len() - 1];
    Lines::new(json).number(json.find(escaped).unwrap_or(0))
}
