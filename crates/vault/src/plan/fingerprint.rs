//! Telling a file from another that has taken its name.

use std::path::Path;

use jiff::Timestamp;
use notes::path::VaultPath;
use protocol::Version;
use serde::{Deserialize, Serialize};

use crate::files::{Files, Identity};

/// A file's or folder's number on its disk, with the time when it was made. A move keeps both, and
/// so does an edit in place. The number alone would not do, since a new file gets a deleted one's.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct DiskId(u64, Option<Timestamp>);

impl DiskId {
    /// `None` if nothing is at `path`.
    pub fn at(files: &Files, path: &VaultPath) -> Option<DiskId> {
        // Respelling a name that is not there lists its folder, and only NFD needs it.
        let respelled = || DiskId::of(&files.exactly(path)?.full());
        DiskId::of(&files.root().join(path.as_str()))
            .or_else(|| (!path.is_ascii()).then(respelled)?)
    }

    pub fn of(file: &Path) -> Option<DiskId> {
        let Identity { inode, created, .. } = Identity::of(file).ok()?;
        Some(DiskId(inode, created.and_then(|time| time.try_into().ok())))
    }

    /// `None` on a disk that does not keep it.
    pub fn created(&self) -> Option<Timestamp> {
        self.1
    }
}

/// What is known of a file at one moment. These fields are a stored format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct FileFingerprint {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub disk: Option<DiskId>,
    /// The fallback for when a sync tool, an editor or a restored backup has recreated the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<Version>,
}

impl FileFingerprint {
    /// True for a folder, and in records of earlier releases.
    pub fn is_unknown(&self) -> bool {
        self.disk.is_none() && self.version.is_none()
    }

    pub fn has_disk_id(&self, id: Option<DiskId>) -> bool {
        self.disk.is_some() && self.disk == id
    }

    /// Whether `bytes` are all that the file held, with or without more lines below.
    pub fn matches_content(&self, bytes: &[u8]) -> bool {
        self.version.as_ref().is_some_and(|version| {
            let start = || version.first_lines_of(str::from_utf8(bytes).ok()?);
            Version::of(bytes) == *version || start().is_some_and(|text| !text.trim().is_empty())
        })
    }
}
