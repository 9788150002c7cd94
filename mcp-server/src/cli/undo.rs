//! `my-bridge undo`: the `undo` tool, and then what it did.

use anyhow::Result;
use notes::Properties;
use serde_json::Value;
use vault::Role;

use super::output::print;
use super::{call, log};
use crate::framework::Server;
use crate::printable::printable;

/// What to take back.
#[derive(clap::Args)]
pub struct Target {
    #[arg(conflicts_with_all = ["client", "since"])]
    op: Option<String>,
    /// Reverse all that this client did, as one operation
    #[arg(long, value_name = "NAME", requires = "since")]
    client: Option<String>,
    /// Where that client's run begins: an age such as 1h, a date, or a date and time
    #[arg(long, value_name = "WHEN", requires = "client")]
    since: Option<String>,
}

pub fn run(server: &Server, target: Target, vault: Option<&str>) -> Result<()> {
    let mut arguments = Properties::new();
    arguments.insert("op".to_owned(), target.op.into());
    arguments.insert("client".to_owned(), target.client.into());
    arguments.insert("since".to_owned(), target.since.into());
    arguments.insert("vault".to_owned(), vault.into());
    let reply = call::from_shell(server, "undo", arguments, Role::Owner)?;

    let remarks = reply.json["remarks"].as_array().into_iter().flatten();
    for remark in remarks.filter_map(Value::as_str) {
        print(&format!("Note: {}\n", printable(remark)))?;
    }

    match reply.json["op"].as_str() {
        Some(op) => log::show_one(server.vault(vault)?, op),
        // A run can cancel itself out.
        None => print("Nothing had to change.\n"),
    }
}
