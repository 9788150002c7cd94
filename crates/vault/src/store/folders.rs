//! Tidying the vault's folders.

use std::io;

use super::{replace, staged};
use crate::files::{Dir, DiskPath};

/// Clears up after a killed write to `files`, which are all in `folder`. Only the holder of the
/// write lock may call this.
pub(crate) fn clear_up(folder: &DiskPath, files: &[DiskPath]) {
    let Ok(handle) = folder.open_folder() else {
        return;
    };
    let entries = handle.entries().into_iter().flatten().flatten();
    let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
    let leftovers: Vec<String> = names
        .filter(|name| name.starts_with(staged::PREFIX))
        .collect();

    for file in files {
        if let Err(cause) = replace::resume(file, &leftovers) {
            let name = file.name().display();
            tracing::warn!("an interrupted write to {name} is not cleared up: {cause}");
        }
    }
    for name in leftovers.iter().filter(|name| !replace::may_be_note(name)) {
        _ = handle.remove_file(name);
    }
}

/// Removes `folder` and the folders in it, each only if it is empty.
pub(crate) fn remove_if_empty(folder: &DiskPath) {
    if let Ok(parent) = folder.parent().open_folder() {
        _ = remove_empty_tree(&parent, folder.name());
    }
}

fn remove_empty_tree(parent: &Dir, name: &std::ffi::OsStr) -> io::Result<()> {
    let folder = parent.open_dir(name)?;
    for entry in folder.entries()?.flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            _ = remove_empty_tree(&folder, &entry.file_name());
        }
    }

    // Windows does not remove a folder that is open.
    drop(folder);
    parent.remove_dir(name)
}
