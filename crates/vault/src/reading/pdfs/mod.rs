//! Brings the text of PDFs into the cache and the index, one file at a time.
//!
//! A server does so on a thread of its own. A single call from a shell reads for a few seconds before
//! it searches.

mod settle;
mod view;

use std::fs::File;
use std::sync::{Arc, OnceLock, Weak};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use notes::Result;
use notes::pdf::{Failure, PdfText, Wanted};
use parking_lot::Mutex;
use rayon::prelude::*;
use view::PdfView;

use super::{Parts, Reader};
use crate::index::{Entry, Snapshot};
use crate::pdf_cache::{ContentId, PdfCache, Retry};
use crate::policy::Readable;

/// Without a background thread, a call starts on no further PDF after this long. The next call goes on.
const TIME_WITHOUT_THREAD: Duration = Duration::from_secs(3);
/// A search waits this long for the thread, if only a few small PDFs are left.
const SHORT_WAIT: Duration = Duration::from_millis(200);
const FEW_FILES: usize = 5;
const FEW_BYTES: u64 = 500 << 10;
/// With more files, the notes come first for longer than [`SHORT_WAIT`].
const FILES_INDEXED_IN_A_WAIT: usize = 2000;
const POLL_INTERVAL: Duration = Duration::from_millis(5);

pub(crate) struct Pdfs {
    cache: PdfCache,
    /// The outer cell is set once a background thread is planned, and the inner one once that
    /// thread has loaded the cached texts.
    background: OnceLock<OnceLock<Thread>>,
    /// The last snapshot that the thread was woken for.
    noticed: Mutex<Weak<Snapshot>>,
    /// The lock that tells other servers which cached texts this one needs.
    announcement: OnceLock<File>,
}

impl Pdfs {
    pub fn new(cache: PdfCache) -> Pdfs {
        Pdfs {
            cache,
            background: OnceLock::new(),
            noticed: Mutex::default(),
            announcement: OnceLock::new(),
        }
    }

    /// Has the thread look at the PDFs again, if any file has changed.
    pub fn notice(&self, snapshot: &Arc<Snapshot>) {
        let mut noticed = self.noticed.lock();
        if noticed.as_ptr() != Arc::as_ptr(snapshot) {
            *noticed = Arc::downgrade(snapshot);
            self.wake();
        }
    }

    pub fn wake(&self) {
        if let Some(thread) = self.thread() {
            thread.unpark();
        }
    }

    fn thread(&self) -> Option<&Thread> {
        self.background.get()?.get()
    }
}

impl Parts {
    /// Stops searches from reading PDFs themselves. The returned closure starts the thread that
    /// reads them.
    pub fn pdfs_in_background(self: &Arc<Self>) -> impl FnOnce() + Send + use<> {
        self.pdfs.background.get_or_init(OnceLock::new);
        // The thread may not start for hours, and other servers tidy the cache meanwhile.
        if self.pdfs.cache.exists() {
            self.announce_pdf_use();
        }

        let parts = Arc::clone(self);
        move || _ = thread::spawn(move || parts.keep_reading_pdfs())
    }

    /// Tells other servers to keep the cached texts that this one may see.
    fn announce_pdf_use(&self) {
        if self.pdfs.announcement.get().is_none()
            && let Ok(file) = self.pdfs.cache.announce(&self.options.limits.hide)
        {
            _ = self.pdfs.announcement.set(file);
        }
    }

    fn keep_reading_pdfs(&self) {
        // Sizes and times are trusted only at the start. Later, a new entry means that the file changed,
        // which coarse timestamps may not show.
        if let Ok(view) = PdfView::new(self) {
            view.pending()
                .for_each(|pdf| self.index_pdf_from_cache(pdf));
        }
        let background = self.pdfs.background.get_or_init(OnceLock::new);
        background.get_or_init(thread::current);
        self.index.catalogue();

        let mut tidied = None;
        loop {
            match self.read_pending_pdfs(&mut tidied) {
                Ok(1..) => self.index.catalogue(),
                Ok(0) => self.retry_pdf_or_sleep(),
                // The settings cannot be read. The next tool call reports that.
                Err(_) => thread::park(),
            }
        }
    }

