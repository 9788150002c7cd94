//! `my-bridge connect` and `disconnect`.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::launch::{self, Launch};
use super::output::print;
use super::{open, snapshot};
use crate::clients::{Client, ConnectPlan, ConnectRequest, Connection};
use crate::config::Options;

#[derive(clap::Args)]
pub struct ConnectArgs {
    client: Client,
    /// Also turn on the client's sandbox, so that every write goes through My Bridge and no script reads a hidden note
    #[arg(long)]
    strict: bool,
    /// Print what would be written, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn connect(options: &Options, given: &[PathBuf], wanted: &ConnectArgs) -> Result<()> {
    let client = wanted.client;
    let server = open::server(options, given)?;
    let state_dir = std::path::absolute(options.state_dir()?)?;
    ensure!(
        wanted.dry_run || client.is_installed(),
        "`{}` is not on your PATH; install {} first",
        client.name(),
        client.title()
    );

    let own = Launch::of_this_process()?;
    let vaults: Vec<PathBuf> = server.vaults.iter().map(|it| it.root().into()).collect();
    let has_server = client.is_installed() && has_server(client, &vaults, &own.limits)?;

    // A client starts its servers with few variables, and the hook must find the same folder.
    let mut flags = own.flags;
    flags.retain(|flag| !flag.starts_with("--state-dir="));
    flags.push(format!("--state-dir={}", state_dir.display()));
    if options.client_name().is_none() {
        flags.push(format!("--as={}", client.name()));
    }

    let request = ConnectRequest {
        client,
        binary: launch::binary()?,
        vaults,
        flags,
        strict: wanted.strict,
        has_server,
    };
    let plan = ConnectPlan::new(request, &server.vaults, &state_dir)?;
    print(&plan.describe())?;
    if wanted.dry_run {
        return print("\nNothing was changed.\n");
    }

    let next_step = plan.apply()?;
    for vault in &server.vaults {
        snapshot::take(vault)?;
    }
    print(&format!("\n{} is connected. {next_step}\n", client.title()))
}

/// Whether the client already starts our server for these vaults. A server with other limits than
/// the hook's would bypass them.
fn has_server(client: Client, vaults: &[PathBuf], limits: &[String]) -> Result<bool> {
    let mut is_found = false;

    for (name, entry) in client.servers()? {
        let Some(theirs) = Launch::of_entry(&entry) else {
            continue;
        };
        let served: Vec<PathBuf> = theirs.vaults.iter().map(|it| vault::resolved(it)).collect();
        let shared = vaults.iter().filter(|it| served.contains(it)).count();
        if shared == 0 && name != "my-bridge" {
            continue;
        }

        if shared < vaults.len() || theirs.limits != limits {
            let scope = if client == Client::Codex {
                ""
            } else {
                " -s user"
            };
            let flags = Some(theirs.limits.join(" ")).filter(|flags| !flags.is_empty());
            bail!(
                "{} already starts My Bridge as {name:?}, with other vaults or limits ({}); give \
                 connect the same, or first remove it with `{} mcp remove{scope} {name}`",
                client.title(),
                flags.as_deref().unwrap_or("no flags"),
                client.name()
            );
        }
        is_found = true;
    }
    Ok(is_found)
}

pub fn disconnect(options: &Options, client: Client) -> Result<()> {
    let state_dir = std::path::absolute(options.state_dir()?)?;
    let title = client.title();
    let Some(connection) = Connection::load(client, &state_dir)? else {
        return print(&format!(
            "{title} is not connected. If it was connected with --state-dir, give that too.\n"
        ));
    };

    for complaint in connection.remove(client, &state_dir)? {
        print(&format!("{complaint}\n"))?;
    }
    print(&format!(
        "{title} is disconnected. The history stays, and `my-bridge snapshot --forget` ends tracking.\n"
    ))
}
