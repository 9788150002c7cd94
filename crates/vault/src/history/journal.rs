//! The history on disk, which only the holder of the write lock changes.
//!
//! An operation is written as `pending` before the vault is touched, and is renamed into `history/`
//! when it is complete. So a `pending` file while nobody holds the lock means a crash to recover
//! from.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use notes::{Error, Result, error};
use parking_lot::Mutex;
use query::Budget;

use super::disk_ids::DiskIdStore;
use super::operation::Operation;
use super::record::Record;
use super::retention::{MAX_OPERATIONS, RecordFile, count_kept};
use super::texts::TextCache;
use super::touch::Touch;
use crate::files::{create_private_dir, flush, flush_folder, while_in_use};
use crate::op_id::{OpId, ids_in};

const WRITES_BETWEEN_PRUNING: usize = 100;

pub(crate) struct Journal {
    folder: PathBuf,
    texts: TextCache,
    disk_ids: DiskIdStore,
    writes: AtomicUsize,
    /// A cache of the waiting change that each operation approved. Records are immutable.
    approvals: Mutex<HashMap<OpId, Option<OpId>>>,
    /// A cache of the files that each operation touched.
    touches: Mutex<HashMap<OpId, Arc<[Touch]>>>,
}

impl Journal {
    pub fn new(folder: PathBuf) -> Journal {
        Journal {
            texts: TextCache {
                folder: folder.join("texts"),
            },
            disk_ids: DiskIdStore {
                folder: folder.join("disk-ids"),
            },
            folder,
            writes: AtomicUsize::new(0),
            approvals: Mutex::default(),
            touches: Mutex::default(),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn texts(&self) -> &TextCache {
        &self.texts
    }

    pub fn disk_ids(&self) -> &DiskIdStore {
        &self.disk_ids
    }

    fn history_folder(&self) -> PathBuf {
        self.folder.join("history")
    }

    fn file_of(&self, op: &OpId) -> PathBuf {
        self.history_folder().join(op.as_str())
    }

    pub(super) fn failed(&self, cause: io::Error) -> Error {
        if cause.kind() == io::ErrorKind::NotFound {
            return error!(
                Conflict,
                "the history in {} was removed in the middle of this call; try again",
                self.folder.display()
            );
        }
        error!(
            Internal,
            "the history in {} cannot be used ({cause}); free some space or give another --state-dir",
            self.folder.display()
        )
    }

    fn last_id_file(&self) -> PathBuf {
        self.folder.join("last-id")
    }

    /// The newest id that was given out, also to an operation that failed or waits.
    pub fn last_id(&self) -> Option<OpId> {
        let text = while_in_use(|| fs::read_to_string(self.last_id_file())).ok()?;
        OpId::parse(&text).ok()
    }

    /// The newest operation, if it began within the last `time`.
    pub fn newest_within(&self, time: Duration) -> Option<Record> {
        let began = self.last_id_file().metadata().ok()?.modified().ok()?;
        if began.elapsed().ok()? > time {
            return None;
        }
        self.record(&self.last_id()?).ok()?
    }

    /// An id that sorts after all before it.
    pub fn next_id(&self) -> Result<OpId> {
        let file = self.last_id_file();
        let id = OpId::after(self.last_id().as_ref());

        create_private_dir(&self.history_folder()).map_err(|cause| self.failed(cause))?;
        while_in_use(|| fs::write(&file, id.as_str())).map_err(|cause| self.failed(cause))?;
        Ok(id)
    }

    /// Records an operation that has no steps left to apply. Any pending one stays as it is.
    pub fn add(&self, record: &Record) -> Result<()> {
        let file = self.folder.join("adding");
        self.write(&file, record)?;
        self.move_into_history(&file, &record.operation.op)
    }

    /// As [`Self::add`], for a hook. Each is a new process, so `count` says when it is time to prune.
    pub fn add_observed(&self, record: &Record, count: u64) -> Result<()> {
        _ = self
            .writes
            .compare_exchange(0, count as usize, Relaxed, Relaxed);
        self.add(record)
    }

    pub fn remove(&self, op: &OpId) -> Result<()> {
        while_in_use(|| fs::remove_file(self.file_of(op))).map_err(|cause| self.failed(cause))?;
        _ = fs::remove_file(self.disk_ids.folder.join(op.as_str()));
        Ok(())
    }

    /// Gives the file's length.
    pub(super) fn write(&self, file: &Path, record: &Record) -> Result<u64> {
        let attempt = || {
            let bytes = record.to_bytes()?;
            let mut file = while_in_use(|| File::create(file))?;
            file.write_all(&bytes)?;
            flush(&file)?;
            Ok(bytes.len() as u64)
        };

        attempt().map_err(|cause| {
            _ = fs::remove_file(file);
            self.failed(cause)
        })
    }

    /// Moves a finished record into the history.
    pub(super) fn move_into_history(&self, file: &Path, op: &OpId) -> Result<()> {
        while_in_use(|| fs::rename(file, self.file_of(op))).map_err(|cause| self.failed(cause))?;
        flush_folder(&self.history_folder());

        if self
            .writes
            .fetch_add(1, Relaxed)
            .is_multiple_of(WRITES_BETWEEN_PRUNING)
        {
            self.prune();
        }
        Ok(())
    }

    pub fn record(&self, op: &OpId) -> Result<Option<Record>> {
        let file = self.file_of(op);
        if file.is_file() {
            Record::parse(&self.read(&file)?)
        } else {
            Ok(None)
        }
    }

    pub(super) fn read(&self, file: &Path) -> Result<Vec<u8>> {
        while_in_use(|| fs::read(file)).map_err(|cause| self.failed(cause))
    }

    /// One operation, without its steps.
    pub fn operation(&self, op: &OpId) -> Option<Operation> {
        let file = while_in_use(|| File::open(self.file_of(op))).ok()?;
        let first_line = BufReader::new(file).lines().next()?.ok()?;
        serde_json::from_str(&first_line).ok()
    }

    /// The operations, newest first, without their steps.
    pub fn operations(&self) -> impl Iterator<Item = Operation> {
        self.ids().into_iter().filter_map(|op| self.operation(&op))
    }

    /// The waiting changes that were approved by operations after `start`.
    ///
    /// Every write calls this while a change waits, so the result for each operation is cached.
    pub(super) fn approved_after(&self, start: &OpId) -> HashSet<OpId> {
        let mut later = self.ids();
        later.retain(|op| op > start);

        let mut approvals = self.approvals.lock();
        if approvals.len() > 2 * MAX_OPERATIONS {
            approvals.clear();
        }

        let mut approved = HashSet::new();
        for op in later {
            if let Some(known) = approvals.get(&op) {
                approved.extend(known.clone());
            } else if let Some(operation) = self.operation(&op) {
                approved.extend(operation.approves.clone());
                approvals.insert(op, operation.approves);
            }
        }
        approved
    }

    /// What `op` did to each file. `None` if its record cannot be read.
    pub(super) fn touches(&self, op: &OpId) -> Option<Arc<[Touch]>> {
        let mut known = self.touches.lock();
        if known.len() > 2 * MAX_OPERATIONS {
            known.clear();
        }
        if !known.contains_key(op) {
            known.insert(op.clone(), self.record(op).ok()??.touches().into());
        }
        known.get(op).cloned()
    }

    /// `first` and every operation after it, oldest first.
    pub fn records_from(&self, first: &OpId, budget: &Budget) -> Result<Vec<Record>> {
        let mut records = Vec::new();
        for op in self.ids().iter().rev().filter(|&op| op >= first) {
            budget.check()?;
            records.extend(self.record(op)?);
        }
        Ok(records)
    }

    /// Newest first.
    fn ids(&self) -> Vec<OpId> {
        ids_in(&self.history_folder())
    }

    /// Forgets the oldest operations, but never the newest.
    fn prune(&self) {
        let stored = |op: OpId| {
            let metadata = self.file_of(&op).metadata().ok()?;
            let (written, bytes) = (metadata.modified().ok()?, metadata.len());
            Some((op, RecordFile { written, bytes }))
        };
        let (ops, files): (Vec<OpId>, Vec<RecordFile>) =
            self.ids().into_iter().filter_map(stored).unzip();
        let kept = count_kept(&files);

        for op in &ops[kept..] {
            _ = fs::remove_file(self.file_of(op));
        }
        if let Some(last) = ops.get(kept) {
            self.disk_ids.forget_up_to(last);
        }
        // A record with a wrong timestamp must not cause newer texts to be pruned.
        let oldest_kept = files[..kept].iter().map(|file| file.written).min();
        self.texts
            .prune(files.get(kept).map(|file| file.written).min(oldest_kept));
    }
}
