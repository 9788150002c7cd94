//! Applying a plan whole or not at all, and clearing up after a crash.

use std::collections::{BTreeSet, HashSet};
use std::fs::File;

use notes::{Code, Result, error, path};

use super::draft::Planned;
use crate::history::{Operation, Record, Step};
use crate::store::{AppStore, Change, DiskStore, Failure, Store, remove_empty_folders, remove_temporary_files};
use crate::{App, Session};

impl Session<'_> {
    pub(super) fn store(&self, app: Option<App>) -> Box<dyn Store + '_> {
        let files = &*self.vault.files;
        app.map_or_else(|| Box::new(DiskStore(files)) as Box<dyn Store>, |app| Box::new(AppStore { app, files }))
    }

    /// Journals and applies a plan, and gives the operation's id.
    pub(super) fn apply(&self, store: &dyn Store, planned: Planned, changed: Vec<String>) -> Result<String, Failure> {
        let journal = &self.vault.journal;
        let operation = Operation {
            undoes: planned.undoes,
            new_folders: self.missing_folders(&planned.changes),
            spellings: planned.changes.iter().filter_map(|change| self.odd_spelling(change)).collect(),
            ..self.new_operation(changed)?
        };
        let record = Record { operation, batches: in_batches(planned.steps), finished_batches: 0 };
        journal.begin(&record)?;
        let (mut changes, mut applied) = (planned.changes.iter(), Vec::new());
        let mut apply_batch = |(index, steps): (usize, &'_ Vec<Step>)| {
            if index > 0 {
                journal.finish_batch()?;
            }
            let batch: Vec<&Change> = changes.by_ref().take(steps.len()).collect();
            batch.iter().for_each(|change| self.clear_way(change));
            let outcomes = store.apply_all(&batch);
            batch.iter().flat_map(|change| change.paths()).for_each(|path| self.vault.index.mark_stale(path));
            let may_show =
                |outcome: &Result<(), Failure>| outcome.as_ref().err().is_none_or(|failure| failure.uncertain);
            applied.extend(
                outcomes.iter().enumerate().filter(|(_, outcome)| may_show(outcome)).map(|(step, _)| (index, step)),
            );
            outcomes.into_iter().collect::<Result<(), Failure>>()
        };
        let done = record.batches.iter().enumerate().try_for_each(&mut apply_batch);
        let Err(failure) = done.and_then(|()| Ok(journal.commit(&record.operation.op)?)) else {
            self.remove_if_empty(&planned.folders_to_remove);
            self.restore_spellings(&planned.spellings_to_restore);
            return Ok(record.operation.op);
        };
        let applied = applied.into_iter().map(|(batch, step)| &record.batches[batch][step]);
        self.roll_back(&record.operation, applied.collect()).map_err(|stuck| {
            let cause = error!(
                Internal,
                "{}. Part of the change stands until a later call can roll it back: {}",
                failure.cause.message,
                stuck.message
            );
            Failure { cause: notes::Error { code: failure.cause.code, ..cause }, uncertain: true }
        })?;
        Err(failure)
    }

    /// A folder without files does not stand in the way of a move.
    fn clear_way(&self, change: &Change) {
        if let Change::Move { from, to } = change
            && path::key(from) != path::key(to)
        {
            self.remove_if_empty(std::slice::from_ref(to));
        }
    }

    fn remove_if_empty(&self, folders: &[String]) {
        folders
            .iter()
            .filter_map(|folder| self.vault.files.locate(folder).ok())
            .for_each(|place| remove_empty_folders(&place.disk));
    }

    /// The path that `change` takes away, if the disk spells its name in another normal form.
    fn odd_spelling(&self, change: &Change) -> Option<String> {
        let (Change::Move { from: path, .. } | Change::Trash { path, .. }) = change else { return None };
        let disk = self.vault.files.locate(path).ok()?.disk;
        let name = disk.file_name()?.to_str().filter(|name| *name != path::name(path))?;
        Some(path::join(path::parent(path), name))
    }

    /// Both stores write NFC names. To Obsidian the two forms are one path, so it need not be asked.
    fn restore_spellings(&self, spellings: &[String]) {
        for spelled in spellings {
            let path = path::nfc(spelled);
            let Some(place) = self.vault.files.locate(&path).ok().filter(|place| place.path == path) else { continue };
            let target = place.disk.with_file_name(path::name(spelled));
            if target.symlink_metadata().is_err() && std::fs::rename(&place.disk, target).is_ok() {
                self.vault.index.mark_stale(&path);
            }
        }
    }

    /// The outermost folders that the changes will have to make.
    fn missing_folders(&self, changes: &[Change]) -> Vec<String> {
        let is_missing = |folder: &&str| self.vault.files.locate(folder).is_ok_and(|place| !place.disk.exists());
        let folders: BTreeSet<&str> = changes.iter().flat_map(Change::paths).map(path::parent).collect();
        let outermost: BTreeSet<&str> =
            folders.into_iter().filter_map(|folder| path::ancestors(folder).take_while(is_missing).last()).collect();
        outermost.into_iter().map(str::to_owned).collect()
    }

    /// Takes back those of `steps` that the disk shows, last first, and drops the pending record.
    fn roll_back(&self, operation: &Operation, steps: Vec<&Step>) -> Result<()> {
        let files = &*self.vault.files;
        let mut store = None;
        for step in steps.into_iter().rev() {
            let store = match &store {
                Some(store) => store,
                None => &*store.insert(self.store(self.app_with_typing_saved()?)),
            };
            if let Some(change) = step.reversal(files)? {
                self.clear_way(&change);
                match store.apply(&change) {
                    // The owner's switches limit what is asked for, not the clearing up after it.
                    Err(failure) if failure.cause.code == Code::Forbidden => DiskStore(files).apply(&change),
                    outcome => outcome,
                }
                .map_err(|failure| failure.cause)?;
                change.paths().iter().for_each(|path| self.vault.index.mark_stale(path));
            }
        }
        self.remove_if_empty(&operation.new_folders);
        self.restore_spellings(&operation.spellings);
        self.vault.journal.abandon()
    }

    /// Takes the write lock, then rolls back any operation that its last holder left unfinished.
    pub(crate) fn lock_and_recover(&self) -> Result<File> {
        let (lock, journal) = (self.vault.lock()?, &self.vault.journal);
        if !journal.has_pending() {
            return Ok(lock);
        }
        let Some(record) = journal.read_pending()? else { return journal.abandon().map(|()| lock) };
        let started: Vec<&Step> = record.batches.iter().take(record.finished_batches + 1).flatten().collect();
        let folders: BTreeSet<&str> = started.iter().flat_map(|step| step.paths()).map(path::parent).collect();
        for folder in folders {
            let place = if folder.is_empty() {
                Ok(self.vault.root().to_owned())
            } else {
                self.vault.files.locate(folder).map(|place| place.disk)
            };
            place.iter().for_each(|folder| remove_temporary_files(folder));
        }
        self.roll_back(&record.operation, started).map(|()| lock)
    }
}

/// Groups steps so that the disk alone tells which of a batch's steps happened. That takes
/// different files within a batch, and a batch of its own for each move.
fn in_batches(steps: Vec<Step>) -> Vec<Vec<Step>> {
    let (mut batches, mut touched, mut after_move) = (Vec::<Vec<Step>>::new(), HashSet::new(), true);
    for step in steps {
        let is_move = matches!(step, Step::Move { .. });
        let key = path::key(step.paths()[0]);
        if is_move || after_move || path::ancestors(&key).any(|above| touched.contains(above)) {
            batches.push(Vec::new());
            touched.clear();
        }
        touched.insert(key);
        after_move = is_move;
        if let Some(batch) = batches.last_mut() {
            batch.push(step);
        }
    }
    batches
}
