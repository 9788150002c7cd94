//! Finds the lines of a text that match, without trying each line in turn.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr};

use crate::needle::Needle;

/// A regular expression is tried on about this much text at once. Starting a search costs as much
/// as scanning a line.
const BLOCK_BYTES: usize = 512;

/// The lines of `folded` that hold `needle`, counted from 0.
pub(crate) fn with_needle(folded: &str, needle: &Needle) -> Vec<usize> {
    let next_candidate = |from: usize| {
        let found = from + needle.find(&folded[from..])?;
        let line_break = memrchr(b'\n', &folded.as_bytes()[from..found]);
        Some(line_break.map_or(from, |end| from + end + 1)..after_line(folded, found))
    };
    among(folded, next_candidate, |line| needle.is_in(line))
}

/// The lines that `matches` accepts, counted from 0. Blocks of whole lines that `may_match` rejects
/// are skipped.
pub(crate) fn in_blocks(
    text: &str,
    may_match: impl Fn(&str) -> bool,
    matches: impl Fn(&str) -> bool,
) -> Vec<usize> {
    let next_candidate = |mut from: usize| {
        while from < text.len() {
            let block = from..after_line(text, text.len().min(from + BLOCK_BYTES));
            if may_match(&text[block.clone()]) {
                return Some(block);
            }
            from = block.end;
        }
        None
    };
    among(text, next_candidate, matches)
}

/// `next_candidate` gives the next run of whole lines, from an offset on, that is worth trying.
fn among(
    text: &str,
    next_candidate: impl Fn(usize) -> Option<Range<usize>>,
    matches: impl Fn(&str) -> bool,
) -> Vec<usize> {
    let mut found = Vec::new();
    let (mut offset, mut number) = (0, 0);

    while offset < text.len()
        && let Some(candidate) = next_candidate(offset)
    {
        number += memchr_iter(b'\n', &text.as_bytes()[offset..candidate.start]).count();
        offset = candidate.end;

        for line in text[candidate].lines() {
            if matches(line) {
                found.push(number);
            }
            number += 1;
        }
    }
    found
}

/// The start of the line after the one that holds the byte at `offset`.
fn after_line(text: &str, offset: usize) -> usize {
    memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |end| offset + end + 1)
}
