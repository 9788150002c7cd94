//! BM25, with extra weight on a note's title, aliases and headings.

mod sentence;

use memchr::memrchr;
use rayon::prelude::*;

use super::digest::Digest;
use super::options::Scope;
use super::source::{Candidate, Source};
use super::terms::Term;
use super::word_index::Row;

/// BM25's `k1`: how soon further matches stop adding to a score.
const SATURATION: f32 = 1.2;
/// BM25's `b`: how much a note's length counts against it.
const LENGTH_EFFECT: f32 = 0.75;

// How well a term names a note, by where it is.
const IN_TITLE: f32 = 0.6;
/// On top of [`IN_TITLE`], in proportion to the share of the title that the term covers.
const FILLS_TITLE: f32 = 0.6;
const IN_ALIAS: f32 = 0.5;
const IN_FOLDER: f32 = 0.2;

// How many matches in the body a heading and a name are worth.
const HEADING_WORTH: f32 = 1.5;
const NAMING_WORTH: f32 = 3.0;
const MAX_HEADINGS: f32 = 2.0;
/// What a name adds besides, so that it still tells notes apart that are full of the term.
const NAMING_BONUS: f32 = 0.6;

/// The index cannot tell whether words stand together. So only this many of the best matches are
/// read for that, and the rest stay below them.
const READ_FOR_A_PHRASE: usize = 100;

/// The ids of the files that matched, with their scores, best first.
///
/// Equal scores are in order of id. A score of about 1 means that the file is full of every term.
pub type Ranking = Vec<(usize, f32)>;

/// Whether a file must hold a term to be a match.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TermsNeeded {
    /// The terms only rank what the query admits.
    None,
    AtLeastOne,
}

/// The counts that ranking needs, gathered over some of the files. Threads merge theirs.
pub struct Tally {
    files: usize,
    bytes: usize,
    /// For each term, the files that hold it.
    holders: Vec<u32>,
    matches: Vec<Match>,
    /// For each match in turn, one count for each term.
    counts: Vec<Count>,
}

struct Match {
    id: usize,
    length: usize,
}

impl Tally {
    pub(super) fn new(terms: &[Term]) -> Tally {
        Tally {
            files: 0,
            bytes: 0,
            holders: vec![0; terms.len()],
            matches: Vec::new(),
            counts: Vec::new(),
        }
    }

    /// Joins two tallies of one search.
    pub fn merge(mut self, mut other: Tally) -> Tally {
        self.files += other.files;
        self.bytes += other.bytes;
        for (mine, theirs) in self.holders.iter_mut().zip(other.holders) {
            *mine += theirs;
        }

        self.matches.append(&mut other.matches);
        self.counts.append(&mut other.counts);
        self
    }

    /// Those of the search's `terms` that no file had.
    pub(super) fn absent<'a>(&'a self, terms: &'a [Term]) -> impl Iterator<Item = &'a Term> {
        let with_holders = terms.iter().zip(&self.holders);
        with_holders
            .filter(|&(_, &holders)| holders == 0)
            .map(|(term, _)| term)
    }

    /// Whether no file matched.
    pub fn is_empty(&self) -> bool {
        self.matches.is_empty()
    }

    /// Counts a file that the query ruled out. It still tells how rare each word is.
    #[inline]
    pub(super) fn add_rejected(&mut self, terms: &[Term], candidate: &Candidate<'_, impl Source>) {
        self.add_size(candidate.length());

        // For a phrase the file would have to be read, which is not worth it.
        for (holders, term) in self.holders.iter_mut().zip(terms) {
            *holders += u32::from(term.needle.is_one_word() && candidate.mentions(&term.needle));
        }
    }

    /// As [`Tally::add_rejected`], by the index alone.
    #[inline]
    pub(super) fn add_ruled_out(&mut self, terms: &[Term], row: Row) {
        self.add_size(row.length());

        for (holders, term) in self.holders.iter_mut().zip(terms) {
            *holders += u32::from(term.needle.is_one_word() && !term.needle.is_absent(row));
        }
    }

    /// Counts the terms in a file that the query admits.
    #[inline]
    pub(super) fn add_admitted(
        &mut self,
        terms: &[Term],
        needed: TermsNeeded,
        scope: Scope,
        id: usize,
        candidate: &Candidate<'_, impl Source>,
    ) {
        self.add_size(candidate.length());

        let first_count = self.counts.len();
        let mut holds_any = false;
        for (holders, term) in self.holders.iter_mut().zip(terms) {
            let count = Count::of(term, candidate, scope);
            let holds = count.body + count.naming > 0.0;

            *holders += u32::from(holds);
            holds_any |= holds;
            self.counts.push(count);
        }

        if holds_any || needed == TermsNeeded::None {
            let length = candidate.length();
            self.matches.push(Match { id, length });
        } else {
            self.counts.truncate(first_count);
        }
    }

    #[inline]
    fn add_size(&mut self, length: usize) {
        self.files += 1;
        self.bytes += length;
    }

    pub(super) fn rank(&self, terms: &[Term]) -> Ranking {
        let mut ranking = self.scores(terms);
        sort(&mut ranking);
        ranking
    }

    /// In the order of the matches.
    fn scores(&self, terms: &[Term]) -> Ranking {
        let weights = self.weights(terms);
        let full_score = self.full_score(terms);

        let mut ranking = Vec::with_capacity(self.matches.len());
        for (index, file) in self.matches.iter().enumerate() {
            let counts = &self.counts[index * terms.len()..];
            let dilution = self.dilution(file.length);

            let by_term = counts.iter().zip(&weights);
            let score: f32 = by_term
                .map(|(count, weight)| weight * count.score(dilution))
                .sum();
            ranking.push((file.id, score / full_score));
        }
        ranking
    }

