use notes::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::{Draft, FileChoice, OpId, Outcome, TimeRange, Writer, changes};

use crate::framework::{OperationContext, Tool};

/// Reverse an operation, or all that `client` did `since` a time such as 1h. Later edits are kept.
#[derive(Deserialize, JsonSchema)]
struct Args {
    /// Default: your newest. One that waits is withdrawn
    op: Option<String>,
    /// Only this note or folder
    path: Option<String>,
    client: Option<String>,
    since: Option<String>,
}

pub fn tool() -> Tool {
    Tool::operation(plan).unless_done_by(withdraw)
}

fn withdraw(writer: &Writer<'_>, args: Args) -> Result<Option<Outcome>> {
    if args.path.is_some() || args.client.is_some() || args.since.is_some() {
        return Ok(None);
    }
    writer.withdraw(args.op.as_deref().map(OpId::parse).transpose()?.as_ref())
}

fn plan(draft: &mut Draft<'_>, operation: &OperationContext<'_>, args: Args) -> Result<()> {
    let history = &operation.history;
    let choice = args
        .path
        .as_deref()
        .map_or(FileChoice::All, FileChoice::Only);
    match (args.op, args.client, args.since) {
        (None, None, None) => changes::undo_part(draft, history, None, choice),
        (Some(op), None, None) => {
            changes::undo_part(draft, history, Some(&OpId::parse(&op)?), choice)
        }
        (None, Some(client), Some(since)) => {
            let time = TimeRange::parse(Some(&since), None)?;
            changes::undo_run(draft, history, &client, time, choice)
        }
        _ => bail!(
            Invalid,
            "what to undo is not clear; give `op`, or both `client` and `since`"
        ),
    }
}
