//! Changing a task, with all that the Tasks plugin would do if it were ticked in Obsidian.

use jiff::ZonedDateTime;
use jiff::civil::Date;
use notes::board::Board;
use notes::edit::task::{self, Change, NewTask, Rewrite};
use notes::parse::Note;
use notes::task_fields::{Field, TaskText};
use notes::tasks::Task;
use notes::{Error, Result, error};
use query::tasks::{Rule, Settings, StatusType};

use super::force::Force;
use crate::draft::Draft;
use crate::plan::Via;
use crate::policy::Writable;

/// The dates that move when a task recurs. The rule applies to the first that the task has.
const MOVING_DATES: [Field; 3] = [Field::Due, Field::Scheduled, Field::Start];
/// What belongs to one occurrence alone.
const NOT_INHERITED: [Field; 5] = [
    Field::Created,
    Field::Done,
    Field::Cancelled,
    Field::Id,
    Field::DependsOn,
];

/// Which task to change, and how.
#[derive(Clone, Copy, Default)]
pub struct TaskEdit<'a> {
    /// The number of its line.
    pub line: Option<usize>,
    /// A part of its text.
    pub text: Option<&'a str>,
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
    /// `Note` or `Note#Heading`.
    pub move_to: Option<&'a str>,
    /// Whether a move may leave links behind in notes that are off limits.
    pub force: Force,
}

impl<'a> TaskEdit<'a> {
    /// What it asks of the task's line.
    pub(super) fn change(&self) -> Change<'a> {
        Change {
            status: self.status,
            due: self.due,
            start: self.start,
            scheduled: self.scheduled,
            priority: self.priority,
            board_dates: None,
        }
    }
}

/// Changes the status or the fields of `task`, which is in `note`. Gives the line that it is on then.
pub(super) fn change_task(
    draft: &mut Draft<'_>,
    note: &Writable,
    task: &Task<'_>,
    edit: TaskEdit<'_>,
) -> Result<usize> {
    let config = &draft.reader.parts.config;
    let old = draft.text(note)?;
    let board = Board::of(&old, &Note::parse(&old));
    let dates = board.map(|board| board.dates(&old, &config.kanban_settings()));
    let change = Change {
        board_dates: dates.as_ref(),
        ..edit.change()
    };

    let Some(plugin) = config
        .tasks_plugin()?
        .filter(|plugin| plugin.governs(task.text))
    else {
        if matches!(edit.status, Some("done" | "x" | "X")) && task.recurs() {
            draft.remark(
                "this task recurs, and its next occurrence was not created; add it if it is wanted",
            );
        }
        draft.replace(note, &old, &task::update(&old, task, change)?, Via::Whole)?;
        return Ok(task.line);
    };

    let mut rewrite = as_plugin_would(task, change, &plugin, ZonedDateTime::now().date())?;
    // Whoever moves a task wants to keep it.
    rewrite.is_deleted &= edit.move_to.is_none();
    if rewrite.is_deleted {
        draft.remark("the finished task's line was removed, as its `delete` on completion asks");
    }
    let is_done = plugin.status(rewrite.mark).kind == StatusType::Done;
    if is_done && task.recurs() && rewrite.text.get(Field::Repeat).is_none() {
        draft.remark(
            "no next occurrence was created: the Tasks plugin reads a rule only in English, \
             in its chosen format, and with nothing but fields and tags after it",
        );
    }
    for unread in change.fields().flat_map(|field| rewrite.text.unread(field)) {
        draft.remark(format!(
            "the Tasks plugin does not read {unread}, and nor does list_tasks: a field counts \
             only in the plugin's chosen format, with nothing but fields and tags after it"
        ));
    }

    draft.replace(note, &old, &rewrite.apply(&old, task), Via::Whole)?;
    Ok(task.line + usize::from(rewrite.above.is_some()))
}

