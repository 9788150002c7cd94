//! The text of a vault's PDFs, in the state folder. All servers share this cache, and any file in it
//! may be missing or half written.
//!
//! | Path | Holds |
//! |---|---|
//! | `texts/CONTENT` | A [`PdfRecord`], named after the PDF's bytes so that it survives a move |
//! | `files/KEY` | The `CONTENT` of a PDF with some path, size and times, which saves reading it at each start |
//! | `servers/HASH` | A server's `--hide` globs. The file is locked while such a server runs. |
//! | `turn` | Nothing. The file is locked while any server reads a PDF. |

mod record;
mod retry;
mod sharing;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use protocol::Version;
pub(crate) use record::{CachedPdf, PdfRecord};
pub(crate) use retry::Retry;

use crate::files::write_private;

/// Another format gets another folder, so that servers of two releases do not undo each other's work.
const FOLDER: &str = "pdfs-1";
/// A temporary file that is older was left by a crash.
const MAX_WRITING_TIME: Duration = Duration::from_secs(60);

pub(crate) struct PdfCache {
    folder: PathBuf,
}

/// Identifies the bytes of a PDF by their length and hash.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct ContentId(String);

impl ContentId {
    pub fn of(bytes: &[u8]) -> ContentId {
        ContentId(format!("{}-{}", bytes.len(), Version::of(bytes)))
    }

    /// Refuses other characters, since the id becomes a file name and may come from a damaged file.
    fn parse(text: String) -> Option<ContentId> {
        let is_name = text.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
        is_name.then_some(ContentId(text))
    }

    fn size(&self) -> Option<u64> {
        self.0.split('-').next()?.parse().ok()
    }
}

/// What must stay when the cache is tidied.
pub(crate) struct InUse {
    /// The keys of the PDFs that some server sees.
    pub keys: HashSet<String>,
    /// The sizes of the PDFs not yet read. Any of them may be a cached PDF that has moved.
    pub unread_sizes: HashSet<u64>,
}

impl PdfCache {
    /// `vault_state` is the vault's own folder in the state folder.
    pub fn new(vault_state: &Path) -> PdfCache {
        PdfCache {
            folder: vault_state.join(FOLDER),
        }
    }

    pub fn record(&self, content: &ContentId) -> PdfRecord {
        PdfRecord::at(self.folder.join("texts").join(&content.0))
    }

    /// The id of the bytes that the PDF with this key had when it was last read.
    pub fn content_of(&self, key: &str) -> Option<ContentId> {
        ContentId::parse(fs::read_to_string(self.folder.join("files").join(key)).ok()?)
    }

    pub fn remember(&self, key: &str, content: &ContentId) -> io::Result<()> {
        if self.content_of(key).as_ref() == Some(content) {
            return Ok(());
        }
        write_private(&self.folder.join("files").join(key), content.0.as_bytes())
    }

    /// Deletes the keys and texts that are not in use.
    pub fn keep_only(&self, in_use: &InUse) {
        // Texts are listed before keys and written after them, so a new text is never taken for an
        // orphan.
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
            let content = ContentId(name);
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
