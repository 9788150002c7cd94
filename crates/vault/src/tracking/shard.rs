//! One file of the store: a line of JSON that lists some of the vault's files, and then their copies.

use std::collections::HashMap;
use std::fs::File;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use notes::path::VaultPath;

use super::file::{CopyLocation, CopyStatus, FileStamp, KnownFile, StoredCopy};
use crate::files::{flush, while_in_use};

pub(super) const SHARDS: usize = 256;

/// The shard that has `path`: its FNV-1a hash, folded. This is part of the stored format.
pub(super) fn index_of(path: &str) -> usize {
    let step = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let hash = path.bytes().fold(0x811c_9dc5, step);
    (hash ^ (hash >> 16)) as usize % SHARDS
}

/// What a file adds to the digest of its shard. Another build may hash differently, which only costs
/// it a closer look.
pub(super) fn digest_of(path: &VaultPath, stamp: FileStamp) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one((path, stamp))
}

#[derive(Default)]
pub(super) struct Shard {
    pub files: HashMap<VaultPath, KnownFile>,
    pub has_changed: bool,
    /// Whether its file was missing or damaged, so that a file which it lacks need not be new.
    pub is_lost: bool,
    source: PathBuf,
}

impl Shard {
    /// Reads the list, and leaves the copies on disk.
    pub fn load(source: PathBuf) -> io::Result<Shard> {
        let mut line = Vec::new();
        match while_in_use(|| File::open(&source)) {
            Ok(file) => _ = BufReader::new(file).read_until(b'\n', &mut line)?,
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            Err(cause) => return Err(cause),
        }

        let listed = str::from_utf8(&line).ok();
        let Some(mut listed) =
            listed.and_then(|line| serde_json::from_str::<Vec<(VaultPath, KnownFile)>>(line).ok())
        else {
            return Ok(Shard {
                is_lost: true,
                ..Shard::default()
            });
        };

        place_copies(listed.iter_mut().map(|(_, file)| file), line.len());
        Ok(Shard {
            files: listed.into_iter().collect(),
            source,
            ..Shard::default()
        })
    }

    /// A hash of its files' paths and stamps. `None` if unchanged stamps would not prove that the
    /// files are unchanged.
    pub fn digest(&self) -> Option<u64> {
        self.files.iter().try_fold(0, |sum: u64, (path, file)| {
            let stamp = file.stamp.filter(|_| file.status == CopyStatus::Settled)?;
            Some(sum.wrapping_add(digest_of(path, stamp)))
        })
    }

    /// The compressed bytes of one of its copies. In a torn file they are cut short.
    pub fn packed(&self, copy: &StoredCopy) -> io::Result<Arc<[u8]>> {
        let offset = match &copy.place {
            CopyLocation::Unsaved(packed) => return Ok(Arc::clone(packed)),
            CopyLocation::Saved(offset) => *offset,
        };

        let mut file = while_in_use(|| File::open(&self.source))?;
        file.seek(SeekFrom::Start(offset))?;
        let mut packed = Vec::new();
        file.take(copy.length).read_to_end(&mut packed)?;
        Ok(packed.into())
    }

    /// Writes it durably to a new file, from which its copies are read from then on.
    pub fn save_as(&mut self, target: &Path) -> io::Result<()> {
        let mut old = Vec::new();
        if self.source.is_file() {
            old = while_in_use(|| std::fs::read(&self.source))?;
        }

        let mut listed: Vec<_> = self.files.iter_mut().collect();
        listed.sort_unstable_by_key(|(path, _)| *path);
        let mut bytes = serde_json::to_vec(&listed)?;
        bytes.push(b'\n');
        let list_length = bytes.len();

        for copy in listed.iter().filter_map(|(_, file)| file.copy.as_ref()) {
            let end = bytes.len() + copy.length as usize;
            bytes.extend_from_slice(match &copy.place {
                CopyLocation::Unsaved(packed) => packed,
                CopyLocation::Saved(offset) => {
                    let rest = old.get(*offset as usize..).unwrap_or_default();
                    rest.get(..copy.length as usize).unwrap_or(rest)
                }
            });
            // A copy that is cut short must not shift the next.
            bytes.resize(end, 0);
        }

        let mut file = while_in_use(|| File::create(target))?;
        file.write_all(&bytes)?;
        flush(&file)?;

        place_copies(listed.into_iter().map(|(_, file)| file), list_length);
        self.source = target.to_owned();
        self.has_changed = false;
        self.is_lost = false;
        Ok(())
    }
}

fn place_copies<'f>(files: impl Iterator<Item = &'f mut KnownFile>, list_length: usize) {
    let mut offset = list_length as u64;
    for copy in files.filter_map(|file| file.copy.as_mut()) {
        copy.place = CopyLocation::Saved(offset);
        offset = offset.saturating_add(copy.length);
    }
}
