//! The copies on disk.
//!
//! They are spread over shards by path, so that one edit reads and writes little, and so that a copy
//! which is dropped really leaves the disk. A changed shard gets a new file. `head.json` names the
//! files that count, and replacing it is the one step that changes the store.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use jiff::Timestamp;
use notes::path::VaultPath;
use notes::{Error, Result, bail, error};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::file::{CopyLocation, KnownFile};
use super::shard::{SHARDS, Shard, index_of};
use crate::files::{create_private_dir, flush_folder, while_in_use, write_private};
use crate::op_id::OpId;

const FORMAT_VERSION: u64 = 1;
const HEAD: &str = "head.json";
/// Once the copies take this much, further files are known only by name and identity.
const MAX_BYTES: u64 = 2 << 30;

/// These fields are a stored format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Head {
    version: u64,
    pub began: Timestamp,
    pub saved: Timestamp,
    /// The first operation since tracking began. While the history has it, it has all since.
    pub first_op: Option<OpId>,
    /// The copies are as this operation left the files.
    pub last_op: Option<OpId>,
    pub hide_flags: Vec<String>,
    /// The `--within` lists of the owner's snapshots. What they leave out is not copied.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<Vec<String>>,
    /// The plugin's list, as it was at the last snapshot.
    pub hidden: Vec<String>,
    /// The length of all copies.
    pub bytes: u64,
    /// Counts the saves.
    pub generation: u64,
    /// The generation of each shard's file, or 0 if it has none.
    shards: Vec<u64>,
    /// With these, a snapshot need not read the shards whose files are all as they were.
    #[serde(default)]
    digests: Vec<Option<u64>>,
}

pub(super) struct CopyStore {
    folder: PathBuf,
    pub head: Head,
    saved_head: Option<Head>,
    shards: Vec<OnceLock<Shard>>,
    /// A shard that cannot be read now looks empty, so nothing may be concluded or saved after that.
    failure: OnceLock<Error>,
}

impl CopyStore {
    pub fn exists(folder: &Path) -> bool {
        folder.join(HEAD).exists()
    }

    /// An empty one, which exists once it is saved.
    pub fn new(folder: &Path, last_op: Option<OpId>) -> Result<CopyStore> {
        create_private_dir(folder).map_err(|cause| failed(folder, &cause))?;
        let head = Head {
            version: FORMAT_VERSION,
            began: Timestamp::now(),
            saved: Timestamp::now(),
            first_op: None,
            last_op,
            hide_flags: Vec::new(),
            within: Vec::new(),
            hidden: Vec::new(),
            bytes: 0,
            generation: 0,
            shards: vec![0; SHARDS],
            digests: Vec::new(),
        };
        Ok(CopyStore::with(folder, head, None))
    }

    /// `None` if there is none. The shards of `earlier` that still count are not read again.
    pub fn open(folder: &Path, earlier: Option<CopyStore>) -> Result<Option<CopyStore>> {
        let head = match while_in_use(|| fs::read(folder.join(HEAD))) {
            Ok(bytes) => parse_head(&bytes)?,
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            Err(cause) => return Err(failed(folder, &cause)),
        };

        let mut store = CopyStore::with(folder, head.clone(), Some(head));
        if let Some(earlier) = earlier.filter(|earlier| earlier.head.began == store.head.began) {
            for (index, shard) in earlier.shards.into_iter().enumerate() {
                if earlier.head.shards[index] == store.head.shards[index] {
                    store.shards[index] = shard;
                }
            }
        }
        Ok(Some(store))
    }

