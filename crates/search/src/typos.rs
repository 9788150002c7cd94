//! Corrects a mistyped word from the words that the vault has.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::mem;
use std::ops::Range;
use std::sync::Arc;

use memchr::memmem::Finder;
use notes::text::{Edit, splice};
use rayon::prelude::*;

use crate::grammar::is_function_word;
use crate::letters::MaxEdits;
use crate::options::check_length;
use crate::source::{Candidate, Source};
use crate::syntax;
use crate::word_index::{FileId, NearWords, Shard, ShardBuilder, WordIndex};
use crate::words::{self, fold};

/// Each word takes a scan of the vocabulary. A query with more is pasted text, and was not mistyped.
const MAX_WORDS: usize = 40;
/// How many corrections of a query are offered, since the likeliest may find nothing.
const CHOICES: usize = 3;
/// In a shorter word, a wrong or added letter could stand for too many other words.
const MIN_CHARS_FOR_ONE_EDIT: usize = 4;
const MIN_CHARS: usize = 3;
const MAX_CHARS: usize = 40;
const FILES_PER_TASK: usize = 1000;

/// The words of the files that a caller may see.
pub struct Lexicon<'a> {
    shards: Vec<&'a Shard>,
    is_visible: &'a (dyn Fn(FileId) -> bool + Sync),
}

/// A part of a query, between two spaces, that has one typo or more.
struct Mistyped<'a> {
    span: Range<usize>,
    folded: String,
    typos: Vec<Typo<'a>>,
}

struct Typo<'a> {
    /// Where it is in the folded text.
    span: Range<usize>,
    /// There is at least one.
    nearest: Vec<&'a str>,
}

impl Mistyped<'_> {
    /// Replaces each typo by its nearest word of this number, or by its last.
    fn edit(&self, choice: usize) -> Edit {
        let edits = self.typos.iter().map(|typo| {
            let word = typo.nearest[choice.min(typo.nearest.len() - 1)];
            (typo.span.clone(), word.to_owned())
        });
        (self.span.clone(), splice(&self.folded, edits))
    }
}

/// A word of the vault that resembles a typed one.
struct Near<'a> {
    word: &'a str,
    edits: usize,
    /// How many visible files of one shard have it.
    holders: usize,
}

impl<'a> Lexicon<'a> {
    /// The `indexes` may cover other files too. Those have no say in any answer.
    pub fn new(
        indexes: &'a [Arc<WordIndex>],
        is_visible: &'a (dyn Fn(FileId) -> bool + Sync),
    ) -> Lexicon<'a> {
        let shards = indexes.iter().flat_map(|index| index.shards());

        Lexicon {
            shards: shards.map(|shard| &**shard).collect(),
            is_visible,
        }
    }

    /// Ways to write `query` with each word that no file has replaced by a nearest one, the
    /// likeliest first. Phrases, operators and excluded words stay as they are.
    pub fn corrections(&self, query: &str) -> Vec<String> {
        let mistyped = self.mistyped_parts(query);
        if mistyped.is_empty() {
            return Vec::new();
        }

        let with_choice = |choice| splice(query, mistyped.iter().map(|part| part.edit(choice)));
        let mut queries: Vec<String> = (0..CHOICES).map(with_choice).collect();
        queries.dedup();
        queries.retain(|corrected| check_length(corrected).is_ok());
        queries
    }

    fn mistyped_parts(&self, query: &str) -> Vec<Mistyped<'a>> {
        let mut parts = Vec::new();
        let mut word_count = 0;

        for span in syntax::free_words(query) {
            let folded = fold(&query[span.clone()]);
            let words = correctable_spans(&folded);
            word_count += words.len();
            if word_count > MAX_WORDS {
                return Vec::new();
            }

            let typos: Vec<Typo<'a>> = words
                .into_iter()
                .filter_map(|word| self.typo_at(&folded, word))
                .collect();
            if !typos.is_empty() {
                parts.push(Mistyped {
                    span,
                    folded,
                    typos,
                });
            }
        }
        parts
    }

    fn typo_at(&self, folded: &str, span: Range<usize>) -> Option<Typo<'a>> {
        let word = &folded[span.clone()];
        if self.has(word) {
            return None;
        }

        let nearest = self.nearest(word);
        (!nearest.is_empty()).then_some(Typo { span, nearest })
    }

    /// Whether a search for `word` finds anything, which it does within longer words too.
    fn has(&self, word: &str) -> bool {
        let finder = Finder::new(word);
        let shards = self.shards.par_iter();
        shards.any(|shard| shard.holders(&finder).any(self.is_visible))
    }

    /// The words with the fewest edits, the likeliest to have been meant first.
    fn nearest(&self, typed: &str) -> Vec<&'a str> {
        let shards = self.shards.par_iter();
        let near: Vec<Near<'a>> = shards
            .flat_map_iter(|shard| self.near(shard, typed))
            .collect();
        let fewest_edits = near.iter().map(|near| near.edits).min();

        let mut holders: HashMap<&str, usize> = HashMap::new();
        for near in near.iter().filter(|near| Some(near.edits) == fewest_edits) {
            *holders.entry(near.word).or_default() += near.holders;
        }

        let mut words: Vec<&str> = holders.keys().copied().collect();
        words.sort_by_key(|&word| (Reverse(holders[word] * typo_odds(typed, word)), word));
        words
    }

    fn near(&self, shard: &'a Shard, typed: &str) -> Vec<Near<'a>> {
        let length = typed.chars().count();
        let max_edits = MaxEdits::for_word(typed);
        let allowed = max_edits as usize;
        // A katakana is a whole syllable.
        let is_short = length < MIN_CHARS_FOR_ONE_EDIT && words::is_spaced(typed);

        let mut found = Vec::new();
        for listed in shard.with_like_letters(typed, max_edits) {
            let word = listed.text;
            if word.chars().count().abs_diff(length) > allowed || !is_correctable(word) {
                continue;
            }
            let edits = strsim::osa_distance(typed, word);
            if edits > allowed || (is_short && !has_only_letters_of(typed, word)) {
                continue;
            }

            let holders = listed.holders().filter(|&id| (self.is_visible)(id)).count();
            if holders > 0 {
                found.push(Near {
                    word,
                    edits,
                    holders,
                });
            }
        }
        found
    }
}

