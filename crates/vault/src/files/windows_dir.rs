//! cap-std's `Dir` for Windows, where its own fails on a network share or a mapped drive.
//!
//! There cap-std opens files by handle, but does all else by a path that it works out from the
//! handle, and it turns `\\?\UNC\host\share` into the relative `UNC\host\share`. This does the same
//! with the path that is already known. A `name` is one part of a path.

use std::fs::{self, Metadata, ReadDir};
use std::io;
use std::path::{Path, PathBuf};

use cap_std::fs::{File, OpenOptions};

pub(crate) struct Dir {
    /// While it is open, Windows lets nobody rename the folder or put a link in its place.
    handle: cap_std::fs::Dir,
    path: PathBuf,
}

impl Dir {
    pub(super) fn new(handle: cap_std::fs::Dir, path: PathBuf) -> Dir {
        Dir { handle, path }
    }

    pub fn open_dir(&self, inside: impl AsRef<Path>) -> io::Result<Dir> {
        Ok(Dir {
            handle: self.handle.open_dir(&inside)?,
            path: self.path.join(inside),
        })
    }

    pub fn open_with(&self, name: impl AsRef<Path>, options: &OpenOptions) -> io::Result<File> {
        self.handle.open_with(name, options)
    }

    /// Each folder is opened before the next is made in it, so no link can lead out.
    pub fn create_dir_all(&self, inside: &Path) -> io::Result<()> {
        let mut folder = Dir::new(self.handle.try_clone()?, self.path.clone());
        for name in inside {
            let path = folder.path.join(name);
            if let Err(cause) = fs::create_dir(&path)
                && !path.is_dir()
            {
                return Err(cause);
            }
            folder = folder.open_dir(name)?;
        }
        Ok(())
    }

    pub fn entries(&self) -> io::Result<ReadDir> {
        fs::read_dir(&self.path)
    }

    pub fn symlink_metadata(&self, name: impl AsRef<Path>) -> io::Result<Metadata> {
        self.path.join(name).symlink_metadata()
    }

    pub fn rename(
        &self,
        name: impl AsRef<Path>,
        new_folder: &Dir,
        new_name: impl AsRef<Path>,
    ) -> io::Result<()> {
        fs::rename(self.path.join(name), new_folder.path.join(new_name))
    }

    pub fn hard_link(
        &self,
        name: impl AsRef<Path>,
        new_folder: &Dir,
        new_name: impl AsRef<Path>,
    ) -> io::Result<()> {
        fs::hard_link(self.path.join(name), new_folder.path.join(new_name))
    }

    pub fn remove_file(&self, name: impl AsRef<Path>) -> io::Result<()> {
        fs::remove_file(self.path.join(name))
    }

    pub fn remove_dir(&self, name: impl AsRef<Path>) -> io::Result<()> {
        fs::remove_dir(self.path.join(name))
    }
}
