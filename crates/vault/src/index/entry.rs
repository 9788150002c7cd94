//! One file in the index. Its text is read when first needed, so no answer can come from only a
//! part of the vault.

use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use jiff::Timestamp;
use notes::canvas::Canvas;
use notes::path::{Kind, VaultPath};
use notes::summary::Summary;
use notes::{Code, Result, bail, text};
use query::dataview::Facts;
use search::{Digest, FileId, Source, fold};

use super::cache_quota::CacheQuota;
use super::pdf::PdfState;
use super::stamp::Stamp;
use super::walk::ListedFile;
use crate::files::{self, DiskPath, LastChange};

static NEXT_ID: AtomicU64 = AtomicU64::new(0);

/// A file that agents may see. Outside this crate, only [`crate::Reader::snapshot`] gives entries.
// What a search reads comes first, so that it shares a cache line.
#[repr(C)]
pub struct Entry {
    /// What the file is to Obsidian.
    pub kind: Kind,
    pub(super) id: FileId,
    pub(super) digest: OnceLock<Digest>,
    summary: OnceLock<Summary>,
    /// Where it is in the vault.
    pub path: VaultPath,
    /// The keys of the passages' vectors, for search by meaning.
    pub passages: OnceLock<Box<[u64]>>,
    /// Boxed, so that an entry is barely larger in a vault where nobody asks.
    facts: OnceLock<Box<Facts>>,
    pub(super) pdf: Option<Box<PdfState>>,
    pub(super) disk: DiskPath,
    pub(super) stamp: Stamp,
    /// Whether a read failed for a temporary cause. The next sweep then replaces this entry.
    has_failed: AtomicBool,
    /// Whether a read has given text.
    pub(super) was_read: AtomicBool,
    quota: Arc<CacheQuota>,
}

impl Entry {
    pub(super) fn new(found: ListedFile, quota: &Arc<CacheQuota>) -> Entry {
        Entry {
            kind: found.path.kind(),
            id: FileId(NEXT_ID.fetch_add(1, Relaxed)),
            digest: OnceLock::new(),
            summary: OnceLock::new(),
            pdf: notes::pdf::is_pdf(&found.path).then(Box::default),
            path: found.path,
            passages: OnceLock::new(),
            facts: OnceLock::new(),
            disk: found.disk,
            stamp: found.stamp,
            has_failed: AtomicBool::new(false),
            was_read: AtomicBool::new(false),
            quota: Arc::clone(quota),
        }
    }

    /// Whether a search looks at it. A PDF is left out until it is known what text it has.
    pub fn is_searchable(&self) -> bool {
        self.kind.is_page() || self.pdf().is_some_and(PdfState::is_settled)
    }

    /// Whether it has more for a search than its name.
    pub fn has_prose(&self) -> bool {
        self.kind.is_page() || self.pdf().is_some_and(PdfState::has_text)
    }

    /// About how long its searchable text is, without reading it.
    pub fn text_bytes(&self) -> usize {
        let on_disk = self.stamp.size as usize;
        self.digest.get().map_or(on_disk, Digest::length)
    }

    /// Its searchable text, folded. The same read makes its digest and its summary.
    pub(super) fn read_for_catalog(&self) -> Cow<'_, str> {
        if let Some(cached) = self.digest.get().and_then(Digest::cached_text) {
            return cached.into();
        }

        let prose = self.prose();
        if self.kind == Kind::Note
            && let Some(text) = &prose
        {
            self.summary.get_or_init(|| Summary::new(&self.path, text));
        }

