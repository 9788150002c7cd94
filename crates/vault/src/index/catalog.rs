//! The words and links of the whole vault, turned around: which files have each.
//!
//! A catalog never changes. Files that came or changed since it was made are not in it, and
//! questions look at those themselves. Once they are many, a new catalog is made.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use query::search::{FileId, Shard, ShardBuilder, WordIndex};

use super::{Entry, Snapshot};

/// A search reads this much in a few milliseconds.
const MAX_UNCOVERED_FILES: usize = 200;
const MAX_UNCOVERED_BYTES: usize = 2 << 20;
/// A large vault allows more, or each edit of one large drawing would have all of it read again.
const COVERED_BYTES_PER_UNCOVERED: usize = 32;

#[derive(Default)]
pub(crate) struct Catalog {
    pub words: Arc<WordIndex>,
    /// In order.
    linkers: Vec<Linker>,
}

/// That a file links to something whose name has this hash.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Linker {
    name: u32,
    file: FileId,
}

impl Catalog {
    /// Reads `files`, and calls `before_each` on the way.
    ///
    /// It uses threads of its own, so that no question queues behind it in the shared pool.
    pub(super) fn of(files: &[&Entry], before_each: impl Fn() + Sync) -> Catalog {
        let next = AtomicUsize::new(0);
        let gather = |share: &mut Share| {
            while let Some(entry) = files.get(next.fetch_add(1, Relaxed)) {
                before_each();
                share.add(entry);
            }
            share.close_shard();
        };

        let threads = rayon::current_num_threads().min(files.len());
        let mut shares: Vec<Share> = (0..threads).map(|_| Share::default()).collect();
        thread::scope(|scope| {
            for share in &mut shares {
                scope.spawn(|| gather(share));
            }
        });

        Catalog::joined(shares)
    }

    fn joined(shares: Vec<Share>) -> Catalog {
        let mut shards = Vec::new();
        let mut linkers = Vec::new();
        for share in shares {
            shards.extend(share.shards);
            linkers.extend(share.linkers);
        }
        linkers.sort_unstable();

        Catalog {
            words: Arc::new(WordIndex::new(shards)),
            linkers,
        }
    }

    /// The files of `snapshot` that can be searched, and that this does not cover.
    pub(super) fn uncovered<'a>(&self, snapshot: &'a Snapshot) -> Vec<&'a Entry> {
        let mut files = snapshot.files_where(|id| !self.words.covers(id));
        files.retain(|entry| entry.is_searchable());
        files
    }

    /// Whether most of its files are no longer in `snapshot`, which has the hidden ones too.
    pub(super) fn is_mostly_gone(&self, snapshot: &Snapshot) -> bool {
        self.words.file_count() > 2 * snapshot.files().len()
    }

    /// Whether so much of `snapshot` is new that a new catalog is worth making.
    pub(super) fn lags_behind(&self, snapshot: &Snapshot) -> bool {
        let uncovered = self.uncovered(snapshot);
        let bytes: usize = uncovered.iter().map(|entry| entry.text_bytes()).sum();
        let max_bytes =
            MAX_UNCOVERED_BYTES.max(self.words.text_bytes() / COVERED_BYTES_PER_UNCOVERED);

        uncovered.len() > MAX_UNCOVERED_FILES || bytes > max_bytes
    }

    /// The covered files with a link to any of the `names`, which are hashes. They are in order.
    pub(super) fn linkers_to(&self, names: &[u32]) -> Vec<FileId> {
        let mut files = Vec::new();
        for &name in names {
            let first = self.linkers.partition_point(|linker| linker.name < name);
            let linkers = self.linkers[first..].iter();
            let to_name = linkers.take_while(|linker| linker.name == name);
            files.extend(to_name.map(|linker| linker.file));
        }
        files.sort_unstable();
        files
    }
}

/// What one thread has gathered.
#[derive(Default)]
struct Share {
    shards: Vec<Shard>,
    open_shard: ShardBuilder,
    linkers: Vec<Linker>,
}

impl Share {
    fn add(&mut self, entry: &Entry) {
        if self.open_shard.is_full() {
            self.close_shard();
        }
        self.open_shard.add(entry.id, &entry.path, &entry.study());

        let links = entry.summary().links.iter();
        let mut names: Vec<u32> = links.map(|link| link.name).collect();
        names.sort_unstable();
        names.dedup();

        let file = entry.id;
        let linkers = names.into_iter().map(|name| Linker { name, file });
        self.linkers.extend(linkers);
    }

    fn close_shard(&mut self) {
        self.shards.push(mem::take(&mut self.open_shard).finish());
    }
}
