//! The background work that lets questions be answered at once.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use rayon::ThreadPoolBuilder;

use super::{Index, Snapshot, walk};

/// A little under the age at which a question must wait for a sweep.
const SWEEP_INTERVAL: Duration = Duration::from_secs(8);
/// How long after the last question the sweeps go on. After that the server uses no CPU.
const ACTIVE_FOR: Duration = Duration::from_secs(60);

impl Index {
    /// Starts a thread that sleeps until the first question. It then reads the vault, calls
    /// `when_ready`, and follows the changes.
    pub fn keep_warm(self: &Arc<Self>, when_ready: impl FnOnce() + Send + 'static) {
        let index = Arc::clone(self);
        let keep = move || {
            while index.freshness.time_since_use().is_none() {
                thread::park();
            }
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
        let idle = self.freshness.time_since_use();
        if idle.is_none_or(|idle| idle > ACTIVE_FOR) {
            return thread::park();
        }

        let age = self.freshness.time_since_sweep();
        match age.and_then(|age| SWEEP_INTERVAL.checked_sub(age)) {
            Some(wait) => thread::sleep(wait),
            None => self.sweep_in_background(),
        }
    }

    /// Compares the disk with the index without holding up any question.
    pub(super) fn sweep_in_background(&self) {
        let known = self.refresh();
        in_background(|| self.compare_with_disk(&known));
    }

    /// Takes no lock for long, so that no question waits while this is kept from the CPU.
    fn compare_with_disk(&self, known: &Snapshot) {
        let started = Instant::now();
        let walk = walk::all(&self.files);
        if walk.oddities != known.oddities {
            return self.freshness.ask_for_sweep();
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

        self.freshness.record_sweep(started);
    }
}

/// Runs parallel `work` in a pool of its own, on half the cores, so that questions go first.
fn in_background(work: impl FnOnce() + Send) {
    let pool = ThreadPoolBuilder::new()
        .num_threads(rayon::current_num_threads().div_ceil(2))
        .start_handler(|_| lower_thread_priority());
    match pool.build() {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}

/// On other systems this call would lower the priority of the whole process.
fn lower_thread_priority() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(19);
}
