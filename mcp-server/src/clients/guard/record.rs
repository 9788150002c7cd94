//! Putting what a call changed on record, as an operation of its client.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use notes::path::VaultPath;
use protocol::Version;
use query::Budget;
use vault::{AccessChecker, Author, ClientCall, Relation, Role, ScanScope, Vault};

use super::Guard;
use crate::clients::call::{FileAccesses, HookMessage};

pub(super) fn may_change(reach: &FileAccesses, nearness: Relation) -> bool {
    match nearness {
        Relation::Inside => reach.may_write(),
        Relation::Above => reach.is_opaque || reach.searched_suffix.is_some(),
        Relation::Apart => false,
    }
}

impl Guard<'_> {
    /// Records what others have changed, so that it is not put down to the client.
    pub(super) fn begin_record(
        &self,
        vault: &Vault,
        message: &HookMessage,
        reach: &FileAccesses,
        budget: &Budget,
    ) -> Result<()> {
        let files = named_files(vault, reach, budget)?;
        vault.record_outside(scope(files.as_deref()), budget)?;

        if let Some(marker) = self.marker(message, reach, vault.root()) {
            vault::write_private(&marker, b"")?;
        }
        Ok(())
    }

    /// What the agent should hear.
    pub(super) fn after(
        &self,
        message: &HookMessage,
        reach: &FileAccesses,
        budget: &Budget,
    ) -> Option<String> {
        let mut reports = Vec::new();

        for folder in &self.vaults {
            let marker = self.marker(message, reach, &vault::resolved(folder));
            let was_begun = marker.is_some_and(|marker| fs::remove_file(marker).is_ok());
            let nearness = self.nearness(reach, folder);
            if !was_begun && !may_change(reach, nearness) {
                continue;
            }

            match self.record(folder, message, reach, budget) {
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
        reach: &FileAccesses,
        budget: &Budget,
    ) -> Result<Option<String>> {
        let vault = (self.open)(folder)?;
        let files = named_files(&vault, reach, budget)?;

        let reader = vault.reader(budget)?;
        let direct = AccessChecker::new(&reader);
        let in_vault =
            |(from, to): &(PathBuf, PathBuf)| direct.vault_path(from).zip(direct.vault_path(to));
        // What `mv A B` meant cannot be told once it has run, and it may have failed.
        let named = reach.moves.iter().filter(|_| reach.line.is_none());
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

    /// After `mv A B; cd ..` a client may name only the folder that the command ended in. So an
    /// empty file tells the second hook that the first saw this call in the vault.
    fn marker(&self, message: &HookMessage, reach: &FileAccesses, root: &Path) -> Option<PathBuf> {
        let id = message.tool_use_id.as_ref()?;
        let changes_folder = reach.line.as_ref()?.contains("cd");

        let name = Version::of(format!("{id} {}", root.display()));
        changes_folder.then(|| self.state_dir.join("clients/calls").join(name.to_string()))
    }
}

/// The files that a call writes, unless it takes a walk to find them.
fn named_files(
    vault: &Vault,
    reach: &FileAccesses,
    budget: &Budget,
) -> Result<Option<Vec<VaultPath>>> {
    if reach.line.is_some() || reach.searched_suffix.is_some() {
        return Ok(None);
    }

    let reader = vault.reader(budget)?;
    let direct = AccessChecker::new(&reader);
    let paths = reach.uses.iter().map(|(path, _)| direct.vault_path(path));
    Ok(Some(paths.flatten().collect()))
}

fn scope(files: Option<&[VaultPath]>) -> ScanScope<'_> {
    files.map_or(ScanScope::Vault, ScanScope::Files)
}
