//! `my-bridge doctor`: each layer in order, up to the first that fails.

mod client_check;
mod finding;
mod handshake;
mod review_check;
mod vault_checks;

use std::path::PathBuf;
use std::process::ExitCode;

use anstyle::AnsiColor;
use anyhow::{Context, Result};

use super::open;
use super::output::print;
use crate::clients::Client;
use crate::config::Options;
use finding::Finding;

pub fn run(options: &Options, vaults: &[PathBuf]) -> Result<ExitCode> {
    let Err(cause) = check_layers(options, vaults) else {
        return Ok(ExitCode::SUCCESS);
    };

    print_line(AnsiColor::Red, "FAILED", &format!("{cause:#}"))?;
    Ok(ExitCode::FAILURE)
}

fn check_layers(options: &Options, vaults: &[PathBuf]) -> Result<()> {
    let server = open::server(options, vaults).context("vault")?;

    for vault in &server.vaults {
        report("vault", vault_checks::folder(vault))?;
        report(
            "state",
            vault_checks::state(
                vault,
                server.tools.offered().iter().any(|tool| tool.writes()),
            ),
        )?;
        report("plugin", vault_checks::plugin_files(vault))?;
        report("token", vault_checks::token(vault))?;
        report("limits", vault_checks::limits(vault))?;
        if let Some(finding) = review_check::check(vault).transpose() {
            report("review", finding)?;
        }
        report("port", vault_checks::port(vault, options.backend))?;
    }

    report("MCP", handshake::check())?;

    for vault in &server.vaults {
        report("boundary", vault_checks::boundary(vault))?;
    }

    let state_dir = std::path::absolute(options.state_dir()?)?;
    for client in Client::ALL {
        if let Some(finding) = client_check::check(client, &server.vaults, &state_dir).transpose() {
            report(client.name(), finding)?;
        }
    }
    Ok(())
}

/// Prints a layer's finding, or passes its failure on.
fn report(layer: &'static str, finding: Result<Finding>) -> Result<()> {
    match finding.context(layer)? {
        Finding::Fine(text) => print_line(AnsiColor::Green, "ok", &format!("{layer}: {text}")),
        Finding::Notice(text) => {
            print_line(AnsiColor::Yellow, "notice", &format!("{layer}: {text}"))
        }
    }
}

fn print_line(colour: AnsiColor, verdict: &str, text: &str) -> Result<()> {
    let style = colour.on_default();
    print(&format!("{style}{verdict:6}{style:#}  {text}\n"))
}
