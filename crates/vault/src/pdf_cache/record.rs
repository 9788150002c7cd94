//! What one PDF gave: a line of JSON, and then the text.

use std::path::PathBuf;
use std::{fs, io};

use notes::pdf::{Extent, PdfText};
use protocol::Version;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::files::write_private;

const FORMAT: u32 = 1;

/// A PDF's text, or why it will never give any.
pub(crate) type Stored = Result<PdfText, String>;

/// The file for one [`Stored`], which need not exist.
pub(crate) struct Record(PathBuf);

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    /// Of the text.
    checksum: Version,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Extent(Extent),
    Failure(String),
}

impl Record {
    pub(super) fn at(file: PathBuf) -> Record {
        Record(file)
    }

    /// `None` if it is missing, torn or of another format.
    pub fn load(&self) -> Option<Stored> {
        let whole = notes::text::decode("", &fs::read(&self.0).ok()?).ok()?;
        let (header, prose) = whole.split_once('\n')?;
        let header: Header = serde_json::from_str(header).ok()?;
        if header.version != FORMAT || header.checksum != Version::of(prose) {
            return None;
        }

        Some(match header.outcome {
            Outcome::Extent(extent) => Ok(PdfText::stored(prose, extent)),
            Outcome::Failure(cause) => Err(cause),
        })
    }

    pub fn save(&self, stored: &Stored) -> io::Result<()> {
        let (outcome, prose) = match stored {
            Ok(text) => (Outcome::Extent(text.extent.clone()), text.prose.as_str()),
            Err(cause) => (Outcome::Failure(cause.clone()), ""),
        };
        let header = Header {
            version: FORMAT,
            checksum: Version::of(prose),
            outcome,
        };

        write_private(&self.0, format!("{}\n{prose}", json!(header)).as_bytes())
    }
}
