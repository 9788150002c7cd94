//! The part of a catalog that was read at one time.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{mem, thread};

use search::{FileId, Shard, ShardBuilder};

use super::text_bytes;
use crate::index::Entry;

pub(super) struct Layer {
    pub shards: Vec<Arc<Shard>>,
    /// How much text its files have.
    pub text_bytes: usize,
    /// The notes and canvases that could not be read.
    pub unreadable: Vec<FileId>,
    /// In order.
    linkers: Vec<Linker>,
}

/// That a file links to something whose name has this hash.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Linker {
    name: u32,
    file: FileId,
}

impl Layer {
    /// Reads `files`, and calls `before_each` on the way.
    ///
    /// It uses threads of its own, so that no question queues behind it in the shared pool.
    pub fn of(files: &[&Entry], before_each: impl Fn() + Sync) -> Layer {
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

        let mut shards = Vec::new();
        let mut linkers = Vec::new();
        for share in shares {
            shards.extend(share.shards.into_iter().map(Arc::new));
            linkers.extend(share.linkers);
        }
        linkers.sort_unstable();

        let unreadable = files.iter().filter(|entry| entry.is_unreadable());
        Layer {
            shards,
            unreadable: unreadable.map(|entry| entry.id).collect(),
            text_bytes: text_bytes(files),
            linkers,
        }
    }

    /// The files with a link to something whose name has this hash.
    pub fn linkers_to(&self, name: u32) -> impl Iterator<Item = FileId> {
        let first = self.linkers.partition_point(|linker| linker.name < name);
        let from_first = self.linkers[first..].iter();

        from_first
            .take_while(move |linker| linker.name == name)
            .map(|linker| linker.file)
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
        self.open_shard
            .add(entry.id, &entry.path, &entry.read_for_catalog());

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
