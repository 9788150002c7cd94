//! Where in a text the terms of a search stand closest together.

use crate::terms::Term;

const MAX_PLACES_PER_TERM: usize = 500;

/// One match of a term in folded text.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub offset: usize,
    term_index: usize,
}

/// Where the terms are, in order.
pub(crate) fn places<'a>(terms: impl IntoIterator<Item = &'a Term>, folded: &str) -> Vec<Place> {
    let mut places = Vec::new();
    for (term_index, term) in terms.into_iter().enumerate() {
        let offsets = term.find_all(folded).take(MAX_PLACES_PER_TERM);
        places.extend(offsets.map(|offset| Place { offset, term_index }));
    }

    places.sort_unstable();
    places
}

/// The start of the first stretch of `width` bytes whose different terms weigh most, and that weight.
pub(crate) fn best_stretch(
    places: &[Place],
    weights: &[f32],
    width: usize,
) -> Option<(usize, f32)> {
    let mut counts = vec![0_u32; weights.len()];
    let mut ahead = places.iter().peekable();
    let mut best: Option<(usize, f32)> = None;

    for first in places {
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
