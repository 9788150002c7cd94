//! Which files' text the index keeps in memory.
//!
//! Opening a file costs about as much as reading a few pages of it, so the smallest files are kept:
//! that saves the most opens for each byte.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

/// Shared by all entries of an index.
pub(super) struct CacheQuota {
    capacity: usize,
    free: AtomicUsize,
    max_file_size: AtomicU64,
}

impl CacheQuota {
    pub fn new(capacity: usize) -> CacheQuota {
        CacheQuota {
            capacity,
            free: capacity.into(),
            max_file_size: u64::MAX.into(),
        }
    }

    /// Reserves the cache for the smallest of the files that have these `sizes`.
    pub fn share_among(&self, mut sizes: Vec<u64>) {
        sizes.sort_unstable();

        let mut total = 0_u64;
        let last_to_fit = sizes.into_iter().find(|&size| {
            total = total.saturating_add(size);
            total > self.capacity as u64
        });
        self.max_file_size
            .store(last_to_fit.unwrap_or(u64::MAX), Relaxed);
    }

    /// Whether `bytes` of text from a file of this size may be cached. If so, they count as used.
    pub fn try_take(&self, file_size: u64, bytes: usize) -> bool {
        let take = |free: usize| free.checked_sub(bytes);
        file_size <= self.max_file_size.load(Relaxed)
            && self.free.fetch_update(Relaxed, Relaxed, take).is_ok()
    }

    pub fn give_back(&self, bytes: usize) {
        self.free.fetch_add(bytes, Relaxed);
    }
}
