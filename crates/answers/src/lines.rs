//! Search by line, like grep.

use std::ops::Range;

use notes::path::{Kind, VaultPath};
use notes::pdf::pages_of;
use notes::text::{Lines, Text, excerpt, head, without_bom};
use notes::{Error, Result};
use query::Budget;
use query::meter::Meter;
use rayon::prelude::*;
use search::{Pattern, Source};
use serde::Serialize;
use serde_json::Value;
use vault::{Entry, Folder, Reader};

use crate::Part;
use crate::included::included;
use crate::listing::Skipped;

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
    /// The page of a PDF, within which `line` counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<u32>,
    line: usize,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<Vec<String>>,
}

/// The outcome of a search by line.
pub struct MatchingLines {
    /// The lines that matched.
    pub lines: Part<LineItem>,
    /// The files besides notes that have text, and could not be searched.
    pub skipped: Vec<Skipped>,
}

/// What came of searching one file.
enum Searched {
    Matches(usize),
    /// With the reason.
    Skipped(String),
}

/// Lines that are counted from 1: a page of a PDF, or all of another file.
struct Sheet<'a> {
    page: Option<u32>,
    text: &'a str,
}

/// The matching lines below `folder`. Only those in `wanted` are built, as there can be millions.
pub fn find(
    reader: &Reader<'_>,
    grep: &Grep,
    folder: &Folder,
    wanted: Range<usize>,
) -> Result<MatchingLines> {
    let snapshot = reader.snapshot();
    let _pause = snapshot.pause_indexing();
    let sieve = grep.pattern.sieve(snapshot.words());

    let search = |entry: &Entry| {
        // The index knows nothing of what bases and text files hold.
        if entry.has_prose()
            && let Some(count) = sieve.known_line_count(entry)
        {
            return Ok(Searched::Matches(count));
        }
        reader.budget().check()?;
        grep.search(entry, reader.budget())
    };
    let outcomes = included(reader, folder)?.filter_map(|entry| match search(entry) {
        Ok(Searched::Matches(0)) => None,
        outcome => Some(outcome.map(|outcome| (entry, outcome))),
    });

    let mut lines = Part {
        total: 0,
        items: Vec::new(),
    };
    let mut skipped = Vec::new();
    for (entry, outcome) in outcomes.collect::<Result<Vec<_>>>()? {
        match outcome {
            Searched::Matches(count) => {
                if let Some(own) = wanted_among(count, lines.total, &wanted) {
                    lines.items.extend(grep.matches_in(entry, own)?);
                }
                lines.total += count;
            }
            Searched::Skipped(reason) => skipped.push(Skipped {
                path: entry.path.to_string(),
                reason,
            }),
        }
    }
    Ok(MatchingLines { lines, skipped })
}

impl Grep {
    fn search(&self, entry: &Entry, budget: &Budget) -> Result<Searched> {
        let text = match searched_text(entry) {
            Ok(text) => text,
            Err(reason) => return Ok(Searched::Skipped(reason)),
        };

        let meter = Meter::new(budget);
        let count_in = |sheet: &Sheet<'_>| Ok(self.pattern.lines(sheet.text, &meter)?.len());

        match sheets(entry, &text)
            .iter()
            .map(count_in)
            .sum::<Result<usize>>()
        {
            Ok(count) => Ok(Searched::Matches(count)),
            Err(cause) if entry.kind.is_page() => Err(Error {
                message: format!("on {}, {}", entry.path, cause.message),
                ..cause
            }),
            // One long log or book must not keep the notes from being searched.
            Err(_) => {
                budget.check()?;
                let reason = "it is too long for this search; make the search simpler";
                Ok(Searched::Skipped(reason.to_owned()))
            }
        }
    }

    /// `wanted` counts the matches in this file alone.
    fn matches_in(&self, entry: &Entry, wanted: Range<usize>) -> Result<Vec<LineItem>> {
        let text = searched_text(entry).unwrap_or_default();
        let meter = Meter::default();

        let mut items = Vec::new();
        let mut passed = 0;
        for sheet in sheets(entry, &text) {
            let matching = self.pattern.lines(sheet.text, &meter)?;
            if let Some(own) = wanted_among(matching.len(), passed, &wanted) {
                items.extend(self.items_of(entry, &sheet, &matching[own]));
            }
            passed += matching.len();
        }
        Ok(items)
    }

    /// `indices` count the lines of `sheet` from 0.
    fn items_of(&self, entry: &Entry, sheet: &Sheet<'_>, indices: &[usize]) -> Vec<LineItem> {
        let lines: Vec<&str> = without_bom(sheet.text).lines().collect();
        // A canvas is searched by the text of its cards, and read by the lines of its file.
        let canvas = (entry.kind == Kind::Canvas).then(|| entry.text().unwrap_or_default());

        let mut items = Vec::new();
        for &index in indices {
            let Some(line) = lines.get(index) else {
                continue;
            };
            let end_of_context = lines.len().min(index + 1 + self.context);

            items.push(LineItem {
                path: entry.path.clone(),
                page: sheet.page,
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
        excerpt(
            line,
            self.pattern.find(line, &Meter::default()).unwrap_or(0),
        )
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

/// Which of `count` matches are `wanted`, if any, where `passed` others came before them.
fn wanted_among(count: usize, passed: usize, wanted: &Range<usize>) -> Option<Range<usize>> {
    let first = wanted.start.saturating_sub(passed);
    let end = wanted.end.saturating_sub(passed).min(count);
    (first < end).then_some(first..end)
}

/// Empty for a file that has no text. Fails, with the reason, if it has some that cannot be searched.
fn searched_text(entry: &Entry) -> Result<Text, String> {
    let text = if entry.has_prose() {
        entry.prose()
    } else {
        entry.plain_text().transpose()?
    };
    Ok(Text::new(text.unwrap_or_default()))
}

fn sheets<'a>(entry: &Entry, text: &'a str) -> Vec<Sheet<'a>> {
    if !entry.is_pdf() {
        return vec![Sheet { page: None, text }];
    }

    let pages = pages_of(text).map(|page| Sheet {
        page: Some(page.number),
        text: page.text,
    });
    pages.collect()
}

fn line_in_canvas(json: &str, line_of_card: &str) -> usize {
    let quoted = Value::from(line_of_card).to_string();
    let escaped = &quoted[1..quoted.len() - 1];
    Lines::new(json).number(json.find(escaped).unwrap_or(0))
}
