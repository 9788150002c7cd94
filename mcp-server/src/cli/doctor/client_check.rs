//! The check of a client that `connect` has set up.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use vault::Vault;

use super::finding::Finding;
use crate::cli::launch;
use crate::clients::{Client, Connection};

/// `None` unless the client is connected to one of `vaults`, or to one that is gone.
pub fn check(client: Client, vaults: &[Vault], state_dir: &Path) -> Result<Option<Finding>> {
    let matters =
        |folder: &PathBuf| !folder.is_dir() || vaults.iter().any(|it| it.root() == folder);
    let connection = Connection::load(client, state_dir)?;
    let Some(connection) = connection.filter(|it| it.vaults.iter().any(matters)) else {
        return Ok(None);
    };

    let command = connection.command(client, &launch::binary()?);
    launch::server_of(&connection)
        .and_then(|server| connection.check(client, &server.vaults, state_dir))
        .map_err(|cause| anyhow!("{cause:#}. This connects it anew: {command}"))?;

    Ok(Some(Finding::Fine(
        "its hooks are in place, and its rules fit the limits".to_owned(),
    )))
}
