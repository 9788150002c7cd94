//! How far the index has come with a PDF. Its text stays in the cache on disk.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use protocol::Version;
use search::{Digest, fold};

use super::{Entry, Snapshot};
use crate::pdf_cache::{Record, Retry, Stored};

const FIRST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(600);

#[derive(Default)]
pub(crate) struct PdfState {
    outcome: OnceLock<Outcome>,
    setback: Mutex<Option<Setback>>,
    /// Whether the cache no longer has the text that it had.
    is_lost: AtomicBool,
    /// For searches by name while there is no text.
    name_digest: OnceLock<Digest>,
}

struct Outcome {
    /// Where the text is, if there is any.
    text: Option<Record>,
    /// What a search misses of the file.
    shortfall: Option<String>,
    retry: Retry,
}

/// A failure whose cause may pass.
struct Setback {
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
    pub(crate) fn settle_pdf(&self, record: Record, stored: Stored) {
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
        _ = state.outcome.set(Outcome {
            text: (!text.is_blank()).then_some(record),
            shortfall: text.shortfall(),
            retry: stored.retry,
        });
    }

    /// What the cache knows this version of the file by.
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
        _ = self.outcome.set(Outcome {
            text: None,
            shortfall: Some(cause),
            retry,
        });
    }

    /// Makes the file pending again after a pause, which doubles each time.
    pub fn postpone(&self, cause: String) {
        let mut setback = self.setback.lock();
        let pause = setback.as_ref().map_or(FIRST_PAUSE, |last| last.pause * 2);

        *setback = Some(Setback {
            cause,
            time: Instant::now(),
            pause: pause.min(LONGEST_PAUSE),
        });
    }

    /// Whether it waits to be read.
    pub fn is_pending(&self) -> bool {
        let is_due = |setback: &Setback| setback.time.elapsed() >= setback.pause;
        self.outcome.get().is_none() && self.setback.lock().as_ref().is_none_or(is_due)
    }

    /// Whether it is known what text it has, if any.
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
            None => Some(self.setback.lock().as_ref()?.cause.clone()),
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

    /// What stands in for the entry's digest, which only [`Entry::settle_pdf`] makes.
    pub(super) fn stand_in(&self, path: &str) -> &Digest {
        self.name_digest
            .get_or_init(|| Digest::new(path, "", |_| false))
    }

    fn record(&self) -> Option<&Record> {
        self.outcome.get()?.text.as_ref()
    }
}
