//! Change events on Linux, straight from inotify.
//!
//! The walk gives each folder its watch just before it lists it, so every change is either in the
//! listing or in the queue. Events wait in that queue until the index is next refreshed.

use std::collections::HashMap;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::{Arc, Once};

use notes::path::VaultPath;
use parking_lot::Mutex;
use rustix::fs::inotify::{self, CreateFlags, Event, ReadFlags, WatchFlags};
use rustix::io::Errno;

use super::{local_disk, warn_of_delay};
use crate::files::{DiskPath, Files, evicted_name};
use crate::index::freshness::Freshness;

/// A program that writes through mapped memory causes no event but `CLOSE_WRITE`.
const WANTED: WatchFlags = WatchFlags::CREATE
    .union(WatchFlags::DELETE)
    .union(WatchFlags::MOVE)
    .union(WatchFlags::MOVE_SELF)
    .union(WatchFlags::MODIFY)
    .union(WatchFlags::ATTRIB)
    .union(WatchFlags::CLOSE_WRITE)
    .union(WatchFlags::ONLYDIR)
    .union(WatchFlags::DONT_FOLLOW);

/// Another program can fill the queue as fast as it is emptied. A sweep then takes over.
const MAX_EVENTS_AT_ONCE: usize = 100_000;
const BUFFER_BYTES: usize = 16 << 10;

/// What inotify calls a watch. It stays with its folder, wherever that is moved.
type Descriptor = i32;

pub(in crate::index) struct Watch {
    queue: OwnedFd,
    freshness: Arc<Freshness>,
    covered: Mutex<Covered>,
    warning: Once,
}

/// The folders that were given a watch since the last walk of the whole vault began.
#[derive(Default)]
struct Covered {
    root: Option<Descriptor>,
    folders: HashMap<Descriptor, VaultPath>,
    /// Whether some folder was refused one.
    has_gap: bool,
}

impl Watch {
    /// It covers no folder yet.
    pub fn new(_root: &Path, freshness: Arc<Freshness>) -> io::Result<Watch> {
        Ok(Watch {
            queue: inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?,
            freshness,
            covered: Mutex::default(),
            warning: Once::new(),
        })
    }

    /// Watches a folder that is about to be listed. `None` is the root, which starts all afresh.
    pub fn cover(&self, folder: Option<&VaultPath>, disk: &DiskPath) {
        let added = self.add(disk);

        let mut covered = self.covered.lock();
        if folder.is_none() {
            *covered = Covered::default();
        }
        match (added, folder) {
            (Ok(descriptor), None) => covered.root = Some(descriptor),
            (Ok(descriptor), Some(path)) => _ = covered.folders.insert(descriptor, path.clone()),
            // It has gone, and the folder above it has an event for that.
            (Err(Errno::NOENT | Errno::NOTDIR), _) => {}
            (Err(cause), _) => {
                covered.has_gap = true;
                self.warn_if_out_of_watches(cause);
            }
        }
    }

    /// For a folder that has a watch already, this only gives its descriptor.
    fn add(&self, folder: &DiskPath) -> Result<Descriptor, Errno> {
        inotify::add_watch(&self.queue, folder.full(), WANTED)
    }

    fn warn_if_out_of_watches(&self, cause: Errno) {
        if cause == Errno::NOSPC {
            self.warning
                .call_once(|| warn_of_delay(&"fs.inotify.max_user_watches is too low"));
        }
    }

    /// Tells the index of every change so far. No walk that covers folders may be under way.
    pub fn mark_changes(&self) {
        let mut buffer = [MaybeUninit::uninit(); BUFFER_BYTES];
        let mut events = inotify::Reader::new(&self.queue, &mut buffer);

        for _ in 0..MAX_EVENTS_AT_ONCE {
            match events.next() {
                Ok(event) => self.mark_change(&event),
                Err(Errno::AGAIN) => return,
                Err(_) => break,
            }
        }
        self.freshness.ask_for_sweep();
    }

    fn mark_change(&self, event: &Event<'_>) {
        let kind = event.events();
        if kind.intersects(ReadFlags::QUEUE_OVERFLOW | ReadFlags::UNMOUNT) {
            return self.freshness.ask_for_sweep();
        }

        let mut covered = self.covered.lock();
        let is_root = covered.root == Some(event.wd());
        let folder = covered.folders.get(&event.wd());

        match event.file_name() {
            // The last walk did not come by this folder, so it has left the vault.
            _ if !is_root && folder.is_none() => _ = inotify::remove_watch(&self.queue, event.wd()),
            Some(name) => match name.to_str() {
                Ok(name) => mark_name(folder, name, &self.freshness),
                // No path reaches it, so only a sweep counts it.
                Err(_) => self.freshness.ask_for_sweep(),
            },
            None if is_root => self.freshness.ask_for_sweep(),
            None if kind.contains(ReadFlags::IGNORED) => _ = covered.folders.remove(&event.wd()),
            // The folder above has an event for this too.
            None => {}
        }
    }

    /// Whether every change to the vault's folders since they were listed has caused an event.
    pub fn misses_nothing(&self, files: &Files) -> bool {
        let has_linked_folders = files.folders().count() > 1;
        if has_linked_folders || !local_disk::holds_all_of(files.root()) {
            return false;
        }
        // Where case does not count, an event may spell a name as its writer did.
        if !files.minds_case() {
            return false;
        }

        // Another folder may have taken the vault's path.
        let Ok(root) = self.add(&files.top()) else {
            return false;
        };
        let covered = self.covered.lock();
        covered.root == Some(root) && !covered.has_gap
    }
}

fn mark_name(folder: Option<&VaultPath>, name: &str, freshness: &Freshness) {
    match VaultPath::listed_in(folder, name) {
        Some(path) => freshness.mark_stale(&path),
        // Only a sweep lists the notes that are in the cloud.
        None if evicted_name(name).is_some() => freshness.ask_for_sweep(),
        None => {}
    }
}
