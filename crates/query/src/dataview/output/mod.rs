//! A query's answer, as JSON or as Markdown.

mod json;
mod markdown;

use std::ops::Range;

use notes::{Result, bail};
use serde::Serialize;
use serde_json::Value as Json;

use super::environment::Environment;
use super::run::{Body, Dropped, Output, TaskEntry};

/// The kind of a query. It serialises in lower case, as the `type` of a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum QueryType {
    /// Columns of values, with a row for each note or group.
    Table,
    /// At most one value for each note or group.
    List,
    /// The tasks of the notes, and not the notes.
    Task,
    /// A date for each note.
    Calendar,
}

/// The rows that a query gave. They are encoded only when they are asked for.
pub struct Answer<'w> {
    env: Environment<'w>,
    output: Output,
}

impl<'w> Answer<'w> {
    pub(super) fn new(env: Environment<'w>, output: Output) -> Answer<'w> {
        Answer { env, output }
    }

    /// The kind of the query that was answered.
    pub fn query_type(&self) -> QueryType {
        match self.output.body {
            Body::Table { .. } => QueryType::Table,
            Body::List(_) => QueryType::List,
            Body::Tasks(_) => QueryType::Task,
            Body::Calendar(_) => QueryType::Calendar,
        }
    }

    /// Only a table has any.
    pub fn headers(&self) -> &[String] {
        match &self.output.body {
            Body::Table { headers, .. } => headers,
            _ => &[],
        }
    }

    /// How many rows, or matched tasks, there are.
    pub fn total(&self) -> usize {
        match &self.output.body {
            Body::Table { cells, .. } | Body::List(cells) | Body::Calendar(cells) => {
                cells.rows.len()
            }
            Body::Tasks(entries) => entries.iter().filter_map(TaskEntry::task).count(),
        }
    }

    /// The rows that were left out because an expression failed for them, if any were.
    pub fn dropped(&self) -> Option<&Dropped> {
        self.output.dropped.as_ref()
    }

    /// The rows in `range`, which may reach past the end: each an array of cells, or for a task
    /// `{path, line, text, status}` with lines counted from 1.
    pub fn items(&self, range: Range<usize>) -> Result<Vec<Json>> {
        let cx = self.env.context();
        let mut items = Vec::new();

        match &self.output.body {
            Body::Table { cells, .. } | Body::List(cells) | Body::Calendar(cells) => {
                for (row, values) in cells.rows.iter().take(range.end).skip(range.start) {
                    items.push(json::array(&cells.shown(row, values, &self.env), &cx)?);
                }
            }
            Body::Tasks(entries) => {
                let tasks = entries.iter().filter_map(TaskEntry::task);
                for id in tasks.take(range.end).skip(range.start) {
                    items.push(json::task(id, &cx)?);
                }
            }
        }
        Ok(items)
    }

    /// The whole answer as Dataview writes it. A calendar has no such form, and is `invalid`.
    pub fn markdown(&self) -> Result<String> {
        self.markdown_head(usize::MAX)
    }

    /// A start of [`Self::markdown`] that has at least `enough` characters, or else all of it.
    pub fn markdown_head(&self, enough: usize) -> Result<String> {
        let cx = self.env.context();

        Ok(match &self.output.body {
            Body::Table { headers, cells } => markdown::table(headers, cells, enough, &cx)?,
            Body::List(cells) => markdown::list(cells, enough, &cx)?,
            Body::Tasks(entries) => markdown::tasks(entries, &cx)?,
            Body::Calendar(_) => bail!(
                Invalid,
                "a CALENDAR has no Markdown form; ask for format=json, or use TABLE"
            ),
        })
    }
}
