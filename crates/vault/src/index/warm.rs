//! The background work that lets questions be answered at once.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::{Index, walk};

/// A little under the age at which a question must wait for a sweep.
const SWEEP_INTERVAL: Duration = Duration::from_secs(8);
/// How long after the last question the sweeps go on. After that the server uses no CPU.
const ACTIVE_FOR: Duration = Duration::from_secs(60);

impl Index {
    /// Starts the thread that reads the vault and then follows its changes.
    ///
    /// It calls `when_ready` once the notes have been read.
    pub fn keep_warm(self: &Arc<Self>, when_ready: impl FnOnce() + Send + 'static) {
        let index = Arc::clone(self);
        let keep = move || {
            index.start_watching();
            index.read_what_is_new();
            when_ready();
            loop {
                index.sweep_when_due();
                index.read_what_is_new();
            }
        };

        self.keeper
            .get_or_init(|| thread::spawn(keep).thread().clone());
    }

    fn read_what_is_new(&self) {
        let _open = self.files.keep_open();
        self.catalogue();
        self.refresh().prepare();
    }

    fn sweep_when_due(&self) {
        let used = self.freshness.lock().used;
        if used.is_none_or(|used| used.elapsed() > ACTIVE_FOR) {
            return thread::park();
        }

        let swept = self.freshness.lock().swept;
        match swept.and_then(|swept| SWEEP_INTERVAL.checked_sub(swept.elapsed())) {
            Some(wait) => thread::sleep(wait),
            None => self.sweep_aside(),
        }
    }

    /// Compares the disk with the index without holding up any question.
    pub(super) fn sweep_aside(&self) {
        let known = self.refresh();
        let started = Instant::now();
        let walk = walk::all(&self.files);
        if walk.oddities != known.oddities {
            return self.ask_for_sweep();
        }

        for found in &walk.files {
            if known
                .get(&found.path)
                .is_none_or(|entry| !entry.is_current(found.stamp))
            {
                self.mark_stale(&found.path);
            }
        }
        for entry in known.files() {
            if walk
                .files
                .binary_search_by(|found| found.path.cmp(&entry.path))
                .is_err()
            {
                self.mark_stale(&entry.path);
            }
        }

        // A sweep that was asked for meanwhile is still owed.
        if let Some(swept) = &mut self.freshness.lock().swept {
            *swept = started.max(*swept);
        }
    }
}
