//! Having a file open while, as far as the system can tell, no other program has.
//!
//! A program that opened the note just before a swap still reads or writes the displaced file.
//! Overwriting that file would show the reader half a note, and mix our text with the writer's.
//! Linux has leases for this, and Windows has share modes. macOS has neither.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, Write};
use std::time::{Duration, Instant, SystemTime};

use cap_std::fs::OpenOptions;

use crate::files::{Dir, flush};

/// The longest wait for other programs to close the file. One that keeps it open for longer, such
/// as a pager, is not in the middle of a read or a save.
const MAX_WAIT: Duration = Duration::from_millis(200);
/// A file under the note's own name can be opened again and again, so a longer wait may never
/// succeed.
#[cfg(unix)]
const MAX_WAIT_FOR_NOTE: Duration = Duration::from_millis(10);
const RETRY_INTERVAL: Duration = Duration::from_micros(500);
const BUFFER_BYTES: usize = 64 << 10;

pub(super) struct Claim {
    file: File,
    is_writable: bool,
    is_exclusive: bool,
}

impl Claim {
    pub fn is_writable(&self) -> bool {
        self.is_writable
    }

    /// Whether it is known that no other program has the file open.
    pub fn is_exclusive(&self) -> bool {
        self.is_exclusive
    }

    /// Whether the file holds `content`, and no other program is waiting to write to it.
    pub fn is_untouched(&self, content: &[u8]) -> io::Result<bool> {
        Ok(self.holds(content)? && !self.has_waiting_writer())
    }

    pub fn read(&self) -> io::Result<Vec<u8>> {
        let mut content = Vec::new();
        self.rewound()?.read_to_end(&mut content)?;
        Ok(content)
    }

    pub fn overwrite(&self, content: &[u8]) -> io::Result<()> {
        if !self.holds(content)? {
            self.rewound()?.write_all(content)?;
            self.file.set_len(content.len() as u64)?;
        }
        flush(&self.file)
    }

    pub fn touch(&self) -> io::Result<()> {
        self.file.set_modified(SystemTime::now())
    }

    /// Windows cannot replace a file that is open, so there the claim ends.
    pub fn kept_through_rename(self) -> Option<Claim> {
        cfg!(unix).then_some(self)
    }

    fn holds(&self, content: &[u8]) -> io::Result<bool> {
        let mut reader = BufReader::with_capacity(BUFFER_BYTES, self.rewound()?);
        let mut rest = content;
        loop {
            let chunk = reader.fill_buf()?;
            let length = chunk.len();
            match rest.strip_prefix(chunk) {
                Some(after) if length > 0 => rest = after,
                Some(after) => return Ok(after.is_empty()),
                None => return Ok(false),
            }
            reader.consume(length);
        }
    }

    fn rewound(&self) -> io::Result<&File> {
        (&self.file).rewind()?;
        Ok(&self.file)
    }

    /// Opens the file for writing too, if its permissions allow that.
    fn open(folder: &Dir, name: &OsStr) -> io::Result<Claim> {
        let open = |is_writable| {
            let file = folder.open_with(name, OpenOptions::new().read(true).write(is_writable))?;
            io::Result::Ok(Claim {
                file: file.into_std(),
                is_writable,
                is_exclusive: false,
            })
        };
        open(true).or_else(|cause| match cause.kind() {
            ErrorKind::PermissionDenied => open(false),
            _ => Err(cause),
        })
    }
}

/// Repeats `attempt` while it says that another program has the file open.
#[cfg_attr(not(any(target_os = "linux", windows)), expect(dead_code))]
fn until_alone<T>(
    max_wait: Duration,
    mut attempt: impl FnMut() -> io::Result<T>,
    is_shared: fn(&io::Error) -> bool,
) -> io::Result<T> {
    let started = Instant::now();
    loop {
        match attempt() {
            Err(cause) if is_shared(&cause) && started.elapsed() < max_wait => {
                std::thread::sleep(RETRY_INTERVAL);
            }
            outcome => return outcome,
        }
    }
}

#[cfg(unix)]
impl Claim {
    /// Claims a note. Programs that open it meanwhile wait until the claim ends.
    pub fn on_note(folder: &Dir, name: &OsStr) -> io::Result<Claim> {
        Ok(Claim::open(folder, name)?.leased(MAX_WAIT_FOR_NOTE))
    }

    /// Claims a temporary file.
    pub fn on_temporary(folder: &Dir, name: &OsStr) -> io::Result<Claim> {
        Ok(Claim::open(folder, name)?.leased(MAX_WAIT))
    }

