//! Changing one task's status, priority or dates.

use crate::board::Dates;
use crate::date::is_date;
use crate::fold::fold;
use crate::task_fields::{Field, Priority, Reading, TaskText};
use crate::tasks::Task;
use crate::text::{
    Edit, bom_len, insertion, line_end, line_ending, line_start, listing, nearest, next_line,
    removal, splice,
};
use crate::{Result, bail};

const SUGGESTED_TASKS: usize = 5;

/// The task on `line`, or the one whose text holds `wanted`. Given both, both must agree.
pub fn find<'t, 'a>(
    tasks: &'t [Task<'a>],
    line: Option<usize>,
    wanted: Option<&str>,
) -> Result<&'t Task<'a>> {
    if line.is_none() && wanted.is_none() {
        bail!(Invalid, "no task is named; give `line` or `text`");
    }

    let wanted = fold(wanted.unwrap_or_default().trim());
    let mut found = Vec::new();
    for task in tasks {
        let is_on_line = line.is_none_or(|line| line == task.line);
        if is_on_line && fold(task.text).contains(&wanted) {
            found.push(task);
        }
    }

    // A task's whole text wins over a part of another's.
    let is_whole = |task: &&Task<'_>| fold(task.text) == wanted;
    if found.iter().any(is_whole) {
        found.retain(is_whole);
    }

    match found[..] {
        [only] => Ok(only),
        [] => {
            let alike = nearest(&wanted, tasks.iter(), |task| task.text, SUGGESTED_TASKS);
            bail!(
                NotFound,
                "no task matches (nearest: {}); see list_tasks",
                describe(&alike)
            )
        }
        _ => bail!(
            Ambiguous,
            "several tasks match ({}); give `line`",
            describe(&found)
        ),
    }
}

fn describe(tasks: &[&Task<'_>]) -> String {
    let line = |task: &&Task<'_>| format!("line {}: {:?}", task.line, task.text);
    listing(tasks.iter().map(line))
}

/// What a caller asks of a task.
#[derive(Clone, Copy, Default)]
pub struct Change<'a> {
    /// `open`, `done` or one character.
    pub status: Option<&'a str>,
    /// A date, or `none` to remove it.
    pub due: Option<&'a str>,
    /// As `due`.
    pub start: Option<&'a str>,
    /// As `due`.
    pub scheduled: Option<&'a str>,
    /// The name of a priority, or `none` to remove it.
    pub priority: Option<&'a str>,
    /// How dates are written, if the task is on a board.
    pub board_dates: Option<&'a Dates>,
}

impl Change<'_> {
    /// Whether it asks for nothing.
    pub fn is_empty(&self) -> bool {
        self.status.is_none() && self.fields().next().is_none()
    }

    /// The fields that it sets or removes.
    pub fn fields(&self) -> impl Iterator<Item = Field> {
        let all = [
            (Field::Priority, self.priority),
            (Field::Start, self.start),
            (Field::Scheduled, self.scheduled),
            (Field::Due, self.due),
        ];
        all.into_iter()
            .filter_map(|(field, value)| value.and(Some(field)))
    }
}

/// The new text of the note that holds `task`, where no plugin has a say in it.
pub fn update(text: &str, task: &Task<'_>, change: Change<'_>) -> Result<String> {
    let rewrite = Rewrite::new(task, change, Reading::without_plugin(text, task.text))?;
    Ok(rewrite.apply(text, task))
}

/// What a task's first line is to become.
pub struct Rewrite<'a> {
    /// The character between the brackets.
    pub mark: &'a str,
    /// What follows them.
    pub text: TaskText,
    /// A new task on the line above.
    pub above: Option<NewTask>,
    /// A new task on the line below.
    pub below: Option<NewTask>,
    /// Whether the line itself goes.
    pub is_deleted: bool,
}

/// A task to add beside another, with the same margin and marker.
pub struct NewTask {
    /// The character between the brackets.
    pub mark: String,
    /// What follows them.
    pub text: TaskText,
}

impl<'a> Rewrite<'a> {
    /// `task` after `change`. On a board, a new due date is in the board's own format.
    pub fn new(task: &Task<'a>, change: Change<'a>, reading: Reading) -> Result<Rewrite<'a>> {
        if change.is_empty() {
            bail!(
                Invalid,
                "there is nothing to change; give `status`, `priority`, a date or `move_to`"
            );
        }
        let mark = change.status.map_or(Ok(task.status), status_mark)?;

        let mut text = TaskText::new(task.text, reading);
        for (field, date, board) in [
            (Field::Due, change.due, change.board_dates),
            (Field::Scheduled, change.scheduled, None),
            (Field::Start, change.start, None),
        ] {
            if let Some(date) = date {
                set_date(&mut text, field, date, board)?;
            }
        }
        if let Some(priority) = change.priority {
            set_priority(&mut text, priority)?;
        }

        Ok(Rewrite {
            mark,
            text,
            above: None,
            below: None,
            is_deleted: false,
        })
    }

    /// The new text of the note that holds `task`.
    pub fn apply(&self, note: &str, task: &Task<'_>) -> String {
        let start = line_start(note, task.status_span.start).max(bom_len(note));
        let end = line_end(note, task.text_span.end);
        let opening = &note[start..task.status_span.start];
        let ending = line_ending(note);
        let line_of = |new: &NewTask| format!("{opening}{}] {}", new.mark, new.text.as_str());

        if self.is_deleted {
            let edit = match self.above.as_ref().or(self.below.as_ref()) {
                Some(next) => (start..end, line_of(next)),
                None => removal(start..next_line(note, end)),
            };
            return splice(note, [edit]);
        }

        let mut edits = vec![(task.status_span.clone(), self.mark.to_owned())];
        if self.text.as_str() != task.text {
            edits.push(self.new_text(note, task));
        }
        if let Some(above) = &self.above {
            edits.push(insertion(start, line_of(above) + ending));
        }
        if let Some(below) = &self.below {
            edits.push(insertion(end, ending.to_owned() + &line_of(below)));
        }
        splice(note, edits)
    }

    /// A bare checkbox has no space after it yet.
    fn new_text(&self, note: &str, task: &Task<'_>) -> Edit {
        let space = if note[..task.text_span.start].ends_with(']') {
            " "
        } else {
            ""
        };
        (
            task.text_span.clone(),
            format!("{space}{}", self.text.as_str()),
        )
    }
}

fn set_date(text: &mut TaskText, field: Field, date: &str, board: Option<&Dates>) -> Result<()> {
    let date = match date {
        "none" => None,
        date if is_date(date) => Some(date),
        other => bail!(Invalid, "{other:?} is not a date; write it as YYYY-MM-DD"),
    };
    if let Some(dates) = board
        && text.set_card_date(date, dates)?
    {
        return Ok(());
    }

    match date {
        Some(date) => text.overwrite(field, date),
        None => text.erase(field),
    }
    Ok(())
}

fn set_priority(text: &mut TaskText, name: &str) -> Result<()> {
    match Priority::named(name) {
        Some(priority) => text.overwrite_priority(priority),
        None if matches!(name, "none" | "normal") => text.erase(Field::Priority),
        None => bail!(
            Invalid,
            "{name:?} is not a priority; give highest, high, medium, low, lowest or none"
        ),
    }
    Ok(())
}

/// What goes between the brackets.
fn status_mark(status: &str) -> Result<&str> {
    match status {
        "open" => Ok(" "),
        "done" => Ok("x"),
        one if one.chars().count() == 1 && !one.contains(char::is_control) => Ok(one),
        other => bail!(
            Invalid,
            "{other:?} is not a status; give open, done or one character"
        ),
    }
}
