//! Runs a base over the vault.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use jiff::ZonedDateTime;
use notes::{Properties, Result};
use query::Budget;
use query::bases::{FileFacts, Row, Run, View, World, markdown_table};
use query::dates::Locale;
use rayon::prelude::*;
use serde_json::json;
use vault::{Folder, Readable, Reader, Snapshot};

use crate::evaluation::bounded;
use crate::included::included;

/// More than any reply holds. Rows past this many bytes of cells are left for the next page.
const MAX_CELL_BYTES: usize = 16 << 20;

/// One page of a view.
pub struct Rows {
    /// How many rows there are in all.
    pub total: usize,
    /// The cells of those that were asked for.
    pub items: Vec<Properties>,
    /// The summaries of all rows, by column.
    pub summaries: Properties,
}

/// The rows of a view, with the cells of those in `wanted`. `this` is the file that it is shown in.
pub fn rows(
    reader: &Reader<'_>,
    view: &View,
    this: Option<&Readable>,
    wanted: Range<usize>,
) -> Result<Rows> {
    bounded(reader, |budget| {
        let world = VaultWorld::new(reader, budget);
        let run = Run::new(view, &world, this.map(|file| file.path().as_str()));
        let rows = arranged_rows(reader, &run)?;

        Ok(Rows {
            total: rows.len(),
            items: cells(&run, &rows, wanted)?,
            summaries: run.summaries(&rows)?,
        })
    })
}

/// A view as a Markdown table of at most `max_rows` rows, with its summaries below.
///
/// It runs on the caller's threads, so give it threads and a budget as [`bounded`] does.
pub(crate) fn markdown(
    reader: &Reader<'_>,
    budget: &Budget,
    view: &View,
    this: Option<&Readable>,
    max_rows: usize,
) -> Result<String> {
    let world = VaultWorld::new(reader, budget);
    let run = Run::new(view, &world, this.map(|file| file.path().as_str()));

    markdown_table(&run, &arranged_rows(reader, &run)?, max_rows)
}

fn arranged_rows(reader: &Reader<'_>, run: &Run<'_>) -> Result<Vec<Row>> {
    let whole_vault = Folder::default();
    let mut rows: Vec<Row> = included(reader, &whole_vault)?
        .filter_map(|entry| run.row(&entry.path).transpose())
        .collect::<Result<_>>()?;

    run.arrange(&mut rows);
    Ok(rows)
}

fn cells(run: &Run<'_>, rows: &[Row], wanted: Range<usize>) -> Result<Vec<Properties>> {
    let mut items = Vec::new();
    let mut bytes = 0;
    for row in rows.iter().take(wanted.end).skip(wanted.start) {
        let cells = run.cells(row)?;
        bytes += json!(cells).to_string().len();
        items.push(cells);

        if bytes > MAX_CELL_BYTES {
            break;
        }
    }
    Ok(items)
}

struct VaultWorld<'a> {
    snapshot: &'a Snapshot,
    budget: &'a Budget,
    now: ZonedDateTime,
    locale: Locale,
    /// Built for all files at once, since a base that needs one row's backlinks needs every row's.
    backlinks: OnceLock<HashMap<&'a str, Vec<&'a str>>>,
}

impl<'a> VaultWorld<'a> {
    fn new(reader: &'a Reader<'_>, budget: &'a Budget) -> Self {
        VaultWorld {
            snapshot: reader.snapshot(),
            budget,
            now: ZonedDateTime::now(),
            locale: reader.locale(),
            backlinks: OnceLock::new(),
        }
    }
}

impl World for VaultWorld<'_> {
    fn file(&self, path: &str) -> Option<FileFacts<'_>> {
        let entry = self.snapshot.get(path)?;
        Some(FileFacts {
            size: entry.size(),
            created: entry.created(),
            modified: entry.modified(),
            summary: entry.summary(),
        })
    }

    fn resolve(&self, link: &str, source: &str) -> Option<String> {
        self.snapshot
            .resolver()
            .resolve(link, source)
            .map(str::to_owned)
    }

    fn backlinks(&self, path: &str) -> Vec<String> {
        let all = self
            .backlinks
            .get_or_init(|| self.snapshot.sources_by_target());
        all.get(path)
            .into_iter()
            .flatten()
            .map(|source| source.to_string())
            .collect()
    }

    fn now(&self) -> &ZonedDateTime {
        &self.now
    }

    fn locale(&self) -> &Locale {
        &self.locale
    }

    fn budget(&self) -> &Budget {
        self.budget
    }
}

#[cfg(test)]
mod tests {
    use vault::fixture::{Fixture, assert_refused, hiding};

    use super::*;

    const BASE: &str = "views: [{order: [n], summaries: {n: Sum}}]";

    fn vault() -> Fixture {
        let files = [
            ("A.md", "---\nn: 1\n---\n"),
            ("B.md", "---\nn: 2\n---\n"),
            ("Diary/C.md", "---\nn: 40\n---\n"),
        ];
        Fixture::limited(&files, hiding("Diary"))
    }

    #[test]
    fn a_summary_covers_every_page_and_nothing_hidden() {
        let view = View::parse(BASE, None).unwrap();
        let page = rows(&vault().reader(), &view, None, 0..1).unwrap();

        assert_eq!(page.items.len(), 1);
        assert_eq!(json!(page.summaries), json!({ "n": 3 }));
    }

    #[test]
    fn a_table_is_made_within_the_budget_that_is_given() {
        let vault = vault();
        let view = View::parse(BASE, None).unwrap();
        let budget = Budget::unlimited();
        let table = || markdown(&vault.reader(), &budget, &view, None, 1);

        assert_eq!(
            table().unwrap(),
            "| n |\n| --- |\n| 1 |\n\n1 more row\n\n- n (Sum): 3\n"
        );
        budget.cancel();
        assert_refused(table(), "conflict");
    }
}
