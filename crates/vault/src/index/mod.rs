//! The index: a cache of the vault's files that follows outside changes.
//!
//! The system's change events only mark paths as stale, and the next question pays for them.

mod catalog;
mod entry;
mod freshness;
mod next_resolver;
mod oddity;
mod pdf;
mod snapshot;
mod stamp;
#[cfg(test)]
mod tests;
mod text_file;
mod unreadable;
mod walk;
mod warm;
mod watch;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use std::thread::Thread;
use std::time::Instant;

pub use entry::Entry;
use entry::Room;
use freshness::{Due, Freshness};
use notes::path::VaultPath;
use oddity::{Oddities, Oddity};
use parking_lot::Mutex;
use rayon::prelude::*;
use search::WordIndex;
pub use snapshot::{Backlink, Snapshot, SourcedLink, links_in};
use walk::{Found, Walker};
use watch::Watch;

use crate::files::Files;

/// Fewer are not worth handing to another thread.
const MIN_FILES_FOR_A_CORE: usize = 1000;

pub(crate) struct Index {
    files: Arc<Files>,
    room: Arc<Room>,
    current: Mutex<Arc<Snapshot>>,
    freshness: Mutex<Freshness>,
    /// The thread that keeps the index warm, once there is one.
    keeper: OnceLock<Thread>,
    watch: OnceLock<Watch>,
}

impl Index {
    pub fn new(files: Arc<Files>, cache_bytes: usize) -> Index {
        Index {
            files,
            room: Room::new(cache_bytes),
            current: Mutex::default(),
            freshness: Mutex::default(),
            keeper: OnceLock::new(),
            watch: OnceLock::new(),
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

    /// A snapshot with every change up to this moment, for plans that must miss no link.
    pub fn verified_snapshot(&self) -> Arc<Snapshot> {
        if let Some(snapshot) = self.snapshot_by_events() {
            return snapshot;
        }

        self.ask_for_sweep();
        self.snapshot()
    }

    /// The files at `paths` alone, as they are now, without a walk of the vault.
    pub fn look_at(&self, paths: &BTreeSet<VaultPath>) -> Snapshot {
        let walker = Walker {
            files: &self.files,
            watch: None,
        };

        let (mut files, mut oddities) = (Vec::new(), Oddities::default());
        for path in paths {
            let walk = walker.at(path);
            oddities.extend(walk.oddities);
            for found in walk.files.into_iter().filter(|found| found.path == *path) {
                if !found.disk.full().starts_with(self.files.root()) {
                    oddities.add(path, Oddity::SkippedLink);
                }
                files.push(Arc::new(Entry::new(found, &self.room)));
            }
        }
        Snapshot::default().followed_by(files, oddities)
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
        [Arc::clone(&catalog.words), catalog.missing_words(visible)]
    }

    /// As [`Self::snapshot`], for background work, which must not keep the sweeps going.
    pub fn refresh(&self) -> Arc<Snapshot> {
        let mut current = self.current.lock();
        if let Some(watch) = self.watch.get() {
            watch.mark_changes(self);
        }
        let due = self.freshness.lock().take_due();

        let touches_twins = |path: &VaultPath| {
            !path.is_ascii()
                && (current.oddities.has_twin_within(path) || self.walker().has_twins_at(path))
        };

        let (files, oddities) = if due.needs_sweep || due.stale.iter().any(touches_twins) {
            let walk = self.walker().all();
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

    /// Only for a refresh, since two walks at once could give one watch two paths.
    fn walker(&self) -> Walker<'_> {
        Walker {
            files: &self.files,
            watch: self.watch.get(),
        }
    }

    /// What `known` holds, with the stale paths looked at again.
    fn patched(&self, known: &Snapshot, due: &Due) -> (Vec<Arc<Entry>>, Oddities) {
        let mut files = known.files().to_vec();
        let mut oddities = known.oddities.clone();

        for path in due.outermost() {
            let walk = self.walker().at(path);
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
        let found = found.into_par_iter().with_min_len(MIN_FILES_FOR_A_CORE);
        found.map(entry_of).collect()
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
    let itself = position(files, path)..position(files, &format!("{path}\0"));

    // One splice, so that the later files need not move when a file has only changed.
    if found.first().is_some_and(|first| *first.path == *path) {
        files.drain(below);
        files.splice(itself, found);
    } else {
        files.splice(below, found);
        files.drain(itself);
    }
}
