//! Running a query of the Tasks plugin on the vault.

use std::ops::Range;
use std::sync::Arc;

use jiff::ZonedDateTime;
use notes::Result;
use notes::parse::{Frontmatter, Note};
use notes::path::Kind;
use query::Budget;
use query::tasks::{Group, Query, Settings, Task, This};
use rayon::prelude::*;
use serde_json::Value;
use vault::{Entry, Folder, Readable, Reader};

use super::{Filter, TaskItem};
use crate::evaluation::bounded;

/// The answer to `query`, in the Tasks plugin's language, among the tasks below `folder` that pass `filter`.
pub fn answer(
    reader: &Reader<'_>,
    query: &str,
    this: Option<&Readable>,
    filter: &Filter<'_>,
    folder: &Folder,
) -> Result<Answer> {
    filter.check()?;
    let settings = settings_or_defaults(reader)?;
    let query = parse(reader, query, this, &settings)?;
    let all = VaultTasks::read(reader, settings, filter, folder)?;
    bounded(reader, |budget| Arc::new(all).answer(&query, budget))
}

/// A query also runs where the plugin is not in use.
pub(crate) fn settings_or_defaults(reader: &Reader<'_>) -> Result<Settings> {
    let saved = reader.config().tasks_plugin()?;
    Ok(saved.unwrap_or_else(|| Settings::new(&Value::Null)))
}

fn parse(
    reader: &Reader<'_>,
    query: &str,
    this: Option<&Readable>,
    settings: &Settings,
) -> Result<Query> {
    let this = match this {
        Some(note) => Some(This {
            path: note.path(),
            properties: Frontmatter::parse(&reader.read(note)?.content).properties(),
        }),
        None => None,
    };
    Query::parse(query, this.as_ref(), settings, ZonedDateTime::now().date())
}

/// All the tasks that the plugin counts. Like the plugin, this ignores Obsidian's "Excluded files".
pub(crate) struct VaultTasks {
    settings: Settings,
    tasks: Vec<Task>,
    /// For each task, whether the caller's other conditions admit it.
    is_wanted: Vec<bool>,
}

impl VaultTasks {
    pub fn read(
        reader: &Reader<'_>,
        settings: Settings,
        filter: &Filter<'_>,
        folder: &Folder,
    ) -> Result<VaultTasks> {
        let kanban = reader.config().kanban_settings();
        let read_note = |entry: &Entry| {
            reader.budget().check()?;
            if entry.kind != Kind::Note || !entry.summary().has_tasks {
                return Ok(Vec::new());
            }
            let text = entry.text().unwrap_or_default();
            let note = Note::parse(&text);

            let passing = (!filter.admits_all())
                .then(|| filter.tasks_in(&entry.path, &text, &note, Some(&settings), &kanban));
            let is_wanted = |line: usize| {
                let is_listed =
                    |items: &Vec<TaskItem>| items.binary_search_by_key(&line, |it| it.line).is_ok();
                folder.holds(&entry.path) && passing.as_ref().is_none_or(is_listed)
            };
            let tasks = Task::all_in(&entry.path.shared(), &text, &note, &settings);
            Ok(tasks
                .into_iter()
                .map(|task| (is_wanted(task.line), task))
                .collect())
        };

        let by_note: Vec<Vec<_>> = reader
            .snapshot()
            .par_files()
            .map(read_note)
            .collect::<Result<_>>()?;
        let (is_wanted, tasks) = by_note.into_iter().flatten().unzip();
        Ok(VaultTasks {
            settings,
            tasks,
            is_wanted,
        })
    }

    /// Reads a block of the note `this`.
    pub fn parse(&self, reader: &Reader<'_>, query: &str, this: &Readable) -> Result<Query> {
        parse(reader, query, Some(this), &self.settings)
    }

    pub fn answer(self: Arc<Self>, query: &Query, budget: &Budget) -> Result<Answer> {
        let groups = query.run(&self.tasks, |index| self.is_wanted[index], budget)?;
        Ok(Answer { all: self, groups })
    }
}

/// The rows that a query gives. A task can be in several groups.
pub struct Answer {
    all: Arc<VaultTasks>,
    groups: Vec<Group>,
}

impl Answer {
    /// How many rows there are.
    pub fn total(&self) -> usize {
        self.groups.iter().map(|group| group.tasks.len()).sum()
    }

    /// The rows in `wanted`.
    pub fn rows(&self, wanted: Range<usize>) -> impl Iterator<Item = TaskItem> {
        let rows = self.groups.iter().flat_map(move |group| {
            group
                .tasks
                .iter()
                .map(move |&index| (group, &self.all.tasks[index]))
        });

        rows.skip(wanted.start)
            .take(wanted.len())
            .map(move |(group, task)| TaskItem {
                group: group.names.clone(),
                ..TaskItem::new(
                    &task.path,
                    task.line,
                    &task.mark,
                    &task.text,
                    Some(&self.all.settings),
                )
            })
    }
}
