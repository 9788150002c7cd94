//! The text that was read from a PDF, page by page.

mod spacing;

use std::borrow::Cow;
use std::fmt::Write;

use serde::{Deserialize, Serialize};

pub use self::spacing::is_unspaced;
use crate::{Result, bail, error, path};

/// A form feed on a line of its own, so that no line spans two pages.
const PAGE_BREAK: &str = "\n\x0c\n";
/// About 1,500 pages of English.
const MAX_CHARS: usize = 4_000_000;

/// Whether the extension, in any case, is that of a PDF.
pub fn is_pdf(path: &str) -> bool {
    path::extension(path).eq_ignore_ascii_case("pdf")
}

/// Reads pages from the bytes of a PDF. It must return, whatever the bytes are.
pub type ReadPdf = fn(&[u8], Wanted) -> Result<PdfText, Failure>;

/// Which pages to read.
#[derive(Clone, Copy)]
pub struct Wanted {
    /// Where to start, from 1.
    pub first_page: u32,
    /// Reading stops after the page that brings the text to this many characters.
    pub chars: usize,
}

impl Wanted {
    /// All that is ever searched of one file.
    pub const ALL: Wanted = Wanted {
        first_page: 1,
        chars: MAX_CHARS,
    };

    /// One page, or without one the first `chars` characters.
    pub fn page_or_start(page: Option<u32>, chars: usize) -> Wanted {
        Wanted {
            first_page: page.unwrap_or(1),
            chars: if page.is_some() { 0 } else { chars },
        }
    }
}

/// Why reading a PDF failed.
#[derive(Debug, PartialEq)]
pub enum Failure {
    /// The fault lies in the file, so the same bytes would fail again.
    Lasting(String),
    /// The fault lies elsewhere, so another try may work.
    Passing(String),
    /// The time ran out while other programs had the CPU. Holds the pages read by then, if any.
    Busy(Option<PdfText>),
}

impl Failure {
    /// The cause, as a part of a sentence.
    pub fn into_cause(self) -> String {
        match self {
            Failure::Lasting(cause) | Failure::Passing(cause) => cause,
            Failure::Busy(_) => "it timed out on a busy machine".to_owned(),
        }
    }

    /// What an agent is told who asked for the file at `path`.
    pub fn into_error(self, path: &str) -> crate::Error {
        match self {
            Failure::Lasting(cause) => {
                error!(
                    Invalid,
                    "{path} gives no text: {cause}; open it in Obsidian"
                )
            }
            Failure::Passing(_) | Failure::Busy(_) => error!(
                Internal,
                "{path} was not read: {}; try again, or restart the server",
                self.into_cause()
            ),
        }
    }
}

/// Some pages of a PDF that follow one another.
#[derive(Debug, PartialEq)]
pub struct PdfText {
    /// Their text, with a form feed between each two.
    pub prose: String,
    /// Which pages they are.
    pub extent: Extent,
}

/// How much of a PDF was read. The cache stores this, so its fields are a stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Extent {
    /// How many pages the whole file has.
    pub pages: u32,
    first: u32,
    read: u32,
    /// The pages that gave only a part of their text, or none.
    broken: Vec<u32>,
}

/// One page's text.
pub struct Page<'a> {
    /// From 1.
    pub number: u32,
    /// Its lines.
    pub text: &'a str,
}

/// The pages of `prose`, which starts with the first page of a file.
pub fn pages_of(prose: &str) -> impl Iterator<Item = Page<'_>> {
    let numbered = (1..).zip(prose.split(PAGE_BREAK));
    numbered.map(|(number, text)| Page { number, text })
}

impl PdfText {
    /// No text yet, of a file that has `pages` and is read from page `first`.
    pub fn new(pages: u32, first: u32) -> PdfText {
        PdfText {
            prose: String::new(),
            extent: Extent {
                pages,
                first,
                read: 0,
                broken: Vec::new(),
            },
        }
    }

    /// Text from the cache, where an earlier release may have left it spaced out.
    pub fn stored(prose: &str, extent: Extent) -> PdfText {
        PdfText {
            prose: spacing::closed_up(prose),
            extent,
        }
    }

    /// Adds the next page.
    pub fn push(&mut self, text: &str) {
        if self.extent.read > 0 {
            self.prose.push_str(PAGE_BREAK);
        }
        self.prose
            .push_str(&spacing::closed_up(&text.replace('\x0c', " ")));
        self.extent.read += 1;
    }

    /// Adds as much of the next page as could be read.
    pub fn push_broken(&mut self, text: &str) {
        self.extent.broken.push(self.next_page());
        self.push(text);
    }

    /// The first page after those that were read.
    pub fn next_page(&self) -> u32 {
        self.extent.first.saturating_add(self.extent.read)
    }

    /// Whether the file has `page`, but reading stopped before it.
    pub fn stops_before(&self, page: u32) -> bool {
        (self.next_page()..=self.extent.pages).contains(&page)
    }

    /// Whether no page that was read has any text, as in a scan.
    pub fn is_blank(&self) -> bool {
        self.prose.trim().is_empty()
    }

    /// What a search of this text misses of the file, if anything.
    pub fn shortfall(&self) -> Option<String> {
        let Extent { pages, read, .. } = self.extent;
        let whole_pages = (read as usize).saturating_sub(self.extent.broken.len());

        if whole_pages < pages as usize {
            return Some(format!("{whole_pages} of its {pages} pages could be read"));
        }
        self.is_blank()
            .then(|| "no text was found; it may be a scan".to_owned())
    }

    /// One page, or all of them, each after a line like `[page 2]`. `path` names the file in errors.
    pub fn show(&self, path: &str, page: Option<u32>) -> Result<Cow<'_, str>> {
        let pages = self.extent.pages;
        let Some(wanted) = page.or((pages == 1).then_some(1)) else {
            return Ok(self.labelled().into());
        };

        let Some((_, text)) = self.numbered().find(|&(number, _)| number == wanted) else {
            bail!(
                Invalid,
                "{path} has no page {wanted}; its pages are 1 to {pages}"
            );
        };
        if self.extent.broken.contains(&wanted) {
            let cause = "the page is broken, or in a form that is not supported";
            return Err(Failure::Lasting(cause.to_owned()).into_error(path));
        }
        Ok(text.into())
    }

    fn labelled(&self) -> String {
        let mut all = String::new();
        for (number, text) in self.numbered() {
            let problem = if self.extent.broken.contains(&number) {
                " could not be read"
            } else {
                ""
            };
            _ = write!(all, "[page {number}{problem}]\n{text}\n\n");
        }
        all
    }

    fn numbered(&self) -> impl Iterator<Item = (u32, &str)> {
        (self.extent.first..self.next_page()).zip(self.prose.split(PAGE_BREAK))
    }
}

#[cfg(test)]
mod tests {
    use super::PdfText;

    #[test]
    fn a_cached_text_reads_as_a_new_one_does() {
        let mut fresh = PdfText::new(2, 1);
        fresh.push("水 费");
        fresh.push("已 经");
        assert_eq!(fresh.prose, "水费\n\x0c\n已经");

        let cached = PdfText::stored("水 费\n\x0c\n已 经", fresh.extent.clone());
        assert_eq!(cached, fresh);
    }
}
