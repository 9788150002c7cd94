//! Chooses the part of a note that shows best why it matched.

use notes::parse::Frontmatter;
use notes::text::{cr_as_lf, excerpt, line_end, line_start, without_bom};
use serde::Serialize;

use crate::closeness::{TermMatch, best_stretch, matches};
use crate::digest::heading_lines;
use crate::terms::Term;
use crate::words::{fold, original_offset};

const NEARBY_BYTES: usize = 120;
const REPEAT_WORTH: f32 = 0.01;
/// How far before a match the start of its address may be.
const ADDRESS_BYTES: usize = 300;

/// Where a passage is in its note, so that it can be cited.
#[derive(Serialize)]
pub struct Location {
    /// From 1.
    pub line: usize,
    /// The text of the nearest heading at or above that line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
}

impl Location {
    pub(crate) fn of(text: &str, offset: usize) -> Location {
        let text = cr_as_lf(text);
        let above = &text[..line_end(&text, offset).max(offset)];
        let body = above
            .get(Frontmatter::locate(&text).body_start..)
            .unwrap_or_default();

        let title = |line: &str| {
            let title = line.trim_start_matches('#').trim();
            // Closing marks stand apart from the text, unlike the one in `C#`.
            title
                .trim_end_matches('#')
                .strip_suffix(' ')
                .unwrap_or(title)
                .to_owned()
        };
        Location {
            line: 1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count(),
            heading: heading_lines(without_bom(body)).last().map(title),
        }
    }
}

/// Where the text of a note's body starts.
pub(crate) fn opening(text: &str) -> usize {
    let body = &text[Frontmatter::locate(text).body_start..];
    text.len() - body.trim_start().len()
}

/// The text around `offset`, from no earlier than the start of its line.
pub(crate) fn around(text: &str, offset: usize) -> String {
    let start = line_start(text, offset);
    excerpt(&text[start..], offset - start).replace("\r\n", "\n")
}

/// The start of the first stretch of `text` where the most terms meet. Properties and web addresses
/// are shown only if the terms are nowhere else.
pub(crate) fn best_offset(terms: &[&Term], text: &str) -> Option<usize> {
    let folded = fold(text);
    let body_start = Frontmatter::locate(&folded).body_start;
    let weights: Vec<f32> = terms.iter().map(|term| term.weight).collect();

    let is_prose =
        |found: &TermMatch| found.offset >= body_start && !is_in_address(&folded, found.offset);
    let (prose, others): (Vec<_>, Vec<_>) = matches(terms.iter().copied(), &folded)
        .into_iter()
        .partition(is_prose);
    let best = |matches: &[TermMatch]| best_stretch(matches, &weights, NEARBY_BYTES);

    let (offset, _) = best(&prose).or_else(|| best(&others))?;
    Some(original_offset(text, &folded, offset))
}

/// A full parse of each hit would take longer than the search.
fn is_in_address(text: &str, offset: usize) -> bool {
    let before = &text.as_bytes()[offset.saturating_sub(ADDRESS_BYTES)..offset];
    let is_outside = |byte: &u8| !byte.is_ascii_graphic() || b")>\"".contains(byte);

    let word = before.rsplit(is_outside).next().unwrap_or_default();
    word.windows(3).any(|bytes| bytes == b"://")
}

/// How well `text` answers a search. A term that is there counts for more than any repeats.
pub(crate) fn worth(terms: &[&Term], text: &str) -> f32 {
    let folded = fold(text);

    let by_term = terms.iter().map(|term| {
        let count = term.count(&folded);
        term.weight * (count.min(1.0) + REPEAT_WORTH * count)
    });
    by_term.sum()
}
