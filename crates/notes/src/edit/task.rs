//! Changing one task's status or due date.

use crate::board::Dates;
use crate::date::is_date;
use crate::fold::fold;
use crate::task_fields::{Field, Format, TaskText};
use crate::tasks::Task;
use crate::text::{Edit, insertion, line_end, line_ending, line_start, listing, nearest, splice};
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
    /// How dates are written, if the task is on a board.
    pub board_dates: Option<&'a Dates>,
}

/// The new text of the note that holds `task`, where no plugin has a say in it.
pub fn update(text: &str, task: &Task<'_>, change: Change<'_>) -> Result<String> {
    let rewrite = Rewrite::new(task, change, Format::of(text))?;
    Ok(rewrite.apply(text, task))
}

/// What a task's first line is to become.
pub struct Rewrite<'a> {
    /// The character between the brackets.
    pub mark: &'a str,
    /// What follows them.
    pub text: TaskText,
    /// A new open task on the line above.
    pub above: Option<TaskText>,
    /// A new open task on the line below.
    pub below: Option<TaskText>,
}

impl<'a> Rewrite<'a> {
    /// `task` after `change`. A new due date is in `format`, or on a board in the board's own.
    pub fn new(task: &Task<'a>, change: Change<'a>, format: Format) -> Result<Rewrite<'a>> {
        let Change { status, due, .. } = change;
        if status.is_none() && due.is_none() {
            bail!(
                Invalid,
                "there is nothing to change; give `status`, `due` or `move_to`"
            );
        }
        let mark = status.map_or(Ok(task.status), status_mark)?;

        let mut text = TaskText::new(task.text);
        if let Some(due) = due {
            set_due(&mut text, due, change.board_dates, format)?;
        }

        Ok(Rewrite {
            mark,
            text,
            above: None,
            below: None,
        })
    }

    /// The new text of the note that holds `task`.
    pub fn apply(&self, note: &str, task: &Task<'_>) -> String {
        let start = line_start(note, task.status_span.start);
        let opening = &note[start..task.status_span.start];
        let ending = line_ending(note);
        let open_task = |text: &TaskText| format!("{opening} ] {}", text.as_str());

        let mut edits = vec![(task.status_span.clone(), self.mark.to_owned())];
        if self.text.as_str() != task.text {
            edits.push(self.new_text(note, task));
        }
        if let Some(above) = &self.above {
            edits.push(insertion(start, open_task(above) + ending));
        }
        if let Some(below) = &self.below {
            let end = line_end(note, task.text_span.end);
            edits.push(insertion(end, ending.to_owned() + &open_task(below)));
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

fn set_due(text: &mut TaskText, due: &str, board: Option<&Dates>, format: Format) -> Result<()> {
    let date = match due {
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
        Some(date) => text.set(Field::Due, date, format),
        None => text.remove(Field::Due),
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
