//! Applies steps to the files themselves, durably and atomically.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use notes::path::VaultPath;
use notes::{Error, Result, bail, error};
use parking_lot::Mutex;
use protocol::Version;
use rayon::prelude::*;

use super::replace::{Replaced, replace};
use super::{Applied, Failure, Store, staged, trash};
use crate::files::{DiskPath, Files, flush_folder, io_error, rename_if_free, while_in_use};
use crate::plan::{Edit, Step};

pub(crate) struct DiskStore<'a> {
    files: &'a Files,
    /// Held from choosing a name in the trash until the file has that name, so that two files of
    /// the same name cannot choose the same one.
    trash_turn: Mutex<()>,
    /// Held while a file with several names is edited, since a batch may have more than one of them.
    hard_link_turn: Mutex<()>,
}

/// The files whose names a step made, replaced or removed.
type Touched = Vec<DiskPath>;

impl Store for DiskStore<'_> {
    fn apply(&self, step: &Step) -> Applied {
        self.apply_batch(std::slice::from_ref(step))
            .into_iter()
            .collect()
    }

    fn apply_batch(&self, steps: &[Step]) -> Vec<Applied> {
        let outcomes: Vec<Result<Touched>> =
            steps.par_iter().map(|step| self.carry_out(step)).collect();

        // One flush of a folder makes all the renames in it durable.
        let touched = outcomes.iter().flatten().flatten();
        let folders: BTreeSet<PathBuf> = touched.map(|file| file.parent().full()).collect();
        folders.par_iter().for_each(|folder| flush_folder(folder));

        outcomes
            .into_iter()
            .map(|outcome| outcome.map(drop).map_err(Failure::from))
            .collect()
    }
}

