//! Gets the text of one PDF, from the cache if any server has put it there.

use std::time::{Duration, Instant};
use std::{io, thread};

use notes::Code;
use notes::pdf::{Failure, PdfText, Wanted};

use crate::index::Entry;
use crate::pdf_cache::{CachedPdf, ContentId, PdfRecord, Retry};
use crate::reading::Parts;

/// A server that holds the lock for longer is taken to be suspended, and is not waited for.
const LONGEST_TURN: Duration = Duration::from_secs(20);
const TURN_POLL_INTERVAL: Duration = Duration::from_millis(50);

impl Parts {
    /// Settles `pdf` if the cache knows it by its path, size and times. The file is not read.
    pub(super) fn index_pdf_from_cache(&self, pdf: &Entry) {
        let cache = &self.pdfs.cache;
        let Some(content) = cache.content_of(&pdf.cache_key()) else {
            return;
        };

        let record = cache.record(&content);
        if let Some(stored) = record.load().filter(|stored| !stored.retry.is_due()) {
            pdf.settle_pdf(record, stored);
        }
    }

    /// Settles `pdf`, or postpones it after a failure that may pass. Either way it is no longer pending.
    pub(super) fn index_pdf(&self, pdf: &Entry) {
        let Some(state) = pdf.pdf() else {
            return;
        };

        match self.stored_for(pdf) {
            Ok((record, stored)) => pdf.settle_pdf(record, stored),
            Err(Failure::Lasting(cause)) => state.settle_without_text(cause, Retry::Never),
            Err(failure) => state.postpone(failure.into_cause()),
        }
    }

    /// Reads a PDF that timed out again. Searches keep the pages that it has meanwhile.
    pub(super) fn retry_pdf(&self, pdf: &Entry) {
        // The new entry takes the result from the cache, or meets the same failure and reports it.
        _ = self.stored_for(pdf);
        self.index.mark_stale(&pdf.path);
    }

    pub(super) fn extract_pdf(&self, bytes: &[u8], wanted: Wanted) -> Result<PdfText, Failure> {
        match self.options.read_pdf {
            Some(read) => read(bytes, wanted),
            None => Err(Failure::Passing("there is no PDF reader".to_owned())),
        }
    }

    fn stored_for(&self, pdf: &Entry) -> Result<(PdfRecord, CachedPdf), Failure> {
        let bytes = self.bytes_of(pdf)?;
        let content = ContentId::of(&bytes);

        let cache = &self.pdfs.cache;
        cache
            .remember(&pdf.cache_key(), &content)
            .map_err(cache_failure)?;
        let record = cache.record(&content);
        let stored = self.load_or_extract(&record, &bytes)?;
        Ok((record, stored))
    }

    fn bytes_of(&self, pdf: &Entry) -> Result<Vec<u8>, Failure> {
        // This can be final, since a download gives the file a new entry.
        if pdf.is_evicted() {
            let cause = "it is only in the cloud; make it available offline";
            return Err(Failure::Lasting(cause.to_owned()));
        }

        match self.files.read_when_still(&pdf.path) {
            Ok(Some(bytes)) => Ok(bytes),
            Ok(None) => Err(Failure::Passing("it is no longer there".to_owned())),
            Err(cause) if cause.code == Code::TooLarge => Err(Failure::Lasting(cause.message)),
            Err(cause) => Err(Failure::Passing(cause.message)),
        }
    }

    /// Servers take turns, and all go in the same order, so one that waits mostly finds the work done.
    fn load_or_extract(&self, record: &PdfRecord, bytes: &[u8]) -> Result<CachedPdf, Failure> {
        let started = Instant::now();
        let (_turn, earlier) = loop {
            let turn = self.pdfs.cache.try_turn().map_err(cache_failure)?;
            let may_read = turn.is_some() || started.elapsed() > LONGEST_TURN;
            match record.load() {
                Some(stored) if !stored.retry.is_due() => return Ok(stored),
                earlier if may_read => break (turn, earlier),
                _ => thread::sleep(TURN_POLL_INTERVAL),
            }
        };

        let stored = to_store(self.extract_pdf(bytes, Wanted::ALL), earlier)?;
        record.save(&stored).map_err(cache_failure)?;
        Ok(stored)
    }
}

/// What the cache keeps after a try. A retry never loses pages that an `earlier` try gave.
fn to_store(
    tried: Result<PdfText, Failure>,
    earlier: Option<CachedPdf>,
) -> Result<CachedPdf, Failure> {
    let later = Retry::following(earlier.as_ref().map(|stored| stored.retry));
    let (text, retry) = match tried {
        Ok(text) => (Ok(text), Retry::Never),
        Err(Failure::Lasting(cause)) => (Err(cause), Retry::Never),
        Err(Failure::Busy(Some(text))) => (Ok(text), later),
        Err(failure @ Failure::Passing(_)) if earlier.is_none() => return Err(failure),
        Err(failure) => (Err(failure.into_cause()), later),
    };

    let reach = |text: &Result<PdfText, String>| text.as_ref().map_or(0, PdfText::next_page);
    let text = match earlier {
        Some(earlier) if reach(&earlier.text) > reach(&text) => earlier.text,
        _ => text,
    };
    Ok(CachedPdf { text, retry })
}

fn cache_failure(cause: io::Error) -> Failure {
    Failure::Passing(format!(
        "its text cannot be kept ({cause}); check the state folder"
    ))
}
