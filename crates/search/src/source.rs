//! A file to search, which is read only if neither the index nor its digest can answer.

use std::cell::OnceCell;

use notes::summary::Summary;

use crate::digest::Digest;
use crate::needle::Needle;
use crate::word_index::{FileId, Occurrences, Row, WordIndex};
use crate::words::fold;

/// A file to search.
pub trait Source {
    /// Its path in the vault.
    fn path(&self) -> &str;
    /// Its id in a word index.
    fn id(&self) -> Option<FileId>;
    /// Its digest, if one has been made.
    fn digest(&self) -> Option<&Digest>;
    /// Makes the digest from its folded text, and keeps it.
    fn keep_digest(&self, folded: &str) -> &Digest;
    /// Its tags, aliases and properties.
    fn summary(&self) -> &Summary;
    /// Its searchable text, read afresh.
    fn prose(&self) -> Option<String>;
}

/// A source with what has been read of it so far.
pub(crate) struct Candidate<'a, S> {
    pub source: &'a S,
    row: Option<Row>,
    prose: OnceCell<String>,
    folded: OnceCell<String>,
}

impl<'a, S: Source> Candidate<'a, S> {
    /// Needles must have been looked up in the same `index`.
    #[inline]
    pub fn new(source: &'a S, index: Option<&WordIndex>) -> Self {
        Candidate {
            source,
            row: index.and_then(|index| index.row(source.id()?)),
            prose: OnceCell::new(),
            folded: OnceCell::new(),
        }
    }

    #[inline]
    pub fn digest(&self) -> &'a Digest {
        match self.source.digest() {
            Some(digest) => digest,
            None => self.source.keep_digest(self.folded()),
        }
    }

    /// The bytes of its text.
    #[inline]
    pub fn length(&self) -> usize {
        self.row.map_or_else(|| self.digest().length(), Row::length)
    }

    pub fn prose(&self) -> &str {
        self.prose
            .get_or_init(|| self.source.prose().unwrap_or_default())
    }

    pub fn folded(&self) -> &str {
        match self.source.digest().and_then(Digest::cached_text) {
            Some(text) => text,
            None => self.folded.get_or_init(|| fold(self.prose())),
        }
    }

    /// What the index says of `needle` in this file. `None` if only the text can tell.
    #[inline]
    pub fn indexed(&self, needle: &Needle) -> Option<Occurrences> {
        needle.indexed(self.row)
    }

    /// Whether `needle` is in the text or the path.
    #[inline]
    pub fn mentions(&self, needle: &Needle) -> bool {
        match self.indexed(needle) {
            Some(found) => found.is_present,
            None => needle.is_in(self.folded()) || needle.is_in(self.digest().path()),
        }
    }

    /// How often `needle` is in the text.
    #[inline]
    pub fn occurrences(&self, needle: &Needle) -> Occurrences {
        self.indexed(needle).unwrap_or_else(|| {
            let mut found = needle.count(self.folded());
            found.is_present |= needle.is_in(self.digest().path());
            found
        })
    }
}
