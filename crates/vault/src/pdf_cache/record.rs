//! The cache file for one PDF: a line of JSON, and then the text.

use std::path::PathBuf;
use std::{fs, io};

use notes::pdf::{Extent, PdfText};
use protocol::Version;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Retry;
use crate::files::write_private;

const FORMAT: u32 = 1;
/// How release 1.0 recorded a timeout, whether or not the machine was busy.
const OLD_TIMEOUT: &str = "it takes over 15 s to read";

/// The result of reading a PDF.
pub(crate) struct CachedPdf {
    /// The PDF's text, or why there is none.
    pub text: Result<PdfText, String>,
    pub retry: Retry,
}

/// The file for one [`CachedPdf`], which need not exist.
pub(crate) struct PdfRecord(PathBuf);

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    /// Of the text.
    checksum: Version,
    #[serde(flatten)]
    outcome: ExtentOrFailure,
    /// Release 1.0 neither writes nor reads this.
    retry: Option<Retry>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ExtentOrFailure {
    Extent(Extent),
    Failure(String),
}

impl PdfRecord {
    pub(super) fn at(file: PathBuf) -> PdfRecord {
        PdfRecord(file)
    }

    /// `None` if the file is missing, damaged or of another format.
    pub fn load(&self) -> Option<CachedPdf> {
        let whole = notes::text::decode("", &fs::read(&self.0).ok()?).ok()?;
        let (header, prose) = whole.split_once('\n')?;
        let header: Header = serde_json::from_str(header).ok()?;
        if header.version != FORMAT || header.checksum != Version::of(prose) {
            return None;
        }

        let text = match header.outcome {
            ExtentOrFailure::Extent(extent) => Ok(PdfText::stored(prose, extent)),
            ExtentOrFailure::Failure(cause) => Err(cause),
        };
        let retry = header.retry.unwrap_or_else(|| retry_of_old_record(&text));
        Some(CachedPdf { text, retry })
    }

    pub fn save(&self, stored: &CachedPdf) -> io::Result<()> {
        let (outcome, prose) = match &stored.text {
            Ok(text) => (
                ExtentOrFailure::Extent(text.extent.clone()),
                text.prose.as_str(),
            ),
            Err(cause) => (ExtentOrFailure::Failure(cause.clone()), ""),
        };
        let header = Header {
            version: FORMAT,
            checksum: Version::of(prose),
            outcome,
            retry: Some(stored.retry),
        };

        write_private(&self.0, format!("{}\n{prose}", json!(header)).as_bytes())
    }
}

/// An old record does not say why its text stops early, so that may have been a timeout too.
fn retry_of_old_record(text: &Result<PdfText, String>) -> Retry {
    let may_have_timed_out = match text {
        Ok(text) => text.stops_before(text.extent.pages),
        Err(cause) => cause == OLD_TIMEOUT,
    };
    if may_have_timed_out {
        Retry::AT_ONCE
    } else {
        Retry::Never
    }
}
