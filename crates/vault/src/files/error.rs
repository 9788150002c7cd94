//! The system's errors, in words for an agent.

use std::io::{self, ErrorKind};

use notes::{Error, error};

use super::system::is_open_elsewhere;

pub(crate) fn io_error(path: &str, cause: &io::Error) -> Error {
    match cause.kind() {
        _ if is_open_elsewhere(cause) => error!(
            Conflict,
            "{path} is open in another program; close it there, or try again shortly"
        ),
        // Windows says the same when the file is only open elsewhere.
        ErrorKind::PermissionDenied if cfg!(windows) => error!(
            Forbidden,
            "the system denies access to {path} ({cause}); close it if another program has it open, or check its permissions"
        ),
        ErrorKind::NotFound => error!(NotFound, "{path} is not there; check the path"),
        ErrorKind::AlreadyExists => error!(Exists, "{path} already exists; choose another path"),
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => error!(
            Forbidden,
            "the system denies access to {path} ({cause}); check its permissions"
        ),
        ErrorKind::StorageFull => error!(
            Internal,
            "the disk is full, so {path} cannot be written; free some space"
        ),
        _ => error!(
            Internal,
            "{path} cannot be used ({cause}); check the file and its disk"
        ),
    }
}
