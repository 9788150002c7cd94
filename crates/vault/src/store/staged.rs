//! New content that is written beside its place, so that no name ever holds half a file.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind, Write};

use cap_std::fs::OpenOptions;

use crate::files::{Dir, flush, rename_if_free, while_in_use};

/// A dot name, so that Obsidian and the index pass over it.
pub(super) const PREFIX: &str = ".my-bridge-tmp-";

pub(super) fn random_part() -> String {
    hex::encode(rand::random::<[u8; 6]>())
}

/// Makes the file `name`, whole and durably. Fails if that name is taken.
pub(super) fn create(folder: &Dir, name: &OsStr, bytes: &[u8]) -> io::Result<()> {
    let temporary = format!("{PREFIX}{}", random_part());
    let created = folder
        .open_with(&temporary, OpenOptions::new().write(true).create_new(true))
        .and_then(|file| fill(&file.into_std(), bytes))
        .and_then(|()| while_in_use(|| place(folder, temporary.as_ref(), name)));

    _ = folder.remove_file(&temporary);
    created
}

/// A hard link refuses a name that is taken in the same instant as it takes it. FAT, some SMB
/// shares and cloud folders have no hard links.
fn place(folder: &Dir, temporary: &OsStr, name: &OsStr) -> io::Result<()> {
    match folder.hard_link(temporary, folder, name) {
        Err(cause) if cause.kind() != ErrorKind::AlreadyExists => {
            rename_if_free(folder, temporary, folder, name)
        }
        linked => linked,
    }
}

/// Makes a temporary file durably. Nobody else may read it until `set_up` has let them.
pub(super) fn write_private(
    folder: &Dir,
    name: &str,
    bytes: &[u8],
    set_up: impl FnOnce(&File),
) -> io::Result<()> {
    let mut options = OpenOptions::new();
    options.write(true).create_new(true);
    #[cfg(unix)]
    cap_std::fs::OpenOptionsExt::mode(&mut options, 0o600);

    let file = folder.open_with(name, &options)?.into_std();
    set_up(&file);
    fill(&file, bytes)
}

fn fill(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    file.write_all(bytes)?;
    flush(file)
}
