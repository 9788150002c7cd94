//! `my-bridge hook`: one message of a client on standard input, and at most one reply.

use std::io::{self, Read, Write};
use std::path::{self, Path, PathBuf};
use std::{env, slice};

use anyhow::{Context, Result};

use super::open;
use crate::clients::{Client, Guard};
use crate::config::{Options, Variables};

pub fn run(options: &Options, given: &[PathBuf], client: Client, strict: bool) -> Result<()> {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;

    let vaults = Variables::read().vault_folders(given)?;
    let open = |folder: &Path| {
        let mut server = open::server(options, slice::from_ref(&folder.to_owned()))?;
        server.vaults.pop().context("no vault is given")
    };
    let guard = Guard {
        client,
        name: options.client_name().unwrap_or(client.name()),
        strict,
        vaults: absolute(&vaults)?,
        linked: absolute(options.linked_folders())?,
        state_dir: path::absolute(options.state_dir()?)?,
        open: &open,
    };

    if let Some(reply) = guard.answer(&input, &env::current_dir().unwrap_or_default()) {
        writeln!(io::stdout(), "{reply}")?;
    }
    Ok(())
}

fn absolute(folders: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
    folders.iter().map(path::absolute).collect()
}
