//! Which files hold each word, so that a search need not read them.
//!
//! A query may be any part of a word, so words are not found by hash. They stand end to end, each
//! once, and that list is scanned: it is a small share of the text.
//!
//! The index never changes. A file that it does not cover is searched by its text, with the same
//! result.

mod builder;
mod lookup;
mod shard;

use std::collections::HashMap;

use foldhash::fast::RandomState;

pub use builder::ShardBuilder;
pub(super) use lookup::{Lookup, Lookups, Occurrences};
pub use shard::Shard;

/// Stands for one file with one content. When the file changes, it gets another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u64);

/// Where the index keeps a file.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub shard: usize,
    pub file: usize,
}

/// The words of many files.
#[derive(Default)]
pub struct WordIndex {
    shards: Vec<Shard>,
    rows: HashMap<FileId, PackedRow, RandomState>,
}

/// Every search reads all of these, so they are kept small.
#[derive(Clone, Copy)]
struct PackedRow {
    shard: u32,
    file: u32,
}

impl WordIndex {
    /// Joins shards, of which no two have the same file.
    pub fn new(shards: Vec<Shard>) -> WordIndex {
        let mut rows = HashMap::default();
        for (shard, built) in (0..).zip(&shards) {
            for (file, &id) in (0..).zip(&built.files) {
                rows.insert(id, PackedRow { shard, file });
            }
        }

        WordIndex { shards, rows }
    }

    /// Whether the index has the words of this file.
    #[inline]
    pub fn covers(&self, id: FileId) -> bool {
        self.rows.contains_key(&id)
    }

    /// How many files it covers.
    pub fn file_count(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub(super) fn row(&self, id: FileId) -> Option<Row> {
        self.rows.get(&id).map(|row| Row {
            shard: row.shard as usize,
            file: row.file as usize,
        })
    }

    pub(super) fn shards(&self) -> &[Shard] {
        &self.shards
    }
}
