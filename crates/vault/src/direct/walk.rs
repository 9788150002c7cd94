//! A directory walk that can stop at its first match, and that includes the dot folders which the
//! index skips.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use notes::path;

/// Whether to go into the entry that was just visited, if it is a folder.
#[derive(PartialEq)]
pub(super) enum Descend {
    Yes,
    No,
}

impl Descend {
    pub fn unless_dotted(name: &str) -> Descend {
        if path::name(name).starts_with('.') {
            Descend::No
        } else {
            Descend::Yes
        }
    }
}

/// Visits all that is below `folder`, whose name in the vault is `name`, with its own name and its
/// place on disk. Gives the symlinks that it met, and follows none.
pub(super) fn below(
    folder: &Path,
    name: &str,
    visit: &mut dyn FnMut(&str, &Path) -> ControlFlow<(), Descend>,
) -> ControlFlow<(), Vec<PathBuf>> {
    let mut symlinks = Vec::new();
    let mut folders = vec![(folder.to_owned(), name.to_owned())];

    while let Some((folder, name)) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let inner = path::join(&name, &entry.file_name().to_string_lossy());
            let disk = entry.path();
            let descend = visit(&inner, &disk)?;

            match entry.file_type() {
                Ok(kind) if kind.is_symlink() => symlinks.push(disk),
                Ok(kind) if kind.is_dir() && descend == Descend::Yes => folders.push((disk, inner)),
                _ => {}
            }
        }
    }
    ControlFlow::Continue(symlinks)
}
