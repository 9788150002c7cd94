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

use super::freshness::Freshness;
use crate::files::Files;

/// A watch that reports changes to `freshness`, or `None` if the system refuses one.
pub(super) fn start(files: &Files, freshness: &Arc<Freshness>) -> Option<Watch> {
    Watch::new(files.root(), Arc::clone(freshness))
        .inspect_err(|cause| warn_of_delay(cause))
        .ok()
}

fn warn_of_delay(cause: &dyn Display) {
    tracing::warn!(
        "outside changes may take 10 s to show, as the vault cannot be watched: {cause}"
    );
}