        let folded = fold(&prose.unwrap_or_default());
        self.keep_digest(&folded);
        folded.into()
    }

    /// Whether [`Entry::summary`] can answer without reading the file.
    pub fn has_summary(&self) -> bool {
        self.summary.get().is_some()
    }

    /// Whether [`Entry::facts`] can answer without reading the file.
    pub fn has_facts(&self) -> bool {
        self.facts.get().is_some()
    }

    /// Whether this entry still holds for a file that now has `stamp`.
    pub(super) fn is_current(&self, stamp: Stamp) -> bool {
        self.stamp == stamp && !self.has_failed.load(Relaxed)
    }

    /// Whether the file can change, or become readable, without a change event.
    pub(super) fn needs_polling(&self) -> bool {
        self.kind != Kind::Attachment
            && (self.stamp.is_hard_linked || self.has_failed.load(Relaxed))
    }

    /// Whether its content is only in the cloud.
    pub(crate) fn is_evicted(&self) -> bool {
        self.stamp.is_evicted
    }

    pub(crate) fn disk(&self) -> &DiskPath {
        &self.disk
    }

    /// The nanosecond of its last change of any kind, or 0 on a system that does not keep that.
    pub(crate) fn touched(&self) -> i64 {
        self.stamp.touched
    }

    pub(crate) fn last_change(&self) -> LastChange {
        LastChange {
            size: self.stamp.size,
            time: self.stamp.modified,
        }
    }

    /// Its size in bytes.
    pub fn size(&self) -> u64 {
        self.stamp.size
    }

    /// When it last changed.
    pub fn modified(&self) -> Timestamp {
        timestamp(self.stamp.modified)
    }

    /// When it was made, or last changed on a disk that does not keep that.
    pub fn created(&self) -> Timestamp {
        timestamp(self.stamp.created.or(self.stamp.modified))
    }

    /// The file's text as it is on disk now.
    pub fn text(&self) -> Result<String> {
        if self.stamp.is_evicted {
            bail!(
                Invalid,
                "{} is only in the cloud; make it available offline",
                self.path
            );
        }

        let bytes = files::read_expecting(&self.path, &self.disk, self.stamp.size);
        if bytes
            .as_ref()
            .is_err_and(|cause| cause.code != Code::TooLarge)
        {
            self.has_failed.store(true, Relaxed);
        }
        text::decode(&self.path, &bytes?).inspect(|_| self.was_read.store(true, Relaxed))
    }

    /// Its links, tags and properties.
    pub fn summary(&self) -> &Summary {
        self.summary.get_or_init(|| self.summarize())
    }

    /// What Dataview knows of a note. One that cannot be read counts as empty.
    pub fn facts(&self) -> &Facts {
        let read = || Box::new(Facts::new(&self.text().unwrap_or_default()));
        self.facts.get_or_init(read)
    }

    fn summarize(&self) -> Summary {
        if self.kind == Kind::Attachment {
            return Summary::default();
        }

        match self.text() {
            Ok(text) => Summary::new(&self.path, &text),
            Err(cause) => Summary::unreadable(cause.message),
        }
    }
}

fn timestamp(time: Option<SystemTime>) -> Timestamp {
    time.and_then(|time| Timestamp::try_from(time).ok())
        .unwrap_or_default()
}

impl Source for Entry {
    fn path(&self) -> &str {
        &self.path
    }

    fn id(&self) -> Option<FileId> {
        Some(self.id)
    }

    fn digest(&self) -> Option<&Digest> {
        self.digest.get()
    }

    fn keep_digest(&self, folded: &str) -> &Digest {
        if let Some(pdf) = self.pdf() {
            return self
                .digest
                .get()
                .unwrap_or_else(|| pdf.stand_in(&self.path));
        }

        let may_cache = |bytes| self.quota.try_take(self.stamp.size, bytes);
        let make = || Digest::new(&self.path, folded, may_cache);
        self.digest.get_or_init(make)
    }

    fn summary(&self) -> &Summary {
        Entry::summary(self)
    }

    fn prose(&self) -> Option<String> {
        match self.kind {
            Kind::Note => self.text().ok(),
            Kind::Canvas => Some(Canvas::parse(&self.text().ok()?).ok()?.prose()),
            Kind::Base => None,
            Kind::Attachment => self.pdf()?.prose(),
        }
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        self.quota
            .give_back(self.digest.get().map_or(0, Digest::cached_bytes));
    }
}
