//! The inodes of an operation's files, which tell each from a later file of the same name.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use notes::path::VaultPath;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::record::Record;
use crate::files::{Files, create_private_dir};
use crate::op_id::{OpId, ids_in};
use crate::plan::{DiskId, Step};

const FORMAT_VERSION: u64 = 1;

/// The inodes of an operation's files, and of the folders of those that it trashed. They are stored
/// beside the record, because the record is written before the files are. These fields are a stored
/// format.
#[derive(Serialize, Deserialize)]
pub(crate) struct DiskIds {
    version: u64,
    pub(super) before: BTreeMap<VaultPath, DiskId>,
    pub(super) after: BTreeMap<VaultPath, DiskId>,
}

impl DiskIds {
    /// Those of an operation that has not begun.
    pub fn before(files: &Files, record: &Record) -> DiskIds {
        DiskIds {
            version: FORMAT_VERSION,
            before: ids_of(files, record),
            after: BTreeMap::new(),
        }
    }

    /// Those of an operation that is over. `old` has the ids that its files had before it.
    pub fn afterwards(
        files: &Files,
        record: &Record,
        old: impl Iterator<Item = (VaultPath, DiskId)>,
    ) -> DiskIds {
        let after = ids_of(files, record);
        let mut before = after.clone();
        before.retain(|path, _| record.operation.changed.binary_search(path).is_err());
        for step in record.steps() {
            if let Step::Move { from, to, .. } = step
                && let Some(folder) = before.remove(to)
            {
                before.insert(from.clone(), folder);
            }
        }

        before.extend(old);
        DiskIds {
            version: FORMAT_VERSION,
            before,
            after,
        }
    }

    /// These, with those that the finished operation has left.
    pub fn and_after(self, files: &Files, record: &Record) -> DiskIds {
        DiskIds {
            after: ids_of(files, record),
            ..self
        }
    }
}

fn ids_of(files: &Files, record: &Record) -> BTreeMap<VaultPath, DiskId> {
    let mut paths: BTreeSet<VaultPath> = record.operation.changed.iter().cloned().collect();
    for step in record.steps() {
        paths.extend(step.paths().into_iter().cloned());
        if let Step::Trash { path, .. } | Step::RemoveFolder { path } = step {
            paths.extend(path.folders_above());
        }
    }

    let with_id = |path: VaultPath| DiskId::at(files, &path).map(|id| (path, id));
    paths.into_par_iter().filter_map(with_id).collect()
}

/// The [`DiskIds`] of each operation. They are optional: without them, a file is identified by its
/// versions and its age.
pub(crate) struct DiskIdStore {
    pub(super) folder: PathBuf,
}

impl DiskIdStore {
    pub fn keep(&self, op: &OpId, ids: &DiskIds) {
        if let (Ok(()), Ok(bytes)) = (create_private_dir(&self.folder), serde_json::to_vec(ids)) {
            _ = fs::write(self.folder.join(op.as_str()), bytes);
        }
    }

    pub fn get(&self, op: &OpId) -> Option<DiskIds> {
        let bytes = fs::read(self.folder.join(op.as_str())).ok()?;
        let ids: DiskIds = serde_json::from_slice(&bytes).ok()?;
        (ids.version == FORMAT_VERSION).then_some(ids)
    }

    pub(super) fn forget_up_to(&self, last: &OpId) {
        for op in ids_in(&self.folder).iter().filter(|op| *op <= last) {
            _ = fs::remove_file(self.folder.join(op.as_str()));
        }
    }
}
