//! The variables that clap does not read for us.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

/// Each list here adds to its flag. Were it replaced by the flag, as is usual, adding a limit
/// would lift another.
#[derive(Default)]
pub struct Variables {
    pub(super) vault: Option<PathBuf>,
    pub(super) only: Vec<String>,
    pub(super) disable: Vec<String>,
    pub(super) within: Vec<String>,
    pub(super) protect: Vec<String>,
    pub(super) hide: Vec<String>,
    pub(super) review: Vec<String>,
}

impl Variables {
    /// Reads them from this process's environment.
    pub fn read() -> Variables {
        Variables {
            vault: path_in("VAULT_PATH").or_else(|| path_in("MY_BRIDGE_VAULT_PATH")),
            only: list_in("MY_BRIDGE_ONLY"),
            disable: list_in("MY_BRIDGE_DISABLE"),
            within: list_in("MY_BRIDGE_WITHIN"),
            protect: list_in("MY_BRIDGE_PROTECT"),
            hide: list_in("MY_BRIDGE_HIDE"),
            review: list_in("MY_BRIDGE_REVIEW"),
        }
    }

    /// The vaults that were `given` as arguments, else the one in `VAULT_PATH`.
    pub fn vault_folders(&self, given: &[PathBuf]) -> Result<Vec<PathBuf>> {
        if !given.is_empty() {
            return Ok(given.to_vec());
        }

        let folder = self.vault.clone().context(
            "no vault is given; set VAULT_PATH to your vault's folder, or see `my-bridge --help`",
        )?;
        Ok(vec![folder])
    }
}

fn path_in(variable: &str) -> Option<PathBuf> {
    let path = env::var_os(variable).filter(|path| !path.is_empty())?;
    Some(PathBuf::from(path))
}

fn list_in(variable: &str) -> Vec<String> {
    split_list(&env::var(variable).unwrap_or_default())
}

/// Splits at line ends and at commas, except for the commas in a glob's `{a,b}`.
pub fn split_list(list: &str) -> Vec<String> {
    let mut items = Vec::new();
    let mut item = String::new();
    let mut open_braces = 0;

    for character in list.chars() {
        match character {
            '{' => open_braces += 1,
            '}' => open_braces -= 1,
            _ => {}
        }

        if character == '\n' || (character == ',' && open_braces == 0) {
            items.push(std::mem::take(&mut item));
        } else {
            item.push(character);
        }
    }

    items.push(item);
    items
}
