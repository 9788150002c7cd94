//! Tasks across the vault.

use notes::board::Board;
use notes::date::is_date;
use notes::parse::Note;
use notes::path::VaultPath;
use notes::tasks::{self, Task};
use notes::text::Lines;
use notes::{Result, bail, tags};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;

use super::included::included;
use crate::config::tasks::{State, TasksPlugin};
use crate::index::Entry;
use crate::reading::{Folder, Reader};

/// Which tasks are wanted, by their marks.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Status {
    /// Those still to do.
    #[default]
    Open,
    /// The others.
    Done,
    /// Both.
    All,
}

/// What a task must have.
#[derive(Default)]
pub struct Filter<'a> {
    /// Its status.
    pub status: Status,
    /// A tag on its own line, or in its note's properties.
    pub tag: Option<&'a str>,
    /// A due date before this one, as `YYYY-MM-DD`.
    pub due_before: Option<&'a str>,
    /// A due date after this one.
    pub due_after: Option<&'a str>,
}

/// One task.
#[derive(Serialize)]
pub struct TaskItem {
    path: VaultPath,
    line: usize,
    text: String,
    /// `open`, `done`, or the character of a custom status.
    status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    due: Option<String>,
}

/// The tasks below `folder` that pass `filter`, in order of path and line.
pub fn list(reader: &Reader<'_>, filter: &Filter<'_>, folder: &Folder) -> Result<Vec<TaskItem>> {
    for date in [filter.due_before, filter.due_after].into_iter().flatten() {
        if !is_date(date) {
            bail!(Invalid, "{date:?} is not a date; write it as YYYY-MM-DD");
        }
    }

    let plugin = TasksPlugin::read(&reader.parts.config)?;
    let kanban = reader.parts.config.kanban_settings();
    let candidates = included(reader, folder)?.filter(|entry| filter.may_pass(entry));
    let by_note = candidates.map(|entry| {
        reader.budget().check()?;
        Ok(filter.tasks_in(entry, plugin.as_ref(), &kanban))
    });
    Ok(by_note
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect())
}

impl Filter<'_> {
    /// Whether the note is worth reading.
    fn may_pass(&self, entry: &Entry) -> bool {
        let summary = entry.summary();
        summary.has_tasks && self.tag.is_none_or(|tag| summary.has_tag(tag))
    }

    fn tasks_in(
        &self,
        entry: &Entry,
        plugin: Option<&TasksPlugin>,
        kanban: &Value,
    ) -> Vec<TaskItem> {
        let text = entry.text().unwrap_or_default();
        let note = Note::parse(&text);

        let mut found = tasks::list(&text, &note);
        found.retain(|task| self.has_status(task, plugin));
        if let Some(lines) = self.tag.and_then(|tag| tagged_lines(&text, &note, tag)) {
            found.retain(|task| lines.binary_search(&task.line).is_ok());
        }

        let dates = Board::of(&text, &note).map(|board| board.dates(&text, kanban));
        let items = found
            .iter()
            .map(|task| TaskItem::new(&entry.path, task, task.due_on(dates.as_ref())));
        items
            .filter(|item| self.is_due(item.due.as_deref()))
            .collect()
    }

    fn has_status(&self, task: &Task<'_>, plugin: Option<&TasksPlugin>) -> bool {
        let is_open = match plugin {
            Some(plugin) if plugin.governs(task) => plugin.state(task.status) == State::Open,
            _ => task.is_open(),
        };

        match self.status {
            Status::Open => is_open,
            Status::Done => !is_open,
            Status::All => true,
        }
    }

    fn is_due(&self, due: Option<&str>) -> bool {
        self.due_before
            .is_none_or(|limit| due.is_some_and(|due| due < limit))
            && self
                .due_after
                .is_none_or(|limit| due.is_some_and(|due| due > limit))
    }
}

/// The lines that have the tag, in order. `None` if the properties give it to the whole note.
fn tagged_lines(text: &str, note: &Note, wanted: &str) -> Option<Vec<usize>> {
    if note
        .frontmatter
        .tags()
        .iter()
        .any(|tag| tags::matches(tag, wanted))
    {
        return None;
    }

    let lines = Lines::new(text);
    let uses = note
        .tags
        .iter()
        .filter(|&span| tags::matches(&text[span.clone()], wanted));
    Some(uses.map(|span| lines.number(span.start)).collect())
}

impl TaskItem {
    fn new(path: &VaultPath, task: &Task<'_>, due: Option<String>) -> TaskItem {
        let status = match task.status {
            " " => "open",
            "x" | "X" => "done",
            custom => custom,
        };

        TaskItem {
            path: path.clone(),
            line: task.line,
            text: task.text.to_owned(),
            status: status.to_owned(),
            due,
        }
    }
}
