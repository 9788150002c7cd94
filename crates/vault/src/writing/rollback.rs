//! Rolling back the steps that were applied before a plan failed or crashed.

use std::collections::BTreeSet;
use std::sync::Arc;

use notes::path::{self, VaultPath};
use notes::{Code, Result};
use query::Budget;

use super::batch::{apply_batch, store_for};
use super::metadata;
use crate::files::Files;
use crate::history::{Journal, Operation, Pending, Record, TextHistory};
use crate::plan::{CurrentFiles, DiskId, IfPresent, Plan, RebaseContext, Rebased, Step};
use crate::reading::Reader;
use crate::store::{Applied, DiskStore, Failure, SideEffect, Store};

/// How far a rollback got.
pub(super) enum RolledBack {
    /// Every step was rolled back, and the pending record is deleted.
    Wholly,
    /// The move in this batch cannot be taken back, because its old name is in use again.
    UpToMove { batch: usize },
}

/// Applies steps for rollback and crash recovery. It ignores the owner's switches, which limit only
/// what callers ask for.
pub(super) struct Recovery<'a> {
    reader: &'a Reader<'a>,
    store: Box<dyn Store + 'a>,
    pending: &'a Pending<'a>,
    operation: &'a Operation,
    past: TextHistory<'a>,
}

impl<'a> Recovery<'a> {
    pub fn new(
        reader: &'a Reader<'a>,
        pending: &'a Pending<'a>,
        record: &'a Record,
    ) -> Result<Recovery<'a>> {
        let store = store_for(reader, reader.app.renew_and_save_typing()?);
        let past = TextHistory {
            texts: pending.journal().texts(),
            steps: record.steps().collect(),
        };
        Ok(Recovery {
            reader,
            store,
            pending,
            operation: &record.operation,
            past,
        })
    }

    /// Rolls back those steps of the `started` batches that took effect on disk, and drops the
    /// pending record.
    ///
    /// The record follows the progress, so that a rollback which fails or crashes can go on later.
    pub fn roll_back(&self, started: &[Vec<Step>]) -> Result<RolledBack> {
        let Recovery {
            pending, operation, ..
        } = *self;
        let files = &*self.reader.parts.files;

        for (index, batch) in started.iter().enumerate().rev() {
            // In an unmounted vault, every step would look rolled back already.
            self.reader.parts.check_present()?;
            pending.reopen_batch(index)?;

            let blocked =
                self.apply_what_fits(&Plan::from_iter(batch.iter().cloned()).inverse())?;
            if blocked
                .iter()
                .any(|reversal| is_stranded_move(files, operation, reversal))
            {
                return Ok(RolledBack::UpToMove { batch: index });
            }

            let lost: Plan = blocked
                .into_iter()
                .filter(|reversal| would_restore_lines(files, reversal))
                .collect();
            if !lost.is_empty() {
                keep_in_history(pending.journal(), operation, lost.inverse())?;
            }
        }

        self.reader.parts.check_present()?;
        metadata::restore(self.reader.parts, &operation.traces);
        pending.abandon()?;
        Ok(RolledBack::Wholly)
    }

    /// Applies the steps that the files still allow, and gives the others.
    pub fn apply_what_fits(&self, plan: &Plan) -> Result<Vec<Step>> {
        let mut blocked = Vec::new();
        for step in plan.steps() {
            match self.rebase(step)? {
                Rebased::Fits(fitted) => self.apply(fitted)?,
                Rebased::Done => {}
                Rebased::Blocked(_) => blocked.push(step.clone()),
            }
        }
        Ok(blocked)
    }

    /// Whether the disk shows the step as done, even under later edits.
    pub fn is_done(&self, step: &Step) -> bool {
        let files = &self.reader.parts.files;
        match step {
            Step::Edit { .. } => matches!(self.rebase(step), Ok(Rebased::Done)),
            Step::MakeFolder { path } => files.is_folder(path),
            Step::RemoveFolder { path } => !files.is_folder(path),
            Step::Move { from, to, .. } => files.shows_move(from, to),
            Step::Create { path, .. } | Step::Trash { path, .. } => {
                files.version(path).ok() == step.version_after()
            }
        }
    }

    /// Recovery ignores the call's budget, so that a timeout or cancellation cannot interrupt it.
    fn rebase(&self, step: &Step) -> Result<Rebased> {
        let context = RebaseContext {
            past: &self.past,
            if_present: IfPresent::Skip,
            budget: &Budget::unlimited(),
        };
        step.rebased_on(&*self.reader.parts.files, context)
    }

    fn apply(&self, step: Step) -> Result<()> {
        let steps = [step];
        let apply_in = |store: &dyn Store| {
            apply_batch(self.reader, store, &steps)
                .into_iter()
                .collect::<Applied>()
        };

        let outcome = match apply_in(&*self.store) {
            Err(failure) if failure.cause.code == Code::Forbidden => {
                apply_in(&DiskStore::new(&self.reader.parts.files))
            }
            outcome => outcome,
        };
        outcome.map_err(|failure| {
            keep_if_torn(self.reader, self.pending, self.operation, &failure);
            failure.cause
        })
    }
}

