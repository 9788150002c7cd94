//! Where in a text the terms of a search stand closest together.

use crate::terms::Term;

const MAX_MATCHES_PER_TERM: usize = 500;

/// One match of a term in folded text.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TermMatch {
    pub offset: usize,
    term_index: usize,
}

/// Where the terms are, in order.
pub(crate) fn matches<'a>(
    terms: impl IntoIterator<Item = &'a Term>,
    folded: &str,
) -> Vec<TermMatch> {
    let mut matches = Vec::new();
    for (term_index, term) in terms.into_iter().enumerate() {
        let offsets = term.find_all(folded).take(MAX_MATCHES_PER_TERM);
        matches.extend(offsets.map(|offset| TermMatch { offset, term_index }));
    }

    matches.sort_unstable();
    matches
}

/// The start of the first stretch of `width` bytes whose different terms weigh most, and that weight.
pub(crate) fn best_stretch(
    matches: &[TermMatch],
    weights: &[f32],
    width: usize,
) -> Option<(usize, f32)> {
    let mut counts = vec![0_u32; weights.len()];
    let mut ahead = matches.iter().peekable();
    let mut best: Option<(usize, f32)> = None;

    for first in matches {
        while let Some(next) = ahead.next_if(|next| next.offset < first.offset + width) {
            counts[next.term_index] += 1;
        }

        let present = weights.iter().zip(&counts).filter(|&(_, &count)| count > 0);
        let weight: f32 = present.map(|(weight, _)| weight).sum();
        if best.is_none_or(|(_, most)| weight > most) {
            best = Some((first.offset, weight));
        }
        counts[first.term_index] -= 1;
    }
    best
}
