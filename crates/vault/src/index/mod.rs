//! The index: a cache of the vault's files that follows outside changes.
//!
//! The system's change events only mark paths as stale, and the next question pays for them.

mod catalog;
mod cataloguer;
mod entry;
mod freshness;
mod oddity;
mod pdf;
mod snapshot;
mod stamp;
#[cfg(test)]
mod tests;
mod text_file;
mod walk;
mod warm;

use std::sync::{Arc, OnceLock};
use std::thread::Thread;
use std::time::Instant;

use catalog::Catalog;
pub use entry::Entry;
use entry::Room;
use freshness::{Due, Freshness};
use notes::path::VaultPath;
use oddity::Oddities;
use parking_lot::Mutex;
use query::search::WordIndex;
pub use snapshot::Snapshot;
pub(crate) use snapshot::{SourcedLink, links_in};
use walk::Found;

use crate::files::Files;

pub(crate) struct Index {
    files: Arc<Files>,
    room: Arc<Room>,
    current: Mutex<Arc<Snapshot>>,
    freshness: Mutex<Freshness>,
    /// The thread that keeps the index warm, once there is one.
    keeper: OnceLock<Thread>,
}

impl Index {
    pub fn new(files: Arc<Files>, cache_bytes: usize) -> Index {
        Index {
            files,
            room: Room::new(cache_bytes),
            current: Mutex::default(),
            freshness: Mutex::default(),
            keeper: OnceLock::new(),
        }
    }

    /// Notes that the file or folder at `path` may have changed.
    pub fn mark_stale(&self, path: &VaultPath) {
        self.freshness.lock().stale.insert(path.clone());
    }

    fn ask_for_sweep(&self) {
        self.freshness.lock().swept = None;
    }

    /// Every file, hidden ones too.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.freshness.lock().used = Some(Instant::now());
        if let Some(keeper) = self.keeper.get() {
            keeper.unpark();
        }

        self.refresh()
    }

    /// A snapshot that has just been checked against the disk, for plans that must miss no link.
    pub fn verified_snapshot(&self) -> Arc<Snapshot> {
        self.ask_for_sweep();
        self.snapshot()
    }

    /// Makes a catalog of the vault, unless the newest will do.
    pub fn catalogue(&self) {
        let snapshot = self.refresh();
        snapshot.cataloguer.catch_up(&snapshot);
    }

    /// Indexes that between them have the words of all of `visible`. This may wait for a catalog.
    pub fn all_words(&self, visible: &Snapshot) -> [Arc<WordIndex>; 2] {
        if visible.cataloguer.newest().lags_behind(visible) {
            self.catalogue();
        }

        let catalog = visible.cataloguer.newest();
        let rest = Catalog::of(&catalog.uncovered(visible), || {});
        [Arc::clone(&catalog.words), rest.words]
    }

    /// As [`Self::snapshot`], for background work, which must not keep the sweeps going.
    pub fn refresh(&self) -> Arc<Snapshot> {
        let mut current = self.current.lock();
        let due = self.freshness.lock().take_due();

        let (files, oddities) = if due.needs_sweep {
            let walk = walk::all(&self.files);
            (self.entries_of(walk.files, &current, &due), walk.oddities)
        } else if !due.stale.is_empty() {
            self.patched(&current, &due)
        } else {
            return Arc::clone(&current);
        };

        if !are_same(&files, current.files()) || oddities != current.oddities {
            *current = Arc::new(current.followed_by(files, oddities));
        }
        Arc::clone(&current)
    }

    /// What `known` holds, with the stale paths looked at again.
    fn patched(&self, known: &Snapshot, due: &Due) -> (Vec<Arc<Entry>>, Oddities) {
        let mut files = known.files().to_vec();
        let mut oddities = known.oddities.clone();

        for path in due.outermost() {
            let walk = walk::at(&self.files, path);
            replace(&mut files, path, self.entries_of(walk.files, known, due));
            oddities.forget_within(path);
            oddities.extend(walk.oddities);
        }
        (files, oddities)
    }

    /// An entry for each file that was found. What is known of an unchanged file is kept.
    fn entries_of(&self, found: Vec<Found>, known: &Snapshot, due: &Due) -> Vec<Arc<Entry>> {
        let entry_of = |found: Found| match known.get(&found.path) {
            Some(entry) if entry.is_current(found.stamp) && !due.stale.contains(&found.path) => {
                Arc::clone(entry)
            }
            _ => Arc::new(Entry::new(found, &self.room)),
        };
        found.into_iter().map(entry_of).collect()
    }
}

fn are_same(new: &[Arc<Entry>], old: &[Arc<Entry>]) -> bool {
    new.len() == old.len() && new.iter().zip(old).all(|(a, b)| Arc::ptr_eq(a, b))
}

/// Puts `found` in place of the file at `path` and of the files below it.
fn replace(files: &mut Vec<Arc<Entry>>, path: &str, found: Vec<Arc<Entry>>) {
    let position = |files: &[Arc<Entry>], bound: &str| {
        files.partition_point(|entry| entry.path.as_str() < bound)
    };

    // `0` is the character after `/`.
    let below = position(files, &format!("{path}/"))..position(files, &format!("{path}0"));
    files.drain(below);
    let itself = position(files, path)..position(files, &format!("{path}\0"));
    files.drain(itself);

    let at = found
        .first()
        .map_or(0, |first| position(files, &first.path));
    files.splice(at..at, found);
}
