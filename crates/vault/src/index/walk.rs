//! Lists the files that Obsidian would see.

use std::fs::{self, DirEntry};
use std::io::{self, ErrorKind};

use notes::path::{self, VaultPath};
use rayon::prelude::*;

use super::oddity::{Misnaming, Oddities, Oddity};
use super::stamp::Stamp;
use super::watch::Watch;
use crate::files::{DiskPath, Files, evicted_name, io_error};

pub(super) struct ListedFile {
    pub path: VaultPath,
    pub disk: DiskPath,
    pub stamp: Stamp,
}

/// What a walk found.
#[derive(Default)]
pub(super) struct Walk {
    /// In order of path.
    pub files: Vec<ListedFile>,
    pub oddities: Oddities,
}

/// A folder that is still to be listed.
struct Folder {
    /// `None` is the vault's root.
    path: Option<VaultPath>,
    disk: DiskPath,
    /// Links inside a linked folder are not followed, so there can be no cycle.
    is_behind_link: bool,
}

/// Every file in the vault, without a change to what is watched.
pub(super) fn all(files: &Files) -> Walk {
    Walker { files, watch: None }.all()
}

pub(super) struct Walker<'a> {
    pub files: &'a Files,
    /// Each folder is added to this before it is listed.
    pub watch: Option<&'a Watch>,
}

impl Walker<'_> {
    /// Every file in the vault.
    pub fn all(&self) -> Walk {
        let root = Folder {
            path: None,
            disk: self.files.top(),
            is_behind_link: false,
        };
        self.list(&root).sorted()
    }

    /// The file, or the files in the folder, at a vault path.
    pub fn at(&self, path: &VaultPath) -> Walk {
        let mut walk = Walk::default();
        // Another spelling is listed under its real path.
        let Some(disk) = self.files.entry_at(path) else {
            return walk;
        };

        let folder = Folder {
            path: path.parent(),
            is_behind_link: !disk.full().starts_with(self.files.root()),
            disk: disk.parent(),
        };
        let below = match disk.full().symlink_metadata() {
            Ok(metadata) if metadata.is_file() => {
                walk.files.push(ListedFile {
                    path: path.clone(),
                    disk,
                    stamp: Stamp::new(&metadata),
                });
                None
            }
            Ok(metadata) => walk.enter(self.files, &folder, path, disk, metadata.file_type()),
            Err(cause) => {
                walk.note_failure(path, &cause);
                None
            }
        };

        if let Some(below) = below {
            walk.extend(self.list(&below));
        }
        walk.sorted()
    }

    /// Whether the disk has one file at `path` and another at its decomposed spelling. Only a walk of
    /// the whole vault meets both.
    pub fn has_twins_at(&self, path: &VaultPath) -> bool {
        let stamp_at = |spelling: &str| {
            let metadata = self.files.root().join(spelling).symlink_metadata();
            metadata.ok().map(|metadata| Stamp::new(&metadata))
        };
        let decomposed = path::nfd(path);

        decomposed != path.as_str()
            && stamp_at(&decomposed)
                .zip(stamp_at(path))
                .is_some_and(|(a, b)| a != b)
    }

    fn list(&self, folder: &Folder) -> Walk {
        if let Some(watch) = self.watch.filter(|_| !folder.is_behind_link) {
            watch.cover(folder.path.as_ref(), &folder.disk);
        }

        let mut walk = Walk::default();
        let mut below = Vec::new();
        if let Err(cause) = walk.read_folder(self.files, folder, &mut below) {
            walk.note_failure(folder.path.as_deref().unwrap_or_default(), &cause);
        }

        let nested: Vec<Walk> = below.par_iter().map(|folder| self.list(folder)).collect();
        walk.files
            .reserve_exact(nested.iter().map(|nested| nested.files.len()).sum());
        for nested in nested {
            walk.extend(nested);
        }
        walk
    }
}

impl Walk {
    /// The size of each note and canvas.
    pub fn page_sizes(&self) -> Vec<u64> {
        let pages = self.files.iter().filter(|file| file.path.kind().is_page());
        pages.map(|file| file.stamp.size).collect()
    }

