//! The notes and canvases of which the index knows only the path.

use std::sync::atomic::Ordering::Relaxed;

use notes::path::{Kind, VaultPath};
use rayon::prelude::*;

use super::{Entry, Snapshot};

impl Entry {
    pub(super) fn is_unreadable(&self) -> bool {
        // The first search reads every note and parses none, and must not wait for that.
        let is_known_readable =
            self.kind == Kind::Note && !self.has_summary() && self.was_read.load(Relaxed);

        self.kind.is_page() && !is_known_readable && self.summary().problem.is_some()
    }
}

impl Snapshot {
    /// How many of its notes and canvases could not be read.
    pub fn count_unreadable(&self) -> usize {
        // Not made inside the lock, where a thread that helps with the reading could wait for itself.
        if self.unreadable.get().is_none() {
            _ = self.unreadable.set(self.find_unreadable(&|_| true));
        }
        self.unreadable.get().map_or(0, Vec::len)
    }

    /// The same among the paths that `is_wanted` accepts. It reads no other file.
    pub fn count_unreadable_among(&self, is_wanted: &(dyn Fn(&str) -> bool + Sync)) -> usize {
        match self.unreadable.get() {
            Some(all) => all.iter().filter(|path| is_wanted(path)).count(),
            None => self.find_unreadable(is_wanted).len(),
        }
    }

    /// The paths whose files could not be listed, each with the cause.
    pub fn unlisted(&self) -> impl Iterator<Item = (&str, &str)> {
        self.oddities.unlisted()
    }

    /// How many notes and canvases could not be listed, at paths that `is_wanted` accepts.
    pub fn count_unlisted(&self, is_wanted: impl Fn(&str) -> bool) -> usize {
        self.oddities.missing_pages(is_wanted)
    }

    fn find_unreadable(&self, is_wanted: &(dyn Fn(&str) -> bool + Sync)) -> Vec<VaultPath> {
        let catalog = self.cataloguer.newest();
        let mut suspects = self.positions_outside(&catalog.words);
        suspects.extend(catalog.unreadable().filter_map(|id| self.position_of(id)));

        suspects
            .into_par_iter()
            .map(|position| &self.files()[position])
            .filter(|entry| entry.kind.is_page() && is_wanted(&entry.path) && entry.is_unreadable())
            .map(|entry| entry.path.clone())
            .collect()
    }
}