/// A torn note that could not be repaired gets an operation of its own, which `undo` takes back.
pub(super) fn keep_if_torn(
    reader: &Reader<'_>,
    pending: &Pending<'_>,
    operation: &Operation,
    failure: &Failure,
) {
    let SideEffect::Torn(step) = &failure.effect else {
        return;
    };
    let Step::Edit { edit, .. } = &**step else {
        return;
    };
    let version = reader.parts.files.version(&edit.path);
    if !version.is_ok_and(|version| version == edit.after) {
        return;
    }

    let torn = Plan::from_iter([Step::clone(step)]);
    if let Err(cause) = keep_in_history(pending.journal(), operation, torn) {
        tracing::error!(
            "Obsidian wrote only a part of {}, and its old text could not be kept: {cause}",
            edit.path
        );
    }
}

/// Whether a move has happened, though it cannot be reversed: its files are at their new paths.
fn is_stranded_move(files: &Files, operation: &Operation, reversal: &Step) -> bool {
    let Step::Move {
        from: new_place, ..
    } = reversal
    else {
        return false;
    };

    let mut moved = operation
        .changed
        .iter()
        .filter(|path| path::is_within(path, new_place));
    moved.any(|path| files.exactly(path).is_some_and(|file| file.is_file()))
}

/// Whether a reversal holds the only copy of some lines.
fn would_restore_lines(files: &Files, reversal: &Step) -> bool {
    let Step::Edit { edit, .. } = reversal else {
        return false;
    };
    files
        .text(&edit.path)
        .is_some_and(|text| edit.has_lines_missing_from(&text))
}

/// Edits that could not be taken back stay in the history, so that the lines they removed are not lost.
fn keep_in_history(journal: &Journal, interrupted: &Operation, edits: Plan) -> Result<()> {
    let changed: BTreeSet<VaultPath> = edits
        .steps()
        .iter()
        .map(|step| step.path().clone())
        .collect();
    let operation = Operation::new(
        journal.next_id()?,
        &interrupted.author,
        Vec::from_iter(changed),
    );

    tracing::warn!(
        "some notes of an interrupted operation could not be put back; see {} in the log",
        operation.op
    );
    journal.add(&Record::new(operation, edits))
}

impl CurrentFiles for Files {
    fn bytes(&self, path: &VaultPath) -> Result<Option<Arc<[u8]>>> {
        Ok(self.read(path)?.map(Arc::from))
    }

    fn is_taken(&self, path: &VaultPath) -> Result<bool> {
        Ok(self.locate(path)?.disk.is_file())
    }

    fn holds_files(&self, folder: &VaultPath) -> bool {
        let entries = self
            .exactly(folder)
            .and_then(|disk| disk.full().read_dir().ok());
        entries.is_some_and(|mut entries| entries.next().is_some())
    }

    fn disk_id(&self, path: &VaultPath) -> Option<DiskId> {
        DiskId::at(self, path)
    }

    fn conflict<'p>(
        &self,
        from: &'p VaultPath,
        to: &'p VaultPath,
    ) -> Result<Option<&'p VaultPath>> {
        // The move is possible just when the disk looks as its reversal would leave it.
        Ok(if self.shows_move(to, from) {
            None
        } else {
            Some(from)
        })
    }
}