fn as_plugin_would<'a>(
    task: &Task<'a>,
    change: Change<'a>,
    plugin: &Settings,
    today: Date,
) -> Result<Rewrite<'a>> {
    let mut rewrite = Rewrite::new(task, change, plugin.reading)?;
    if rewrite.mark == task.status {
        return Ok(rewrite);
    }
    let old = plugin.status(task.status).kind;
    let new = plugin.status(rewrite.mark).kind;

    if new == StatusType::Done && old != new {
        let next = next_occurrence(&rewrite.text, plugin, today)?.map(|text| NewTask {
            mark: plugin.mark_after(rewrite.mark).to_owned(),
            text,
        });
        if plugin.puts_next_below {
            rewrite.below = next;
        } else {
            rewrite.above = next;
        }

        let on_completion = rewrite.text.get(Field::OnCompletion);
        rewrite.is_deleted = on_completion.is_some_and(|it| it.eq_ignore_ascii_case("delete"));
    }

    for (kind, field, is_stamped) in [
        (StatusType::Done, Field::Done, plugin.sets_done_date),
        (
            StatusType::Cancelled,
            Field::Cancelled,
            plugin.sets_cancelled_date,
        ),
    ] {
        if new != kind || old != kind {
            rewrite.text.remove(field);
        }
        if new == kind && old != kind && is_stamped {
            rewrite.text.set(field, &today.to_string());
        }
    }
    Ok(rewrite)
}

/// `None` if the task does not recur.
fn next_occurrence(done: &TaskText, plugin: &Settings, today: Date) -> Result<Option<TaskText>> {
    let Some(written) = done.get(Field::Repeat) else {
        return Ok(None);
    };
    let rule = Rule::parse(written).ok_or_else(|| left_alone(written, "is not understood"))?;

    let mut next = done.clone();
    next.remove_block_id();
    for field in NOT_INHERITED {
        next.remove(field);
    }

    let has_other_date = next.get(Field::Due).or(next.get(Field::Start)).is_some();
    if plugin.drops_scheduled_date && has_other_date {
        next.remove(Field::Scheduled);
    }
    move_dates(&mut next, &rule, today)
        .ok_or_else(|| left_alone(written, "gives no next date from the task's own"))?;

    if plugin.sets_created_date {
        next.set(Field::Created, &today.to_string());
    }
    Ok(Some(next))
}

/// Moves all the task's dates by as many days. `None` if a date, old or new, does not exist.
fn move_dates(task: &mut TaskText, rule: &Rule, today: Date) -> Option<()> {
    let mut dates: Vec<(Field, Date)> = Vec::new();
    for field in MOVING_DATES {
        if let Some(written) = task.get(field) {
            dates.push((field, written.parse().ok()?));
        }
    }
    let Some(&(_, reference)) = dates.first() else {
        return Some(());
    };

    let start = if rule.counts_from_done {
        today
    } else {
        reference
    };
    let shift = rule.next_after(start)? - reference;
    for (field, date) in dates {
        let moved = date.checked_add(shift).ok()?;
        task.set(field, &moved.to_string());
    }
    Some(())
}

