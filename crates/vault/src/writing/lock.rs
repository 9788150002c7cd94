//! The write lock, which all servers on one vault share.
//!
//! A file in the vault is what works between users and across a network. But `git clean` may remove
//! it in mid-write, and the next server would lock a new one. So on Unix the vault's folder is
//! locked too, and on Windows the file cannot be removed while it is open.

use std::fs::{File, OpenOptions, TryLockError};
use std::io;
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use notes::{Error, Result, bail};
use query::Budget;

use crate::files::io_error;

const LOCK_FILE: &str = ".my-bridge.lock";
const MAX_WAIT: Duration = Duration::from_secs(30);
/// How often a waiting call looks whether it has been cancelled.
const CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// Held until its files are closed, which the system also does for a process that is killed.
pub(crate) struct Lock {
    _file: File,
    _folder: Option<File>,
}

impl Lock {
    pub fn take(root: &Path, budget: &Budget) -> Result<Lock> {
        let deadline = Instant::now() + MAX_WAIT;

        // Windows and some network disks cannot lock a folder.
        let folder = match File::open(root) {
            Ok(folder) => locked(folder, deadline, budget)?.ok(),
            Err(_) => None,
        };

        let file = open(&root.join(LOCK_FILE)).map_err(failed)?;
        Ok(Lock {
            _file: locked(file, deadline, budget)?.map_err(failed)?,
            _folder: folder,
        })
    }
}

/// Waits for the lock on `file`. The outer error is a timeout or cancellation, and the inner one is
/// from the system.
fn locked(file: File, deadline: Instant, budget: &Budget) -> Result<io::Result<File>> {
    match file.try_lock() {
        Ok(()) => return Ok(Ok(file)),
        Err(TryLockError::Error(cause)) => return Ok(Err(cause)),
        Err(TryLockError::WouldBlock) => {}
    }

    // A blocking lock is fairer than polling but cannot be cancelled, so it runs on its own thread.
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(file.lock().map(|()| file)));

    while Instant::now() < deadline {
        budget.check()?;
        if let Ok(outcome) = receiver.recv_timeout(CHECK_INTERVAL) {
            return Ok(outcome);
        }
    }
    bail!(
        Conflict,
        "another server has been writing to this vault for 30 s; try again"
    )
}

/// A server that runs as another user may own the file. On a local disk, reading is enough to lock it.
fn open(path: &Path) -> io::Result<File> {
    let for_writing = options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path);
    for_writing.or_else(|cause| options().read(true).open(path).map_err(|_| cause))
}

#[cfg(windows)]
fn options() -> OpenOptions {
    const SHARE_READ_AND_WRITE: u32 = 0b11;

    let mut options = File::options();
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, SHARE_READ_AND_WRITE);
    options
}

#[cfg(not(windows))]
fn options() -> OpenOptions {
    File::options()
}

fn failed(cause: io::Error) -> Error {
    io_error("the vault's lock file", &cause)
}
