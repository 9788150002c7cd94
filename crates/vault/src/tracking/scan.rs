//! Finding the paths at which the disk differs from the record.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use notes::Result;
use notes::path::VaultPath;
use protocol::Version;
use rayon::prelude::*;

use super::file::{Copy, KnownFile, Stamp, Status};
use super::secrecy::is_text;
use super::{Scope, Session};
use crate::files::{self, MAX_FILE_BYTES};
use crate::index::{Entry, Snapshot};
use crate::plan::DiskId;

/// A file can change again within one tick of its disk's clock, which on FAT is this long.
const CLOCK_TICK: SignedDuration = SignedDuration::from_secs(2);

/// Whether a file that has only just changed is waited for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Patience {
    /// Its writer is known to have finished.
    None,
    /// An editor may be half way through saving it.
    UntilStill,
}

/// A file as it is on disk.
pub(super) struct Seen {
    pub file: KnownFile,
    /// Its content, if that is to be copied.
    pub bytes: Option<Arc<[u8]>>,
    /// That of its content. A new hidden note has one too, which tells where it has come from.
    pub version: Option<Version>,
}

/// A path whose file has come or gone, or has another stamp.
pub(super) struct Difference {
    pub path: VaultPath,
    pub old: Option<KnownFile>,
    pub new: Option<Seen>,
}

impl Session<'_> {
    /// In order of path.
    pub(super) fn scan(&self, scope: Scope<'_>, patience: Patience) -> Result<Vec<Difference>> {
        let parts = self.reader.parts;
        let (listing, mut gone): (Arc<Snapshot>, Vec<VaultPath>) = match scope {
            Scope::Vault => {
                let listing = parts.index.verified_snapshot();
                self.store.load_all();
                let gone = self.gone_from(&listing);
                (listing, gone)
            }
            Scope::Files(paths) => {
                let real = paths
                    .iter()
                    .filter_map(|path| parts.files.locate(path).ok());
                let mut paths: BTreeSet<_> = real.map(|it| it.path).chain(paths.to_vec()).collect();
                let listing = Arc::new(parts.index.look_at(&paths));
                paths.retain(|path| self.store.get(path).is_some() && listing.get(path).is_none());
                (listing, Vec::from_iter(paths))
            }
        };
        // What cannot be listed is not gone, and other servers may not follow the same symlinks.
        gone.retain(|path| !listing.oddities.covers(path));

        let present = listing.par_files().filter_map(|entry| {
            let old = self.store.get(&entry.path);
            let is_same = |old: &KnownFile| {
                old.status == Status::Settled && old.stamp == Some(Stamp::of(entry))
            };
            if old.is_some_and(is_same)
                || listing.oddities.covers(&entry.path)
                || self.reader.budget().check().is_err()
            {
                return None;
            }
            Some(Difference {
                path: entry.path.clone(),
                new: Some(self.look_at(entry, patience)?),
                old: old.cloned(),
            })
        });
        let mut differences: Vec<Difference> = present.collect();
        differences.extend(gone.into_iter().map(|path| Difference {
            old: self.store.get(&path).cloned(),
            new: None,
            path,
        }));
        differences.sort_unstable_by(|one, other| one.path.cmp(&other.path));

        self.reader.budget().check()?;
        self.store.check()?;
        // The disk may have gone in the middle of the walk.
        parts.check_present()?;
        Ok(differences)
    }

    fn gone_from(&self, listing: &Snapshot) -> Vec<VaultPath> {
        let is_known = |entry: &&Entry| self.store.get(&entry.path).is_some();
        if listing.par_files().filter(is_known).count() == self.store.files().count() {
            return Vec::new();
        }

        let known = self.store.files().map(|(path, _)| path);
        known
            .filter(|it| listing.get(it).is_none())
            .cloned()
            .collect()
    }

    /// `None` for a known file that cannot be read now. What is on record of it then stays.
    pub(super) fn look_at(&self, entry: &Entry, patience: Patience) -> Option<Seen> {
        let (path, stamp) = (&entry.path, Stamp::of(entry));
        let old = self.store.get(path);
        let old_copy = old.and_then(|old| old.copy.as_ref());
        let is_readable_text = is_text(path) && entry.size() <= MAX_FILE_BYTES;
        let is_wanted = is_readable_text
            && self.is_to_copy(path)
            && (old_copy.is_some() || self.store.has_room());

        let mut seen = Seen {
            file: KnownFile::default(),
            bytes: None,
            version: None,
        };
        let bytes = is_wanted.then(|| self.read(entry, old_copy, patience));
        if entry.is_evicted() || bytes == Some(None) {
            seen.file.status = Status::Unsure;
            return old.is_none().then_some(seen);
        }

        let name = entry.disk().name().to_str();
        seen.file = KnownFile {
            stamp: Some(stamp),
            id: DiskId::of(&entry.disk().full()),
            spelling: name.filter(|name| *name != path.name()).map(str::to_owned),
            ..KnownFile::default()
        };

        if let Some(bytes) = bytes.flatten() {
            let same = old_copy.filter(|copy| copy.version == Version::of(&bytes));
            seen.file.copy = Some(same.cloned().unwrap_or_else(|| Copy::of(&bytes)));
            seen.version = seen.file.version().cloned();
            seen.bytes = Some(bytes.into());
            if Timestamp::now().duration_since(stamp.time()).abs() < CLOCK_TICK {
                seen.file.status = Status::Unsure;
            }
        } else if is_readable_text && old.is_none() && self.store.head.generation > 0 {
            seen.version = files::read(path, entry.disk()).ok().map(Version::of);
        }
        Some(seen)
    }

    fn read(&self, entry: &Entry, old: Option<&Copy>, patience: Patience) -> Option<Vec<u8>> {
        if entry.is_evicted() {
            return None;
        }

        let bytes = files::read(&entry.path, entry.disk()).ok()?;
        if patience == Patience::None || old.is_some_and(|old| old.version == Version::of(&bytes)) {
            return Some(bytes);
        }
        self.reader.parts.files.read_when_still(&entry.path).ok()?
    }
}