    fn retry_pdf_or_sleep(&self) {
        let next = PdfView::new(self).ok().and_then(|view| view.next_retry());
        match next {
            Some((pdf, Duration::ZERO)) => self.retry_pdf(&pdf),
            Some((_, wait)) => thread::park_timeout(wait),
            None => thread::park(),
        }
    }

    /// Gives how many PDFs were handled. `tidied` is the view by which the cache was last tidied.
    fn read_pending_pdfs(&self, tidied: &mut Option<PdfView>) -> Result<usize> {
        let mut count = 0;
        loop {
            // Taken anew for each file, since the owner may have hidden it meanwhile.
            let view = PdfView::new(self)?;
            let next = view.pending().min_by_key(|pdf| pdf.size()).cloned();

            let is_changed = tidied.as_ref().is_none_or(|last| !view.is_same(last));
            let has_finished = count > 0 && next.is_none();
            if is_changed || has_finished {
                view.tidy(self);
                *tidied = Some(view);
            }

            let Some(pdf) = next else {
                return Ok(count);
            };
            self.index_pdf(&pdf);
            count += 1;
        }
    }
}

impl Reader<'_> {
    /// One page of a PDF with these bytes, or without one at least its first `chars` characters.
    ///
    /// The cache may give more pages than that.
    pub fn read_pdf(
        &self,
        file: &Readable,
        bytes: &[u8],
        page: Option<u32>,
        chars: usize,
    ) -> Result<PdfText> {
        let wanted = Wanted::page_or_start(page, chars);

        let cached = self.parts.pdfs.cache.record(&ContentId::of(bytes)).load();
        let is_from_start = wanted.first_page == 1;

        let outcome = match cached.map(|stored| (stored.text, stored.retry)) {
            Some((Ok(text), _)) if !text.stops_before(wanted.first_page) => Ok(text),
            Some((Err(cause), Retry::Never)) if is_from_start => Err(Failure::Lasting(cause)),
            // A later page may be readable though a limit stopped the reading before it.
            _ => self.parts.extract_pdf(bytes, wanted),
        };
        match outcome {
            Ok(text) | Err(Failure::Busy(Some(text))) => Ok(text),
            Err(failure) => Err(failure.into_error(file.path())),
        }
    }

    /// Gives those of `pdfs` that are pending a chance to be read before a search.
    pub fn await_pdfs(&self, pdfs: &[&Entry]) -> Result<()> {
        let mut pending: Vec<&Entry> = pdfs.to_vec();
        pending.retain(|pdf| pdf.is_pending_pdf());

        // The thread starts after the first search, which must not miss what is cached.
        if self.parts.pdfs.thread().is_none() {
            let from_cache = |pdf: &&Entry| self.parts.index_pdf_from_cache(pdf);
            pending.par_iter().for_each(from_cache);
            pending.retain(|pdf| pdf.is_pending_pdf());
        }

        if self.parts.pdfs.background.get().is_none() {
            return self.read_pdfs_now(pending);
        }
        if !pending.is_empty() {
            self.parts.pdfs.wake();
            self.wait_if_few(&pending);
        }
        Ok(())
    }

    fn wait_if_few(&self, pending: &[&Entry]) {
        let bytes: u64 = pending.iter().map(|pdf| pdf.size()).sum();
        let is_thread_near = self.parts.pdfs.thread().is_some()
            || self.snapshot().files().len() <= FILES_INDEXED_IN_A_WAIT;
        if pending.len() > FEW_FILES || bytes > FEW_BYTES || !is_thread_near {
            return;
        }

        let started = Instant::now();
        while pending.iter().any(|pdf| pdf.is_pending_pdf()) && started.elapsed() < SHORT_WAIT {
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn read_pdfs_now(&self, mut pending: Vec<&Entry>) -> Result<()> {
        pending.sort_by_key(|pdf| pdf.size());

        let started = Instant::now();
        for pdf in pending {
            self.budget().check()?;
            if started.elapsed() < TIME_WITHOUT_THREAD {
                self.parts.index_pdf(pdf);
            }
        }

        PdfView::new(self.parts)?.tidy(self.parts);
        Ok(())
    }
}