    /// Raises those of the best files in `ranking` that have `phrase`.
    pub(super) fn raise<'a, S: Source + Sync + 'a>(
        &self,
        ranking: &mut Ranking,
        phrase: Phrase<'_>,
        source_of: impl Fn(usize) -> &'a S + Sync,
    ) {
        let read_count = ranking.len().min(READ_FOR_A_PHRASE);
        let best = &mut ranking[..read_count];

        let score_phrase = |&(id, _): &(usize, f32)| {
            let candidate = Candidate::new(source_of(id), None);
            let count = Count::of(phrase.term, &candidate, phrase.scope);
            count.score(self.dilution(candidate.length()))
        };
        let gains: Vec<f32> = best.par_iter().map(score_phrase).collect();

        let holders = gains.iter().filter(|&&gain| gain > 0.0).count();
        let weight = phrase.term.weight * self.rarity(holders as u32);
        let share = weight / self.full_score(phrase.words);
        for ((_, score), gain) in best.iter_mut().zip(gains) {
            *score += share * gain;
        }
        sort(best);
    }

    /// Each term's own weight, raised the fewer files hold it.
    fn weights(&self, terms: &[Term]) -> Vec<f32> {
        let by_term = terms.iter().zip(&self.holders);
        by_term
            .map(|(term, &holders)| term.weight * self.rarity(holders))
            .collect()
    }

    /// The score of a file that is full of every term.
    fn full_score(&self, terms: &[Term]) -> f32 {
        total_weight(terms, &self.weights(terms)) * (SATURATION + 1.0)
    }

    fn rarity(&self, holders: u32) -> f32 {
        rarity(holders as usize, self.files)
    }

    /// 1 for a note of average length, and more for a longer one.
    #[inline]
    fn dilution(&self, length: usize) -> f32 {
        let average_length = (self.bytes as f32 / self.files.max(1) as f32).max(1.0);
        1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length as f32 / average_length
    }
}

/// A whole query as one term, with the terms that its words made.
#[derive(Clone, Copy)]
pub(super) struct Phrase<'a> {
    pub term: &'a Term,
    pub words: &'a [Term],
    pub scope: Scope,
}

/// The inverse document frequency of a term that `holders` of `files` have. It is never negative.
pub fn rarity(holders: usize, files: usize) -> f32 {
    let others = files.saturating_sub(holders) as f32;
    (1.0 + (others + 0.5) / (holders as f32 + 0.5)).ln()
}

/// The sum of the terms' `weights`, without the variants. It is never 0.
fn total_weight(terms: &[Term], weights: &[f32]) -> f32 {
    let counted = terms
        .iter()
        .zip(weights)
        .filter(|(term, _)| !term.is_variant);
    counted
        .map(|(_, weight)| weight)
        .sum::<f32>()
        .max(f32::EPSILON)
}

fn sort(ranking: &mut [(usize, f32)]) {
    ranking.sort_unstable_by_key(|&(id, score)| best_first(id, score));
}

/// A key to sort by. Scores are never negative, so their bits sort as they do, and faster.
#[inline]
fn best_first(id: usize, score: f32) -> u64 {
    let descending = !score.abs().to_bits();
    u64::from(descending) << 32 | id as u64
}

/// How much of one term is in one file.
#[derive(Clone, Copy, Default)]
struct Count {
    body: f32,
    headings: f32,
    /// How well the term names the note, from 0 up.
    naming: f32,
}

impl Count {
    #[inline]
    fn of(term: &Term, candidate: &Candidate<'_, impl Source>, scope: Scope) -> Count {
        let found = candidate.occurrences(&term.needle);
        if !found.is_present {
            return Count::default();
        }

        let mut count = Count::default();
        let digest = candidate.digest();
        // One scan of the path, aliases and headings together saves four scans in most files.
        let is_prominent = term.needle.is_in(digest.prominent());

        if is_prominent {
            count.naming = naming(term, digest, scope);
        }
        if scope == Scope::All {
            count.body = term.worth(found);
        }
        if scope == Scope::All && is_prominent {
            count.headings = term.count(digest.headings());
        }
        count
    }

    #[inline]
    fn score(&self, dilution: f32) -> f32 {
        let frequency = self.body / dilution
            + HEADING_WORTH * self.headings.min(MAX_HEADINGS)
            + NAMING_WORTH * self.naming;
        let saturated = frequency * (SATURATION + 1.0) / (frequency + SATURATION);

        saturated + NAMING_BONUS * self.naming
    }
}

/// How well `term` names a file: the best of its title, its aliases and its folder.
#[inline]
fn naming(term: &Term, digest: &Digest, scope: Scope) -> f32 {
    let path = digest.name_path();
    let (folder, title) = match memrchr(b'/', path.as_bytes()) {
        Some(slash) => (&path[..slash], &path[slash + 1..]),
        None => ("", path),
    };
    let presence = |text: &str| term.count(text).min(1.0);

    let term_length = term.needle.text().len();
    let share_of_title = term_length as f32 / title.len().max(term_length) as f32;
    let by_title = presence(title) * (IN_TITLE + FILLS_TITLE * share_of_title);
    let by_name = by_title.max(IN_ALIAS * presence(digest.aliases()));

    match scope {
        Scope::Title => by_name,
        Scope::All => by_name.max(IN_FOLDER * presence(folder)),
    }
}