impl<'a> DiskStore<'a> {
    pub fn new(files: &'a Files) -> DiskStore<'a> {
        DiskStore {
            files,
            trash_turn: Mutex::new(()),
            hard_link_turn: Mutex::new(()),
        }
    }

    fn carry_out(&self, step: &Step) -> Result<Touched> {
        match step {
            Step::Create { path, content, .. } => self.create(path, &content.0),
            Step::Edit { edit, .. } => self.edit(edit),
            Step::Move { from, to, .. } => self.rename(from, to),
            Step::Trash { path, content } => self.trash(path, &content.version()),
            Step::MakeFolder { path } => self.make_folder(path),
            Step::RemoveFolder { path } => self.remove_folder(path),
        }
    }

    fn make_folder(&self, path: &VaultPath) -> Result<Touched> {
        let folder = self.files.locate(path)?.disk;
        folder
            .create_folder()
            .map_err(|cause| io_error(path, &cause))?;
        Ok(vec![folder])
    }

    fn remove_folder(&self, path: &VaultPath) -> Result<Touched> {
        let folder = self.files.locate(path)?.disk;

        match while_in_use(|| folder.parent().open_folder()?.remove_dir(folder.name())) {
            Err(cause) if cause.kind() == io::ErrorKind::DirectoryNotEmpty => {
                bail!(
                    Conflict,
                    "{path} is no longer empty, so it stays; look at what it holds"
                )
            }
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(io_error(path, &cause)),
            _ => Ok(vec![folder]),
        }
    }

    fn create(&self, path: &VaultPath, bytes: &[u8]) -> Result<Touched> {
        let failed = |cause| io_error(path, &cause);
        let file = self.files.locate(path)?.disk;

        let folder = file.parent().create_folder().map_err(failed)?;
        self.check_version(path, &Version::absent())?;
        staged::create(&folder, file.name(), bytes).map_err(failed)?;
        Ok(vec![file])
    }

    fn edit(&self, edit: &Edit) -> Result<Touched> {
        let path = &edit.path;
        let file = self.files.locate(path)?.disk;
        let metadata = file.full().metadata();
        if metadata.is_ok_and(|metadata| metadata.permissions().readonly()) {
            bail!(
                Forbidden,
                "{path} is a read-only file; the owner can make it writable"
            );
        }

        let turn = file.is_hard_linked().then(|| self.hard_link_turn.lock());
        let old = self.files.read(path)?.ok_or_else(|| changed(path))?;
        if turn.is_some() && Version::of(&old) == edit.after {
            // The same edit has been made under the file's other name.
            return Ok(Vec::new());
        }

        let new = edit.apply(Some(&old))?;
        match replace(&file, &old, new.as_bytes()).map_err(|cause| io_error(path, &cause))? {
            Replaced::Done => Ok(vec![file]),
            Replaced::Changed => Err(changed(path)),
        }
    }

    fn rename(&self, from: &VaultPath, to: &VaultPath) -> Result<Touched> {
        let source = self.files.locate(from)?.disk;
        let occupant = self.files.locate(to)?.disk;
        // Finding the source itself means that only the case of its name changes.
        let is_taken = || occupant != source && occupant.exists();

        let target = occupant.parent().join(to.name());
        let failed = |cause| io_error(from, &cause);
        let attempt = || {
            if occupant == source {
                change_case(&source, &target)
            } else if is_taken() {
                Err(io::ErrorKind::AlreadyExists.into())
            } else {
                move_file(&source, &target)
            }
        };
        match while_in_use(attempt) {
            Err(_) if is_taken() => bail!(Exists, "{to} already exists; choose another path"),
            moved => moved.map_err(failed)?,
        }

        if occupant == source && !is_listed(&target).map_err(failed)? {
            move_by_detour(&source, &target).map_err(failed)?;
        }
        Ok(vec![source, target])
    }

    fn trash(&self, path: &VaultPath, expected: &Version) -> Result<Touched> {
        let source = self.files.locate(path)?.disk;

        let _turn = self.trash_turn.lock();
        let target = trash::free_name(self.files, path);
        self.if_still_at(path, expected, || move_file(&source, &target))?;
        Ok(vec![source, target])
    }

    /// Checks the version just before each try, since the write lock stops neither Obsidian nor a
    /// sync tool.
    fn if_still_at(
        &self,
        path: &VaultPath,
        expected: &Version,
        change: impl Fn() -> io::Result<()>,
    ) -> Result<()> {
        let attempt = || match self.check_version(path, expected) {
            Ok(()) => change().map(Ok),
            Err(conflict) => Ok(Err(conflict)),
        };
        while_in_use(attempt).map_err(|cause| io_error(path, &cause))?
    }

    fn check_version(&self, path: &VaultPath, expected: &Version) -> Result<()> {
        if self.files.version(path)? != *expected {
            return Err(changed(path));
        }
        Ok(())
    }
}

fn changed(path: &VaultPath) -> Error {
    error!(
        Conflict,
        "{path} changed while this was being planned; try again"
    )
}

/// Whether its folder has the name in exactly this case.
fn is_listed(file: &DiskPath) -> io::Result<bool> {
    let entries = file.parent().open_folder()?.entries()?;
    Ok(entries
        .flatten()
        .any(|entry| entry.file_name() == file.name()))
}

/// Renames through a temporary name, for disks that ignore a rename which changes only letter case.
///
/// The temporary name has no leading dot, so after a crash the file is still in the vault.
fn move_by_detour(from: &DiskPath, to: &DiskPath) -> io::Result<()> {
    let name = format!("renaming-{}", staged::random_part());
    let extension = to.inside().extension().unwrap_or_default();
    let between = to.parent().join(Path::new(&name).with_extension(extension));

    while_in_use(|| move_file(from, &between))?;
    let moved = while_in_use(|| move_file(&between, to));
    if moved.is_err() {
        _ = while_in_use(|| move_file(&between, from));
    }
    moved
}

fn move_file(from: &DiskPath, to: &DiskPath) -> io::Result<()> {
    let old_folder = from.parent().open_folder()?;
    let new_folder = to.parent().create_folder()?;
    rename_if_free(&old_folder, from.name(), &new_folder, to.name())
}

/// On a disk that ignores letter case, the new name is taken by the file itself.
fn change_case(from: &DiskPath, to: &DiskPath) -> io::Result<()> {
    let folder = from.parent().open_folder()?;
    folder.rename(from.name(), &folder, to.name())
}
