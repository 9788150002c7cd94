//! `my-bridge grants`: the hosted clients that the owner has let in.

use std::path::Path;

use anyhow::{Context, Result};

use super::output::print;
use crate::oauth::{Grant, GrantScope, GrantStore, Now};
use crate::printable::printable;

/// A service or a container seldom has the state folder of the owner's shell.
const OTHER_FOLDER: &str = "If the server has another state folder, give it with --state-dir.";

pub fn list(state_dir: &Path) -> Result<()> {
    let grants = GrantStore::new(state_dir).grants(Now::read())?;
    let folder = state_dir.display();
    if grants.is_empty() {
        return print(&format!(
            "No client has been granted access in {folder}. {OTHER_FOLDER}\n"
        ));
    }

    for grant in &grants {
        print(&line(grant))?;
        for (name, entries) in grant.limits.lists() {
            if !entries.is_empty() {
                print(&format!("    {name}: {}\n", printable(&entries.join(", "))))?;
            }
        }
    }
    print(&format!(
        "These are kept in {folder}. End one with `my-bridge grants --revoke ID`.\n"
    ))
}

pub fn revoke(state_dir: &Path, id: &str) -> Result<()> {
    let folder = state_dir.display();
    let grant = GrantStore::new(state_dir)
        .revoke(id, Now::read())?
        .with_context(|| {
            format!("there is no grant {id:?} in {folder}; see `my-bridge grants`. {OTHER_FOLDER}")
        })?;
    print(&format!("{} no longer has access.\n", grant.client_name))
}

fn line(grant: &Grant) -> String {
    let access = match grant.scope() {
        GrantScope::Read => "read-only",
        GrantScope::ReadWrite => "read and write",
    };
    format!(
        "{}  {:.0}  {access:14}  last used {:.0}  {}  {}\n",
        grant.id,
        grant.granted,
        grant.last_use(),
        grant.resource,
        grant.client_name
    )
}
