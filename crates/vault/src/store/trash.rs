//! The vault's own trash folder.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use notes::path::{self, VaultPath};

use super::replace;
use crate::files::{self, DiskPath, Files, Identity};

const TRASH: &str = ".trash";
/// How much of a long name is kept when a number is added to it.
const MAX_NUMBERED_STEM_BYTES: usize = 200;

/// The file's own name, or else `Name 2.md`, `Name 3.md` and so on.
pub(super) fn free_name(files: &Files, path: &VaultPath) -> DiskPath {
    let trash = files.top().join(TRASH);
    let (stem, extension) = path.name().split_at(path::stem(path).len());
    let stem = &stem[..stem.floor_char_boundary(MAX_NUMBERED_STEM_BYTES)];

    let mut candidate = trash.join(path.name());
    let mut number = 1;
    while candidate.exists() {
        number += 1;
        candidate = trash.join(format!("{stem} {number}{extension}"));
    }
    candidate
}

/// Undo recreates a trashed file. If the trash still has the original, identified by inode and
/// content, this puts the original back, with its creation time and attributes.
pub(crate) fn reinstate(files: &Files, inodes: &BTreeMap<VaultPath, u64>) {
    if inodes.is_empty() {
        return;
    }

    let trash = files.top().join(TRASH);
    let entries = trash.full().read_dir().into_iter().flatten().flatten();
    let with_inode = |entry: std::fs::DirEntry| {
        Some((
            Identity::of(&entry.path()).ok()?.inode,
            entry.file_name().into(),
        ))
    };
    let by_inode: HashMap<u64, PathBuf> = entries.filter_map(with_inode).collect();

    for (path, inode) in inodes {
        let (Some(name), Some(file)) = (by_inode.get(inode), files.exactly(path)) else {
            continue;
        };
        let trashed = trash.join(name);

        let is_same = match (files::read(path, &trashed), files::read(path, &file)) {
            (Ok(then), Ok(now)) => then == now,
            _ => false,
        };
        if is_same && let Err(cause) = replace::reinstate(&file, &trashed) {
            tracing::debug!("{path} is back, but as a new file: {cause}");
        }
    }
    files.note_own_changes(inodes.keys());
}
