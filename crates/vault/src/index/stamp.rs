//! What tells that a file has changed, without reading it.

use std::fs::Metadata;
use std::time::SystemTime;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    pub size: u64,
    pub modified: Option<SystemTime>,
    pub created: Option<SystemTime>,
    /// Changes even when a sync tool puts the old modification time back.
    pub touched: i64,
    /// Whether the content is only in the cloud, so that reading it would start a download.
    pub is_evicted: bool,
    /// A write under its other name causes no event in this one's folder.
    pub is_hard_linked: bool,
}

impl Stamp {
    pub fn new(metadata: &Metadata) -> Stamp {
        Stamp {
            size: metadata.len(),
            modified: metadata.modified().ok(),
            created: metadata.created().ok(),
            touched: touched(metadata),
            is_evicted: is_evicted(metadata),
            is_hard_linked: is_hard_linked(metadata),
        }
    }

    /// The size and times as text, which is the same in every process.
    pub fn spelled(&self) -> String {
        let since_1970 = |time: SystemTime| time.duration_since(SystemTime::UNIX_EPOCH).ok();
        let modified = self.modified.and_then(since_1970).unwrap_or_default();

        format!("{} {} {}", self.size, modified.as_nanos(), self.touched)
    }
}

#[cfg(unix)]
fn touched(metadata: &Metadata) -> i64 {
    use std::os::unix::fs::MetadataExt;

    metadata
        .ctime()
        .wrapping_mul(1_000_000_000)
        .wrapping_add(metadata.ctime_nsec())
}

#[cfg(not(unix))]
fn touched(_: &Metadata) -> i64 {
    0
}

#[cfg(unix)]
fn is_hard_linked(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

#[cfg(not(unix))]
fn is_hard_linked(_: &Metadata) -> bool {
    false
}

#[cfg(windows)]
fn is_evicted(metadata: &Metadata) -> bool {
    const FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS: u32 = 0x0040_0000;

    let attributes = std::os::windows::fs::MetadataExt::file_attributes(metadata);
    attributes & FILE_ATTRIBUTE_RECALL_ON_DATA_ACCESS != 0
}

#[cfg(target_os = "macos")]
fn is_evicted(metadata: &Metadata) -> bool {
    const SF_DATALESS: u32 = 0x4000_0000;

    std::os::macos::fs::MetadataExt::st_flags(metadata) & SF_DATALESS != 0
}

#[cfg(not(any(windows, target_os = "macos")))]
fn is_evicted(_: &Metadata) -> bool {
    false
}
