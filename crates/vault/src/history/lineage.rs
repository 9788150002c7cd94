//! What has become of the files that operations touched.
//!
//! A path does not say: the owner may have moved a note away, and another may have its name. So the
//! history is walked from today backwards, and the file that an operation left is linked to the one
//! that the next operation found, or that is there today, only if it is known to be the same.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use jiff::Timestamp;
use notes::path::{self, VaultPath};
use protocol::Version;

use super::disk_ids::DiskIds;
use super::operation::Operation;
use super::touch::{FileState, Touch};
use crate::plan::{DiskId, FileFingerprint};
use crate::reading::Parts;

/// Earlier releases replaced the file on each edit, within this time of the operation's start.
const WRITING_TIME: Duration = Duration::from_secs(10);

/// Where a file is today.
#[derive(Clone)]
pub(crate) enum FileFate {
    /// At this path, where the operations have left it.
    Kept(VaultPath),
    /// At this path, after a move that no operation made.
    MovedOutside(VaultPath),
    /// An operation has trashed it. This is the path that it would have today.
    Trashed(VaultPath),
    /// It was deleted or replaced outside, or has gone where it cannot be followed.
    Lost,
}

impl FileFate {
    pub fn path(&self) -> Option<&VaultPath> {
        match self {
            FileFate::Kept(path) | FileFate::MovedOutside(path) | FileFate::Trashed(path) => {
                Some(path)
            }
            FileFate::Lost => None,
        }
    }

    fn after_outside_move(self) -> FileFate {
        match self {
            FileFate::Kept(path) => FileFate::MovedOutside(path),
            other => other,
        }
    }
}

/// A file as an operation found it.
struct FileBefore {
    fingerprint: FileFingerprint,
    fate: FileFate,
}

/// The time and the disk ids of the operation that the walk is at.
#[derive(Clone, Copy)]
struct OperationStamp<'m> {
    time: Timestamp,
    /// `None` in records of earlier releases, and after a crash.
    ids: Option<&'m DiskIds>,
}

impl OperationStamp<'_> {
    fn id_before(&self, path: &VaultPath) -> Option<DiskId> {
        self.ids?.before.get(path).copied()
    }

    fn id_after(&self, path: &VaultPath) -> Option<DiskId> {
        self.ids?.after.get(path).copied()
    }
}

/// A walk back through the history.
pub(crate) struct Lineage<'a> {
    parts: &'a Parts,
    /// What the oldest operation passed so far found at each path. `None` if it found no file.
    found_at: HashMap<VaultPath, Option<FileBefore>>,
    found_as: HashMap<DiskId, FileFate>,
    /// The files that later steps made, which may be ones that they brought back.
    made: HashMap<(VaultPath, Option<Version>), FileFate>,
    /// The folders that operations have removed.
    removed: HashSet<DiskId>,
    files_by_creation: OnceCell<HashMap<Timestamp, Vec<VaultPath>>>,
    folders: OnceCell<HashMap<DiskId, VaultPath>>,
}

