//! The first snapshot, which copies everything and records no operation.

use notes::Result;
use rayon::prelude::*;

use super::scan::Patience;
use super::shard::index_of;
use super::{TrackingSession, TrackingStatus};
use crate::index::Entry;

/// The copies of this many shards are in memory at a time.
const SHARDS_AT_ONCE: usize = 16;

impl TrackingSession<'_> {
    pub(super) fn copy_all(mut self, progress: &dyn Fn(usize, usize)) -> Result<TrackingStatus> {
        let listing = self.reader.parts.index.verified_snapshot();
        let all = listing.files().iter().map(|entry| &**entry);
        let mut entries: Vec<&Entry> = all
            .filter(|entry| !listing.oddities.covers(&entry.path))
            .collect();
        let round_of = |entry: &Entry| index_of(&entry.path) / SHARDS_AT_ONCE;
        entries.sort_by_cached_key(|entry| round_of(entry));

        let mut done = 0;
        for round in entries.chunk_by(|one, other| round_of(one) == round_of(other)) {
            self.reader.budget().check()?;
            progress(done, entries.len());

            let look = |entry: &&Entry| Some(self.look_at(entry, Patience::None)?.file);
            let files: Vec<_> = round.par_iter().map(look).collect();
            for (entry, file) in round.iter().zip(files) {
                self.store.put(&entry.path, file.unwrap_or_default());
            }
            self.store.write_shards()?;
            done += round.len();
        }

        self.store.save()?;
        progress(done, entries.len());
        Ok(self.tracked(0))
    }
}
