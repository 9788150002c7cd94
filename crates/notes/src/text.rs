//! Lines, line endings, splices and excerpts of plain text.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::Deref;

use memchr::{memchr, memchr_iter, memrchr};
use unicode_normalization::char::is_combining_mark;

use crate::fold::fold;
use crate::{Result, Span, bail};

/// The byte order mark that some Windows editors put first in a file.
const BOM: char = '\u{feff}';

const EXCERPT_CHARS_BEFORE: usize = 80;
const EXCERPT_CHARS_AFTER: usize = 120;

/// How much of two texts is compared to tell whether they are alike.
const COMPARED_CHARS: usize = 120;
const MIN_LIKENESS: f64 = 0.7;
/// What a label gains in likeness by holding the whole of the wanted text.
const CONTAINS_BONUS: f64 = 0.5;

const MAX_LISTED_ITEMS: usize = 30;
const MAX_EXAMPLES: usize = 5;
const MAX_LISTED_CHARS: usize = 300;

/// The bytes of the file at `path` as text, if they are UTF-8.
pub fn decode(path: &str, bytes: &[u8]) -> Result<String> {
    // The standard check is several times slower outside ASCII, and whole vaults pass through here.
    let Ok(text) = simdutf8::basic::from_utf8(bytes) else {
        bail!(
            Invalid,
            "{path} is not UTF-8 text; save it as UTF-8 in an editor"
        );
    };
    Ok(text.to_owned())
}

/// `text` past any byte order mark.
pub fn without_bom(text: &str) -> &str {
    text.strip_prefix(BOM).unwrap_or(text)
}

/// The length of the byte order mark, or 0 where there is none.
pub fn bom_len(text: &str) -> usize {
    text.len() - without_bom(text).len()
}

/// Whether the lines end in CR alone, as on old Macs. Where there is any LF, a lone CR is text.
fn ends_lines_with_cr(text: &str) -> bool {
    memchr(b'\n', text.as_bytes()).is_none() && text.contains('\r')
}

/// `text` with LF for each CR, if its lines end in CR alone. Every offset stays as it is.
pub fn cr_as_lf(text: &str) -> Cow<'_, str> {
    if ends_lines_with_cr(text) {
        Cow::Owned(text.replace('\r', "\n"))
    } else {
        Cow::Borrowed(text)
    }
}

/// A file's text as edits see it: lines that end in CR alone end in LF here.
///
/// Edits know only LF and CRLF. Whoever reads a file for them makes a `Text`, and saves through it.
#[derive(Clone, Debug, Default)]
pub struct Text {
    lines: String,
    has_cr_endings: bool,
}

impl Text {
    /// Takes the text as it is in the file.
    pub fn new(raw: String) -> Text {
        let has_cr_endings = ends_lines_with_cr(&raw);
        let lines = if has_cr_endings {
            raw.replace('\r', "\n")
        } else {
            raw
        };
        Text {
            lines,
            has_cr_endings,
        }
    }

    /// The text as it is in the file.
    pub fn raw(&self) -> Cow<'_, str> {
        self.raw_of(&self.lines)
    }

    /// What to save for `edited`, which was made from this text.
    pub fn raw_of<'a>(&self, edited: &'a str) -> Cow<'a, str> {
        if self.has_cr_endings {
            with_line_ending(edited, "\r").into()
        } else {
            edited.into()
        }
    }

    /// Whether the file's lines end in CR alone.
    pub fn has_cr_endings(&self) -> bool {
        self.has_cr_endings
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.lines
    }
}

/// The last byte of each line ending in `text`.
fn break_byte(text: &str) -> u8 {
    if ends_lines_with_cr(text) {
        b'\r'
    } else {
        b'\n'
    }
}

/// How far the next line break is from `offset`.
fn distance_to_break(text: &str, offset: usize) -> Option<usize> {
    let rest = &text.as_bytes()[offset..];
    memchr(b'\n', rest).or_else(|| memchr(break_byte(text), rest))
}

/// The ending of the first line, which new lines follow.
pub fn line_ending(text: &str) -> &'static str {
    match text.split_once('\n') {
        Some((first, _)) if first.ends_with('\r') => "\r\n",
        None if text.contains('\r') => "\r",
        _ => "\n",
    }
}

/// `text` with each LF or CRLF turned into `ending`.
pub fn with_line_ending(text: &str, ending: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', ending)
}

/// Where the line that holds `offset` starts, past any BOM.
pub fn line_start(text: &str, offset: usize) -> usize {
    let before = &text.as_bytes()[..offset];
    match memrchr(b'\n', before).or_else(|| memrchr(break_byte(text), before)) {
        Some(at) => at + 1,
        None => bom_len(text).min(offset),
    }
}

/// Where the line that holds `offset` ends, before its line ending.
pub fn line_end(text: &str, offset: usize) -> usize {
    let rest = &text.as_bytes()[offset..];
    match distance_to_break(text, offset) {
        Some(length) if rest[..length].ends_with(b"\r") => offset + length - 1,
        Some(length) => offset + length,
        None => text.len(),
    }
}

