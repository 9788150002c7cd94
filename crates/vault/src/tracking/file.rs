//! What is kept of one file. These fields are a stored format.

use std::cell::RefCell;
use std::io::Read;
use std::sync::Arc;

use flate2::bufread::DeflateDecoder;
use flate2::{Compress, Compression, FlushCompress};
use jiff::Timestamp;
use protocol::Version;
use serde::{Deserialize, Serialize};

use crate::index::Entry;
use crate::plan::DiskId;

/// Higher levels take several times as long, and save little on short texts.
const LEVEL: Compression = Compression::new(2);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct KnownFile {
    /// `None` if an operation wrote the file, and no snapshot has seen it since.
    pub stamp: Option<FileStamp>,
    pub id: Option<DiskId>,
    /// `None` for a file that is known only by name and identity.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copy: Option<StoredCopy>,
    #[serde(default, skip_serializing_if = "CopyStatus::is_settled")]
    pub status: CopyStatus,
    /// When it got its copy, if it had been without one. Its earlier texts are unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub copied_since: Option<Timestamp>,
    /// Its name, if the disk spells that in NFD.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spelling: Option<String>,
}

/// A file's size, and the nanoseconds of its modification time and of its last change of any kind.
#[derive(Clone, Copy, PartialEq, Hash, Serialize, Deserialize)]
pub(super) struct FileStamp(u64, i64, i64);

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum CopyStatus {
    /// While its stamp stays, so does its content.
    #[default]
    Settled,
    /// The next snapshot reads it whatever its stamp.
    Unsure,
    /// It vanished together with most of the vault, and may come back.
    Missing,
}

/// A file's bytes, compressed with DEFLATE.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct StoredCopy {
    pub version: Version,
    pub length: u64,
    #[serde(skip)]
    pub place: CopyLocation,
}

#[derive(Clone)]
pub(super) enum CopyLocation {
    /// At this offset in the file of its shard.
    Saved(u64),
    Unsaved(Arc<[u8]>),
}

impl Default for CopyLocation {
    fn default() -> CopyLocation {
        CopyLocation::Saved(0)
    }
}

impl CopyStatus {
    fn is_settled(&self) -> bool {
        *self == CopyStatus::Settled
    }
}

impl KnownFile {
    pub fn version(&self) -> Option<&Version> {
        self.copy.as_ref().map(|copy| &copy.version)
    }

    /// The file with its name and identity alone, for the next snapshot to look at again.
    pub fn without_copy(self) -> KnownFile {
        KnownFile {
            copy: None,
            status: match self.status {
                CopyStatus::Missing => CopyStatus::Missing,
                _ => CopyStatus::Unsure,
            },
            ..self
        }
    }

    /// The size and the modification time, which a move keeps.
    pub fn size_and_mtime(&self) -> Option<(u64, i64)> {
        self.stamp
            .map(|FileStamp(size, modified, _)| (size, modified))
    }
}

impl FileStamp {
    pub fn of(entry: &Entry) -> FileStamp {
        let modified = entry.modified().as_nanosecond() as i64;
        FileStamp(entry.size(), modified, entry.touched())
    }

    /// When the file last changed on this disk, as far as the system tells.
    pub fn time(&self) -> Timestamp {
        let FileStamp(_, modified, touched) = *self;
        let nanoseconds = if touched == 0 { modified } else { touched };
        Timestamp::from_nanosecond(nanoseconds.into()).unwrap_or_default()
    }
}

impl PartialEq for StoredCopy {
    fn eq(&self, other: &StoredCopy) -> bool {
        self.version == other.version
    }
}

impl StoredCopy {
    pub fn of(bytes: &[u8]) -> StoredCopy {
        let packed = pack(bytes);
        StoredCopy {
            version: Version::of(bytes),
            length: packed.len() as u64,
            place: CopyLocation::Unsaved(packed.into()),
        }
    }

    /// `None` if `packed` is damaged.
    pub fn unpack(&self, packed: &[u8]) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        DeflateDecoder::new(packed).read_to_end(&mut bytes).ok()?;
        (Version::of(&bytes) == self.version).then_some(bytes)
    }
}

fn pack(bytes: &[u8]) -> Vec<u8> {
    thread_local! {
        /// Making a compressor takes longer than compressing a note.
        static COMPRESSOR: RefCell<Compress> = RefCell::new(Compress::new(LEVEL, false));
    }

    // Room for bytes that do not compress at all, so that one call finishes.
    let mut packed = Vec::with_capacity(bytes.len() + bytes.len() / 4 + 1024);
    COMPRESSOR.with_borrow_mut(|compressor| {
        compressor.reset();
        _ = compressor.compress_vec(bytes, &mut packed, FlushCompress::Finish);
    });
    packed
}