    /// Adds the files in `folder`, and puts the folders in it on `below`.
    fn read_folder(
        &mut self,
        files: &Files,
        folder: &Folder,
        below: &mut Vec<Folder>,
    ) -> io::Result<()> {
        for entry in fs::read_dir(folder.disk.full())? {
            below.extend(self.visit(files, folder, &entry?));
        }
        Ok(())
    }

    /// Adds `entry` if it is a file, and gives it back if it is a folder to list.
    fn visit(&mut self, files: &Files, folder: &Folder, entry: &DirEntry) -> Option<Folder> {
        let Ok(name) = entry.file_name().into_string() else {
            self.note_not_utf8(folder.path.as_ref(), entry);
            return None;
        };
        let evicted = evicted_name(&name);
        let path = VaultPath::listed_in(folder.path.as_ref(), evicted.unwrap_or(&name))?;
        let disk = folder.disk.join(&name);

        match entry.file_type() {
            Ok(kind) if !kind.is_file() && evicted.is_none() => {
                return self.enter(files, folder, &path, disk, kind);
            }
            Ok(kind) if !kind.is_file() => return None,
            _ => {}
        }

        match entry.metadata() {
            Ok(metadata) => {
                let mut stamp = Stamp::new(&metadata);
                stamp.is_evicted |= evicted.is_some();
                self.files.push(ListedFile { path, disk, stamp });
            }
            Err(cause) => self.note_failure(&path, &cause),
        }
        None
    }

    /// The folder to list for something in `parent` that is not a file.
    fn enter(
        &mut self,
        files: &Files,
        parent: &Folder,
        path: &VaultPath,
        disk: DiskPath,
        kind: fs::FileType,
    ) -> Option<Folder> {
        if kind.is_dir() {
            return Some(Folder {
                path: Some(path.clone()),
                disk,
                is_behind_link: parent.is_behind_link,
            });
        }
        if !kind.is_symlink() {
            return None;
        }

        let target = dunce::canonicalize(disk.full())
            .ok()
            .filter(|_| !parent.is_behind_link);
        let Some(target) = target.and_then(|target| files.outside(&target)) else {
            self.oddities.add(path, Oddity::SkippedLink);
            return None;
        };
        self.oddities.add(path, Oddity::FollowedLink(target.full()));
        Some(Folder {
            path: Some(path.clone()),
            disk: target,
            is_behind_link: true,
        })
    }

    /// Notes `entry`, or each file below it, which has no path since a name on the way is not UTF-8.
    fn note_not_utf8(&mut self, folder: Option<&VaultPath>, entry: &DirEntry) {
        let Some(path) = VaultPath::listed_in(folder, &entry.file_name().to_string_lossy()) else {
            return;
        };

        match entry.file_type() {
            Ok(kind) if kind.is_dir() => {
                for inner in fs::read_dir(entry.path()).into_iter().flatten().flatten() {
                    self.note_not_utf8(Some(&path), &inner);
                }
            }
            Ok(kind) if !kind.is_file() => {}
            _ => self
                .oddities
                .add(&path, Oddity::Misnamed(Misnaming::NotUtf8, 1)),
        }
    }

    /// What has gone since it was listed is no failure.
    fn note_failure(&mut self, path: &str, cause: &io::Error) {
        if !matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) {
            let name = if path.is_empty() {
                "the vault's folder"
            } else {
                path
            };
            self.oddities
                .add(path, Oddity::Unlisted(io_error(name, cause).message));
        }
    }

    fn extend(&mut self, more: Walk) {
        self.files.extend(more.files);
        self.oddities.extend(more.oddities);
    }

    fn sorted(mut self) -> Walk {
        // Of two names that differ only in normal form, the NFC one is the one that a path reaches.
        let is_respelled = |found: &ListedFile| !found.disk.inside().ends_with(found.path.as_str());
        self.files.par_sort_unstable_by(|a, b| {
            a.path
                .cmp(&b.path)
                .then_with(|| is_respelled(a).cmp(&is_respelled(b)))
        });

        self.files.dedup_by(|dropped, kept| {
            let is_same = dropped.path == kept.path;
            // For a moment, iCloud has both a note and its placeholder.
            if is_same && !dropped.stamp.is_evicted && !kept.stamp.is_evicted {
                self.oddities
                    .add(&kept.path, Oddity::Misnamed(Misnaming::Twin, 1));
            }
            is_same
        });
        self
    }
}
