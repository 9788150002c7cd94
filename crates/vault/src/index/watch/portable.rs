//! Change events on Windows and macOS, where one watch covers the whole vault.

use std::path::Path;
use std::sync::Arc;

use notes::path::VaultPath;
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;

use crate::files::{DiskPath, Files, vault_path_of};
use crate::index::freshness::Freshness;

pub(in crate::index) struct Watch {
    _watcher: Mutex<RecommendedWatcher>,
}

impl Watch {
    pub fn new(root: &Path, freshness: Arc<Freshness>) -> notify::Result<Watch> {
        let watched = root.to_owned();
        let on_event = move |event| mark_change(&watched, &freshness, event);
        let config = Config::default()
            .with_follow_symlinks(false)
            .with_event_kinds(EventKindMask::CORE);

        let mut watcher = RecommendedWatcher::new(on_event, config)?;
        watcher.watch(root, RecursiveMode::Recursive)?;
        Ok(Watch {
            _watcher: Mutex::new(watcher),
        })
    }

    /// Every folder is covered from the start.
    pub fn cover(&self, _folder: Option<&VaultPath>, _disk: &DiskPath) {}

    /// Each event is marked as it comes.
    pub fn mark_changes(&self) {}

    /// An event may always be on its way still.
    pub fn misses_nothing(&self, _files: &Files) -> bool {
        false
    }
}

fn mark_change(root: &Path, freshness: &Freshness, event: notify::Result<Event>) {
    let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
        return freshness.ask_for_sweep();
    };

    for changed in &event.paths {
        if let Ok(inside) = changed.strip_prefix(root)
            && let Some(path) = vault_path_of(inside)
        {
            freshness.mark_stale(&path);
        }
    }
}