fn left_alone(rule: &str, fault: &str) -> Error {
    error!(
        Invalid,
        "the recurrence rule {rule:?} {fault}, so the task was left alone; tick it in Obsidian, or \
         write it and its next occurrence with str_replace_note"
    )
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;
    use notes::tasks;
    use serde_json::{Value, json};

    use super::*;
    use crate::changes::{find_note, update_task};
    use crate::fixture::{Fixture, refusal};

    fn vault_with(settings: &Value, note: &str) -> Fixture {
        let settings = settings.to_string();
        Fixture::new(&[
            (
                ".obsidian/plugins/obsidian-tasks-plugin/data.json",
                &settings,
            ),
            ("N.md", note),
        ])
    }

    fn marking(status: &str) -> TaskEdit<'_> {
        TaskEdit {
            line: Some(1),
            status: Some(status),
            ..TaskEdit::default()
        }
    }

    /// Gives the first task of `note` a status, on 1 March 2031.
    fn mark(settings: &Value, note: &str, status: &str) -> Result<String> {
        let vault = vault_with(settings, note);
        let plugin = vault.reader().parts.config.tasks_plugin()?.unwrap();
        let all = tasks::list(note, &Note::parse(note));

        let change = Change {
            status: Some(status),
            ..Change::default()
        };
        Ok(as_plugin_would(&all[0], change, &plugin, date(2031, 3, 1))?.apply(note, &all[0]))
    }

    #[test]
    fn the_finished_task_moves_and_its_next_occurrence_stays() {
        let vault = vault_with(&json!({}), "- [ ] a 🔁 every day 📅 2031-01-01\n");
        let edit = TaskEdit {
            move_to: Some("Done"),
            ..marking("done")
        };

        vault
            .write(|draft| {
                let note = find_note(draft, "N")?;
                update_task(draft, &note, edit)
            })
            .unwrap();
        assert_eq!(vault.text("N.md"), "- [ ] a 🔁 every day 📅 2031-01-02\n");
        assert!(
            vault
                .text("Done.md")
                .starts_with("- [x] a 🔁 every day 📅 2031-01-01 ✅")
        );
    }

    #[test]
    fn the_done_and_cancelled_dates_follow_the_mark() {
        for (before, status, after) in [
            ("- [ ] a ^id", "done", "- [x] a ✅ 2031-03-01 ^id"),
            ("- [x] a ✅ 2031-01-01", "done", "- [x] a ✅ 2031-01-01"),
            ("- [x] a ✅ 2031-01-01", "-", "- [-] a ❌ 2031-03-01"),
            ("- [-] a ❌ 2031-01-01 #b", "/", "- [/] a #b"),
            ("- [x] a ✅ 2031-01-01 b", "open", "- [ ] a ✅ 2031-01-01 b"),
            ("- [ ] a 🏁 delete\r\nb", "done", "b"),
            ("- [ ] a 🏁 delete", "-", "- [-] a 🏁 delete ❌ 2031-03-01"),
        ] {
            assert_eq!(mark(&json!({}), before, status).unwrap(), after);
        }
    }

    #[test]
    fn the_next_occurrence_follows_the_settings() {
        for (settings, before, after) in [
            (
                json!({}),
                "> - [ ] a 🆔 x1 🔁 every week when done 🛫 2031-01-01 📅 2031-01-03\r\n",
                "> - [ ] a 🔁 every week when done 🛫 2031-03-06 📅 2031-03-08\r\n\
                 > - [x] a 🆔 x1 🔁 every week when done 🛫 2031-01-01 📅 2031-01-03 ✅ 2031-03-01\r\n",
            ),
            (
                json!({"taskFormat": "dataview", "setCreatedDate": true}),
                "- [ ] a [repeat:: every day]",
                "- [ ] a [repeat:: every day] [created:: 2031-03-01]\n\
                 - [x] a [repeat:: every day] [completion:: 2031-03-01]",
            ),
            (
                json!({"setDoneDate": false, "recurrenceOnNextLine": true, "removeScheduledDateOnRecurrence": true}),
                "- [ ] a 🔁 every day ⏳ 2031-01-01 📅 2031-01-02\n",
                "- [x] a 🔁 every day ⏳ 2031-01-01 📅 2031-01-02\n- [ ] a 🔁 every day 📅 2031-01-03\n",
            ),
            (
                json!({}),
                "\u{feff}- [X] a 🔁 every day",
                "\u{feff}- [ ] a 🔁 every day\n- [x] a 🔁 every day ✅ 2031-03-01",
            ),
            (
                json!({}),
                "- [ ] a 🔁 every day 🏁 delete ⏳ 2031-01-01\n",
                "- [ ] a 🔁 every day 🏁 delete ⏳ 2031-01-02\n",
            ),
            (
                json!({"setDoneDate": false, "statusSettings": {"coreStatuses": [{"symbol": "x", "type": "DONE", "nextStatusSymbol": "?"}]}}),
                "- [ ] a 🔁 every day",
                "- [?] a 🔁 every day\n- [x] a 🔁 every day",
            ),
        ] {
            assert_eq!(mark(&settings, before, "done").unwrap(), after);
        }
    }

    #[test]
    fn a_task_whose_next_occurrence_is_unknown_is_refused() {
        for (note, reason) in [
            (
                "- [ ] a 🔁 every full moon 📅 2031-01-01",
                "\"every full moon\" is not understood",
            ),
            ("- [ ] a 🔁 every day 📅 2031-02-30", "no next date"),
        ] {
            assert!(refusal(mark(&json!({}), note, "done")).contains(reason));
        }
    }

    #[test]
    fn a_checkbox_outside_the_global_filter_is_only_ticked() {
        let vault = vault_with(&json!({"globalFilter": "#task"}), "- [ ] milk\n");
        let tick = |draft: &mut Draft<'_>| {
            let note = find_note(draft, "N")?;
            update_task(draft, &note, marking("done"))
        };

        vault.write(tick).unwrap();
        assert_eq!(vault.text("N.md"), "- [x] milk\n");
    }
}
