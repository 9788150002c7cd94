//! The vaults that the state folder knows, and which of them a folder holds.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use protocol::Version;
use serde::{Deserialize, Serialize};

use super::fingerprint::VaultFingerprint;
use crate::files::{while_in_use, write_private};

const FILE: &str = "vault.json";
const FORMAT_VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct StoredFingerprint {
    version: u64,
    #[serde(flatten)]
    fingerprint: VaultFingerprint,
}

/// Which vault a folder holds.
pub(super) struct Recognition {
    /// The vault's own folder in the state folder, which need not exist yet.
    pub folder: PathBuf,
    /// Whether that vault belongs at this path, but is not there now.
    pub is_absent: bool,
}

/// `all` is the folder that has one folder for each vault, and `now` describes `root`.
pub(super) fn recognise(all: &Path, root: &Path, now: &VaultFingerprint) -> Recognition {
    let known = known_in(all);
    let find = |fits: &dyn Fn(&Path, &VaultFingerprint) -> bool| {
        let found = known.iter().find(|(folder, then)| fits(folder, then));
        found.map(|(folder, _)| folder.clone())
    };
    let present = |folder| Recognition {
        folder,
        is_absent: false,
    };
    let absent = |folder| Recognition {
        folder,
        is_absent: true,
    };

    let is_here = |then: &VaultFingerprint| then.has_path_of(now);
    let is_same_folder = |then: &VaultFingerprint| then.is_same_folder(now, root);
    let is_restored = |then: &VaultFingerprint| is_here(then) && then.has_same_content(now, root);

    // Stray files in a mount point do not make it a vault.
    let is_missed =
        |then: &VaultFingerprint| is_here(then) && !is_same_folder(then) && !is_restored(then);
    if now.config_dir.is_none()
        && let Some(folder) = find(&|_, then| is_missed(then) && then.config_dir.is_some())
    {
        return absent(folder);
    }
    if let Some(folder) = find(&|_, then| is_here(then) && is_same_folder(then)) {
        return present(folder);
    }

    // State without a fingerprint belongs to whatever has its path.
    let by_path = all.join(Version::of(root.as_os_str().as_encoded_bytes()).to_string());
    let is_unclaimed = known.iter().all(|(folder, _)| *folder != by_path);
    if is_unclaimed && has_journal(&by_path) {
        return Recognition {
            folder: by_path,
            is_absent: now.is_bare(),
        };
    }

    // Crash recovery must run only on the files where the crash happened, and this folder may be a
    // copy of them.
    let has_moved = |folder: &Path, then: &VaultFingerprint| {
        then.has_moved_to(now) && !folder.join("pending").exists()
    };
    if let Some(folder) = find(&|_, then| is_same_folder(then))
        .or_else(|| find(&|_, then| is_restored(then)))
        .or_else(|| find(&has_moved))
    {
        return present(folder);
    }

    match find(&|_, then| is_here(then)) {
        Some(folder) if now.config_dir.is_none() => absent(folder),
        _ => present(first_unclaimed(&by_path, &known)),
    }
}

/// `by_path`, or else that with a number, so that servers which start together choose alike.
fn first_unclaimed(by_path: &Path, known: &[(PathBuf, VaultFingerprint)]) -> PathBuf {
    let mut folder = by_path.to_owned();
    let mut number = 1;
    while known.iter().any(|(claimed, _)| *claimed == folder) {
        number += 1;
        folder = by_path.with_extension(number.to_string());
    }
    folder
}

fn has_journal(folder: &Path) -> bool {
    ["history", "pending", "waiting"]
        .iter()
        .any(|name| folder.join(name).exists())
}

fn known_in(all: &Path) -> Vec<(PathBuf, VaultFingerprint)> {
    let entries = fs::read_dir(all).into_iter().flatten().flatten();
    let mut known: Vec<_> = entries
        .filter_map(|entry| Some((entry.path(), read(&entry.path())?)))
        .collect();
    known.sort_by(|(a, _), (b, _)| a.cmp(b));
    known
}

/// The fingerprint in a vault's own folder.
pub(super) fn read(folder: &Path) -> Option<VaultFingerprint> {
    let json = while_in_use(|| fs::read(folder.join(FILE))).ok()?;
    let stored: StoredFingerprint = serde_json::from_slice(&json).ok()?;
    Some(stored.fingerprint)
}

pub(super) fn save(folder: &Path, fingerprint: VaultFingerprint) -> io::Result<()> {
    if read(folder).as_ref() == Some(&fingerprint) {
        return Ok(());
    }

    let stored = StoredFingerprint {
        version: FORMAT_VERSION,
        fingerprint,
    };
    write_private(&folder.join(FILE), &serde_json::to_vec(&stored)?)
}
