//! Tasks across the vault.

mod answer;

use notes::board::Board;
use notes::date::is_date;
use notes::parse::Note;
use notes::task_fields::{Field, Format, Priority, Reading, TaskText};
use notes::tasks::{self, Task};
use notes::text::Lines;
use notes::{Result, bail, tags};
use query::tasks::Settings;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;
use vault::{Entry, Folder, Reader};

pub use self::answer::{Answer, answer};
pub(super) use self::answer::{VaultTasks, settings_or_defaults};
use super::included::included;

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
    pub(super) path: String,
    pub(super) line: usize,
    pub(super) text: String,
    /// `open`, `done`, or the character of another status.
    status: String,
    #[serde(skip)]
    pub(super) mark: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    priority: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scheduled: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    due: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    done: Option<String>,
    /// The names of its groups in a query's answer, the outermost first.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub(super) group: Vec<String>,
}

/// The tasks below `folder` that pass `filter`, in order of path and line.
pub fn list(reader: &Reader<'_>, filter: &Filter<'_>, folder: &Folder) -> Result<Vec<TaskItem>> {
    filter.check()?;
    let plugin = reader.config().tasks_plugin()?;
    let kanban = reader.config().kanban_settings();

    let candidates = included(reader, folder)?.filter(|entry| filter.may_pass(entry));
    let by_note = candidates.map(|entry| {
        reader.budget().check()?;
        let text = entry.text().unwrap_or_default();
        Ok(filter.tasks_in(
            &entry.path,
            &text,
            &Note::parse(&text),
            plugin.as_ref(),
            &kanban,
        ))
    });
    Ok(by_note
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect())
}

impl Filter<'_> {
    fn check(&self) -> Result<()> {
        for date in [self.due_before, self.due_after].into_iter().flatten() {
            if !is_date(date) {
                bail!(Invalid, "{date:?} is not a date; write it as YYYY-MM-DD");
            }
        }
        Ok(())
    }

    fn admits_all(&self) -> bool {
        self.status == Status::All && self.tag.or(self.due_before).or(self.due_after).is_none()
    }

    /// Whether the note is worth reading.
    fn may_pass(&self, entry: &Entry) -> bool {
        let summary = entry.summary();
        summary.has_tasks && self.tag.is_none_or(|tag| summary.has_tag(tag))
    }

    fn tasks_in(
        &self,
        path: &str,
        text: &str,
        note: &Note,
        plugin: Option<&Settings>,
        kanban: &Value,
    ) -> Vec<TaskItem> {
        let plugin_of = |task: &Task<'_>| plugin.filter(|plugin| plugin.governs(task.text));

        let mut found = tasks::list(text, note);
        found.retain(|task| self.has_status(task, plugin_of(task)));
        if let Some(lines) = self.tag.and_then(|tag| tagged_lines(text, note, tag)) {
            found.retain(|task| lines.binary_search(&task.line).is_ok());
        }

        let card_dates = Board::of(text, note).map(|board| board.dates(text, kanban));
        let items = found.iter().map(|task| {
            let mut item = TaskItem::new(path, task.line, task.status, task.text, plugin_of(task));
            item.due = item.due.or_else(|| card_dates.as_ref()?.read(task.text));
            item
        });
        items
            .filter(|item| self.is_due(item.due.as_deref()))
            .collect()
    }

    fn has_status(&self, task: &Task<'_>, plugin: Option<&Settings>) -> bool {
        let is_open = plugin.map_or(task.is_open(), |plugin| {
            plugin.status(task.status).kind.is_open()
        });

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
    /// `plugin` is given if it counts this checkbox as a task.
    fn new(path: &str, line: usize, mark: &str, text: &str, plugin: Option<&Settings>) -> TaskItem {
        let status = match mark {
            " " => "open",
            "x" => "done",
            "X" if plugin.is_none_or(|plugin| !plugin.status(mark).kind.is_open()) => "done",
            other => other,
        };

        let reading = plugin.map_or(Reading::Anywhere(Format::Emoji), |plugin| plugin.reading);
        let fields = TaskText::new(text, reading);
        let [start, mut scheduled, due, done] = fields
            .get_each([Field::Start, Field::Scheduled, Field::Due, Field::Done])
            .map(|it| it.map(str::to_owned));
        if start.is_none() && scheduled.is_none() && due.is_none() {
            scheduled = plugin.and_then(|plugin| Some(plugin.date_in_name(path)?.to_string()));
        }

        TaskItem {
            path: path.to_owned(),
            line,
            text: text.to_owned(),
            status: status.to_owned(),
            mark: mark.to_owned(),
            priority: fields.priority().map(Priority::name),
            start,
            scheduled,
            due,
            done,
            group: Vec::new(),
        }
    }
}
