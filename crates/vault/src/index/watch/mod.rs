//! Follows the system's change events.
//!
//! Linux queues an event before the write returns, so there the events can stand in for a sweep.
//! Elsewhere they only make answers fresher: Windows may not report a write until its cache is
//! flushed, and macOS passes events through a daemon.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod local_disk;
#[cfg(not(target_os = "linux"))]
mod portable;
#[cfg(test)]
#[cfg(target_os = "linux")]
mod tests;

use std::fmt::Display;
use std::sync::Arc;

#[cfg(target_os = "linux")]
pub(super) use linux::Watch;
#[cfg(not(target_os = "linux"))]
pub(super) use portable::Watch;

use super::{Index, Snapshot};

impl Index {
    /// Where the system has no watch to spare, sweeps find the changes.
    pub(super) fn start_watching(self: &Arc<Self>) {
        // No sweep may finish before the watch starts, or a change between the two would be missed.
        let _no_refresh = self.current.lock();
        self.ask_for_sweep();

        match Watch::start(self) {
            Ok(watch) => _ = self.watch.set(watch),
            Err(cause) => warn_of_delay(&cause),
        }
    }

    /// A snapshot with every change so far, if the events alone can give one.
    pub(super) fn snapshot_by_events(&self) -> Option<Arc<Snapshot>> {
        if !self.watch.get()?.misses_nothing(&self.files) {
            return None;
        }

        let snapshot = self.snapshot();
        let needs_sweep = snapshot.oddities.unlisted().next().is_some()
            || snapshot.files().iter().any(|entry| entry.needs_polling());
        (!needs_sweep).then_some(snapshot)
    }
}

fn warn_of_delay(cause: &dyn Display) {
    tracing::warn!(
        "outside changes may take 10 s to show, as the vault cannot be watched: {cause}"
    );
}
