//! The record of the operation in progress.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use notes::Result;

use super::journal::Journal;
use super::record::{END_OF_BATCH, Record};
use crate::files::{flush, flush_folder, while_in_use};
use crate::op_id::OpId;

/// The `pending` file. It stays on disk if this is dropped, as it would after a crash.
pub(crate) struct Pending<'a> {
    journal: &'a Journal,
    /// The file's length without the `.` marks of finished batches.
    length: u64,
}

impl Journal {
    fn pending_file(&self) -> PathBuf {
        self.folder().join("pending")
    }

    /// Records an operation before the vault is touched.
    pub fn begin(&self, record: &Record) -> Result<Pending<'_>> {
        let length = self.write(&self.pending_file(), record)?;
        flush_folder(self.folder());
        Ok(Pending {
            journal: self,
            length,
        })
    }

    pub fn has_pending(&self) -> bool {
        self.pending_file().exists()
    }

    /// The operation that the lock's last holder left unfinished, if there is one.
    pub fn interrupted(&self) -> Result<Option<(Pending<'_>, Record)>> {
        if !self.has_pending() {
            return Ok(None);
        }

        let bytes = self.read(&self.pending_file())?;
        let record = Record::parse(&bytes)?;
        let marks = record.as_ref().map_or(0, |record| record.finished_batches);
        let pending = Pending {
            journal: self,
            length: (bytes.len() - marks) as u64,
        };

        match record {
            Some(record) => Ok(Some((pending, record))),
            // The crash came while it was being written, before the vault was touched.
            None => pending.abandon().map(|()| None),
        }
    }
}

impl Pending<'_> {
    pub fn journal(&self) -> &Journal {
        self.journal
    }

    /// Notes that one more batch has been applied.
    pub fn finish_batch(&self) -> Result<()> {
        self.change(File::options().append(true), |file| {
            file.write_all(END_OF_BATCH)
        })
        .map_err(|cause| self.journal.failed(cause))
    }

    /// Records that no batch after `index` is applied. This only truncates the file, so it works on
    /// a full disk.
    pub fn reopen_batch(&self, index: usize) -> Result<()> {
        self.unless_gone(self.change(File::options().write(true), |file| {
            file.set_len(self.length + index as u64)
        }))
    }

    /// Moves the record of the completed operation into the history.
    pub fn commit(&self, op: &OpId) -> Result<()> {
        self.journal
            .move_into_history(&self.journal.pending_file(), op)
    }

    /// Deletes the record of an operation that left no change.
    pub fn abandon(&self) -> Result<()> {
        self.unless_gone(while_in_use(|| {
            fs::remove_file(self.journal.pending_file())
        }))
    }

    /// Ignores a missing state folder. The rollback must continue then, since without the record no
    /// later one could.
    fn unless_gone(&self, outcome: io::Result<()>) -> Result<()> {
        match outcome {
            Err(cause) if self.journal.has_pending() => Err(self.journal.failed(cause)),
            _ => Ok(()),
        }
    }

    fn change(
        &self,
        options: &fs::OpenOptions,
        change: impl Fn(&mut File) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut file = while_in_use(|| options.open(self.journal.pending_file()))?;
        change(&mut file)?;
        flush(&file)
    }
}