/// An index of `sources` with only the words that are near those of `query`. It takes a fraction of
/// the time of a whole one, and serves both to correct the query and to run the correction.
pub fn index_words_near<S: Source + Sync>(query: &str, sources: &[&S]) -> WordIndex {
    if sources.is_empty() {
        return WordIndex::default();
    }
    let typed = correctable_words(query);
    let Some(near) = (typed.len() <= MAX_WORDS)
        .then(|| NearWords::new(&typed))
        .flatten()
    else {
        return WordIndex::default();
    };

    let tasks = sources.par_chunks(FILES_PER_TASK);
    let shards = tasks.flat_map_iter(|sources| shards_near(&near, sources));
    WordIndex::partial(shards.map(Arc::new).collect(), near)
}

fn shards_near<S: Source>(near: &NearWords, sources: &[&S]) -> Vec<Shard> {
    let mut shards = Vec::new();
    let mut builder = ShardBuilder::default();
    for &source in sources {
        if builder.is_full() {
            shards.push(mem::take(&mut builder).finish());
        }
        if let Some(id) = source.id() {
            builder.add_near(
                id,
                source.path(),
                Candidate::new(source, None).folded(),
                near,
            );
        }
    }
    shards.push(builder.finish());
    shards
}

fn correctable_words(query: &str) -> Vec<String> {
    let mut typed = Vec::new();
    for span in syntax::free_words(query) {
        let folded = fold(&query[span]);
        let spans = correctable_spans(&folded).into_iter();
        typed.extend(spans.map(|span| folded[span].to_owned()));
    }
    typed
}

/// Where `folded` has words that could be mistyped.
fn correctable_spans(folded: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for span in words::spans(folded) {
        if words::is_spaced(&folded[span.clone()]) {
            spans.push(span);
        } else {
            let runs = words::katakana_spans(&folded[span.clone()]);
            spans.extend(runs.map(|run| span.start + run.start..span.start + run.end));
        }
    }

    spans.retain(|span| {
        let word = &folded[span.clone()];
        is_correctable(word) && !is_function_word(word)
    });
    spans
}

/// A number or a code that is one digit off is another one, and a kanji another word.
fn is_correctable(word: &str) -> bool {
    let is_spelled = words::is_spaced(word) || word.chars().all(words::is_katakana);

    is_spelled
        && (MIN_CHARS..=MAX_CHARS).contains(&word.chars().count())
        && !word.contains(char::is_numeric)
}

/// How likely fingers are to type one word for the other, against other typos of as many edits.
fn typo_odds(typed: &str, word: &str) -> usize {
    const LETTERS_ALL_MEANT: usize = 10;
    const FIRST_LETTER_RIGHT: usize = 5;

    let mut odds = 1;
    if has_only_letters_of(typed, word) {
        odds *= LETTERS_ALL_MEANT;
    }
    if typed.chars().next() == word.chars().next() {
        odds *= FIRST_LETTER_RIGHT;
    }
    odds
}

/// Whether `typed` is `word` with letters swapped or skipped.
fn has_only_letters_of(typed: &str, word: &str) -> bool {
    is_shuffle(typed, word) || is_left_when_skipping(typed, word)
}

fn is_shuffle(one: &str, other: &str) -> bool {
    let sorted = |word: &str| {
        let mut letters: Vec<char> = word.chars().collect();
        letters.sort_unstable();
        letters
    };
    sorted(one) == sorted(other)
}

fn is_left_when_skipping(typed: &str, word: &str) -> bool {
    let mut rest = word.chars();
    typed.chars().all(|letter| rest.any(|next| next == letter))
}
