//! Attachments that are plain text, which is told by their content, as in reading one.

use std::io::Read;

use notes::path::{self, Kind};

use super::Entry;

/// Each search by line reads these files whole.
const MAX_MB: u64 = 8;
const SNIFFED_BYTES: u64 = 4096;
const UTF_16_MARKS: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];

impl Entry {
    /// The text of a base or a text file, or why it cannot be searched. `None` for any other file.
    pub fn plain_text(&self) -> Option<Result<String, String>> {
        let is_named_as_text = self.kind == Kind::Base || path::is_text_file(&self.path);
        if !is_named_as_text && !self.starts_like_text() {
            return None;
        }
        if self.size() > MAX_MB << 20 {
            return Some(Err(format!("it is over {MAX_MB} MB; use read_note")));
        }

        Some(match self.text() {
            // UTF-16 without a mark can be valid UTF-8.
            Ok(text) if text.contains('\0') => {
                Err("it is not UTF-8 text; save it as UTF-8 in an editor".to_owned())
            }
            Ok(text) => Ok(text),
            Err(cause) => Err(cause.message.replacen(self.path.as_str(), "it", 1)),
        })
    }

    fn starts_like_text(&self) -> bool {
        if self.kind != Kind::Attachment || path::is_media(&self.path) || self.is_evicted() {
            return false;
        }
        let Ok(file) = self.disk.open_file() else {
            return false;
        };

        let mut start = Vec::with_capacity(SNIFFED_BYTES as usize);
        _ = file.take(SNIFFED_BYTES).read_to_end(&mut start);
        !start.contains(&0) || UTF_16_MARKS.iter().any(|mark| start.starts_with(mark))
    }
}
