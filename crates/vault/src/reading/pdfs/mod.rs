//! Brings the text of PDFs into the cache and the index, one file at a time.
//!
//! A server does so on a thread of its own. A single call from a shell does a little before it searches.

mod settle;
mod view;

use std::fs::File;
use std::sync::{Arc, OnceLock, Weak};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use notes::Result;
use notes::pdf::{Failure, PdfText, Wanted};
use parking_lot::Mutex;
use view::View;

use super::{Parts, Reader};
use crate::index::{Entry, Snapshot};
use crate::pdf_cache::{Content, PdfCache, Retry};
use crate::policy::Readable;

/// How long a call starts on further PDFs where no thread reads them. The next call goes on from there.
const TIME_WITHOUT_THREAD: Duration = Duration::from_secs(3);
/// A search waits this long for the thread, if only a few small PDFs are left.
const SHORT_WAIT: Duration = Duration::from_millis(200);
const FEW_FILES: usize = 5;
const FEW_BYTES: u64 = 500 << 10;
const POLL_INTERVAL: Duration = Duration::from_millis(5);

pub(crate) struct Pdfs {
    cache: PdfCache,
    /// Set once a thread is promised. It holds the thread once that has begun.
    background: OnceLock<OnceLock<Thread>>,
    /// The last snapshot that the thread was woken for.
    noticed: Mutex<Weak<Snapshot>>,
    /// Open while this server needs the cache.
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
    /// From now on no call reads PDFs for a search. The result starts the thread that does.
    pub fn pdfs_in_background(self: &Arc<Self>) -> impl FnOnce() + Send + use<> {
        self.pdfs.background.get_or_init(OnceLock::new);

        let parts = Arc::clone(self);
        move || _ = thread::spawn(move || parts.keep_reading_pdfs())
    }

    fn keep_reading_pdfs(&self) {
        let background = self.pdfs.background.get_or_init(OnceLock::new);
        background.get_or_init(thread::current);

        // Only now. Later, an entry is new because its file changed, which its times may not show.
        if let Ok(view) = View::new(self) {
            view.pending().for_each(|pdf| self.recall_pdf(pdf));
            self.index.catalogue();
        }

        let mut tidied = None;
        loop {
            match self.read_pending_pdfs(&mut tidied) {
                Ok(1..) => self.index.catalogue(),
                Ok(0) => self.retry_pdf_or_sleep(),
                // A call reports settings that cannot be read.
                Err(_) => thread::park(),
            }
        }
    }

    fn retry_pdf_or_sleep(&self) {
        let next = View::new(self).ok().and_then(|view| view.next_retry());
        match next {
            Some((pdf, Duration::ZERO)) => self.retry_pdf(&pdf),
            Some((_, wait)) => thread::park_timeout(wait),
            None => thread::park(),
        }
    }

    /// Gives how many it took in. `tidied` is the view by which the cache was last tidied.
    fn read_pending_pdfs(&self, tidied: &mut Option<View>) -> Result<usize> {
        let mut count = 0;
        loop {
            // Taken anew for each file, since the owner may have hidden it meanwhile.
            let view = View::new(self)?;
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
            self.take_in_pdf(&pdf);
            count += 1;
        }
    }
}

impl Reader<'_> {
    /// One page of a PDF with these bytes, or without one at least its first `chars` characters.
    ///
    /// It may give more pages than that.
    pub fn read_pdf(
        &self,
        file: &Readable,
        bytes: &[u8],
        page: Option<u32>,
        chars: usize,
    ) -> Result<PdfText> {
        let wanted = Wanted::page_or_start(page, chars);

        let cached = self.parts.pdfs.cache.record(&Content::of(bytes)).load();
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
        if pending.len() > FEW_FILES || bytes > FEW_BYTES || self.parts.pdfs.thread().is_none() {
            return;
        }

        let started = Instant::now();
        while pending.iter().any(|pdf| pdf.is_pending_pdf()) && started.elapsed() < SHORT_WAIT {
            thread::sleep(POLL_INTERVAL);
        }
    }

    fn read_pdfs_now(&self, mut pending: Vec<&Entry>) -> Result<()> {
        for pdf in &pending {
            self.parts.recall_pdf(pdf);
        }
        pending.retain(|pdf| pdf.is_pending_pdf());
        pending.sort_by_key(|pdf| pdf.size());

        let started = Instant::now();
        for pdf in pending {
            self.budget().check()?;
            if started.elapsed() < TIME_WITHOUT_THREAD {
                self.parts.take_in_pdf(pdf);
            }
        }

        View::new(self.parts)?.tidy(self.parts);
        Ok(())
    }
}
