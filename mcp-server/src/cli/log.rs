//! `my-bridge log`: the owner's view of what agents did.

use anyhow::Result;
use notes::Code;
use query::Budget;
use vault::{Author, History, HistoryEntry, HistoryFilter, ScanScope, Vault};

use super::output::print;
use super::render::render;

/// Shows the newest `limit` operations that touched `path`, or that touched anything.
pub fn run(vault: &Vault, path: Option<&str>, limit: usize) -> Result<()> {
    vault.record_outside(ScanScope::Vault, &Budget::unlimited())?;
    let reader = vault.reader(&Budget::unlimited())?;
    let history = vault.history(&reader).asked_by(&Author::owner());
    let operations = history.operations(&HistoryFilter {
        path,
        ..HistoryFilter::default()
    })?;

    for entry in operations.iter().take(limit) {
        print(&render(entry, &diff_of(&history, entry)?))?;
    }
    print(&closing_line(operations.len(), limit))
}

/// Shows the operation `op`, whatever other servers have done since.
pub fn show_one(vault: &Vault, op: &str) -> Result<()> {
    let reader = vault.reader(&Budget::unlimited())?;
    let history = vault.history(&reader).asked_by(&Author::owner());
    let operations = history.operations(&HistoryFilter::default())?;

    let is_wanted = |entry: &&HistoryEntry| entry.operation.id().as_str() == op;
    match operations.iter().find(is_wanted) {
        Some(entry) => print(&render(entry, &diff_of(&history, entry)?)),
        None => Ok(()),
    }
}

/// An operation may have been forgotten since it was listed.
fn diff_of(history: &History<'_>, entry: &HistoryEntry) -> Result<String> {
    match history.with_diff(entry.operation.id(), None) {
        Ok((_, diff)) => Ok(diff),
        Err(cause) if cause.code == Code::NotFound => Ok(String::new()),
        Err(cause) => Err(cause.into()),
    }
}

fn closing_line(count: usize, limit: usize) -> String {
    if count == 0 {
        "No agent has changed anything here.\n".to_owned()
    } else if count > limit {
        format!("{} more; show them with -n {count}\n", count - limit)
    } else {
        "Reverse one with `my-bridge undo OP`.\n".to_owned()
    }
}
