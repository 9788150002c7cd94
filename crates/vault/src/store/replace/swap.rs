//! Swapping a note with a temporary file beside it, in the best way that the disk has.
//!
//! The temporary files are `PREFIX NOTE-INODE-RANDOM.new` and `.old`. `NOTE` is a hash of the
//! note's name, and `INODE` is the original's, so that what a crash leaves explains itself.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::io::{self, ErrorKind};

use protocol::Version;

use crate::files::{
    Dir, DiskPath, Identity, exchange, flush_folder, in_use, is_in_use, rename_if_free,
    while_in_use,
};
use crate::store::staged;

/// One of the two temporary names. An exchange needs only one, so there both files use the first.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slot {
    StandIn,
    Original,
}

impl Slot {
    const ALL: [Slot; 2] = [Slot::StandIn, Slot::Original];

    fn suffix(self) -> &'static str {
        match self {
            Slot::StandIn => ".new",
            Slot::Original => ".old",
        }
    }

    fn other(self) -> Slot {
        match self {
            Slot::StandIn => Slot::Original,
            Slot::Original => Slot::StandIn,
        }
    }

    pub fn is_slot_of(self, name: &str) -> bool {
        name.ends_with(self.suffix())
    }
}

/// A note and its two slots, which are emptied when this is dropped.
pub(super) struct Swapper {
    file: DiskPath,
    folder: Dir,
    stem: String,
    /// Set when a slot holds the only copy of some text.
    must_keep: Cell<bool>,
}

impl Swapper {
    pub fn new(file: &DiskPath) -> io::Result<Swapper> {
        let inode = inode_of(file).unwrap_or_default();
        let stem = format!("{}{inode}-{}", start_of_stem(file), staged::random_part());
        Swapper::resumed(file, stem)
    }

    pub fn resumed(file: &DiskPath, stem: String) -> io::Result<Swapper> {
        Ok(Swapper {
            folder: file.parent().open_folder()?,
            file: file.clone(),
            stem,
            must_keep: Cell::new(false),
        })
    }

    pub fn file(&self) -> &DiskPath {
        &self.file
    }

    pub fn folder(&self) -> &Dir {
        &self.folder
    }

    pub fn name_of(&self, slot: Slot) -> String {
        format!("{}{}", self.stem, slot.suffix())
    }

    pub fn flush_folder(&self) {
        flush_folder(&self.file.parent().full());
    }

    /// Gives the note's name to the file in `incoming`, and tells where the displaced file is.
    pub fn swap(&self, incoming: Slot) -> io::Result<Slot> {
        match exchange(
            &self.folder,
            self.name_of(incoming).as_ref(),
            self.file.name(),
        ) {
            Err(cause) if cause.kind() == ErrorKind::Unsupported => {}
            exchanged => return exchanged.map(|()| incoming),
        }

        // Windows, NFS and most FUSE disks. A second name holds on to the file that is displaced.
        let aside = incoming.other();
        let (folder, name) = (&self.folder, self.file.name());
        self.empty(aside);
        match folder.hard_link(name, folder, self.name_of(aside)) {
            Ok(()) => self
                .rename_over_linked(incoming)
                .inspect_err(|_| self.empty(aside))?,
            Err(cause) if is_in_use(&cause) => return Err(cause),
            // Windows removes the link of an earlier try only once every program has closed the file.
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => return Err(in_use()),
            Err(_) => self.swap_by_two_renames(incoming)?,
        }
        Ok(aside)
    }

    /// Programs that watch the folder open the new link at once, which on Windows can block this
    /// rename. So the link stays while they are waited for, as long as it is to the note's file.
    fn rename_over_linked(&self, incoming: Slot) -> io::Result<()> {
        let rename = || {
            let (folder, name) = (&self.folder, self.file.name());
            folder.rename(self.name_of(incoming), folder, name)
        };
        match rename() {
            Err(cause) if is_in_use(&cause) => {}
            renamed => return renamed,
        }

        let linked = inode_of(&self.path_of(incoming.other()));
        let rename_if_same = || (inode_of(&self.file) == linked).then(rename).transpose();
        while_in_use(rename_if_same)?.ok_or_else(in_use)
    }

    /// For disks without hard links, such as FAT and cloud folders. The name is free for an instant.
    fn swap_by_two_renames(&self, incoming: Slot) -> io::Result<()> {
        let aside = incoming.other();
        self.folder
            .rename(self.file.name(), &self.folder, self.name_of(aside))?;

        let Err(cause) = self.give_name_to(incoming) else {
            return Ok(());
        };
        // If another program has saved the note in that instant, its file is the newest.
        match while_in_use(|| self.give_name_to(aside)) {
            Err(stuck) if stuck.kind() != ErrorKind::AlreadyExists => Err(self.keep(aside, &stuck)),
            _ => Err(cause),
        }
    }

    fn give_name_to(&self, slot: Slot) -> io::Result<()> {
        let from = self.name_of(slot);
        rename_if_free(&self.folder, from.as_ref(), &self.folder, self.file.name())
    }

    /// Leaves the slots on disk, and gives an error that says where the text is.
    pub fn keep(&self, slot: Slot, cause: &io::Error) -> io::Error {
        self.must_keep.set(true);
        io::Error::other(format!(
            "{cause}; its text is safe beside it, in {}",
            self.name_of(slot)
        ))
    }

    /// Undoes a crash between two renames. Only then are both slots full, and both files whole.
    pub fn fill_empty_name(&self) -> io::Result<()> {
        let is_full = |slot| self.path_of(slot).exists();
        if self.file.exists() || !Slot::ALL.into_iter().all(is_full) {
            return Ok(());
        }
        while_in_use(|| self.give_name_to(Slot::Original))
            .map_err(|cause| self.keep(Slot::Original, &cause))
    }

    /// Where a crash has left the original, if it was out of sight then and the note is still there.
    pub fn slot_of_original(&self) -> Option<Slot> {
        let inode = self.stem.rsplit('-').nth(1)?.parse().ok();
        let slot = if self.path_of(Slot::Original).exists() {
            Slot::Original
        } else if inode.is_some() && inode_of(&self.path_of(Slot::StandIn)) == inode {
            Slot::StandIn
        } else {
            return None;
        };
        self.file.is_file().then_some(slot)
    }

    fn path_of(&self, slot: Slot) -> DiskPath {
        self.file.parent().join(self.name_of(slot))
    }

    fn empty(&self, slot: Slot) {
        _ = while_in_use(|| self.folder.remove_file(self.name_of(slot)));
    }
}

impl Drop for Swapper {
    fn drop(&mut self) {
        if !self.must_keep.get() {
            Slot::ALL.into_iter().for_each(|slot| self.empty(slot));
        }
    }
}

/// The stems of those `leftovers` that belong to `file`.
pub(super) fn stems_of(file: &DiskPath, leftovers: &[String]) -> BTreeSet<String> {
    let start = start_of_stem(file);
    let own = leftovers.iter().filter(|name| name.starts_with(&start));
    own.filter_map(|name| Some(name.rsplit_once('.')?.0.to_owned()))
        .collect()
}

fn start_of_stem(file: &DiskPath) -> String {
    let name = notes::path::nfc(&file.name().to_string_lossy());
    format!("{}{}-", staged::PREFIX, Version::of(name))
}

fn inode_of(file: &DiskPath) -> Option<u64> {
    Some(Identity::of(&file.full()).ok()?.inode)
}
