use notes::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use vault::{HistoryEntry, HistoryFilter, OpId, OperationState, TimeRange};

use crate::framework::{Call, Page, Reply, TextPage, Tool};

const MAX_PATHS_NAMED: usize = 20;
/// Room for the names of the fields around a diff.
const FIELD_NAMES: usize = 50;
const NOT_ON_PATH: &str =
    "the operation did not change that `path`; leave it out for the whole diff";

/// What agents have changed, newest first, with the owner's verdicts. With `op`, that operation's diff.
#[derive(Deserialize, JsonSchema)]
struct Args {
    /// Only this file or folder
    path: Option<String>,
    op: Option<String>,
    client: Option<String>,
    since: Option<String>,
}

pub fn tool() -> Tool {
    Tool::list(20, run)
}

fn run(call: &Call<'_>, args: Args, page: Page) -> Result<Reply> {
    call.record_outside()?;
    if let Some(op) = args.op {
        return with_diff(call, &OpId::parse(&op)?, args.path.as_deref(), page.offset);
    }

    let filter = HistoryFilter {
        path: args.path.as_deref(),
        client: args.client.as_deref(),
        time: TimeRange::parse(args.since.as_deref(), None)?,
    };
    Ok(page.describing(&call.history.operations(&filter)?, describe))
}

/// A third of the room is for the operation, and the rest for a page of its diff.
fn with_diff(call: &Call<'_>, op: &OpId, path: Option<&str>, offset: usize) -> Result<Reply> {
    let (entry, diff) = call.history.with_diff(op, path)?;
    let page = TextPage::in_json(&diff, offset, call.room * 2 / 3 - FIELD_NAMES);

    let reply = Reply::json(describe(&entry), call.room / 3)
        .with("diff", page.text)
        .with("next_offset", page.next_offset);
    if path.is_some() && diff.is_empty() {
        return Ok(reply.with("remarks", [NOT_ON_PATH]));
    }
    Ok(reply)
}

fn describe(entry: &HistoryEntry) -> Value {
    let operation = &entry.operation;
    let changed = &operation.changed;
    let named = &changed[..changed.len().min(MAX_PATHS_NAMED)];
    let mut item = json!({
        "op": operation.id(),
        "time": format!("{:.0}", operation.time),
        "tool": operation.author.tool,
        "client": operation.author.client,
        "summary": operation.summary().to_string(),
        "changed": named,
        "state": entry.state,
    });

    if named.len() < changed.len() {
        item["changed_total"] = changed.len().into();
    }
    let skipped = &operation.skipped;
    if !skipped.is_empty() {
        item["skipped"] = json!(skipped[..skipped.len().min(MAX_PATHS_NAMED)]);
    }
    if skipped.len() > MAX_PATHS_NAMED {
        item["skipped_total"] = skipped.len().into();
    }
    if entry.state == OperationState::Done && !entry.undone_by.is_empty() {
        item["partly_undone_by"] = json!(entry.undone_by);
    }
    if let Some(undone) = &operation.undoes {
        item["undoes"] = json!(undone);
    }
    if let Some(command) = &operation.command {
        item["command"] = json!(command);
    }
    if !operation.uncopied().is_empty() {
        let uncopied = operation.uncopied();
        item["uncopied"] = json!(uncopied[..uncopied.len().min(MAX_PATHS_NAMED)]);
    }
    if let Some(why) = &entry.why {
        item["why"] = json!(why);
    }
    item
}
