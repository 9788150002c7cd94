//! What reversing an operation restores besides the files' bytes: folders, the spelling of names,
//! permissions, and the identity of what it trashed.

use std::collections::BTreeSet;

use notes::path::{self, VaultPath};

use crate::files::{DiskPath, Files, Identity};
use crate::history::UndoMetadata;
use crate::plan::{Plan, Step};
use crate::reading::Parts;
use crate::store::{folders, trash};

/// What `plan` is about to change besides bytes.
pub(super) fn left_by(files: &Files, plan: &Plan) -> UndoMetadata {
    let mut metadata = UndoMetadata {
        new_folders: missing_folders(files, plan),
        ..UndoMetadata::default()
    };

    for step in plan.steps() {
        let (Step::Move { from: path, .. } | Step::Trash { path, .. }) = step else {
            continue;
        };
        let Ok(place) = files.locate(path) else {
            continue;
        };

        if let Some(name) = place.disk.name().to_str()
            && name != path.name()
        {
            metadata
                .spellings
                .push(path::join(path::parent(path), name));
        }
        if let Step::Trash { .. } = step {
            let inode = Identity::of(&place.disk.full()).ok().map(|it| it.inode);
            metadata
                .inodes
                .extend(inode.map(|inode| (path.clone(), inode)));
            metadata
                .modes
                .extend(mode_of(&place.disk).map(|mode| (path.clone(), mode)));
        }
    }
    metadata
}

/// The outermost folders that the plan will have to make.
fn missing_folders(files: &Files, plan: &Plan) -> Vec<VaultPath> {
    let paths = plan.steps().iter().flat_map(Step::paths);
    let folders: BTreeSet<VaultPath> = paths.filter_map(VaultPath::parent).collect();
    let is_missing =
        |folder: &VaultPath| files.locate(folder).is_ok_and(|place| !place.disk.exists());

    let mut outermost = BTreeSet::new();
    for folder in folders {
        let upwards = std::iter::successors(Some(folder), VaultPath::parent);
        outermost.extend(upwards.take_while(is_missing).last());
    }
    Vec::from_iter(outermost)
}

/// Restores the metadata after an operation's steps were reversed. Failures are ignored.
pub(super) fn restore(parts: &Parts, metadata: &UndoMetadata) {
    for folder in &metadata.new_folders {
        if let Ok(place) = parts.files.locate(folder) {
            folders::remove_if_empty(&place.disk);
        }
    }
    trash::reinstate(&parts.files, &metadata.inodes);
    for path in metadata.inodes.keys() {
        parts.index.mark_stale(path);
    }
    for spelled in &metadata.spellings {
        restore_spelling(parts, spelled);
    }
    for (path, &mode) in &metadata.modes {
        if let Some(file) = parts.files.exactly(path) {
            set_mode(&file, mode);
        }
    }
}

/// Both stores write NFC names. To Obsidian the two forms are one path, so it need not be asked.
fn restore_spelling(parts: &Parts, spelled: &str) {
    let Ok(path) = VaultPath::from_listing(spelled) else {
        return;
    };
    let Some(file) = parts.files.exactly(&path) else {
        return;
    };
    let Ok(folder) = file.parent().open_folder() else {
        return;
    };

    let name = path::name(spelled);
    if folder.symlink_metadata(name).is_err() && folder.rename(file.name(), &folder, name).is_ok() {
        parts.index.mark_stale(&path);
    }
}

#[cfg(unix)]
fn mode_of(file: &DiskPath) -> Option<u32> {
    use std::os::unix::fs::PermissionsExt;

    Some(file.full().metadata().ok()?.permissions().mode() & 0o777)
}

#[cfg(unix)]
fn set_mode(file: &DiskPath, mode: u32) {
    use std::os::unix::fs::PermissionsExt;

    _ = file
        .open_file()
        .and_then(|file| file.set_permissions(PermissionsExt::from_mode(mode)));
}

#[cfg(not(unix))]
fn mode_of(_: &DiskPath) -> Option<u32> {
    None
}

#[cfg(not(unix))]
fn set_mode(_: &DiskPath, _: u32) {}
