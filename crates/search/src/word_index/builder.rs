//! Makes a shard, one file at a time.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::shard::{File, Posting, SEPARATOR, Shard, Word};
use super::{FileId, NearWords};
use crate::letters::Letters;
use crate::words::{self, fold};

/// More text in a shard makes fewer words to scan, but takes more memory while it is built.
const MAX_TEXT_BYTES: usize = 128 << 20;
const MAX_FILES: usize = u16::MAX as usize;

/// A shard that still takes files.
pub struct ShardBuilder {
    files: Vec<File>,
    text_bytes: usize,
    vocabulary: String,
    word_starts: Vec<u32>,
    table: HashTable<Slot>,
    hasher: RandomState,
    /// The different words of each file in turn.
    uses: Vec<Use>,
    /// Where each file's part of `uses` starts.
    first_uses: Vec<usize>,
}

/// A word in the hash table.
struct Slot {
    start: u32,
    length: u32,
    number: u32,
    /// Where in `uses` it was last seen.
    last_use: u32,
}

impl Slot {
    #[inline]
    fn bytes<'a>(&self, vocabulary: &'a str) -> &'a [u8] {
        &vocabulary.as_bytes()[self.start as usize..][..self.length as usize]
    }
}

#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Use {
    word: u32,
    count: u8,
}

/// Whether an occurrence of a word adds to its count.
#[derive(Clone, Copy)]
enum Counting {
    Uncounted = 0,
    Counted = 1,
}

impl Default for ShardBuilder {
    fn default() -> ShardBuilder {
        ShardBuilder {
            files: Vec::new(),
            text_bytes: 0,
            vocabulary: SEPARATOR.into(),
            word_starts: Vec::new(),
            table: HashTable::new(),
            hasher: RandomState::default(),
            uses: Vec::new(),
            first_uses: Vec::new(),
        }
    }
}

impl ShardBuilder {
    /// Whether the next file must go into another shard.
    pub fn is_full(&self) -> bool {
        self.files.len() >= MAX_FILES || self.text_bytes >= MAX_TEXT_BYTES
    }

    /// Adds a file, whose text has been through [`fold`].
    pub fn add(&mut self, id: FileId, path: &str, folded: &str) {
        self.start_file(id, folded);
        self.add_text(folded, Counting::Counted);
        self.add_text(&fold(path), Counting::Uncounted);
    }

    /// As [`Self::add`], with only the words that `near` selects.
    pub(crate) fn add_near(&mut self, id: FileId, path: &str, folded: &str, near: &NearWords) {
        self.start_file(id, folded);
        for (text, counting) in [
            (folded, Counting::Counted),
            (&fold(path), Counting::Uncounted),
        ] {
            for span in near.spans_in(text) {
                self.add_word_and_katakana(&text[span], counting);
            }
        }
    }

    fn start_file(&mut self, id: FileId, folded: &str) {
        self.files.push(File {
            id,
            length: words::length(folded) as u32,
        });
        self.first_uses.push(self.uses.len());
        self.text_bytes += folded.len();
    }

    fn add_text(&mut self, folded: &str, counting: Counting) {
        let mut gap_start = 0;
        for span in words::spans(folded) {
            self.add_punctuation(&folded[gap_start..span.start]);
            gap_start = span.end;
            self.add_word_and_katakana(&folded[span], counting);
        }
        self.add_punctuation(&folded[gap_start..]);
    }

    #[inline]
    fn add_punctuation(&mut self, gap: &str) {
        if gap.len() >= words::MIN_PUNCTUATION_BYTES {
            for run in words::punctuation(gap) {
                self.add_word(run, Counting::Uncounted);
            }
        }
    }

    #[inline]
    fn add_word_and_katakana(&mut self, word: &str, counting: Counting) {
        self.add_word(word, counting);

        // Listed apart, so that a mistyped one can be corrected.
        if !words::is_spaced(word) {
            for run in words::katakana_spans(word) {
                self.add_word(&word[run], Counting::Uncounted);
            }
        }
    }

    #[inline]
    fn add_word(&mut self, word: &str, counting: Counting) {
        let hash = self.hasher.hash_one(word.as_bytes());
        let is_same = |slot: &Slot| slot.bytes(&self.vocabulary) == word.as_bytes();
        let Some(slot) = self.table.find_mut(hash, is_same) else {
            return self.add_new_word(word, hash, counting);
        };

        let start_of_file = self.first_uses.last().copied().unwrap_or(0);
        if slot.last_use as usize >= start_of_file {
            let seen = &mut self.uses[slot.last_use as usize];
            seen.count = seen.count.saturating_add(counting as u8);
        } else {
            slot.last_use = self.uses.len() as u32;
            self.uses.push(Use {
                word: slot.number,
                count: counting as u8,
            });
        }
    }

    fn add_new_word(&mut self, word: &str, hash: u64, counting: Counting) {
        let slot = Slot {
            start: self.vocabulary.len() as u32,
            length: word.len() as u32,
            number: self.word_starts.len() as u32,
            last_use: self.uses.len() as u32,
        };

        self.word_starts.push(slot.start);
        self.vocabulary.push_str(word);
        self.vocabulary.push(SEPARATOR);
        self.uses.push(Use {
            word: slot.number,
            count: counting as u8,
        });

        let hash_again = |slot: &Slot| self.hasher.hash_one(slot.bytes(&self.vocabulary));
        self.table.insert_unique(hash, slot, hash_again);
    }

    /// Turns the words of each file into the files of each word.
    pub fn finish(mut self) -> Shard {
        self.table = HashTable::new();
        self.vocabulary.shrink_to_fit();

        let words = self.words();
        let texts = self.vocabulary.split_terminator(SEPARATOR).skip(1);
        Shard {
            letters: texts.map(Letters::of).collect(),
            postings: self.postings(&words),
            words,
            files: self.files,
            vocabulary: self.vocabulary,
        }
    }

    fn words(&self) -> Vec<Word> {
        let mut holders = vec![0; self.word_starts.len()];
        for used in &self.uses {
            holders[used.word as usize] += 1;
        }

        let mut words = Vec::with_capacity(holders.len() + 1);
        let mut first_posting = 0;
        for (&start, holders) in self.word_starts.iter().zip(holders) {
            words.push(Word {
                start,
                first_posting,
            });
            first_posting += holders;
        }

        words.push(Word {
            start: self.vocabulary.len() as u32,
            first_posting,
        });
        words
    }

    fn postings(&self, words: &[Word]) -> Vec<Posting> {
        let mut postings = vec![Posting::default(); self.uses.len()];
        let mut next_free: Vec<u32> = words.iter().map(|word| word.first_posting).collect();

        for (file, &first) in self.first_uses.iter().enumerate() {
            let end = self.first_uses.get(file + 1).copied();
            for used in &self.uses[first..end.unwrap_or(self.uses.len())] {
                let free = &mut next_free[used.word as usize];
                postings[*free as usize] = Posting {
                    file: file as u16,
                    count: used.count,
                };
                *free += 1;
            }
        }
        postings
    }
}
