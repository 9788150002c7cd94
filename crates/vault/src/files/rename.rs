//! Renames that never destroy what is at the new name.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};

use super::Dir;

/// Swaps two names in one instant. The error is `Unsupported` where the system or the disk cannot.
pub(crate) fn exchange(folder: &Dir, one: &OsStr, other: &OsStr) -> io::Result<()> {
    rename_with(Manner::Exchange, folder, one, folder, other)
}

/// Fails with `AlreadyExists` if the new name is taken.
pub(crate) fn rename_if_free(
    old_folder: &Dir,
    old_name: &OsStr,
    new_folder: &Dir,
    new_name: &OsStr,
) -> io::Result<()> {
    match rename_with(
        Manner::NoReplace,
        old_folder,
        old_name,
        new_folder,
        new_name,
    ) {
        Err(cause) if cause.kind() == ErrorKind::Unsupported => {}
        renamed => return renamed,
    }

    if new_folder.symlink_metadata(new_name).is_ok() {
        return Err(ErrorKind::AlreadyExists.into());
    }
    old_folder.rename(old_name, new_folder, new_name)
}

enum Manner {
    Exchange,
    NoReplace,
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn rename_with(
    manner: Manner,
    old_folder: &Dir,
    old_name: &OsStr,
    new_folder: &Dir,
    new_name: &OsStr,
) -> io::Result<()> {
    use rustix::fs::{RenameFlags, renameat_with};
    use rustix::io::Errno;

    let flags = match manner {
        Manner::Exchange => RenameFlags::EXCHANGE,
        Manner::NoReplace => RenameFlags::NOREPLACE,
    };
    match renameat_with(old_folder, old_name, new_folder, new_name, flags) {
        // A container's seccomp filter answers `PERM`. A real denial recurs in the retry without
        // flags.
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP | Errno::PERM) => {
            Err(ErrorKind::Unsupported.into())
        }
        renamed => Ok(renamed?),
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn rename_with(_: Manner, _: &Dir, _: &OsStr, _: &Dir, _: &OsStr) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}
