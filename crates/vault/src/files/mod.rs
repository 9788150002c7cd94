//! From vault paths to files on disk, without leaving the vault.
//!
//! Nothing here knows of the owner's limits, so nothing that reaches a note is public.

mod disk_path;
mod error;
mod identity;
mod links;
mod private;
mod rename;
mod spelling;
mod stillness;
mod system;
#[cfg(windows)]
mod windows_dir;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

#[cfg(not(windows))]
pub(crate) use cap_std::fs::Dir;
use disk_path::Anchor;
pub(crate) use disk_path::DiskPath;
pub(crate) use error::io_error;
pub(crate) use identity::Identity;
pub(crate) use links::{FolderLink, other_names};
use notes::path::{self, VaultPath};
use notes::{Result, bail};
pub use private::{create_private_dir, write_private};
use protocol::Version;
pub(crate) use rename::{exchange, rename_if_free};
use spelling::Spellings;
pub(crate) use stillness::LastChange;
use stillness::Stillness;
#[cfg(windows)]
pub(crate) use system::is_open_elsewhere;
use system::while_open_elsewhere;
pub(crate) use system::{flush, flush_folder, in_use, is_in_use, while_in_use};
#[cfg(windows)]
pub(crate) use windows_dir::Dir;

/// The largest file that is read whole. In base64 it still fits the plugin's 64 MB.
pub const MAX_FILE_BYTES: u64 = 45 << 20;
/// How long a read waits for a file that another program keeps changing.
const MAX_WAIT_FOR_STILLNESS: Duration = Duration::from_secs(2);

pub(crate) struct Files {
    root: Arc<Anchor>,
    /// The folders outside the vault that its symlinks may lead to.
    linked: Vec<Arc<Anchor>>,
    spellings: Spellings,
    stillness: Stillness,
}

/// A file or folder, which need not exist.
pub(crate) struct ResolvedPath {
    /// Spelled as the disk spells those parts of it that exist, but in NFC.
    pub path: VaultPath,
    pub disk: DiskPath,
}

impl Files {
    /// `root` must have its symlinks resolved.
    pub fn new(root: PathBuf, linked_folders: &[PathBuf]) -> Result<Files> {
        let mut linked = Vec::new();
        for folder in linked_folders {
            let real = dunce::canonicalize(folder)
                .map_err(|cause| io_error(&folder.to_string_lossy(), &cause))?;
            linked.push(Anchor::new(real));
        }

        Ok(Files {
            root: Anchor::new(root),
            linked,
            spellings: Spellings::default(),
            stillness: Stillness::default(),
        })
    }

    pub fn root(&self) -> &Path {
        &self.root.folder
    }

