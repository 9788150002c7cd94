//! What the index knows of a text that is looked for.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use memchr::memmem::Finder;
use rayon::prelude::*;

use super::shard::{SEPARATOR, Shard};
use super::{Row, WordIndex};
use crate::words;

/// Each look-up takes a scan of the vocabulary and a few bytes for every file. Words past this
/// limit, which is above a query's limit on terms, are looked for in the files' text.
const MAX_LOOKUPS: usize = 128;
/// The longest words of a phrase rule out nearly as many files as all of them do.
const WORDS_OF_A_PHRASE: usize = 4;

/// How often a text is in one file. Counts stop at 255.
#[derive(Clone, Copy, Default)]
pub(crate) struct Occurrences {
    /// Whether it is in the file's text or path at all.
    pub is_present: bool,
    /// In the text, where it starts a word.
    pub at_start: u8,
    /// In the text, where it is only a part of a Latin word.
    pub inside: u8,
}

impl Occurrences {
    /// Counts the match of `needle` at `start` in `text`.
    #[inline]
    pub fn add(&mut self, needle: &[u8], text: &[u8], start: usize) {
        self.add_at(Position::of(needle, text, start), 1);
    }

    /// How often it is in the text.
    #[inline]
    pub fn count(self) -> usize {
        usize::from(self.at_start) + usize::from(self.inside)
    }

    /// Whether it is in the text, and not only in the path.
    #[inline]
    pub fn is_in_text(self) -> bool {
        self.at_start > 0 || self.inside > 0
    }

    #[inline]
    fn add_at(&mut self, position: Position, times: u8) {
        let count = match position {
            Position::AtStart => &mut self.at_start,
            Position::Inside => &mut self.inside,
        };
        *count = count.saturating_add(times);
        self.is_present = true;
    }
}

#[derive(Clone, Copy)]
enum Position {
    AtStart,
    Inside,
}

impl Position {
    /// A word of a letter or two starts too many others to count as their stem.
    const MIN_STEM_BYTES: usize = 3;

    #[inline]
    fn of(needle: &[u8], text: &[u8], start: usize) -> Position {
        let is_latin = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
        let runs_on_from_left = is_latin(text.get(start.wrapping_sub(1)));
        let runs_on_to_right =
            needle.len() < Position::MIN_STEM_BYTES && is_latin(text.get(start + needle.len()));

        if is_latin(needle.first()) && (runs_on_from_left || runs_on_to_right) {
            Position::Inside
        } else {
            Position::AtStart
        }
    }
}

/// The occurrences of one text in each file of each shard.
pub(crate) struct Table(Vec<Vec<Occurrences>>);

impl Table {
    fn new(index: &WordIndex, part_of_word: &str) -> Table {
        let finder = Finder::new(part_of_word);
        let shards = index.shards().par_iter();
        Table(shards.map(|shard| count(shard, &finder)).collect())
    }

    #[inline]
    pub fn get(&self, row: Row) -> Occurrences {
        self.0[usize::from(row.shard)][usize::from(row.file)]
    }
}

fn count(shard: &Shard, finder: &Finder<'_>) -> Vec<Occurrences> {
    let mut by_file = vec![Occurrences::default(); shard.files.len()];

    for found in shard.matches(finder) {
        let position = Position::of(finder.needle(), shard.vocabulary.as_bytes(), found.offset);
        for posting in found.postings {
            by_file[usize::from(posting.file)].add_at(position, posting.count);
        }
    }
    by_file
}

/// What the index says of one text.
pub(crate) enum Lookup {
    /// The text lies within one word, so the index can count it.
    Counted(Arc<Table>),
    /// The text is a phrase, and these are some of its words and its punctuation. A file that lacks
    /// one is ruled out, and any other must be read.
    Parts(Vec<Arc<Table>>),
}

impl Default for Lookup {
    fn default() -> Lookup {
        Lookup::Parts(Vec::new())
    }
}

impl Lookup {
    pub fn is_empty(&self) -> bool {
        matches!(self, Lookup::Parts(parts) if parts.is_empty())
    }

    /// `None` if only the file's text can tell.
    #[inline]
    pub fn occurrences(&self, row: Row) -> Option<Occurrences> {
        match self {
            Lookup::Counted(table) => Some(table.get(row)),
            Lookup::Parts(parts) => {
                let lacks_one = parts.iter().any(|part| !part.get(row).is_present);
                lacks_one.then(Occurrences::default)
            }
        }
    }
}

/// The look-ups of one query, of which none is done twice.
pub(crate) struct Lookups<'a> {
    index: &'a WordIndex,
    done: HashMap<String, Arc<Table>>,
}

impl<'a> Lookups<'a> {
    pub fn new(index: &'a WordIndex) -> Lookups<'a> {
        Lookups {
            index,
            done: HashMap::new(),
        }
    }

    pub fn of(&mut self, folded: &str) -> Lookup {
        if words::is_one(folded) {
            return self.table(folded).map(Lookup::Counted).unwrap_or_default();
        }

        let mut spans: Vec<Range<usize>> = words::spans(folded).collect();
        spans.sort_by_key(|span| Reverse(span.len()));
        spans.truncate(WORDS_OF_A_PHRASE);

        let words = spans.into_iter().map(|span| anchored(folded, span));
        let punctuation = words::punctuation(folded).max_by_key(|run| run.len());

        let parts = words.chain(punctuation.map(str::to_owned));
        Lookup::Parts(parts.filter_map(|part| self.table(&part)).collect())
    }

    /// Where any of the texts so far is present. It has no counts.
    pub fn union(&self) -> Table {
        let shards = self.index.shards().iter();
        let mut union: Vec<Vec<Occurrences>> = shards
            .map(|shard| vec![Occurrences::default(); shard.files.len()])
            .collect();

        for table in self.done.values() {
            for (any, found) in union.iter_mut().flatten().zip(table.0.iter().flatten()) {
                any.is_present |= found.is_present;
            }
        }
        Table(union)
    }

    fn table(&mut self, part_of_word: &str) -> Option<Arc<Table>> {
        let is_possible = self.done.len() < MAX_LOOKUPS && self.index.can_look_up(part_of_word);
        if is_possible && !self.done.contains_key(part_of_word) {
            let table = Table::new(self.index, part_of_word);
            self.done.insert(part_of_word.to_owned(), Arc::new(table));
        }
        self.done.get(part_of_word).cloned()
    }
}

/// One word of a phrase. Where the phrase goes on beside it, the file's word must end there too.
fn anchored(phrase: &str, span: Range<usize>) -> String {
    let mut word = String::new();
    if span.start > 0 {
        word.push(SEPARATOR);
    }
    word.push_str(&phrase[span.clone()]);
    if span.end < phrase.len() {
        word.push(SEPARATOR);
    }
    word
}
