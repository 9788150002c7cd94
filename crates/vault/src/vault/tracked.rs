//! Tracking: the record of every change to a vault, whoever makes it.

use notes::{Result, bail};
use query::Budget;

use super::Vault;
use crate::history::{Author, History};
use crate::reading::Reader;
use crate::tracking::{ClientCall, IfMissing, PastText, ScanScope, TrackingStatus};
use crate::writing::CallReport;

impl Vault {
    /// Whether the owner has turned tracking on.
    pub fn is_tracked(&self) -> bool {
        self.tracker.is_on()
    }

    /// Begins tracking, or records what has changed. For the owner alone. While it begins,
    /// `progress` gets the number of files done and their total.
    pub fn snapshot(
        &self,
        missing: IfMissing,
        progress: &dyn Fn(usize, usize),
        budget: &Budget,
    ) -> Result<TrackingStatus> {
        self.with_lock(budget, |reader| {
            self.tracker
                .snapshot(reader, &self.journal, missing, progress)
        })
    }

    /// Ends tracking, and deletes the copies and the record of outside changes. For the owner alone.
    pub fn forget_snapshots(&self, budget: &Budget) -> Result<()> {
        let _lock = self.lock(budget)?;
        self.tracker.forget(&self.journal)
    }

    /// In a tracked vault, records the changes in `scope` as one operation by the client `outside`.
    ///
    /// Takes the write lock, so never call it while holding a [`Writer`](crate::Writer).
    pub fn record_outside(&self, scope: ScanScope<'_>, budget: &Budget) -> Result<()> {
        if !self.is_tracked() {
            return Ok(());
        }
        self.with_lock(budget, |reader| {
            self.tracker.record_outside(reader, &self.journal, scope)
        })
    }

    /// In a tracked vault, records what `call` changed as one operation, and updates the links to
    /// the files that it moved.
    pub fn record_call(&self, call: &ClientCall<'_>, budget: &Budget) -> Result<CallReport> {
        if !self.is_tracked() {
            return Ok(CallReport::default());
        }
        self.writer_without_snapshot(call.author.clone(), budget)?
            .record_call(call)
    }

    /// The file that `name` means or meant, as it was before an operation or at a time.
    pub fn text_before(&self, history: &History<'_>, name: &str, before: &str) -> Result<PastText> {
        let read = || self.tracker.text_before(history, name, before);
        if !self.is_tracked() {
            return read();
        }
        self.with_lock(history.reader.budget(), |_| read())
    }

    /// Runs `work` under the write lock, after crash recovery, so that half of an interrupted
    /// operation is not recorded as an outside change.
    fn with_lock<T>(
        &self,
        budget: &Budget,
        work: impl FnOnce(&Reader<'_>) -> Result<T>,
    ) -> Result<T> {
        if !self.parts.options.limits.no_writes {
            return work(
                self.writer_without_snapshot(Author::default(), budget)?
                    .reader(),
            );
        }

        let _lock = self.lock(budget)?;
        if self.journal.has_pending() {
            bail!(
                Conflict,
                "a write to this vault was interrupted, and a read-only server cannot roll it back; \
                 the owner can run `my-bridge snapshot`"
            );
        }
        work(&self.new_reader(budget)?)
    }
}
