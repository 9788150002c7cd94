//! Paths on disk that cannot lead out of the folder that they start from.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::Dir;
use super::identity::Identity;

/// A folder that notes may lie in: the vault, or one that the owner lets its symlinks lead to.
pub(super) struct Anchor {
    /// With every symlink resolved.
    pub folder: PathBuf,
    /// Open only while it is in use, so that a drive can be ejected or mounted again between calls.
    handle: Mutex<Weak<cap_std::fs::Dir>>,
}

impl Anchor {
    pub fn new(folder: PathBuf) -> Arc<Anchor> {
        Arc::new(Anchor {
            folder,
            handle: Mutex::default(),
        })
    }

    pub fn open(&self) -> io::Result<Arc<cap_std::fs::Dir>> {
        let mut handle = self.handle.lock();
        if let Some(open) = handle.upgrade() {
            return Ok(open);
        }

        let open = Arc::new(cap_std::fs::Dir::open_ambient_dir(
            &self.folder,
            cap_std::ambient_authority(),
        )?);
        *handle = Arc::downgrade(&open);
        Ok(open)
    }
}

/// Where a file or folder lies on disk, spelled as the disk spells it.
///
/// Content is read and changed through cap-std, so a symlink that appears after the path was
/// checked cannot lead out of the anchor either.
#[derive(Clone)]
pub(crate) struct DiskPath {
    anchor: Arc<Anchor>,
    inside: Box<Path>,
}

impl DiskPath {
    /// `None` if `full` is not below `anchor`.
    pub(super) fn below(anchor: &Arc<Anchor>, full: &Path) -> Option<DiskPath> {
        let inside = full.strip_prefix(&anchor.folder).ok()?;
        Some(DiskPath::of(anchor).with_inside(inside.to_owned()))
    }

    /// A path for a file that is not a note, which symlinks may lead to anywhere.
    pub fn anywhere(path: &Path) -> io::Result<DiskPath> {
        let real = dunce::canonicalize(path)?;
        let folder = Anchor::new(real.parent().unwrap_or(&real).to_owned());
        Ok(DiskPath::of(&folder).join(real.file_name().unwrap_or_default()))
    }

    pub(super) fn of(anchor: &Arc<Anchor>) -> DiskPath {
        DiskPath {
            anchor: Arc::clone(anchor),
            inside: Path::new("").into(),
        }
    }

    fn with_inside(&self, inside: PathBuf) -> DiskPath {
        DiskPath {
            anchor: Arc::clone(&self.anchor),
            inside: inside.into(),
        }
    }

    /// The whole path, for looking at names and times.
    pub fn full(&self) -> PathBuf {
        self.anchor.folder.join(&self.inside)
    }

    /// The path below its anchor.
    pub fn inside(&self) -> &Path {
        &self.inside
    }

    pub fn name(&self) -> &OsStr {
        self.inside.file_name().unwrap_or_default()
    }

    pub fn join(&self, name: impl AsRef<Path>) -> DiskPath {
        let name = name.as_ref();
        let length = self.inside.as_os_str().len() + 1 + name.as_os_str().len();

        let mut inside = PathBuf::with_capacity(length);
        inside.push(&self.inside);
        inside.push(name);
        self.with_inside(inside)
    }

    /// The folder that holds it. That of an anchor is the anchor itself.
    pub fn parent(&self) -> DiskPath {
        self.with_inside(self.inside.parent().unwrap_or(&self.inside).to_owned())
    }

    pub fn exists(&self) -> bool {
        self.full().symlink_metadata().is_ok()
    }

    pub fn is_file(&self) -> bool {
        self.full().is_file()
    }

    pub fn is_folder(&self) -> bool {
        self.full().is_dir()
    }

    /// Whether the file has another name too.
    pub fn is_hard_linked(&self) -> bool {
        Identity::of(&self.full()).is_ok_and(|identity| identity.names > 1)
    }

    pub fn open_file(&self) -> io::Result<File> {
        Ok(self.anchor.open()?.open(&self.inside)?.into_std())
    }

    pub fn open_folder(&self) -> io::Result<Dir> {
        let anchor = self.anchor.open()?;
        let folder = if self.inside.as_os_str().is_empty() {
            anchor.try_clone()
        } else {
            anchor.open_dir(&self.inside)
        };

        #[cfg(windows)]
        let folder = folder.map(|handle| Dir::new(handle, self.full()));
        folder
    }

    /// Opens the folder, after making it and those above it if they are missing.
    pub fn create_folder(&self) -> io::Result<Dir> {
        let anchor = DiskPath::of(&self.anchor).open_folder()?;
        anchor.create_dir_all(&self.inside)?;
        self.open_folder()
    }
}

impl PartialEq for DiskPath {
    fn eq(&self, other: &DiskPath) -> bool {
        self.full() == other.full()
    }
}
