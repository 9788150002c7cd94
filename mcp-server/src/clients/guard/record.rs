//! Recording what a call changed, as an operation of its client.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use notes::path::VaultPath;
use protocol::Version;
use query::Budget;
use vault::{AccessChecker, Author, ClientCall, Relation, Role, ScanScope, Vault};

use super::Guard;
use crate::clients::call::{FileAccesses, HookMessage};

pub(super) fn may_change(accesses: &FileAccesses, nearness: Relation) -> bool {
    match nearness {
        Relation::Inside => accesses.may_write(),
        Relation::Above => accesses.is_opaque || accesses.searched_suffix.is_some(),
        Relation::Apart => false,
    }
}

impl Guard<'_> {
    /// Before the call, records outside changes, so that they are not attributed to the client.
    pub(super) fn begin_record(
        &self,
        vault: &Vault,
        message: &HookMessage,
        accesses: &FileAccesses,
        budget: &Budget,
    ) -> Result<()> {
        let files = named_files(vault, accesses, budget)?;
        vault.record_outside(scope(files.as_deref()), budget)?;

        if let Some(marker) = self.marker(message, accesses, vault.root()) {
            vault::write_private(&marker, b"")?;
        }
        Ok(())
    }

    /// After the call, records its changes in each vault. Returns any report for the agent.
    pub(super) fn after(
        &self,
        message: &HookMessage,
        accesses: &FileAccesses,
        budget: &Budget,
    ) -> Option<String> {
        let mut reports = Vec::new();

        for folder in &self.vaults {
            let marker = self.marker(message, accesses, &vault::resolved(folder));
            let was_begun = marker.is_some_and(|marker| fs::remove_file(marker).is_ok());
            let nearness = self.nearness(accesses, folder);
            if !was_begun && !may_change(accesses, nearness) {
                continue;
            }

            match self.record(folder, message, accesses, budget) {
                Ok(report) => reports.extend(report),
                Err(_) if nearness == Relation::Above => {}
                Err(cause) => reports.push(format!(
                    "My Bridge has not recorded what this call changed, and links have not followed \
                     any move ({cause:#}). Tell the owner to run `my-bridge doctor`."
                )),
            }
        }
        (!reports.is_empty()).then(|| reports.join("\n"))
    }

    fn record(
        &self,
        folder: &Path,
        message: &HookMessage,
        accesses: &FileAccesses,
        budget: &Budget,
    ) -> Result<Option<String>> {
        let vault = (self.open)(folder)?;
        let files = named_files(&vault, accesses, budget)?;

        let reader = vault.reader(budget)?;
        let checker = AccessChecker::new(&reader);
        let in_vault =
            |(from, to): &(PathBuf, PathBuf)| checker.vault_path(from).zip(checker.vault_path(to));
        // Ignore the moves of a shell command: it may have failed, and after `mv A B` it is unknown
        // whether `B` was already a folder.
        let named = accesses.moves.iter().filter(|_| accesses.line.is_none());
        let moves: Vec<_> = named.filter_map(in_vault).collect();

        let call = ClientCall {
            author: Author {
                tool: message.tool_name.clone(),
                client: self.name.to_owned(),
                role: Role::Agent,
                ..Author::default()
            },
            scope: scope(files.as_deref()),
            moves: &moves,
        };
        Ok(vault.record_call(&call, budget)?.report())
    }

    /// The path of an empty file by which the hook before a call tells the hook after it that the
    /// call touched this vault. After `mv A B; cd ..` a client may report only the final working
    /// folder, from which the paths no longer lead into the vault.
    fn marker(
        &self,
        message: &HookMessage,
        accesses: &FileAccesses,
        root: &Path,
    ) -> Option<PathBuf> {
        let id = message.tool_use_id.as_ref()?;
        let may_change_folder = accesses.is_opaque || accesses.folders.len() > 1;

        let name = Version::of(format!("{id} {}", root.display()));
        may_change_folder.then(|| self.state_dir.join("clients/calls").join(name.to_string()))
    }
}

/// The files that a call names. `None` if the whole vault must be scanned to find what it changed.
fn named_files(
    vault: &Vault,
    accesses: &FileAccesses,
    budget: &Budget,
) -> Result<Option<Vec<VaultPath>>> {
    if accesses.line.is_some() || accesses.searched_suffix.is_some() {
        return Ok(None);
    }

    let reader = vault.reader(budget)?;
    let checker = AccessChecker::new(&reader);
    let paths = accesses
        .uses
        .iter()
        .map(|(path, _)| checker.vault_path(path));
    Ok(Some(paths.flatten().collect()))
}

fn scope(files: Option<&[VaultPath]>) -> ScanScope<'_> {
    files.map_or(ScanScope::Vault, ScanScope::Files)
}
