//! One part of the index. Shards are built and searched on all cores.

use std::ops::Range;

use memchr::memmem::Finder;

use super::FileId;
use crate::letters::{Letters, MaxEdits};

/// Stands before and after each word in the vocabulary. No word holds it.
pub(super) const SEPARATOR: char = '\n';

/// The words of some files.
pub struct Shard {
    pub(super) files: Vec<File>,
    /// Each word once, between separators.
    pub(super) vocabulary: String,
    /// One for each word in order, and a last one that marks where both lists end.
    pub(super) words: Vec<Word>,
    /// One for each word in order. They have their own array, since correcting a typo scans them all.
    pub(super) letters: Vec<Letters>,
    /// The postings of each word in turn.
    pub(super) postings: Vec<Posting>,
}

pub(super) struct File {
    pub id: FileId,
    pub length: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Word {
    /// Its offset in the vocabulary.
    pub start: u32,
    pub first_posting: u32,
}

/// One file in a word's list of files. There are millions, so it has no padding.
#[derive(Clone, Copy, Default)]
#[repr(C, packed)]
pub(super) struct Posting {
    /// The file's number in its shard.
    pub file: u16,
    /// How often the word is in the text. It is 0 if the word is only in the path, or only a part
    /// of a longer word that is counted itself.
    pub count: u8,
}

/// Where a text was found in the vocabulary.
pub(super) struct VocabularyMatch<'a> {
    pub offset: usize,
    /// The files with the word that it is in.
    pub postings: &'a [Posting],
}

/// A word of a shard.
pub(crate) struct ListedWord<'a> {
    pub text: &'a str,
    shard: &'a Shard,
    number: usize,
}

impl ListedWord<'_> {
    /// The files that have it as a whole word.
    pub fn holders(&self) -> impl Iterator<Item = FileId> {
        self.shard.ids(self.shard.postings_of(self.number))
    }
}

impl Shard {
    /// Each match of `text`, which is a part of a word, with or without the separators around it.
    pub(super) fn matches<'a>(
        &'a self,
        text: &'a Finder<'_>,
    ) -> impl Iterator<Item = VocabularyMatch<'a>> {
        let mut next = 0;
        let mut number = 0;
        std::iter::from_fn(move || {
            let offset = next + text.find(&self.vocabulary.as_bytes()[next..])?;
            let ends_word = text.needle().ends_with(&[SEPARATOR as u8]);
            // The separator after one word is also the one before the next.
            next = offset + text.needle().len() - usize::from(ends_word);

            number = self.word_before(next, number);
            let postings = self.postings_of(number);
            Some(VocabularyMatch { offset, postings })
        })
    }

    /// The files that have `part` in one of their words. A file may come more than once.
    pub(crate) fn holders<'a>(&'a self, part: &'a Finder<'_>) -> impl Iterator<Item = FileId> {
        self.matches(part)
            .flat_map(|found| self.ids(found.postings))
    }

    /// The words that may be within `edits` of `word`, going by their letters alone.
    pub(crate) fn with_like_letters(&self, word: &str, edits: MaxEdits) -> Vec<ListedWord<'_>> {
        let wanted = Letters::of(word);

        let mut found = Vec::new();
        for (number, letters) in self.letters.iter().enumerate() {
            if letters.may_be_within(edits, wanted) {
                found.push(ListedWord {
                    text: &self.vocabulary[self.span_of(number)],
                    shard: self,
                    number,
                });
            }
        }
        found
    }

    /// The last word that starts before `offset`, which is known to be `earliest` or a later one.
    fn word_before(&self, offset: usize, earliest: usize) -> usize {
        let starts_before = |word: &Word| (word.start as usize) < offset;
        let later = &self.words[earliest..];

        // A galloping search, since a common text is found again within a few words.
        let mut reach = 1;
        while later.get(reach).is_some_and(starts_before) {
            reach *= 2;
        }
        earliest + later[..reach.min(later.len())].partition_point(starts_before) - 1
    }

    fn span_of(&self, number: usize) -> Range<usize> {
        let next_start = self.words[number + 1].start as usize;
        self.words[number].start as usize..next_start - SEPARATOR.len_utf8()
    }

    fn postings_of(&self, number: usize) -> &[Posting] {
        let first = self.words[number].first_posting as usize;
        let end = self.words[number + 1].first_posting as usize;
        &self.postings[first..end]
    }

    fn ids<'a>(&'a self, postings: &'a [Posting]) -> impl Iterator<Item = FileId> + 'a {
        postings
            .iter()
            .map(|posting| self.files[usize::from(posting.file)].id)
    }
}
