//! The text of a vault's PDFs, in the state folder. All servers share it, and any of it may be missing
//! or torn.
//!
//! | Path | Holds |
//! |---|---|
//! | `texts/CONTENT` | A [`Record`] of what some bytes gave. A PDF that moves keeps it. |
//! | `files/KEY` | The `CONTENT` of a PDF with some path, size and times, which saves reading it at each start |
//! | `servers/HASH` | What a server's flags hide. It is locked while such a server runs. |
//! | `turn` | Nothing. It is locked while any server reads a PDF. |

mod record;
mod retry;
mod sharing;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use protocol::Version;
pub(crate) use record::{Record, Stored};
pub(crate) use retry::Retry;

use crate::files::write_private;

/// Another format gets another folder, so that servers of two releases do not undo each other's work.
const FOLDER: &str = "pdfs-1";
/// A temporary file that is older was left by a crash.
const MAX_WRITING_TIME: Duration = Duration::from_secs(60);

pub(crate) struct PdfCache {
    folder: PathBuf,
}

/// Stands for the bytes of a PDF: their count and their version.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Content(String);

impl Content {
    pub fn of(bytes: &[u8]) -> Content {
        Content(format!("{}-{}", bytes.len(), Version::of(bytes)))
    }

    /// What a damaged file holds must not become a path.
    fn parse(text: String) -> Option<Content> {
        let is_name = text.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
        is_name.then_some(Content(text))
    }

    fn size(&self) -> Option<u64> {
        self.0.split('-').next()?.parse().ok()
    }
}

/// What must stay when the cache is tidied.
pub(crate) struct InUse {
    /// The keys of the PDFs that some server sees.
    pub keys: HashSet<String>,
    /// The sizes of those not yet looked at. One may be a known PDF that has moved.
    pub unread_sizes: HashSet<u64>,
}

impl PdfCache {
    /// `vault_state` is the vault's own folder in the state folder.
    pub fn new(vault_state: &Path) -> PdfCache {
        PdfCache {
            folder: vault_state.join(FOLDER),
        }
    }

    pub fn record(&self, content: &Content) -> Record {
        Record::at(self.folder.join("texts").join(&content.0))
    }

    /// What the PDF with this key held when it was last read.
    pub fn content_of(&self, key: &str) -> Option<Content> {
        Content::parse(fs::read_to_string(self.folder.join("files").join(key)).ok()?)
    }

    pub fn remember(&self, key: &str, content: &Content) -> io::Result<()> {
        if self.content_of(key).as_ref() == Some(content) {
            return Ok(());
        }
        write_private(&self.folder.join("files").join(key), content.0.as_bytes())
    }

    /// Deletes all else.
    pub fn keep_only(&self, in_use: &InUse) {
        // Listed first: a text is written after its key, so none of these lacks one for being new.
        let texts = self.names_in("texts");

        let mut wanted = HashSet::new();
        for key in self.names_in("files") {
            if in_use.keys.contains(&key) {
                wanted.extend(self.content_of(&key));
            } else {
                self.remove("files", &key);
            }
        }

        for name in texts {
            let content = Content(name);
            let may_have_moved = content
                .size()
                .is_some_and(|size| in_use.unread_sizes.contains(&size));
            if !wanted.contains(&content) && !may_have_moved {
                self.remove("texts", &content.0);
            }
        }
    }

    fn names_in(&self, part: &str) -> Vec<String> {
        let entries = fs::read_dir(self.folder.join(part)).into_iter().flatten();
        let names = entries.flatten().map(|entry| entry.file_name());
        names.filter_map(|name| name.into_string().ok()).collect()
    }

    /// Spares a temporary file that another server is still writing.
    fn remove(&self, part: &str, name: &str) {
        let file = self.folder.join(part).join(name);
        let age = || file.metadata().ok()?.modified().ok()?.elapsed().ok();

        if !name.starts_with('.') || age() > Some(MAX_WRITING_TIME) {
            _ = fs::remove_file(file);
        }
    }
}
