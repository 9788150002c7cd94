//! Chooses the part of a note that shows best why it matched.

use std::collections::BTreeSet;

use notes::parse::Frontmatter;
use notes::text::excerpt;

use super::terms::Term;
use super::words::{fold, original_offset};

const MAX_PLACES_PER_TERM: usize = 100;
const NEARBY_BYTES: usize = 120;
/// Less than any term weighs, so that it only decides a tie with the frontmatter.
const BODY_BONUS: f32 = 0.01;
const REPEAT_WORTH: f32 = 0.01;

/// One match of a term in folded text.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    offset: usize,
    term_index: usize,
}

/// The text around `offset`, or without one the start of the body.
pub(super) fn around(text: &str, offset: Option<usize>) -> String {
    let shown = match offset {
        Some(offset) => excerpt(text, offset),
        None => excerpt(&text[Frontmatter::locate(text).body_start..], 0),
    };
    shown.replace("\r\n", "\n")
}

/// The start of the first stretch of `text` where the most terms meet.
pub(super) fn best_offset(terms: &[&Term], text: &str) -> Option<usize> {
    let folded = fold(text);
    let body_start = Frontmatter::locate(&folded).body_start;
    let places = places(terms, &folded);

    let mut best_offset = None;
    let mut best_worth = f32::NEG_INFINITY;
    for (index, place) in places.iter().enumerate() {
        let mut worth = weight_before(place.offset + NEARBY_BYTES, &places[index..], terms);
        if place.offset >= body_start {
            worth += BODY_BONUS;
        }

        if worth > best_worth {
            best_offset = Some(place.offset);
            best_worth = worth;
        }
    }

    Some(original_offset(text, &folded, best_offset?))
}

/// How well `text` answers a search. A term that is there counts for more than any repeats.
pub(super) fn worth(terms: &[&Term], text: &str) -> f32 {
    let folded = fold(text);

    let by_term = terms.iter().map(|term| {
        let count = term.count(&folded);
        term.weight * (count.min(1.0) + REPEAT_WORTH * count)
    });
    by_term.sum()
}

/// Where the terms are, in order.
fn places(terms: &[&Term], folded: &str) -> Vec<Place> {
    let mut places = Vec::new();
    for (term_index, term) in terms.iter().enumerate() {
        for offset in term.needle.find_all(folded).take(MAX_PLACES_PER_TERM) {
            places.push(Place { offset, term_index });
        }
    }

    places.sort_unstable();
    places
}

/// The weight of the different terms among those of `places` that start before `end`.
fn weight_before(end: usize, places: &[Place], terms: &[&Term]) -> f32 {
    let nearby = places.iter().take_while(|place| place.offset < end);
    let distinct: BTreeSet<usize> = nearby.map(|place| place.term_index).collect();

    distinct.iter().map(|&index| terms[index].weight).sum()
}
