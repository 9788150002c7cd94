//! `my-bridge log`: the owner's view of what agents did.

use anyhow::Result;
use notes::Code;
use query::Budget;
use vault::{Author, History, HistoryFilter, Logged, Scope, Vault};

use super::entry::entry;
use super::output::print;

/// Shows the newest `limit` operations that touched `path`, or that touched anything.
pub fn run(vault: &Vault, path: Option<&str>, limit: usize) -> Result<()> {
    vault.record_outside(Scope::Vault, &Budget::unlimited())?;
    let reader = vault.reader(&Budget::unlimited())?;
    let history = vault.history(&reader).asked_by(&Author::owner());
    let operations = history.operations(&HistoryFilter {
        path,
        ..HistoryFilter::default()
    })?;

    for logged in operations.iter().take(limit) {
        print(&entry(logged, &diff_of(&history, logged)?))?;
    }
    print(&closing_line(operations.len(), limit))
}

/// Shows the operation `op`, whatever other servers have done since.
pub fn show_one(vault: &Vault, op: &str) -> Result<()> {
    let reader = vault.reader(&Budget::unlimited())?;
    let history = vault.history(&reader).asked_by(&Author::owner());
    let operations = history.operations(&HistoryFilter::default())?;

    let is_wanted = |logged: &&Logged| logged.operation.id().as_str() == op;
    match operations.iter().find(is_wanted) {
        Some(logged) => print(&entry(logged, &diff_of(&history, logged)?)),
        None => Ok(()),
    }
}

/// An operation may have been forgotten since it was listed.
fn diff_of(history: &History<'_>, logged: &Logged) -> Result<String> {
    match history.with_diff(logged.operation.id(), None) {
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
