//! What search keeps in memory of each file.

use std::iter;

use memchr::memchr_iter;
use notes::parse::Frontmatter;
use notes::text::{head, line_end};

use crate::words::{self, fold};

const MAX_HEADING_CHARS: usize = 200;

/// A file, prepared for search. All of its text is folded.
pub struct Digest {
    /// The text, unless it was let go to save memory.
    text: Option<Box<str>>,
    length: usize,
    /// The path, aliases and headings, end to end.
    prominent: Box<str>,
    path_end: usize,
    aliases_end: usize,
}

impl Digest {
    /// Digests a file, whose `text` has been through [`fold`]. `keep` is asked whether there is
    /// room for that many bytes.
    pub fn new(path: &str, text: &str, keep: impl FnOnce(usize) -> bool) -> Digest {
        // A full parse would double the time to the first search. These scans only steer the
        // ranking.
        let (frontmatter, body) = text.split_at(Frontmatter::locate(text).body_start);
        let mut prominent = fold(path);
        let path_end = prominent.len();
        push_aliases(&mut prominent, frontmatter);
        let aliases_end = prominent.len();
        for line in heading_lines(body) {
            prominent.extend(["\n", line.trim_start_matches('#')]);
        }

        Digest {
            text: keep(text.len()).then(|| text.into()),
            length: words::length(text),
            prominent: prominent.as_str().into(),
            path_end,
            aliases_end,
        }
    }

    /// The bytes of text that are held in memory.
    pub fn cached_bytes(&self) -> usize {
        self.cached_text().map_or(0, str::len)
    }

    /// The folded text, if there was room for it.
    #[inline]
    pub fn cached_text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// The length of the text in bytes, without CRs.
    #[inline]
    pub fn length(&self) -> usize {
        self.length
    }

    /// The path, the aliases and the headings.
    pub(crate) fn prominent(&self) -> &str {
        &self.prominent
    }

    pub(crate) fn path(&self) -> &str {
        &self.prominent[..self.path_end]
    }

    /// The path without `.md`, which would make every note match `md`.
    pub(crate) fn name_path(&self) -> &str {
        let path = self.path();
        path.strip_suffix(".md").unwrap_or(path)
    }

    pub(crate) fn aliases(&self) -> &str {
        &self.prominent[self.path_end..self.aliases_end]
    }

    pub(crate) fn headings(&self) -> &str {
        &self.prominent[self.aliases_end..]
    }
}

/// Adds the rest of the line `aliases:`, and the list below it.
fn push_aliases(prominent: &mut String, frontmatter: &str) {
    let Some((_, rest)) = frontmatter.split_once("\naliases:") else {
        return;
    };

    for (index, line) in rest.lines().enumerate() {
        if index > 0 && !line.starts_with([' ', '-']) {
            break;
        }
        prominent.extend(["\n", line]);
    }
}

/// The lines of the headings that stand outside code blocks.
pub(crate) fn heading_lines(body: &str) -> impl Iterator<Item = &str> {
    let later_starts = memchr_iter(b'\n', body.as_bytes()).map(|end| end + 1);
    let mut open_fence = None;

    iter::once(0)
        .chain(later_starts)
        .filter_map(move |line_start| {
            let rest = &body[line_start..];
            if rest.starts_with("```") || rest.starts_with("~~~") {
                open_fence = match open_fence {
                    None => Some(&rest[..rest.len() - rest.trim_start_matches(['`', '~']).len()]),
                    Some(fence) => Some(fence).filter(|fence| !rest.starts_with(fence)),
                };
            }

            let is_heading = open_fence.is_none() && starts_heading(rest);
            is_heading.then(|| head(&rest[..line_end(rest, 0)], MAX_HEADING_CHARS))
        })
}

fn starts_heading(text: &str) -> bool {
    text.starts_with('#') && text.trim_start_matches('#').starts_with(' ')
}
