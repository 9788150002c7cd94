//! What work on text is expected to take, in nanoseconds.

/// Trying one part of a query, or handling one value.
pub const STEP: usize = 20;

const PER_ALLOCATION: usize = 60;
const PER_PARSE: usize = 1500;
const PER_PARSED_BYTE: usize = 20;
const PER_FOLDED_BYTE: usize = 8;
const SCANNED_BYTES_IN_A_NANOSECOND: usize = 4;

/// Looking for a fixed text in `text`.
pub fn to_scan(text: &str) -> usize {
    STEP + text.len() / SCANNED_BYTES_IN_A_NANOSECOND
}

/// Copying or comparing this many bytes.
pub fn to_copy(bytes: usize) -> usize {
    STEP.saturating_add(bytes)
}

/// Folding the case and width of `text`.
pub fn to_fold(text: &str) -> usize {
    PER_ALLOCATION + text.len() * PER_FOLDED_BYTE
}

/// Parsing `text` as Markdown.
pub fn to_parse(text: &str) -> usize {
    PER_PARSE + text.len() * PER_PARSED_BYTE
}
