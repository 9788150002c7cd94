//! Whether a PDF has been read, and with what result. Its text stays in the cache on disk.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use protocol::Version;
use search::{Digest, fold};

use super::{Entry, Snapshot};
use crate::pdf_cache::{CachedPdf, PdfRecord, Retry};

const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(600);

#[derive(Default)]
pub(crate) struct PdfState {
    outcome: OnceLock<Settled>,
    back_off: Mutex<Option<BackOff>>,
    /// Whether the cache no longer has the text that it had.
    is_lost: AtomicBool,
    /// For searches by name while there is no text.
    name_digest: OnceLock<Digest>,
}

struct Settled {
    /// Where the text is, if there is any.
    text: Option<PdfRecord>,
    /// What a search misses of the file.
    shortfall: Option<String>,
    retry: Retry,
}

/// The pause after a failure whose cause may pass.
struct BackOff {
    cause: String,
    time: Instant,
    pause: Duration,
}

impl Entry {
    /// `None` unless it is a PDF.
    pub(crate) fn pdf(&self) -> Option<&PdfState> {
        self.pdf.as_deref()
    }

    /// Whether it is a PDF.
    pub fn is_pdf(&self) -> bool {
        self.pdf.is_some()
    }

    /// Why a search misses some or all of a PDF's text.
    pub fn pdf_shortfall(&self) -> Option<String> {
        self.pdf()?.shortfall()
    }

    /// Whether it is a PDF that waits to be read.
    pub fn is_pending_pdf(&self) -> bool {
        self.pdf().is_some_and(PdfState::is_pending)
    }

    /// Takes what `record` holds as final for this entry. A retry makes a new entry.
    pub(crate) fn settle_pdf(&self, record: PdfRecord, stored: CachedPdf) {
        let Some(state) = self.pdf() else {
            return;
        };
        let text = match stored.text {
            Ok(text) => text,
            Err(cause) => return state.settle_without_text(cause, stored.retry),
        };

        // First, so that no search meets the text without its digest.
        let digest = || Digest::new(&self.path, &fold(&text.prose), |_| false);
        self.digest.get_or_init(digest);
        _ = state.outcome.set(Settled {
            text: (!text.is_blank()).then_some(record),
            shortfall: text.shortfall(),
            retry: stored.retry,
        });
    }

    /// The cache key for this version of the file: a hash of its path, size and times.
    pub(crate) fn cache_key(&self) -> String {
        Version::of(format!("{} {}", self.stamp.spelled(), self.path)).to_string()
    }
}

impl Snapshot {
    /// In order of path.
    pub fn pdfs(&self) -> &[Arc<Entry>] {
        let pdfs = self.files().iter().filter(|entry| entry.pdf.is_some());
        self.pdfs.get_or_init(|| pdfs.cloned().collect())
    }
}

impl PdfState {
    pub fn settle_without_text(&self, cause: String, retry: Retry) {
        _ = self.outcome.set(Settled {
            text: None,
            shortfall: Some(cause),
            retry,
        });
    }

    /// Makes the file pending again after a pause, which doubles each time.
    pub fn postpone(&self, cause: String) {
        let mut back_off = self.back_off.lock();
        let pause = back_off.as_ref().map_or(FIRST_PAUSE, |last| last.pause * 2);

        *back_off = Some(BackOff {
            cause,
            time: Instant::now(),
            pause: pause.min(LONGEST_PAUSE),
        });
    }

    /// Whether the PDF is due to be read.
    pub fn is_pending(&self) -> bool {
        let is_due = |back_off: &BackOff| back_off.time.elapsed() >= back_off.pause;
        self.outcome.get().is_none() && self.back_off.lock().as_ref().is_none_or(is_due)
    }

    /// Whether reading the PDF has ended, with or without text.
    pub fn is_settled(&self) -> bool {
        self.outcome.get().is_some()
    }

    /// How long until a PDF that timed out is read again.
    pub fn wait_for_retry(&self) -> Option<Duration> {
        self.outcome.get()?.retry.wait()
    }

    /// Once true, this stays true.
    pub fn has_text(&self) -> bool {
        self.record().is_some()
    }

    pub fn is_lost(&self) -> bool {
        self.is_lost.load(Relaxed)
    }

    /// Why a search misses some or all of its text.
    pub fn shortfall(&self) -> Option<String> {
        match self.outcome.get() {
            Some(outcome) => outcome.shortfall.clone(),
            None => Some(self.back_off.lock().as_ref()?.cause.clone()),
        }
    }

    /// Its pages, read from the cache.
    pub(super) fn prose(&self) -> Option<String> {
        let text = self.record()?.load().and_then(|stored| stored.text.ok());
        if text.is_none() {
            self.is_lost.store(true, Relaxed);
        }
        Some(text?.prose)
    }

    /// A digest of the name alone, for use until [`Entry::settle_pdf`] has made the real one.
    pub(super) fn stand_in(&self, path: &str) -> &Digest {
        self.name_digest
            .get_or_init(|| Digest::new(path, "", |_| false))
    }

    fn record(&self) -> Option<&PdfRecord> {
        self.outcome.get()?.text.as_ref()
    }
}
