//! Which PDFs this server may read, and whose text may stay in the cache.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use notes::Result;

use crate::config::Excluded;
use crate::index::Entry;
use crate::pdf_cache::InUse;
use crate::policy::Policy;
use crate::reading::Parts;

/// The PDFs and the owner's limits at one moment.
pub(super) struct PdfView {
    /// Every PDF, hidden ones too.
    all: Vec<Arc<Entry>>,
    policy: Arc<Policy>,
    excluded: Excluded,
}

impl PdfView {
    pub fn new(parts: &Parts) -> Result<PdfView> {
        Ok(PdfView {
            all: parts.index.refresh().pdfs().to_vec(),
            policy: parts.current_policy()?,
            excluded: parts.config.excluded()?,
        })
    }

    /// The PDFs that a search would cover, and that are not read yet.
    pub fn pending(&self) -> impl Iterator<Item = &Arc<Entry>> {
        let pdfs = self.all.iter();
        pdfs.filter(|pdf| pdf.is_pending_pdf() && self.is_searched(pdf))
    }

    /// The timed-out PDF that is to be read again first, and how long until then.
    pub fn next_retry(&self) -> Option<(Arc<Entry>, Duration)> {
        let (pdf, wait) = (self.all.iter())
            .filter_map(|pdf| Some((pdf, pdf.pdf()?.wait_for_retry()?)))
            .filter(|(pdf, _)| self.is_searched(pdf))
            .min_by_key(|&(_, wait)| wait)?;
        Some((Arc::clone(pdf), wait))
    }

    fn is_searched(&self, pdf: &Entry) -> bool {
        !self.policy.is_hidden(&pdf.path) && !self.excluded.covers(&pdf.path)
    }

    pub fn is_same(&self, other: &PdfView) -> bool {
        let pointers = self.all.iter().map(Arc::as_ptr);
        Arc::ptr_eq(&self.policy, &other.policy) && pointers.eq(other.all.iter().map(Arc::as_ptr))
    }

    /// Drops the text of the PDFs that have gone or changed, or that no running server may see.
    pub fn tidy(&self, parts: &Parts) {
        // No cache folder is made for a vault without PDFs.
        if !self.all.is_empty() {
            parts.announce_pdf_use();
        }
        let cache = &parts.pdfs.cache;
        let flags = cache.announced().into_iter();
        let others: Vec<Policy> = flags
            .filter_map(|hide| self.policy.with_hide_flags(hide).ok())
            .collect();

        let mut keys = HashSet::new();
        for pdf in &self.all {
            let is_hidden = self.policy.is_hidden(&pdf.path);
            if !is_hidden || others.iter().any(|other| !other.is_hidden(&pdf.path)) {
                keys.insert(pdf.cache_key());
            }
            // Replacing the entry drops the hidden text from the index.
            if is_hidden && pdf.has_prose() {
                parts.index.mark_stale(&pdf.path);
            }
        }

        let unread_sizes = self.pending().map(|pdf| pdf.size()).collect();
        cache.keep_only(&InUse { keys, unread_sizes });
    }
}
