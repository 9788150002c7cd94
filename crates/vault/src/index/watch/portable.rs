//! Change events on Windows and macOS, where one watch covers the whole vault.

use std::sync::Arc;

use notes::path::VaultPath;
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use parking_lot::Mutex;

use crate::files::{DiskPath, Files, vault_path_of};
use crate::index::Index;

pub(in crate::index) struct Watch {
    _watcher: Mutex<RecommendedWatcher>,
}

impl Watch {
    pub fn start(index: &Arc<Index>) -> notify::Result<Watch> {
        let listener = Arc::clone(index);
        let config = Config::default()
            .with_follow_symlinks(false)
            .with_event_kinds(EventKindMask::CORE);

        let mut watcher = RecommendedWatcher::new(move |event| hear(&listener, event), config)?;
        watcher.watch(index.files.root(), RecursiveMode::Recursive)?;
        Ok(Watch {
            _watcher: Mutex::new(watcher),
        })
    }

    /// Every folder is covered from the start.
    pub fn cover(&self, _folder: Option<&VaultPath>, _disk: &DiskPath) {}

    /// Each event is marked as it comes.
    pub fn mark_changes(&self, _index: &Index) {}

    /// An event may always be on its way still.
    pub fn misses_nothing(&self, _files: &Files) -> bool {
        false
    }
}

fn hear(index: &Index, event: notify::Result<Event>) {
    let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
        return index.ask_for_sweep();
    };

    for changed in &event.paths {
        if let Ok(inside) = changed.strip_prefix(index.files.root())
            && let Some(path) = vault_path_of(inside)
        {
            index.mark_stale(&path);
        }
    }
}
