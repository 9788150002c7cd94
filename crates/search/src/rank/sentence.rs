//! Ranking for a whole question, of which the best note has only some words. Besides BM25, it counts
//! a note's name, its date and its best passage.

use rayon::prelude::*;

use super::{Count, IN_ALIAS, Ranking, Tally, sort, total_weight};
use crate::closeness::{best_stretch, matches};
use crate::days::{self, Days};
use crate::source::{Candidate, Source};
use crate::terms::Term;

const SENTENCE_BYTES: usize = 150;
const PARAGRAPH_BYTES: usize = 600;
/// The share of the score that the best stretch of each of those lengths decides.
const PASSAGE_SHARE: f32 = 0.22;
/// The index cannot tell where words stand, so only this many of the best matches are read.
const READ_FOR_PASSAGES: usize = 40;
/// In a note with a greater length factor than this, some words stand together by chance.
const LONG_NOTE: f32 = 1.5;
/// What a word in a note's name adds, by its rarity among names. A word that each note's footer has
/// can still be rare there.
const NAME_BONUS: f32 = 0.6;
/// What a note gains whose path has the very day that the question names.
const DAY_BONUS: f32 = 0.5;

impl Tally {
    pub(crate) fn rank_for_sentence<'a, S: Source + Sync + 'a>(
        &self,
        terms: &[Term],
        named_days: &[Days],
        source_of: impl Fn(usize) -> &'a S + Sync,
    ) -> Ranking {
        let name_weights = self.weights_in_names(terms);

        let mut ranking = self.scores(terms);
        for (index, (id, score)) in ranking.iter_mut().enumerate() {
            let counts = self.counts[index * terms.len()..].iter();
            let by_name: f32 = counts
                .zip(&name_weights)
                .map(|(count, weight)| count.naming * weight)
                .sum();

            *score = (*score + by_name) * (1.0 - 2.0 * PASSAGE_SHARE);
            if !named_days.is_empty()
                && let Some(day) = days::day_of(source_of(*id).path())
            {
                *score += DAY_BONUS
                    * named_days
                        .iter()
                        .map(|named| named.fit(day))
                        .fold(0.0, f32::max);
            }
        }
        sort(&mut ranking);

        let weights = self.weights_in_passages(terms);
        let read_count = ranking.len().min(READ_FOR_PASSAGES);
        let best = &mut ranking[..read_count];
        best.par_iter_mut().for_each(|(id, score)| {
            let candidate = Candidate::new(source_of(*id), None);
            let matches = matches(terms, candidate.folded());
            let chance = (self.dilution(candidate.length()) / LONG_NOTE)
                .max(1.0)
                .sqrt();

            for width in [SENTENCE_BYTES, PARAGRAPH_BYTES] {
                let weight =
                    best_stretch(&matches, &weights, width).map_or(0.0, |(_, weight)| weight);
                *score += PASSAGE_SHARE * weight / chance;
            }
        });
        sort(best);
        ranking
    }

    /// The counts of the term at `index` in all matches.
    fn counts_of(&self, index: usize) -> impl Iterator<Item = &Count> {
        self.counts.iter().skip(index).step_by(self.holders.len())
    }

    fn weights_in_names(&self, terms: &[Term]) -> Vec<f32> {
        let scale = NAME_BONUS / self.full_score(terms);
        let weight = |(index, term): (usize, &Term)| {
            let named = self
                .counts_of(index)
                .filter(|count| count.naming >= IN_ALIAS)
                .count();
            // A number in a name is mostly a part of its date. A word that names nothing is only in folders.
            let can_name = named > 0 && term.needle.text().contains(char::is_alphabetic);
            f32::from(can_name) * scale * term.weight * self.rarity(named as u32)
        };
        terms.iter().enumerate().map(weight).collect()
    }

    /// They add up to 1. A word that most notes have once is still rare among passages.
    fn weights_in_passages(&self, terms: &[Term]) -> Vec<f32> {
        let passages = (self.bytes / SENTENCE_BYTES + 1) as f32;
        let weight = |(index, term): (usize, &Term)| {
            let uses: f32 = self.counts_of(index).map(|count| count.body).sum();
            term.weight * (1.0 + passages / (uses + 0.5)).ln()
        };

        let weights: Vec<f32> = terms.iter().enumerate().map(weight).collect();
        let total = total_weight(terms, &weights);
        weights.into_iter().map(|weight| weight / total).collect()
    }
}