impl<'a> Lineage<'a> {
    pub fn new(parts: &'a Parts) -> Lineage<'a> {
        Lineage {
            parts,
            found_at: HashMap::new(),
            found_as: HashMap::new(),
            made: HashMap::new(),
            removed: HashSet::new(),
            files_by_creation: OnceCell::new(),
            folders: OnceCell::new(),
        }
    }

    /// The fate of each touch's file. Operations are passed newest first, and none is left out.
    pub fn pass(
        &mut self,
        operation: &Operation,
        touches: &[Touch],
        ids: Option<&DiskIds>,
    ) -> Vec<FileFate> {
        let stamp = OperationStamp {
            time: operation.time,
            ids,
        };
        if let Some(ids) = ids {
            let left: HashSet<&DiskId> = ids.after.values().collect();
            let gone = ids.before.values().filter(|id| !left.contains(id));
            self.removed.extend(gone);
        }

        // Within an operation, the next step finds just the file that the last one left.
        let mut own: HashMap<&VaultPath, Option<(&FileState, FileFate)>> = HashMap::new();
        let mut fates = Vec::new();
        for touch in touches.iter().rev() {
            let fate = match (&touch.before, &touch.after) {
                (_, Some(left)) => match own.insert(&left.path, None).flatten() {
                    Some((_, fate)) => fate,
                    None => self.follow(left, stamp.id_after(&left.path), stamp),
                },
                (Some(trashed), None) => self.follow_trashed(trashed, stamp),
                (None, None) => FileFate::Lost,
            };

            if let Some(found) = &touch.before {
                own.insert(&found.path, Some((found, fate.clone())));
            } else if let Some(made) = touch.after.clone() {
                self.made.insert((made.path, made.version), fate.clone());
            }
            fates.push(fate);
        }

        for (path, found) in own {
            let found = found.map(|(state, fate)| {
                let disk = stamp.id_before(path);
                self.found_as.extend(disk.map(|id| (id, fate.clone())));
                let version = state.version.clone();
                let fingerprint = FileFingerprint { disk, version };
                FileBefore { fingerprint, fate }
            });
            self.found_at.insert(path.clone(), found);
        }
        fates.reverse();
        fates
    }

    /// The fates of the files that an unapplied plan was made from.
    pub fn look_at(
        &self,
        operation: &Operation,
        touches: &[Touch],
        ids: Option<&DiskIds>,
    ) -> Vec<FileFate> {
        let stamp = OperationStamp {
            time: operation.time,
            ids,
        };

        let mut planned = HashSet::new();
        let mut fates = Vec::new();
        for touch in touches.iter().filter(|touch| !touch.is_folder) {
            if let Some(found) = touch
                .before
                .as_ref()
                .filter(|found| !planned.contains(&found.path))
            {
                fates.push(self.follow(found, stamp.id_before(&found.path), stamp));
            }
            planned.extend(touch.after.as_ref().map(|left| &left.path));
        }
        fates
    }

    /// The fate of the file that stood as `left` once the operation at `stamp` was over.
    fn follow(
        &self,
        left: &FileState,
        disk: Option<DiskId>,
        stamp: OperationStamp<'_>,
    ) -> FileFate {
        let path = &left.path;
        let fingerprint = FileFingerprint {
            disk,
            version: left.version.clone(),
        };
        let today = || {
            let disk = Some(DiskId::at(&self.parts.files, path)?);
            Some((disk, FileFate::Kept(path.clone())))
        };
        let next = self.found_at.get(path);
        let successor = match next {
            Some(found) => found
                .as_ref()
                .map(|found| (found.fingerprint.disk, found.fate.clone())),
            None => today(),
        };

        if let Some((_, fate)) = successor
            .as_ref()
            .filter(|(id, _)| fingerprint.has_disk_id(*id))
        {
            return fate.clone();
        }
        if let Some(fate) = disk.and_then(|id| self.find_file(id, path)) {
            return fate.after_outside_move();
        }
        let Some((next_id, fate)) = successor else {
            return FileFate::Lost;
        };

        let has_its_content = || match next {
            Some(found) => {
                left.version.is_some()
                    && found
                        .as_ref()
                        .is_some_and(|found| found.fingerprint.version == left.version)
            }
            None => {
                let bytes = left
                    .version
                    .as_ref()
                    .and_then(|_| self.parts.files.read(path).ok()?);
                bytes.is_some_and(|bytes| fingerprint.matches_content(&bytes))
            }
        };
        let is_same = (disk.is_none() && was_there(next_id, stamp))
            || (left.version.is_none() && self.is_vault_newer(stamp))
            || has_its_content();
        if is_same { fate } else { FileFate::Lost }
    }

    fn follow_trashed(&mut self, trashed: &FileState, stamp: OperationStamp<'_>) -> FileFate {
        let FileState { path, version } = trashed;
        if let Some(restored) = self.made.remove(&(path.clone(), version.clone())) {
            return restored;
        }
        // The owner can restore a file from the trash. And a deleted note becomes hidden if its
        // folder moves to a hidden path.
        if let Some(fate) = stamp
            .id_before(path)
            .and_then(|id| self.find_file(id, path))
        {
            return fate.after_outside_move();
        }

        for folder in path.folders_above() {
            let id = stamp.id_before(&folder);
            let is_own = stamp.ids.is_some() && id.is_none();
            if is_own || id.is_some_and(|id| self.removed.contains(&id)) {
                continue;
            }
            return match self.find_folder(&folder, id, stamp) {
                Some(today) => FileFate::Trashed(path.after_move(&folder, &today)),
                None => FileFate::Lost,
            };
        }
        FileFate::Trashed(path.clone())
    }

    /// The file with this id under any name, but not as an editor's backup such as `Note.md~`.
    fn find_file(&self, id: DiskId, old_path: &VaultPath) -> Option<FileFate> {
        if let Some(fate) = self.found_as.get(&id) {
            return Some(fate.clone());
        }

        let by_creation = self.files_by_creation.get_or_init(|| {
            let mut paths: HashMap<Timestamp, Vec<VaultPath>> = HashMap::new();
            for entry in self.parts.index.snapshot().files() {
                paths
                    .entry(entry.created())
                    .or_default()
                    .push(entry.path.clone());
            }
            paths
        });
        let is_it = |path: &&VaultPath| {
            path::extension(path) == path::extension(old_path)
                && DiskId::at(&self.parts.files, path) == Some(id)
        };
        let path = by_creation.get(&id.created()?)?.iter().find(is_it)?;
        Some(FileFate::Kept(path.clone()))
    }

    fn find_folder(
        &self,
        path: &VaultPath,
        id: Option<DiskId>,
        stamp: OperationStamp<'_>,
    ) -> Option<VaultPath> {
        let files = &self.parts.files;
        let today = DiskId::at(files, path);
        let is_same = match id {
            Some(_) => id == today,
            None => was_there(today, stamp),
        };
        if today.is_some() && (is_same || self.is_vault_newer(stamp)) {
            return Some(path.clone());
        }
        if let Some(moved) = self.found_as.get(&id?) {
            return moved.path().cloned();
        }

        let folders = self.folders.get_or_init(|| {
            let snapshot = self.parts.index.snapshot();
            let all = snapshot
                .files()
                .iter()
                .flat_map(|entry| entry.path.folders_above());
            let with_id = |folder: VaultPath| Some((DiskId::at(files, &folder)?, folder));
            BTreeSet::from_iter(all)
                .into_iter()
                .filter_map(with_id)
                .collect()
        });
        folders.get(&id?).cloned()
    }

    /// Whether the vault's folder was created after the operation, as by a copy or a restore. The
    /// recorded disk ids then mean nothing.
    fn is_vault_newer(&self, stamp: OperationStamp<'_>) -> bool {
        let root = DiskId::of(self.parts.files.root());
        root.and_then(|id| id.created()) > Some(stamp.time)
    }
}

/// The fallback for an operation without disk ids: a file that was created later cannot be one that
/// it touched.
fn was_there(file: Option<DiskId>, stamp: OperationStamp<'_>) -> bool {
    file.and_then(|id| id.created()) <= stamp.time.checked_add(WRITING_TIME).ok()
}