    /// The vault's folder, and those that its symlinks may lead to.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.root)
            .chain(&self.linked)
            .map(|anchor| anchor.folder.as_path())
    }

    pub fn top(&self) -> DiskPath {
        DiskPath::of(&self.root)
    }

    /// Keeps the vault's folder open while the result lives, so that each read need not open it.
    pub fn keep_open(&self) -> Option<Arc<cap_std::fs::Dir>> {
        self.root.open().ok()
    }

    /// Where a symlink to `target` leads, if it may be followed out of the vault.
    pub fn outside(&self, target: &Path) -> Option<DiskPath> {
        if target.starts_with(self.root()) || self.root().starts_with(target) {
            return None;
        }
        self.linked
            .iter()
            .find_map(|anchor| DiskPath::below(anchor, target))
    }

    /// Finds a path in any letter case or normal form. A symlink within the vault gives the path
    /// of its target, so that limits on the target hold.
    pub fn locate(&self, wanted: &VaultPath) -> Result<ResolvedPath> {
        let entry = self.entry(wanted)?;
        self.through_any_link(entry, wanted)
    }

    /// As [`Self::locate`], but a symlink at the end of the path is not followed.
    fn entry(&self, wanted: &VaultPath) -> Result<ResolvedPath> {
        let (folder, folder_on_disk) = match wanted.parent() {
            Some(parent) => {
                let place = self.locate(&parent)?;
                (place.path.to_string(), place.disk)
            }
            None => (String::new(), self.top()),
        };

        let spelled = self
            .spellings
            .in_folder(&folder_on_disk.full(), wanted.name())?;
        Ok(ResolvedPath {
            path: VaultPath::from_listing(&path::join(&folder, &spelled))?,
            disk: folder_on_disk.join(spelled),
        })
    }

    fn through_any_link(&self, entry: ResolvedPath, wanted: &VaultPath) -> Result<ResolvedPath> {
        if !entry.disk.full().is_symlink() {
            return Ok(entry);
        }
        let target = dunce::canonicalize(entry.disk.full()).unwrap_or_default();

        if let Some(disk) = DiskPath::below(&self.root, &target)
            && let Some(path) = vault_path_of(disk.inside())
        {
            return Ok(ResolvedPath { path, disk });
        }

        // A link inside a linked folder would give names that the index does not know.
        let is_in_vault = entry.disk.full().starts_with(self.root());
        match self.outside(&target) {
            Some(disk) if is_in_vault => Ok(ResolvedPath {
                path: entry.path,
                disk,
            }),
            Some(_) => bail!(
                Forbidden,
                "{wanted} is a symlink inside a linked folder; use the path that it leads to"
            ),
            None => bail!(
                Forbidden,
                "{wanted} is a symlink that leaves the vault's notes; the owner can allow it with --allow-link"
            ),
        }
    }

    /// What is at exactly `path`, and not under another spelling or behind a symlink in the vault.
    pub fn exactly(&self, path: &VaultPath) -> Option<DiskPath> {
        let place = self.locate(path).ok()?;
        (place.path == *path).then_some(place.disk)
    }

    /// As [`Self::exactly`], but for a symlink it gives the link itself.
    pub fn entry_at(&self, path: &VaultPath) -> Option<DiskPath> {
        let entry = self.entry(path).ok()?;
        (entry.path == *path).then_some(entry.disk)
    }

    /// Fails if the folder has iCloud's placeholder for `path`: see [`evicted_name`].
    pub fn check_not_in_cloud(&self, path: &VaultPath) -> Result<()> {
        let folder = self.entry(path)?.disk.parent();
        let placeholder = self
            .spellings
            .in_folder(&folder.full(), &format!(".{}.icloud", path.name()));

        if placeholder.is_ok_and(|name| folder.join(name).is_file()) {
            bail!(
                Invalid,
                "{path} is only in the cloud; the owner can make it available offline"
            );
        }
        Ok(())
    }

    /// What the symlink at `path` holds, if there is one.
    pub fn symlink_at(&self, path: &VaultPath) -> Option<PathBuf> {
        self.entry(path).ok()?.disk.full().read_link().ok()
    }

    /// The file's bytes as they are this instant, or `None` if there is no such file.
    pub fn read(&self, path: &VaultPath) -> Result<Option<Vec<u8>>> {
        self.file_at(path)?
            .map(|file| read(path, &file))
            .transpose()
    }

    /// As [`Self::read`], once no other program seems to be in the middle of saving it.
    pub fn read_when_still(&self, path: &VaultPath) -> Result<Option<Vec<u8>>> {
        let started = Instant::now();
        while started.elapsed() < MAX_WAIT_FOR_STILLNESS {
            let Some(file) = self.file_at(path)? else {
                return Ok(None);
            };
            let before = last_change(&file);

            match before.and_then(|change| self.time_until_still(path, change, SystemTime::now())) {
                Some(wait) => std::thread::sleep(wait),
                None => {
                    let bytes = read(path, &file)?;
                    if last_change(&file) == before {
                        return Ok(Some(bytes));
                    }
                }
            }
        }
        bail!(
            Conflict,
            "another program keeps changing {path}; try again when it has finished"
        )
    }

    /// How long to wait until the file counts as fully saved. `None` if it does now.
    pub fn time_until_still(
        &self,
        path: &VaultPath,
        change: LastChange,
        now: SystemTime,
    ) -> Option<Duration> {
        self.stillness.time_to_wait(path, change, now)
    }

    /// Whether the vault's disk is known to be case-sensitive.
    #[cfg(target_os = "linux")]
    pub fn minds_case(&self) -> bool {
        spelling::minds_case(&self.root.folder)
    }

    /// Clears the cached listings after a move, which may have changed only the case of a name.
    pub fn forget_spellings(&self) {
        self.spellings.forget();
    }

    /// Records that this server has just written `paths`, so that reads need not wait for them to
    /// settle.
    pub fn note_own_changes<'p>(&self, paths: impl Iterator<Item = &'p VaultPath>) {
        // No respelling is needed, which for a file that has gone would list its folder.
        let change_at =
            |path: &VaultPath| Some((path.clone(), last_change(&self.top().join(path.as_str()))?));
        self.stillness
            .note_own_writes(paths.filter_map(change_at).collect());
    }

    fn file_at(&self, path: &VaultPath) -> Result<Option<DiskPath>> {
        let place = self.locate(path)?;
        Ok((place.path == *path && place.disk.is_file()).then_some(place.disk))
    }

    /// The file's text, if it has one that can be read.
    pub fn text(&self, path: &VaultPath) -> Option<String> {
        String::from_utf8(self.read(path).ok()??).ok()
    }

    pub fn version(&self, path: &VaultPath) -> Result<Version> {
        Ok(Version::of_file(self.read(path)?))
    }

    pub fn is_folder(&self, path: &VaultPath) -> bool {
        self.locate(path).is_ok_and(|place| place.disk.is_folder())
    }

    /// Whether the disk shows `from` as having become `to`, letter case included.
    pub fn shows_move(&self, from: &VaultPath, to: &VaultPath) -> bool {
        let exists = |path| self.exactly(path).is_some_and(|disk| disk.exists());
        exists(to) && !exists(from)
    }
}

