//! Folded text to look for.

use memchr::memmem::Finder;

use crate::word_index::{Lookup, Lookups, Occurrences, Row};
use crate::words;

/// BM25 gains next to nothing from further matches, so counting stops early in long notes.
pub(crate) const MAX_COUNTED: u8 = 24;

/// Text that is prepared once, for both the word index and a file's folded text.
pub(crate) struct Needle {
    text: Box<str>,
    finder: Finder<'static>,
    is_one_word: bool,
    lookup: Lookup,
}

impl Needle {
    pub fn new(folded: &str) -> Needle {
        Needle {
            text: folded.into(),
            finder: Finder::new(folded).into_owned(),
            is_one_word: words::is_one(folded),
            lookup: Lookup::default(),
        }
    }

    pub fn look_up(&mut self, lookups: &mut Lookups<'_>) {
        self.lookup = lookups.of(&self.text);
    }

    #[inline]
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it lies within one word, so that the index can count it.
    #[inline]
    pub fn is_one_word(&self) -> bool {
        self.is_one_word
    }

    /// Whether the index can rule out any file for it.
    pub fn is_looked_up(&self) -> bool {
        !self.lookup.is_empty()
    }

    /// What the index says of a file. `None` if only its text can tell.
    #[inline]
    pub fn indexed(&self, row: Option<Row>) -> Option<Occurrences> {
        self.lookup.occurrences(row?)
    }

    /// Whether the index says that neither a file's text nor its path has it.
    #[inline]
    pub fn is_absent(&self, row: Row) -> bool {
        let indexed = self.lookup.occurrences(row);
        indexed.is_some_and(|found| !found.is_present)
    }

    /// Counts the matches in a text, as the index does.
    #[inline]
    pub fn count(&self, folded: &str) -> Occurrences {
        let mut found = Occurrences::default();
        for start in self.find_all(folded) {
            found.add(self.finder.needle(), folded.as_bytes(), start);
            if found.at_start >= MAX_COUNTED {
                break;
            }
        }
        found
    }

    pub fn find(&self, folded: &str) -> Option<usize> {
        self.finder.find(folded.as_bytes())
    }

    #[inline]
    pub fn is_in(&self, folded: &str) -> bool {
        self.find(folded).is_some()
    }

    pub fn find_all<'a>(&'a self, folded: &'a str) -> impl Iterator<Item = usize> + 'a {
        self.finder.find_iter(folded.as_bytes())
    }
}
