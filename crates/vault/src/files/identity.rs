//! What the disk knows a file or folder by, whatever its name.

use std::io;
use std::path::Path;

pub(crate) struct Identity {
    /// Its number on its disk. FAT and some network disks give a new one at each mount.
    pub inode: u64,
    /// How many hard links it has.
    pub names: u64,
}

impl Identity {
    #[cfg(unix)]
    pub fn of(path: &Path) -> io::Result<Identity> {
        use std::os::unix::fs::MetadataExt;

        let metadata = path.symlink_metadata()?;
        Ok(Identity {
            inode: metadata.ino(),
            names: metadata.nlink(),
        })
    }

    #[cfg(windows)]
    pub fn of(path: &Path) -> io::Result<Identity> {
        let handle = winapi_util::Handle::from_path_any(path)?;
        let information = winapi_util::file::information(handle)?;
        Ok(Identity {
            inode: information.file_index(),
            names: information.number_of_links(),
        })
    }
}