    /// Makes it cease to exist, in one step.
    pub fn close(folder: &Path) -> Result<()> {
        match while_in_use(|| fs::remove_file(folder.join(HEAD))) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(failed(folder, &cause)),
            _ => Ok(()),
        }
    }

    fn with(folder: &Path, head: Head, saved_head: Option<Head>) -> CopyStore {
        CopyStore {
            folder: folder.to_owned(),
            head,
            saved_head,
            shards: (0..SHARDS).map(|_| OnceLock::new()).collect(),
            failure: OnceLock::new(),
        }
    }

    fn shard(&self, index: usize) -> &Shard {
        self.shards[index].get_or_init(|| match self.head.shards[index] {
            0 => Shard::default(),
            generation => {
                let loaded = Shard::load(self.folder.join(file_name(index, generation)));
                self.noting_failure(loaded).unwrap_or_default()
            }
        })
    }

    fn change_shard<T>(&mut self, index: usize, change: impl FnOnce(&mut Shard) -> T) -> T {
        self.shard(index);
        let mut shard = self.shards[index].take().unwrap_or_default();
        shard.has_changed = true;
        let outcome = change(&mut shard);
        self.shards[index] = shard.into();
        outcome
    }

    fn noting_failure<T>(&self, outcome: io::Result<T>) -> Option<T> {
        outcome
            .map_err(|cause| self.failure.set(failed(&self.folder, &cause)))
            .ok()
    }

    /// Fails if anything could not be read so far.
    pub fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    pub fn get(&self, path: &str) -> Option<&KnownFile> {
        self.shard(index_of(path)).files.get(path)
    }

    /// Whether it may have known a file at `path` before it was damaged.
    pub fn has_lost(&self, path: &str) -> bool {
        self.shard(index_of(path)).is_lost
    }

    /// The files of one shard, unless `digest` shows that they are just those on the disk.
    pub fn paths_if_changed(
        &self,
        index: usize,
        digest: u64,
    ) -> Option<impl Iterator<Item = &VaultPath>> {
        let is_as_saved = self.shards[index]
            .get()
            .is_none_or(|it| !it.has_changed && !it.is_lost);
        let is_same = is_as_saved && self.head.digests.get(index) == Some(&Some(digest));
        (!is_same).then(|| self.shard(index).files.keys())
    }

    /// Reads every shard's list, on all cores.
    pub fn load_all(&self) {
        (0..SHARDS)
            .into_par_iter()
            .for_each(|it| _ = self.shard(it));
    }

    pub fn files(&self) -> impl Iterator<Item = (&VaultPath, &KnownFile)> {
        self.load_all();
        (0..SHARDS).flat_map(|index| &self.shard(index).files)
    }

    /// `None` if the file has no copy, or a damaged one.
    pub fn bytes_of(&self, path: &str) -> Option<Vec<u8>> {
        let copy = self.get(path)?.copy.as_ref()?;
        copy.unpack(&self.noting_failure(self.shard(index_of(path)).packed(copy))?)
    }

    pub fn has_room(&self) -> bool {
        self.head.bytes < MAX_BYTES
    }

    /// The copy of `file` must be a new one, or the one that is at `path` already.
    pub fn put(&mut self, path: &VaultPath, file: KnownFile) {
        if self.get(path) != Some(&file) {
            self.replace(path, Some(file));
        }
    }

    pub fn remove(&mut self, path: &VaultPath) {
        if self.get(path).is_some() {
            self.replace(path, None);
        }
    }

    /// Removes a file, and gives it in a form that can be put at any path.
    pub fn take(&mut self, path: &VaultPath) -> Option<KnownFile> {
        let mut file = self.get(path)?.clone();
        if let Some(copy) = &mut file.copy {
            let packed = self.shard(index_of(path)).packed(copy);
            copy.place = CopyLocation::Unsaved(self.noting_failure(packed)?);
        }
        self.remove(path);
        Some(file)
    }

    fn replace(&mut self, path: &VaultPath, new: Option<KnownFile>) {
        let length = |file: &Option<KnownFile>| {
            let copy = file.as_ref().and_then(|file| file.copy.as_ref());
            copy.map_or(0, |copy| copy.length)
        };

        self.head.bytes += length(&new);
        let old = self.change_shard(index_of(path), |shard| match new {
            Some(file) => shard.files.insert(path.clone(), file),
            None => shard.files.remove(path),
        });
        self.head.bytes = self.head.bytes.saturating_sub(length(&old));
    }

    /// Moves the changed shards from memory to disk. They count only after [`Self::save`].
    pub fn write_shards(&mut self) -> Result<()> {
        self.check()?;
        self.head.digests.resize(SHARDS, None);
        for (shard, digest) in self.shards.iter().zip(&mut self.head.digests) {
            if let Some(shard) = shard.get().filter(|shard| shard.has_changed) {
                *digest = shard.digest();
            }
        }
        let (folder, next) = (&self.folder, self.head.generation + 1);

        let shards = self.shards.par_iter_mut().zip(&mut self.head.shards);
        let written = shards
            .enumerate()
            .try_for_each(|(index, (shard, generation))| {
                let Some(shard) = shard.get_mut().filter(|shard| shard.has_changed) else {
                    return Ok(());
                };
                *generation = next;
                shard.save_as(&folder.join(file_name(index, next)))
            });
        written.map_err(|cause| failed(folder, &cause))
    }

    pub fn save(&mut self) -> Result<()> {
        self.write_shards()?;
        if self.saved_head.as_ref() == Some(&self.head) {
            return Ok(());
        }

        self.head.generation += 1;
        self.head.saved = Timestamp::now();
        flush_folder(&self.folder);
        serde_json::to_vec(&self.head)
            .map_err(io::Error::from)
            .and_then(|bytes| write_private(&self.folder.join(HEAD), &bytes))
            .map_err(|cause| failed(&self.folder, &cause))?;

        self.saved_head = Some(self.head.clone());
        self.remove_unused_files();
        Ok(())
    }

    /// The shards that were replaced, and whatever a killed process has left.
    fn remove_unused_files(&self) {
        let shards = self.head.shards.iter().enumerate();
        let used: HashSet<String> = shards.map(|(index, &it)| file_name(index, it)).collect();

        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            if name != HEAD && !used.contains(&*name.to_string_lossy()) {
                _ = while_in_use(|| fs::remove_file(entry.path()));
            }
        }
    }
}

fn file_name(index: usize, generation: u64) -> String {
    format!("{index:02x}-{generation}")
}

fn parse_head(bytes: &[u8]) -> Result<Head> {
    let json: serde_json::Value = serde_json::from_slice(bytes).unwrap_or_default();
    if json["version"].as_u64() > Some(FORMAT_VERSION) {
        bail!(
            Invalid,
            "this vault is tracked by a newer My Bridge; update this program"
        );
    }

    let head = serde_json::from_value::<Head>(json).ok();
    head.filter(|head| head.shards.len() == SHARDS)
        .ok_or_else(|| {
            error!(
                Internal,
                "the record of this vault is damaged; the owner can begin again with \
                 `my-bridge snapshot --forget` and `my-bridge snapshot`"
            )
        })
}

pub(super) fn failed(folder: &Path, cause: &io::Error) -> Error {
    error!(
        Internal,
        "the vault's copies in {} cannot be used ({cause}); free some space, \
         or have the owner end tracking with `my-bridge snapshot --forget`",
        folder.display()
    )
}
