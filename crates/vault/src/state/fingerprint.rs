//! What a vault is known by besides its path. Nothing is written into the vault for this.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use protocol::Version;
use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::files::Identity;

const MAX_NAMES: usize = 32;

/// These fields are a stored format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct VaultFingerprint {
    path: String,
    inode: u64,
    /// When the folder was made, in nanoseconds since 1970, if the disk tells.
    created: Option<String>,
    created_may_drift: bool,
    /// The name of Obsidian's folder in it, if there is one.
    pub config_dir: Option<String>,
    /// A hash of the plugin's token, which a backup or a copy has too.
    token: Option<Version>,
    /// Some of the files and folders at its top.
    names: Vec<String>,
}

impl VaultFingerprint {
    pub fn of(root: &Path, identity: &Identity, config: &Config) -> VaultFingerprint {
        let entries = fs::read_dir(root).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<String> = names
            .filter(|name| !name.starts_with('.'))
            .take(MAX_NAMES)
            .collect();
        names.sort();

        let settings = config.saved_settings().ok().flatten().unwrap_or_default();
        let config_dir = config
            .folder()
            .file_name()
            .filter(|_| config.folder().is_dir());
        VaultFingerprint {
            path: root.to_string_lossy().into_owned(),
            inode: identity.inode,
            created: nanoseconds(identity.created),
            created_may_drift: identity.created_may_drift,
            config_dir: config_dir.map(|name| name.to_string_lossy().into_owned()),
            token: (!settings.token.is_empty()).then(|| Version::of(settings.token)),
            names,
        }
    }

    /// Whether the folder has neither notes nor settings, like a mount point without its disk.
    pub fn is_bare(&self) -> bool {
        self.names.is_empty() && self.config_dir.is_none()
    }

    pub fn has_path_of(&self, other: &VaultFingerprint) -> bool {
        self.path == other.path
    }

    /// Whether the folder that is `now` at `root` is this very folder, under any path.
    pub fn is_same_folder(&self, now: &VaultFingerprint, root: &Path) -> bool {
        // An inode's number is used again, so without a creation time it proves too little.
        let is_as_old = self.created.is_some() && self.created == now.created;
        let is_age_unknown = |it: &VaultFingerprint| it.created.is_none() || it.created_may_drift;
        let looks_alike = || {
            self.shares_names_with(root)
                || (self.has_path_of(now) && self.config_dir.is_some() && now.config_dir.is_some())
        };

        let is_same = self.inode == now.inode
            && (is_as_old || (is_age_unknown(self) && is_age_unknown(now) && looks_alike()));
        is_same && (self.has_path_of(now) || !self.is_snapshot_source_of(root))
    }

    /// Whether the folder that is `now` at `root` holds this vault or a copy of it.
    pub fn has_same_content(&self, now: &VaultFingerprint, root: &Path) -> bool {
        match (&self.token, &now.token) {
            (Some(then), Some(now)) => then == now,
            _ if self.names.is_empty() => !now.is_bare(),
            _ => self.shares_names_with(root),
        }
    }

    /// Whether this vault has been moved to another disk, where it is `now`. A disk that is only
    /// unplugged takes the folder above the vault with it, or leaves it empty.
    pub fn has_moved_to(&self, now: &VaultFingerprint) -> bool {
        let old = PathBuf::from(&self.path);
        let has_entries =
            |folder: &Path| fs::read_dir(folder).is_ok_and(|mut it| it.next().is_some());
        let is_gone = !old.exists() && old.parent().is_some_and(has_entries);
        is_gone && self.token.is_some() && self.token == now.token
    }

    fn shares_names_with(&self, root: &Path) -> bool {
        let left = self.names.iter().filter(|name| root.join(name).exists());
        left.count() * 2 >= self.names.len().max(1)
    }

    /// A snapshot or a clone of a disk keeps inodes and times, but is another device.
    fn is_snapshot_source_of(&self, root: &Path) -> bool {
        match (Identity::of(Path::new(&self.path)), Identity::of(root)) {
            (Ok(source), Ok(copy)) => source.inode == copy.inode && source.device != copy.device,
            _ => false,
        }
    }
}

/// As text, since not every reader of JSON keeps so large a number exact.
fn nanoseconds(time: Option<SystemTime>) -> Option<String> {
    let since_1970 = time?.duration_since(SystemTime::UNIX_EPOCH).ok()?;
    (!since_1970.is_zero()).then(|| since_1970.as_nanos().to_string())
}