fn last_change(file: &DiskPath) -> Option<LastChange> {
    Some(LastChange::of(&file.full().metadata().ok()?))
}

/// The vault path of a path on disk that is relative to the vault.
pub(crate) fn vault_path_of(inside: &Path) -> Option<VaultPath> {
    let names: Option<Vec<&str>> = inside.iter().map(|name| name.to_str()).collect();
    VaultPath::from_listing(&names?.join("/")).ok()
}

/// iCloud leaves `.Note.md.icloud` in place of a note that it has taken off the disk.
pub(crate) fn evicted_name(name: &str) -> Option<&str> {
    name.strip_prefix('.')?.strip_suffix(".icloud")
}

/// As [`read`], with one system call in place of three if the file still has this `size`.
pub(crate) fn read_expecting(path: &VaultPath, disk: &DiskPath, size: u64) -> Result<Vec<u8>> {
    let read_at_once = || {
        // The spare byte shows whether the file has grown.
        let mut bytes = vec![0; size as usize + 1];
        let length = disk.open_file().ok()?.read(&mut bytes).ok()?;
        bytes.pop();
        (length == bytes.len()).then_some(bytes)
    };

    let bytes = (size <= MAX_FILE_BYTES).then(read_at_once).flatten();
    bytes.map_or_else(|| read(path, disk), Ok)
}

/// Reads the file at `disk`. `path` names it in errors.
pub(crate) fn read(path: &VaultPath, disk: &DiskPath) -> Result<Vec<u8>> {
    let failed = |cause| io_error(path, &cause);
    let file = while_open_elsewhere(|| disk.open_file()).map_err(failed)?;

    let size = file.metadata().map_err(failed)?.len();
    if size > MAX_FILE_BYTES {
        bail!(
            TooLarge,
            "{path} is over {} MB; handle it in Obsidian",
            MAX_FILE_BYTES >> 20
        );
    }

    // `take` keeps the standard library from asking for the size a second time.
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(u64::MAX)
        .read_to_end(&mut bytes)
        .map_err(failed)?;
    Ok(bytes)
}
