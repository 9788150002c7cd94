use notes::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use vault::Draft;
use vault::changes::{self, TaskEdit};

use crate::framework::Tool;

/// Change a task's status, priority or dates, or move it. Name it by `line`, part of its `text`, or both.
#[derive(Deserialize, JsonSchema)]
struct Args {
    path: String,
    line: Option<usize>,
    text: Option<String>,
    /// open, done, or one character such as /
    status: Option<String>,
    /// YYYY-MM-DD, or none; so are start and scheduled
    due: Option<String>,
    start: Option<String>,
    scheduled: Option<String>,
    /// highest, high, medium, low, lowest or none
    priority: Option<String>,
    /// Note or Note#Heading, such as daily:today. Subtasks go too. For several tasks, use transaction
    move_to: Option<String>,
    /// Move even if links in protected notes must stay as they are
    #[serde(default)]
    force: bool,
}

pub fn tool() -> Tool {
    Tool::edit(plan)
}

fn plan(draft: &mut Draft<'_>, args: Args) -> Result<()> {
    let note = changes::find_note(draft, &args.path)?;
    let edit = TaskEdit {
        line: args.line,
        text: args.text.as_deref(),
        status: args.status.as_deref(),
        due: args.due.as_deref(),
        start: args.start.as_deref(),
        scheduled: args.scheduled.as_deref(),
        priority: args.priority.as_deref(),
        move_to: args.move_to.as_deref(),
        force: args.force.into(),
    };
    changes::update_task(draft, &note, edit)
}
