//! Gets the text of one PDF, from the cache if any server has put it there.

use std::time::{Duration, Instant};
use std::{io, thread};

use notes::Code;
use notes::pdf::{Failure, PdfText, Wanted};

use crate::index::Entry;
use crate::pdf_cache::{Content, Record, Stored};
use crate::reading::Parts;

/// A server that keeps its turn for longer has been stopped.
const LONGEST_TURN: Duration = Duration::from_secs(20);
const TURN_POLL_INTERVAL: Duration = Duration::from_millis(50);

impl Parts {
    /// Settles `pdf` if the cache knows it by its path, size and times. The file is not read.
    pub(super) fn recall_pdf(&self, pdf: &Entry) {
        let cache = &self.pdfs.cache;
        let Some(content) = cache.content_of(&pdf.cache_key()) else {
            return;
        };

        let record = cache.record(&content);
        if let Some(stored) = record.load() {
            pdf.settle_pdf(record, stored);
        }
    }

    /// Afterwards `pdf` is not pending, at least for a while.
    pub(super) fn take_in_pdf(&self, pdf: &Entry) {
        let Some(state) = pdf.pdf() else {
            return;
        };

        match self.stored_for(pdf) {
            Ok((record, stored)) => pdf.settle_pdf(record, stored),
            Err(Failure::Lasting(cause)) => state.give_up(cause),
            Err(Failure::Passing(cause)) => state.postpone(cause),
        }
    }

    pub(super) fn extract_pdf(&self, bytes: &[u8], wanted: Wanted) -> Result<PdfText, Failure> {
        match self.options.read_pdf {
            Some(read) => read(bytes, wanted),
            None => Err(Failure::Passing("there is no PDF reader".to_owned())),
        }
    }

    fn stored_for(&self, pdf: &Entry) -> Result<(Record, Stored), Failure> {
        let bytes = self.bytes_of(pdf)?;
        let content = Content::of(&bytes);

        let cache = &self.pdfs.cache;
        cache.remember(&pdf.cache_key(), &content).map_err(unkept)?;
        let record = cache.record(&content);
        let stored = self.load_or_extract(&record, &bytes)?;
        Ok((record, stored))
    }

    fn bytes_of(&self, pdf: &Entry) -> Result<Vec<u8>, Failure> {
        // A download gives the file a new entry.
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
    fn load_or_extract(&self, record: &Record, bytes: &[u8]) -> Result<Stored, Failure> {
        let started = Instant::now();
        let _turn = loop {
            let turn = self.pdfs.cache.try_turn().map_err(unkept)?;
            if let Some(stored) = record.load() {
                return Ok(stored);
            }
            if turn.is_some() || started.elapsed() > LONGEST_TURN {
                break turn;
            }
            thread::sleep(TURN_POLL_INTERVAL);
        };

        let stored = match self.extract_pdf(bytes, Wanted::ALL) {
            Ok(text) => Ok(text),
            Err(Failure::Lasting(cause)) => Err(cause),
            Err(passing) => return Err(passing),
        };
        record.save(&stored).map_err(unkept)?;
        Ok(stored)
    }
}

fn unkept(cause: io::Error) -> Failure {
    Failure::Passing(format!(
        "its text cannot be kept ({cause}); check the state folder"
    ))
}
