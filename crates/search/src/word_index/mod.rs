//! Which files hold each word, so that a search need not read them.
//!
//! A query may be any part of a word, so words are not found by hash. They stand end to end, each
//! once, and that list is scanned: it is a small share of the text.
//!
//! The index never changes. A file that it does not cover is searched by its text, with the same
//! result.

mod builder;
mod lookup;
mod near;
mod shard;

use std::sync::Arc;

pub use builder::ShardBuilder;
pub(super) use lookup::{Lookup, Lookups, Occurrences, Table};
pub(super) use near::NearWords;
pub use shard::Shard;

/// Stands for one file with one content. When the file changes, it gets another.
///
/// Ids are handed out in turn, so they can number a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u64);

/// Where the index keeps a file.
#[derive(Clone, Copy)]
pub(super) struct Row {
    shard: u16,
    file: u16,
    /// As [`super::Digest::length`].
    length: u32,
}

impl Row {
    #[inline]
    pub fn length(self) -> usize {
        self.length as usize
    }
}

/// The words of many files.
#[derive(Default)]
pub struct WordIndex {
    shards: Vec<Arc<Shard>>,
    /// Indexed by id, from the lowest. A search goes through them in order, so this spares the
    /// cache miss for each file that a hash table would cost.
    rows: Vec<Option<Row>>,
    lowest_id: u64,
    /// Set if the shards have only these words. Any other is looked for in the files' text.
    only: Option<NearWords>,
}

impl WordIndex {
    /// Joins shards, of which no two have the same file.
    pub fn new(shards: Vec<Arc<Shard>>) -> WordIndex {
        let files = shards.iter().flat_map(|shard| &shard.files);
        let ids = files.map(|file| file.id.0);
        let lowest_id = ids.clone().min().unwrap_or(0);
        let id_count = ids.max().map_or(0, |highest| highest - lowest_id + 1);

        let mut rows = vec![None; id_count as usize];
        for (shard, built) in (0..=u16::MAX).zip(&shards) {
            for (file, listed) in (0..=u16::MAX).zip(&built.files) {
                rows[(listed.id.0 - lowest_id) as usize] = Some(Row {
                    shard,
                    file,
                    length: listed.length,
                });
            }
        }

        WordIndex {
            shards,
            rows,
            lowest_id,
            only: None,
        }
    }

    /// Joins shards that have only the words which `near` selects.
    pub(super) fn partial(shards: Vec<Arc<Shard>>, near: NearWords) -> WordIndex {
        WordIndex {
            only: Some(near),
            ..WordIndex::new(shards)
        }
    }

    /// Whether it has every word of its files that contains `part`.
    pub(super) fn can_look_up(&self, part: &str) -> bool {
        let part = part.trim_matches(shard::SEPARATOR);
        self.only.as_ref().is_none_or(|near| near.selects(part))
    }

    /// Whether the index has the words of this file.
    #[inline]
    pub fn covers(&self, id: FileId) -> bool {
        self.row(id).is_some()
    }

    /// How many files it covers.
    pub fn file_count(&self) -> usize {
        self.shards.iter().map(|shard| shard.files.len()).sum()
    }

    #[inline]
    pub(super) fn row(&self, id: FileId) -> Option<Row> {
        let number = id.0.checked_sub(self.lowest_id)?;
        *self.rows.get(number as usize)?
    }

    pub(super) fn shards(&self) -> &[Arc<Shard>] {
        &self.shards
    }
}
