//! File operations that some systems refuse for a moment, or do only in part.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

const SHARING_VIOLATION: i32 = 32;
const WAITS_IN_MS: [u64; 6] = [10, 30, 100, 300, 600, 1000];

/// On Windows, a virus scanner or sync tool that has a file open blocks others for a moment.
///
/// Whoever has it open may also be changing it, so `attempt` must make its own checks again.
pub(crate) fn while_in_use<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retrying(attempt, is_in_use)
}

/// As [`while_in_use`], for opening a file to read it. There a denial is final.
pub(super) fn while_open_elsewhere<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retrying(attempt, is_open_elsewhere)
}

fn retrying<T>(
    mut attempt: impl FnMut() -> io::Result<T>,
    may_pass: fn(&io::Error) -> bool,
) -> io::Result<T> {
    for wait in WAITS_IN_MS {
        match attempt() {
            Err(cause) if may_pass(&cause) => std::thread::sleep(Duration::from_millis(wait)),
            outcome => return outcome,
        }
    }
    attempt()
}

/// The error that [`while_in_use`] waits out.
pub(crate) fn in_use() -> io::Error {
    if cfg!(windows) {
        io::Error::from_raw_os_error(SHARING_VIOLATION)
    } else {
        io::ErrorKind::ResourceBusy.into()
    }
}

/// Replacing a file that is open is reported as a plain denial.
pub(crate) fn is_in_use(cause: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;

    is_open_elsewhere(cause) || (cfg!(windows) && cause.raw_os_error() == Some(ACCESS_DENIED))
}

/// Whether Windows says that another program has the file open.
pub(crate) fn is_open_elsewhere(cause: &io::Error) -> bool {
    const LOCK_VIOLATION: i32 = 33;

    cfg!(windows)
        && matches!(
            cause.raw_os_error(),
            Some(SHARING_VIOLATION | LOCK_VIOLATION)
        )
}

/// Makes a file's content durable.
pub(crate) fn flush(file: &File) -> io::Result<()> {
    let flushed = file.sync_all();

    // On macOS that asks the drive itself, which a network share cannot do. It has the plain flush.
    #[cfg(target_os = "macos")]
    if flushed.is_err() {
        use rustix::io::Errno;

        let cause = flushed.as_ref().err().and_then(Errno::from_io_error);
        if matches!(
            cause,
            Some(Errno::NOTSUP | Errno::OPNOTSUPP | Errno::INVAL | Errno::NOTTY)
        ) {
            return Ok(rustix::fs::fsync(file)?);
        }
    }
    flushed
}

/// Makes renames in `folder` durable. Windows and some network disks cannot, and say so by failing.
pub(crate) fn flush_folder(folder: &Path) {
    _ = File::open(folder).and_then(|folder| flush(&folder));
}

#[cfg(test)]
mod tests {
    use std::io::ErrorKind;

    use super::*;

    #[test]
    fn only_a_failure_that_may_pass_is_tried_again() {
        let mut outcomes = [
            ErrorKind::ResourceBusy,
            ErrorKind::NotFound,
            ErrorKind::Other,
        ]
        .into_iter();
        let attempt = || Err::<(), _>(outcomes.next().unwrap().into());

        let last = retrying(attempt, |cause| cause.kind() == ErrorKind::ResourceBusy);
        assert_eq!(last.unwrap_err().kind(), ErrorKind::NotFound);
    }
}
