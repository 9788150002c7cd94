//! The index: a cache of the vault's files that follows outside changes.
//!
//! Nothing is listed, read or watched until the first question. After that, the system's change
//! events only mark paths as stale, and the next question reads them again.

mod cache_quota;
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

use cache_quota::CacheQuota;
pub use entry::Entry;
use freshness::{Due, Freshness};
use notes::path::VaultPath;
use oddity::{Oddities, Oddity};
use parking_lot::Mutex;
use rayon::prelude::*;
pub use snapshot::{Backlink, Snapshot, SourcedLink, links_in};
use walk::{ListedFile, Walker};
use watch::Watch;

use crate::files::Files;

/// Fewer are not worth handing to another thread.
const MIN_FILES_FOR_A_CORE: usize = 1000;

pub(crate) struct Index {
    files: Arc<Files>,
    quota: Arc<CacheQuota>,
    current: Mutex<Arc<Snapshot>>,
    freshness: Arc<Freshness>,
    /// The thread that keeps the index warm, once there is one.
    keeper: OnceLock<Thread>,
    /// Holds `None` if the system refused a watch.
    watch: OnceLock<Option<Watch>>,
}

impl Index {
    pub fn new(files: Arc<Files>, cache_bytes: usize) -> Index {
        Index {
            files,
            quota: Arc::new(CacheQuota::new(cache_bytes)),
            current: Mutex::default(),
            freshness: Arc::default(),
            keeper: OnceLock::new(),
            watch: OnceLock::new(),
        }
    }

    /// Notes that the file or folder at `path` may have changed.
    pub fn mark_stale(&self, path: &VaultPath) {
        self.freshness.mark_stale(path);
    }

    /// Every file, hidden ones too.
    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.freshness.record_use();
        if let Some(keeper) = self.keeper.get() {
            self.start_watching();
            keeper.unpark();
        }

        self.refresh()
    }

    /// A snapshot with every change up to this moment, for plans that must miss no link.
    pub fn verified_snapshot(&self) -> Arc<Snapshot> {
        if let Some(snapshot) = self.snapshot_by_events() {
            return snapshot;
        }

        self.freshness.ask_for_sweep();
        self.snapshot()
    }

    /// A snapshot with every change so far, if the events alone can give one.
    fn snapshot_by_events(&self) -> Option<Arc<Snapshot>> {
        if !self.watch()?.misses_nothing(&self.files) {
            return None;
        }

        let snapshot = self.snapshot();
        let needs_sweep = snapshot.oddities.unlisted().next().is_some()
            || snapshot.files().iter().any(|entry| entry.needs_polling());
        (!needs_sweep).then_some(snapshot)
    }

    /// Where the system has no watch to spare, sweeps find the changes.
    fn start_watching(&self) {
        // No sweep may finish before the watch starts, or a change between the two would be missed.
        let _no_refresh = self.current.lock();
        self.watch.get_or_init(|| {
            self.freshness.ask_for_sweep();
            watch::start(&self.files, &self.freshness)
        });
    }

    fn watch(&self) -> Option<&Watch> {
        self.watch.get()?.as_ref()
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
                files.push(Arc::new(Entry::new(found, &self.quota)));
            }
        }
        Snapshot::default().followed_by(files, oddities)
    }

    /// Makes a catalog of the vault, unless the newest will do.
    pub fn catalogue(&self) {
        let snapshot = self.refresh();
        snapshot.cataloguer.catch_up(&snapshot);
    }

    /// As [`Self::snapshot`], for background work, which must not keep the sweeps going.
    pub fn refresh(&self) -> Arc<Snapshot> {
        let mut current = self.current.lock();
        if let Some(watch) = self.watch() {
            watch.mark_changes();
        }
        let due = self.freshness.take_due();

        let touches_twins = |path: &VaultPath| {
            !path.is_ascii()
                && (current.oddities.has_twin_within(path) || self.walker().has_twins_at(path))
        };

        let (files, oddities) = if due.needs_sweep || due.stale.iter().any(touches_twins) {
            let walk = self.walker().all();
            self.quota.share_among(walk.page_sizes());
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
            watch: self.watch(),
        }
    }

    /// The files of `known`, with the stale paths listed again.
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

    /// An entry for each file that was found. An unchanged file keeps its entry.
    fn entries_of(&self, found: Vec<ListedFile>, known: &Snapshot, due: &Due) -> Vec<Arc<Entry>> {
        let entry_of = |found: ListedFile| match known.get(&found.path) {
            Some(entry) if entry.is_current(found.stamp) && !due.stale.contains(&found.path) => {
                Arc::clone(entry)
            }
            _ => Arc::new(Entry::new(found, &self.quota)),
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