    /// The claim on a note, if that is the file which now has the temporary `name`.
    pub fn followed_to(self, folder: &Dir, name: &OsStr) -> Option<Claim> {
        let own = std::os::unix::fs::MetadataExt::ino(&self.file.metadata().ok()?);
        let named = cap_std::fs::MetadataExt::ino(&folder.symlink_metadata(name).ok()?);
        (own == named).then(|| self.leased(MAX_WAIT))
    }

    fn leased(mut self, max_wait: Duration) -> Claim {
        self.is_exclusive = self.is_exclusive || lease::take(&self.file, max_wait);
        self
    }

    fn has_waiting_writer(&self) -> bool {
        self.is_exclusive && lease::is_wanted_by_writer(&self.file)
    }
}

#[cfg(windows)]
impl Claim {
    /// Opens a note without shutting others out, whose own opening would fail instead of waiting.
    /// It fails if one of them would not let the note be replaced.
    pub fn on_note(folder: &Dir, name: &OsStr) -> io::Result<Claim> {
        const GENERIC_READ: u32 = 0x8000_0000;
        const DELETE: u32 = 0x0001_0000;

        let mut options = OpenOptions::new();
        cap_std::fs::OpenOptionsExt::access_mode(options.read(true), GENERIC_READ | DELETE);
        Ok(Claim {
            file: folder.open_with(name, &options)?.into_std(),
            is_writable: false,
            is_exclusive: false,
        })
    }

    /// Claims a temporary file.
    pub fn on_temporary(folder: &Dir, name: &OsStr) -> io::Result<Claim> {
        let mut options = OpenOptions::new();
        cap_std::fs::OpenOptionsExt::share_mode(options.read(true).write(true), 0);

        match until_alone(
            MAX_WAIT,
            || folder.open_with(name, &options),
            crate::files::is_open_elsewhere,
        ) {
            Ok(file) => Ok(Claim {
                file: file.into_std(),
                is_writable: true,
                is_exclusive: true,
            }),
            Err(_) => Claim::open(folder, name),
        }
    }

    pub fn followed_to(self, _: &Dir, _: &OsStr) -> Option<Claim> {
        None
    }

    fn has_waiting_writer(&self) -> bool {
        false
    }
}

/// A write lease is granted only while nobody else has the file open, and ends when it is closed.
#[cfg(target_os = "linux")]
mod lease {
    use std::fs::File;
    use std::io::{self, ErrorKind};
    use std::os::fd::AsRawFd;
    use std::time::Duration;

    use libc::c_int;

    const F_SETSIG: c_int = 10;
    /// These file systems give the same answer when their server grants no lease at all.
    const NETWORK_DISKS: [u32; 3] = [NFS, CIFS, SMB2];
    const NFS: u32 = 0x6969;
    const CIFS: u32 = 0xff53_4d42;
    const SMB2: u32 = 0xfe53_4d42;

    /// `false` also for another user's file, and on a disk without leases.
    pub fn take(file: &File, max_wait: Duration) -> bool {
        let disk = rustix::fs::fstatfs(file).map(|disk| disk.f_type as u32);
        if disk.is_ok_and(|kind| NETWORK_DISKS.contains(&kind)) {
            return false;
        }

        let attempt = || {
            // The holder is signalled when another program opens the file. SIGIO would end this
            // process, and SIGURG is ignored.
            control(file, F_SETSIG, libc::SIGURG)?;
            control(file, libc::F_SETLEASE, libc::F_WRLCK)
        };
        super::until_alone(max_wait, attempt, |cause| {
            cause.kind() == ErrorKind::WouldBlock
        })
        .is_ok()
    }

    /// While a lease is being broken, the system gives the kind that the other program would allow.
    pub fn is_wanted_by_writer(file: &File) -> bool {
        control(file, libc::F_GETLEASE, 0).is_ok_and(|kind| kind == libc::F_UNLCK)
    }

    #[expect(unsafe_code)]
    fn control(file: &File, command: c_int, argument: c_int) -> io::Result<c_int> {
        // SAFETY: the descriptor is open, and each command here takes a number, not a pointer.
        match unsafe { libc::fcntl(file.as_raw_fd(), command, argument) } {
            -1 => Err(io::Error::last_os_error()),
            answer => Ok(answer),
        }
    }
}

#[cfg(all(unix, not(target_os = "linux")))]
mod lease {
    use std::fs::File;

    pub fn take(_: &File, _: std::time::Duration) -> bool {
        false
    }

    pub fn is_wanted_by_writer(_: &File) -> bool {
        false
    }
}
