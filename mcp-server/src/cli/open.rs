//! From the owner's configuration to a server with its vaults open.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use vault::Vault;

use crate::config::{Options, Variables};
use crate::framework::{Server, Toolset};
use crate::tools;

/// A server for the `given` vaults, else for the one in the environment.
pub fn server(options: &Options, given: &[PathBuf]) -> Result<Server> {
    let variables = Variables::read();
    let folders = variables.vault_folders(given)?;

    let choice = options.limits.tools(&variables)?;
    let tools = Toolset::choose(tools::all(), &choice)?;

    let implied = tools.implied_limits();
    let limits = options.limits.in_vaults(&folders, &variables, implied);
    let vault_options = options.for_vaults(&folders, limits)?;

    let mut vaults = Vec::new();
    for folder in &folders {
        vaults.push(Vault::open(folder, vault_options.clone())?);
    }
    if options.config_dir().is_some() {
        check_config_dirs(&vaults)?;
    }
    check_names_differ(&vaults)?;

    Ok(Server {
        tools,
        vaults,
        max_reply: options.max_reply(),
        client_name: options.client_name().map(str::to_owned),
        #[cfg(feature = "meaning")]
        meaning: meaning::Meaning::new(&vault_options.state_dir),
    })
}

/// Going on without the folder that the owner named would go on without the limits in it.
fn check_config_dirs(vaults: &[Vault]) -> Result<()> {
    for vault in vaults {
        let folder = vault.config().folder();
        ensure!(
            folder.is_dir(),
            "{} does not exist; check --config-dir",
            folder.display()
        );
    }
    Ok(())
}

/// Agents choose a vault by its name.
fn check_names_differ(vaults: &[Vault]) -> Result<()> {
    let mut names = HashSet::new();
    for vault in vaults {
        let is_new = names.insert(notes::path::key(&vault.name()));
        ensure!(
            is_new,
            "two of the vaults have the same name; serve them from separate servers"
        );
    }
    Ok(())
}
