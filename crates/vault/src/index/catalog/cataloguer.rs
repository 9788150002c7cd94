//! Holds the newest catalog, and makes the next.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Catalog;
use crate::index::Snapshot;

/// After this, searches no longer hold the work up, since it is what makes them quick.
const MAX_TIME_GIVEN_WAY: Duration = Duration::from_secs(3);
const PAUSE: Duration = Duration::from_millis(5);

#[derive(Default)]
pub(crate) struct Cataloguer {
    /// `None` until the first is made.
    newest: Mutex<Option<Arc<Catalog>>>,
    /// Held while one is made.
    at_work: Mutex<()>,
    running_searches: AtomicUsize,
}

/// While there is one of these, the cores are left to the search that holds it.
pub(crate) struct RightOfWay<'a>(&'a AtomicUsize);

impl Drop for RightOfWay<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Relaxed);
    }
}

impl Cataloguer {
    /// It may cover nothing yet.
    pub fn newest(&self) -> Arc<Catalog> {
        self.newest.lock().clone().unwrap_or_default()
    }

    pub fn right_of_way(&self) -> RightOfWay<'_> {
        self.running_searches.fetch_add(1, Relaxed);
        RightOfWay(&self.running_searches)
    }

    /// Makes a catalog of `snapshot`, which has the hidden files too, unless the newest will do.
    pub(in crate::index) fn catch_up(&self, snapshot: &Snapshot) {
        let _at_work = self.at_work.lock();
        let newest = self.newest.lock().clone();
        if let Some(newest) = newest
            && !newest.lags_behind(snapshot)
            && !newest.is_mostly_gone(snapshot)
        {
            return;
        }

        let patient_until = Instant::now() + MAX_TIME_GIVEN_WAY;
        let give_way = || {
            while self.running_searches.load(Relaxed) > 0 && Instant::now() < patient_until {
                thread::sleep(PAUSE);
            }
        };
        let catalog = self.newest().next(snapshot, give_way);
        *self.newest.lock() = Some(Arc::new(catalog));
    }
}
