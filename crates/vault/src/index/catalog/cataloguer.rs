//! Holds the newest catalog, and makes the next.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Catalog;
use crate::index::Snapshot;

/// After this long, indexing goes on beside searches, or a busy server would never get a catalog.
const MAX_TOTAL_PAUSE: Duration = Duration::from_secs(3);
const POLL_INTERVAL: Duration = Duration::from_millis(5);

#[derive(Default)]
pub(crate) struct Cataloguer {
    /// `None` until the first is made.
    newest: Mutex<Option<Arc<Catalog>>>,
    /// Locked while a catalog is built.
    building: Mutex<()>,
    running_searches: AtomicUsize,
}

/// Indexing waits while one of these exists, and leaves the cores to a search.
pub(crate) struct IndexingPause<'a>(&'a AtomicUsize);

impl Drop for IndexingPause<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

impl Cataloguer {
    /// An empty catalog until the first is built.
    pub fn newest(&self) -> Arc<Catalog> {
        self.newest.lock().clone().unwrap_or_default()
    }

    pub fn pause(&self) -> IndexingPause<'_> {
        self.running_searches.fetch_add(1, Relaxed);
        IndexingPause(&self.running_searches)
    }

    /// Makes a catalog of `snapshot`, which has the hidden files too, unless the newest will do.
    pub(in crate::index) fn catch_up(&self, snapshot: &Snapshot) {
        let _building = self.building.lock();
        let newest = self.newest.lock().clone();
        if let Some(newest) = newest
            && !newest.lags_behind(snapshot)
            && !newest.is_mostly_gone(snapshot)
        {
            return;
        }

        let deadline = Instant::now() + MAX_TOTAL_PAUSE;
        let wait_for_searches = || {
            while self.running_searches.load(Relaxed) > 0 && Instant::now() < deadline {
                thread::sleep(POLL_INTERVAL);
            }
        };
        let catalog = self.newest().next(snapshot, wait_for_searches);
        *self.newest.lock() = Some(Arc::new(catalog));
    }
}