/// Where the line after the one that holds `offset` starts.
pub fn next_line(text: &str, offset: usize) -> usize {
    match distance_to_break(text, offset) {
        Some(length) => offset + length + 1,
        None => text.len(),
    }
}

/// `span` without the white space at its end.
pub(crate) fn trim_span_end(text: &str, span: Span) -> Span {
    span.start..span.start + text[span].trim_end().len()
}

/// `span` without the white space around it.
pub(crate) fn trim_span(text: &str, span: Span) -> Span {
    let rest = text[span.clone()].trim_start();
    trim_span_end(text, span.end - rest.len()..span.end)
}

/// Turns byte offsets into line numbers, counted from 1.
pub struct Lines {
    breaks: Vec<usize>,
}

impl Lines {
    /// Finds the line breaks of `text`.
    pub fn new(text: &str) -> Lines {
        let breaks = memchr_iter(break_byte(text), text.as_bytes()).collect();
        Lines { breaks }
    }

    /// The number of the line that holds `offset`.
    pub fn number(&self, offset: usize) -> usize {
        self.breaks.partition_point(|&at| at < offset) + 1
    }
}

/// A span, and the text that [`splice`] puts in its place.
pub type Edit = (Span, String);

pub(crate) fn insertion(at: usize, new: String) -> Edit {
    (at..at, new)
}

pub(crate) fn removal(span: Span) -> Edit {
    (span, String::new())
}

/// Replaces each span with its text. Of two that overlap, the first wins.
pub fn splice(text: &str, edits: impl IntoIterator<Item = (Span, String)>) -> String {
    let mut edits: Vec<Edit> = edits.into_iter().collect();
    edits.sort_by_key(|(span, _)| span.start);

    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for (span, new) in edits {
        if span.start >= done {
            result.push_str(&text[done..span.start]);
            result.push_str(&new);
            done = span.end;
        }
    }
    result + &text[done..]
}

/// Whether `span` starts or ends inside a word of Latin, Greek or Cyrillic. Scripts without spaces
/// cannot show where a word ends.
pub fn cuts_word(text: &str, span: &Span) -> bool {
    let is_letter = |c: char| {
        let is_in_those_scripts = matches!(c, '\0'..='\u{52f}' | '\u{1e00}'..='\u{1fff}');
        is_in_those_scripts && (c.is_alphanumeric() || is_combining_mark(c))
    };
    let is_inside =
        |at: usize| text[..at].ends_with(is_letter) && text[at..].starts_with(is_letter);
    is_inside(span.start) || is_inside(span.end)
}

/// The first `count` characters.
pub fn head(text: &str, count: usize) -> &str {
    match text.char_indices().nth(count) {
        Some((end, _)) => &text[..end],
        None => text,
    }
}

/// The last `count` characters.
fn tail(text: &str, count: usize) -> &str {
    match text.char_indices().rev().take(count).last() {
        Some((start, _)) => &text[start..],
        None => "",
    }
}

/// About 80 characters before `offset` and 120 from it.
pub fn excerpt(text: &str, offset: usize) -> &str {
    let offset = text.floor_char_boundary(offset);
    let start = offset - tail(&text[..offset], EXCERPT_CHARS_BEFORE).len();
    let end = offset + head(&text[offset..], EXCERPT_CHARS_AFTER).len();

    without_bom(&text[start..end]).trim()
}

/// Up to `count` candidates whose `label` resembles `wanted`, closest first.
pub fn nearest<T>(
    wanted: &str,
    candidates: impl Iterator<Item = T>,
    label: impl Fn(&T) -> &str,
    count: usize,
) -> Vec<T> {
    let wanted = comparable(wanted);

    let mut alike = Vec::new();
    for candidate in candidates {
        let score = likeness(&wanted, &comparable(label(&candidate)));
        if score > MIN_LIKENESS {
            alike.push((score, candidate));
        }
    }

    alike.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    alike.truncate(count);
    alike.into_iter().map(|(_, candidate)| candidate).collect()
}

fn comparable(text: &str) -> String {
    fold(head(text.trim(), COMPARED_CHARS))
}

fn likeness(wanted: &str, label: &str) -> f64 {
    let bonus = if label.contains(wanted) {
        CONTAINS_BONUS
    } else {
        0.0
    };
    strsim::jaro(wanted, label) + bonus
}

/// Lists the first few items for an error message.
pub fn listing<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    list_up_to(MAX_LISTED_ITEMS, items)
}

/// A shorter [`listing`], for items that the caller need not visit one by one.
pub fn examples<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    list_up_to(MAX_EXAMPLES, items)
}

/// As in `1 match` and `2 matches`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

fn list_up_to<T: Display>(most: usize, items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let mut shown = Vec::new();
    for item in items.by_ref().take(most) {
        shown.push(head(&item.to_string(), MAX_LISTED_CHARS).to_owned());
    }

    match items.count() {
        0 if shown.is_empty() => "none".to_owned(),
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
