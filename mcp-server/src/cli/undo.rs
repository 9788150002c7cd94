//! `my-bridge undo`: the owner's undo, and then what it did.

use anyhow::Result;
use query::Budget;
use vault::{Author, FileChoice, OpId, TimeRange, Vault, changes};

use super::log;
use super::output::print;
use crate::framework::Toolset;
use crate::printable::printable;

/// What to take back.
#[derive(clap::Args)]
pub struct UndoArgs {
    #[arg(conflicts_with_all = ["client", "since"])]
    op: Option<String>,
    /// Reverse all that this client did, as one operation
    #[arg(long, value_name = "NAME", requires = "since")]
    client: Option<String>,
    /// Where that client's run begins: an age such as 1h, a date, or a date and time
    #[arg(long, value_name = "WHEN", requires = "client")]
    since: Option<String>,
    /// Leave this file or folder as it is, and what depends on it. Repeatable
    #[arg(long, value_name = "GLOB")]
    skip: Vec<String>,
}

pub fn run(vault: &Vault, tools: &Toolset, target: &UndoArgs) -> Result<()> {
    let author = Author {
        tool: tools.get("undo")?.name().to_owned(),
        client: super::call::CLIENT.to_owned(),
        ..Author::owner()
    };
    let op = target.op.as_deref().map(OpId::parse).transpose()?;
    let time = TimeRange::parse(target.since.as_deref(), None)?;
    let choice = FileChoice::Skip(&target.skip);

    let outcome = {
        let writer = vault.writer(author.clone(), &Budget::unlimited())?;
        let history = vault.history(writer.reader()).asked_by(&author);
        writer.write(|draft| match &target.client {
            Some(client) => changes::undo_run(draft, &history, client, time, choice),
            None => changes::undo_part(draft, &history, op.as_ref(), choice),
        })?
    };

    for remark in &outcome.remarks {
        print(&format!("Note: {}\n", printable(remark)))?;
    }
    match outcome.op {
        Some(op) => log::show_one(vault, op.as_str()),
        // A run can cancel itself out.
        None => print("Nothing had to change.\n"),
    }
}
