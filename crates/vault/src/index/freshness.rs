//! Which parts of the index may be out of date.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use notes::path::VaultPath;
use parking_lot::Mutex;

/// Some disks send no change events, so no answer rests on a sweep older than this.
const MAX_AGE: Duration = Duration::from_secs(9);
/// Past this many stale paths, one sweep is quicker than a look at each.
const MAX_STALE_PATHS: usize = 500;

/// Shared by the index and its watch.
#[derive(Default)]
pub(super) struct Freshness(Mutex<State>);

#[derive(Default)]
struct State {
    stale: BTreeSet<VaultPath>,
    /// When the last sweep of the whole vault started. `None` asks for one.
    swept: Option<Instant>,
    /// When the index last answered a question.
    used: Option<Instant>,
}

/// The work that brings the index up to date.
pub(super) struct Due {
    /// These are read again even if their stamps are the same, since some clocks are coarse.
    pub stale: BTreeSet<VaultPath>,
    pub needs_sweep: bool,
}

impl Freshness {
    pub fn mark_stale(&self, path: &VaultPath) {
        self.0.lock().stale.insert(path.clone());
    }

    pub fn ask_for_sweep(&self) {
        self.0.lock().swept = None;
    }

    /// Records a sweep that ran in the background. One that was asked for meanwhile is still due.
    pub fn record_sweep(&self, started: Instant) {
        if let Some(swept) = &mut self.0.lock().swept {
            *swept = started.max(*swept);
        }
    }

    /// `None` if a sweep has been asked for.
    pub fn time_since_sweep(&self) -> Option<Duration> {
        self.0.lock().swept.map(|swept| swept.elapsed())
    }

    pub fn record_use(&self) {
        self.0.lock().used = Some(Instant::now());
    }

    /// `None` until the first question.
    pub fn time_since_use(&self) -> Option<Duration> {
        self.0.lock().used.map(|used| used.elapsed())
    }

    /// Hands over what is due, which the caller must then do.
    pub fn take_due(&self) -> Due {
        let mut state = self.0.lock();
        let is_old = state.swept.is_none_or(|swept| swept.elapsed() > MAX_AGE);
        let needs_sweep = is_old || state.stale.len() > MAX_STALE_PATHS;
        if needs_sweep {
            state.swept = Some(Instant::now());
        }

        Due {
            stale: std::mem::take(&mut state.stale),
            needs_sweep,
        }
    }
}

impl Due {
    /// The stale paths that are not inside another stale folder.
    pub fn outermost(&self) -> impl Iterator<Item = &VaultPath> {
        let is_inner = |path: &VaultPath| {
            path.folders_above()
                .any(|above| self.stale.contains(&above))
        };
        self.stale.iter().filter(move |path| !is_inner(path))
    }
}
