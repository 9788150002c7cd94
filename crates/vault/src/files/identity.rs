//! What the disk knows a file or folder by, whatever its name.

use std::fs::Metadata;
use std::io;
use std::path::Path;
use std::time::SystemTime;

#[derive(Clone, Copy)]
pub(crate) struct Identity {
    /// The number of its disk, which can change at each mount.
    pub device: u64,
    /// Its number on that disk. FAT and some network disks give a new one at each mount.
    pub inode: u64,
    pub created: Option<SystemTime>,
    /// Wine and some shares give the time of the last change where they know no creation time.
    pub created_may_drift: bool,
    /// How many hard links it has.
    pub names: u64,
}

impl Identity {
    #[cfg(unix)]
    pub fn of(path: &Path) -> io::Result<Identity> {
        use std::os::unix::fs::MetadataExt;

        let metadata = path.symlink_metadata()?;
        Ok(Identity {
            device: metadata.dev(),
            inode: metadata.ino(),
            created: metadata.created().ok(),
            created_may_drift: may_drift(&metadata),
            names: metadata.nlink(),
        })
    }

    #[cfg(windows)]
    pub fn of(path: &Path) -> io::Result<Identity> {
        use std::os::windows::fs::OpenOptionsExt;

        /// Lets a folder be opened.
        const BACKUP_SEMANTICS: u32 = 0x0200_0000;

        // Opening without read or write access succeeds even if another program has locked the
        // file.
        let file = std::fs::File::options()
            .access_mode(0)
            .custom_flags(BACKUP_SEMANTICS)
            .open(path)?;
        let metadata = file.metadata()?;
        let information = winapi_util::file::information(&file)?;
        Ok(Identity {
            device: information.volume_serial_number(),
            inode: information.file_index(),
            created: metadata.created().ok(),
            created_may_drift: may_drift(&metadata),
            names: information.number_of_links(),
        })
    }

    pub fn is_same_as(&self, other: &Identity) -> bool {
        let is_as_old =
            self.created == other.created || (self.created_may_drift && other.created_may_drift);
        (self.device, self.inode) == (other.device, other.inode) && is_as_old
    }
}

fn may_drift(metadata: &Metadata) -> bool {
    metadata.created().ok() == metadata.modified().ok()
}
