//! A vault's own folder in the state folder, and whether the vault is really there.
//!
//! A path alone does not tell. A vault can be renamed or restored from a backup, and its path can
//! lead to an empty mount point or to another vault. History, a crash record and the owner's limits
//! must follow the vault, and must never be applied to anything else.

mod fingerprint;
mod known;
mod last_limits;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use fingerprint::VaultFingerprint;
use last_limits::LastLimits;
use notes::{Error, Result, bail, error};
use parking_lot::Mutex;
use protocol::settings::Settings;

use crate::config::Config;
use crate::files::Identity;

pub(crate) struct VaultState {
    root: PathBuf,
    /// The folder that has one for each vault.
    all: PathBuf,
    folder: PathBuf,
    /// The folder that was last found to hold this vault.
    confirmed: Mutex<Option<Identity>>,
    last_limits: LastLimits,
}

impl VaultState {
    /// Finds the state of the vault at `root`, or of the one that belongs there. It writes nothing.
    pub fn find(state_dir: &Path, root: &Path, config: &Config) -> Result<VaultState> {
        let identity = Identity::of(root).map_err(|_| gone(root))?;
        let all = state_dir.join("vaults");
        let now = VaultFingerprint::of(root, &identity, config);
        let folder = known::recognise(&all, root, &now).folder;

        Ok(VaultState {
            root: root.to_owned(),
            all,
            last_limits: LastLimits::new(&folder),
            folder,
            confirmed: Mutex::default(),
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// What tells this vault from all others that share the state folder.
    pub fn id(&self) -> String {
        let name = self.folder.file_name().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    /// The name that Obsidian's folder had when the vault was last seen.
    pub fn last_config_dir(&self) -> Option<String> {
        known::read(&self.folder)?.config_dir
    }

    /// Fails unless the vault's path leads to this vault. While nothing changes, it takes one `stat`.
    pub fn check_present(&self, config: &Config) -> Result<()> {
        let identity = Identity::of(&self.root).map_err(|_| gone(&self.root))?;
        let mut confirmed = self.confirmed.lock();
        if confirmed.is_some_and(|confirmed| confirmed.is_same_as(&identity)) {
            return Ok(());
        }

        let now = VaultFingerprint::of(&self.root, &identity, config);
        let found = known::recognise(&self.all, &self.root, &now);
        if found.is_absent || (confirmed.is_some() && now.is_bare() && found.folder == self.folder)
        {
            return Err(self.absent());
        }
        if found.folder != self.folder {
            bail!(
                Conflict,
                "{} holds another vault than when this server started; restart the server",
                self.root.display()
            );
        }

        *confirmed = Some(identity);
        // Until something is written there, it may be the mount point of a vault not yet seen.
        if !now.is_bare() {
            self.save(now);
        }
        Ok(())
    }

    /// Brings the stored fingerprint up to date. The vault must have been found present.
    pub fn refresh(&self, config: &Config) {
        let confirmed = *self.confirmed.lock();
        if let Some(identity) = confirmed {
            self.save(VaultFingerprint::of(&self.root, &identity, config));
        }
    }

    /// The plugin's settings, or the limits that they last had if their file is gone.
    pub fn settings(&self, config: &Config) -> Result<Settings> {
        let Some(settings) = config.saved_settings()? else {
            return self.last_limits.recall();
        };
        self.remember(&settings);
        Ok(settings)
    }

    /// Takes these for the last known limits.
    pub fn remember(&self, settings: &Settings) {
        self.last_limits.remember(settings);
    }

    /// Ignores a failure: reads work without a state folder, and a write reports the problem
    /// itself.
    fn save(&self, fingerprint: VaultFingerprint) {
        if let Err(cause) = known::save(&self.folder, fingerprint) {
            tracing::debug!("the vault's fingerprint was not saved: {cause}");
        }
    }

    fn absent(&self) -> Error {
        error!(
            Conflict,
            "{} does not hold the vault that it held before; mount its disk or move it back, and \
             try again. If it is a new vault, open it in Obsidian once or give it a .obsidian folder",
            self.root.display()
        )
    }
}

fn gone(root: &Path) -> Error {
    error!(
        Conflict,
        "the vault's folder {} is gone; mount its disk, or restart the server with its new path",
        root.display()
    )
}
