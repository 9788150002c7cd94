//! `my-bridge review`, `approve` and `reject`: the owner's commands for waiting changes.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use query::Budget;
use tokio::runtime;
use vault::{FileChoice, OpId, Vault};

use super::output::print;
use super::render::render;
use super::stop::stop_signal;
use crate::framework::Server;
use crate::printable::printable;
use crate::transport::http::LocalPage;

/// Whether the page is opened for the owner.
#[derive(Clone, Copy, PartialEq)]
pub enum Browser {
    Open,
    Leave,
}

/// Serves the owner's page until it is interrupted or has long gone unused.
pub fn serve_page(server: Server, state_dir: PathBuf, browser: Browser) -> Result<()> {
    for vault in &server.vaults {
        vault.keep_warm();
    }

    // Dropping the runtime waits for an approval that is under way.
    let runtime = runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(serve(server, state_dir, browser))
}

async fn serve(server: Server, state_dir: PathBuf, browser: Browser) -> Result<()> {
    let stop = stop_signal()?;
    let page = LocalPage::bind(Arc::new(server), state_dir).await?;

    let address = page.address();
    print(&format!(
        "{address}\nThis address works once. Press Ctrl+C when you are done.\n"
    ))?;
    if browser == Browser::Open
        && let Err(cause) = open::that_detached(address)
    {
        tracing::warn!("no browser could be started ({cause}); open the address yourself");
    }

    page.serve(stop).await;
    Ok(())
}

/// Prints each waiting change with its diff, oldest first.
pub fn list(server: &Server) -> Result<()> {
    let mut count = 0;
    for vault in &server.vaults {
        if server.vaults.len() > 1 {
            print(&format!("In {}:\n\n", vault.name()))?;
        }

        for waiting in vault.waiting() {
            print(&render(&waiting.entry, &waiting.changes.diff()))?;
            for path in &waiting.leaves_review {
                print(&format!(
                    "A --review flag cannot follow this move. Add {} to the server's flags, or changes there will no longer wait.\n\n",
                    printable(path)
                ))?;
            }
            count += 1;
        }
    }

    print(match count {
        0 => "No change is waiting.\n",
        _ => "Decide with `my-bridge approve OP` or `my-bridge reject OP --why TEXT`.\n",
    })
}

pub fn approve(vault: &Vault, op: &str, skip: &[String]) -> Result<()> {
    let op = OpId::parse(op)?;
    let outcome = vault
        .reviewer(&Budget::unlimited())?
        .approve(&op, FileChoice::Skip(skip))?;

    for path in &outcome.changed {
        print(&format!("changed {}\n", printable(path)))?;
    }
    for path in &outcome.skipped {
        print(&format!("skipped {}\n", printable(path)))?;
    }
    for remark in &outcome.remarks {
        print(&format!("Note: {}\n", printable(remark)))?;
    }
    print(&format!(
        "Approved. Reverse it with `my-bridge undo {op}`.\n"
    ))
}

pub fn reject(vault: &Vault, op: &str, why: Option<&str>) -> Result<()> {
    let op = OpId::parse(op)?;
    vault.reviewer(&Budget::unlimited())?.reject(&op, why)?;
    print("Rejected. Nothing was changed.\n")
}
