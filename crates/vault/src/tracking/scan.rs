//! Finding the paths at which the disk differs from the record.

use std::collections::BTreeSet;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use notes::Result;
use notes::path::VaultPath;
use protocol::Version;
use rayon::prelude::*;

use super::copy_policy::is_text;
use super::file::{CopyStatus, FileStamp, KnownFile, StoredCopy};
use super::shard::{SHARDS, digest_of, index_of};
use super::{ScanScope, TrackingSession};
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
pub(super) struct ScannedFile {
    pub file: KnownFile,
    /// Its content, if that is to be copied.
    pub bytes: Option<Arc<[u8]>>,
    /// That of its content. A new hidden note has one too, which tells where it has come from.
    pub version: Option<Version>,
}

/// A path whose file has come or gone, or has another stamp.
pub(super) struct PathDiff {
    pub path: VaultPath,
    pub old: Option<KnownFile>,
    pub new: Option<ScannedFile>,
}

impl TrackingSession<'_> {
    /// In order of path.
    pub(super) fn scan(&self, scope: ScanScope<'_>, patience: Patience) -> Result<Vec<PathDiff>> {
        let parts = self.reader.parts;
        let (listing, suspects): (Arc<Snapshot>, BTreeSet<VaultPath>) = match scope {
            ScanScope::Vault => {
                let listing = parts.index.verified_snapshot();
                let suspects = self.suspects_in(&listing);
                (listing, suspects)
            }
            ScanScope::Files(paths) => {
                let real = paths.iter().filter_map(|it| parts.files.locate(it).ok());
                let paths = real.map(|it| it.path).chain(paths.to_vec()).collect();
                (Arc::new(parts.index.look_at(&paths)), paths)
            }
        };

        let differ = |path: VaultPath| {
            self.reader.budget().check().ok()?;
            let old = self.store.get(&path);
            let new = match listing.get(&path) {
                Some(entry) if self.is_as_known(entry) => return None,
                Some(entry) => Some(self.look_at(entry, patience)?),
                None => old.map(|_| None)?,
            };
            let old = old.cloned();
            Some(PathDiff { path, old, new })
        };
        // What cannot be listed is not gone, and other servers may not follow the same symlinks.
        let suspects = suspects.into_par_iter();
        let listed = suspects.filter(|path| !listing.oddities.covers(path));
        let differences = listed.filter_map(differ).collect();

        self.reader.budget().check()?;
        self.store.check()?;
        // The disk may have gone in the middle of the walk.
        parts.check_present()?;
        Ok(differences)
    }

    /// The paths at which the whole vault's `listing` may differ from the record.
    fn suspects_in(&self, listing: &Snapshot) -> BTreeSet<VaultPath> {
        let mut by_shard: Vec<Vec<&Entry>> = vec![Vec::new(); SHARDS];
        for entry in listing.files() {
            if !listing.oddities.covers(&entry.path) {
                by_shard[index_of(&entry.path)].push(entry);
            }
        }

        let in_shard = |(index, entries): (usize, Vec<&Entry>)| {
            let digests = entries
                .iter()
                .map(|it| digest_of(&it.path, FileStamp::of(it)));
            let digest = digests.fold(0, u64::wrapping_add);
            let known = self.store.paths_if_changed(index, digest)?;

            let gone = known.filter(|path| listing.get(path).is_none());
            let changed = entries.iter().filter(|entry| !self.is_as_known(entry));
            Some(Vec::from_iter(
                gone.chain(changed.map(|it| &it.path)).cloned(),
            ))
        };
        let shards = by_shard.into_par_iter().enumerate();
        shards.filter_map(in_shard).flatten_iter().collect()
    }

    fn is_as_known(&self, entry: &Entry) -> bool {
        let known = self.store.get(&entry.path);
        known.is_some_and(|it| {
            it.status == CopyStatus::Settled && it.stamp == Some(FileStamp::of(entry))
        })
    }

    /// `None` for a known file that cannot be read now. What is on record of it then stays.
    pub(super) fn look_at(&self, entry: &Entry, patience: Patience) -> Option<ScannedFile> {
        let (path, stamp) = (&entry.path, FileStamp::of(entry));
        let old = self.store.get(path);
        let old_copy = old.and_then(|old| old.copy.as_ref());
        let is_readable_text = is_text(path) && entry.size() <= MAX_FILE_BYTES;
        let is_wanted = is_readable_text
            && self.is_to_copy(path)
            && (old_copy.is_some() || self.store.has_room());

        let mut seen = ScannedFile {
            file: KnownFile::default(),
            bytes: None,
            version: None,
        };
        let bytes = is_wanted.then(|| self.read(entry, old_copy, patience));
        if entry.is_evicted() || bytes == Some(None) {
            seen.file.status = CopyStatus::Unsure;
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
            seen.file.copy = Some(same.cloned().unwrap_or_else(|| StoredCopy::of(&bytes)));
            seen.version = seen.file.version().cloned();
            seen.bytes = Some(bytes.into());
            if Timestamp::now().duration_since(stamp.time()).abs() < CLOCK_TICK {
                seen.file.status = CopyStatus::Unsure;
            }
        } else if is_readable_text && old.is_none() && self.store.head.generation > 0 {
            seen.version = files::read(path, entry.disk()).ok().map(Version::of);
        }
        Some(seen)
    }

    fn read(&self, entry: &Entry, old: Option<&StoredCopy>, patience: Patience) -> Option<Vec<u8>> {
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
