//! Recovery after a server was killed, or its rollback failed, in the middle of a plan.

use std::collections::BTreeMap;
use std::path::PathBuf;

use notes::Result;

use super::rollback::{Recovery, RolledBack};
use crate::files::{DiskPath, Files};
use crate::history::{Journal, Pending, Record};
use crate::plan::{Plan, Step};
use crate::reading::Reader;
use crate::store::folders;

/// Completes or rolls back any unfinished operation. The caller holds the write lock.
pub(super) fn recover_interrupted(reader: &Reader<'_>, journal: &Journal) -> Result<()> {
    let Some((pending, record)) = journal.interrupted()? else {
        return Ok(());
    };

    let files = &reader.parts.files;
    let started = &record.batches[..record.batches.len().min(record.finished_batches + 1)];
    remove_leftovers(files, started);

    // A fully applied operation is kept. The user may have seen it, or made the same change by
    // hand.
    let recovery = Recovery::new(reader, &pending, &record)?;
    if is_whole(&recovery, &record) {
        return pending.commit(&record.operation.op);
    }

    match recovery.roll_back(started)? {
        RolledBack::Wholly => Ok(()),
        RolledBack::UpToMove { batch } => finish(&recovery, &pending, &record, batch),
    }
}

/// Applies the rest of the plan when a rollback is impossible, as when a sync tool has recreated a
/// moved folder's old name.
fn finish(
    recovery: &Recovery<'_>,
    pending: &Pending<'_>,
    record: &Record,
    last_done: usize,
) -> Result<()> {
    let mut left_out = 0;
    for batch in record.batches.iter().skip(last_done + 1) {
        pending.finish_batch()?;
        left_out += recovery
            .apply_what_fits(&Plan::from_iter(batch.iter().cloned()))?
            .len();
    }

    let op = &record.operation.op;
    if left_out > 0 {
        tracing::warn!(
            "{op} was interrupted, and is now finished but for {left_out} files that have changed since"
        );
    }
    pending.commit(op)
}

fn remove_leftovers(files: &Files, started: &[Vec<Step>]) {
    let paths = started.iter().flatten().flat_map(Step::paths);

    let mut by_folder: BTreeMap<PathBuf, Vec<DiskPath>> = BTreeMap::new();
    for place in paths.filter_map(|path| files.locate(path).ok()) {
        let folder = place.disk.parent().full();
        by_folder.entry(folder).or_default().push(place.disk);
    }
    for in_folder in by_folder.values() {
        folders::clear_up(&in_folder[0].parent(), in_folder);
    }
}

fn is_whole(recovery: &Recovery<'_>, record: &Record) -> bool {
    let reached_last_batch = record.finished_batches + 1 >= record.batches.len();
    let mut last_batch = record.batches.last().into_iter().flatten();
    reached_last_batch && last_batch.all(|step| recovery.is_done(step))
}
