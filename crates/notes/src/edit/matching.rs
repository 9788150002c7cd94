//! Finding a caller's text in a note that may spell it with other bytes.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::decompose_canonical;

use crate::text::{Edit, bom_len, line_ending, with_line_ending};
use crate::{Result, Span};

/// Where `wanted` stands in `text`. LF and CRLF are the same, and so are NFC and NFD.
pub(super) fn occurrences(text: &str, wanted: &str) -> Vec<Span> {
    let may_differ = !wanted.is_ascii() || (wanted.contains('\n') && text.contains('\r'));
    let spelled = if may_differ {
        Spelled::new(text, Likeness::Same)
    } else {
        Spelled::as_written(text)
    };

    spelled.find(text, &Spelled::new(wanted, Likeness::Same).text)
}

/// The edits that `find` makes of `text` in its clean form: NFC, with LF and without a BOM.
pub fn edits_in_clean_form(
    text: &str,
    find: impl FnOnce(&str) -> Result<Vec<Edit>>,
) -> Result<Vec<Edit>> {
    let (bom, body) = text.split_at(bom_len(text));
    let clean = if body.contains(|c| c == '\r' || joins_previous(c)) {
        Spelled::new(body, Likeness::Composed)
    } else {
        Spelled::as_written(body)
    };

    let ending = line_ending(text);
    let in_written = |(span, new): Edit| {
        let [start, end] = [span.start, span.end].map(|at| clean.written_offset(at));
        Some((
            bom.len() + start?..bom.len() + end?,
            with_line_ending(&new, ending),
        ))
    };
    Ok(find(&clean.text)?
        .into_iter()
        .filter_map(in_written)
        .collect())
}

/// The first place that differs from `wanted` only in its quotes, dashes or spaces.
pub(super) fn near_miss(text: &str, wanted: &str) -> Option<Span> {
    let wanted = Spelled::new(wanted.trim(), Likeness::Near).text;
    let found = Spelled::new(text, Likeness::Near).find(text, &wanted);
    found.into_iter().find(|span| !span.is_empty())
}

#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    Same,
    /// As `Same`, but in NFC, in which a pattern's `.` is one letter with its accents.
    Composed,
    Near,
}

/// A text in normalised form, with a map back to the original offsets.
struct Spelled<'a> {
    text: Cow<'a, str>,
    /// The characters whose length changed, in order. Between them, both texts grow alike.
    changes: Vec<Change>,
}

struct Change {
    spelled: Span,
    written_end: usize,
}

impl<'a> Spelled<'a> {
    fn as_written(text: &'a str) -> Spelled<'a> {
        Spelled {
            text: text.into(),
            changes: Vec::new(),
        }
    }

    fn new(written: &str, likeness: Likeness) -> Spelled<'a> {
        let mut text = String::with_capacity(written.len());
        let mut changes = Vec::new();

        let mut done = 0;
        while let Some(c) = written[done..].chars().next() {
            let start = text.len();
            let length = push_spelling(&mut text, c, &written[done..], likeness);
            done += length;
            if text.len() - start != length {
                changes.push(Change {
                    spelled: start..text.len(),
                    written_end: done,
                });
            }
        }

        Spelled {
            text: text.into(),
            changes,
        }
    }

    /// The matches that take whole characters of `written`: `か` is not in `が`, however it is saved.
    fn find(&self, written: &str, wanted: &str) -> Vec<Span> {
        let in_written = |(at, _)| {
            let end = at + wanted.len();
            let span = self.written_offset(at)?..self.written_offset(end)?;
            let is_cut = written[span.end..].starts_with(joins_previous) && !wanted.ends_with('\n');
            (!is_cut).then_some(span)
        };
        let matches = self.text.match_indices(wanted);
        matches.filter_map(in_written).collect()
    }

    /// `None` within the spelling of one character.
    fn written_offset(&self, offset: usize) -> Option<usize> {
        let begun = self.changes.partition_point(|it| it.spelled.start < offset);
        match self.changes[..begun].last() {
            Some(last) => Some(last.written_end + offset.checked_sub(last.spelled.end)?),
            None => Some(offset),
        }
    }
}

/// Adds the spelling of what `rest` starts with, which is `c`, and gives how many bytes that took.
fn push_spelling(text: &mut String, c: char, rest: &str, likeness: Likeness) -> usize {
    if likeness == Likeness::Near && c.is_whitespace() {
        text.push(' ');
        return rest.len() - rest.trim_start().len();
    }
    if rest.starts_with("\r\n") {
        text.push('\n');
        return "\r\n".len();
    }

    if likeness == Likeness::Composed {
        let after = rest[c.len_utf8()..].trim_start_matches(joins_previous);
        let letter = &rest[..rest.len() - after.len()];
        match letter.chars().nth(1) {
            Some(_) => text.extend(letter.nfc()),
            None => text.push(c),
        }
        return letter.len();
    }

    match (likeness, c) {
        (Likeness::Near, '‘' | '’' | '‚' | '′' | '＇') => text.push('\''),
        (Likeness::Near, '“' | '”' | '„' | '«' | '»' | '″' | '＂') => text.push('"'),
        (Likeness::Near, '‐'..='―' | '−') => text.push('-'),
        (Likeness::Near, '…') => text.push_str("..."),
        // NFC maps these compatibility kanji to others, but they spell different names, so they
        // stay.
        (_, '\u{f900}'..='\u{faff}' | '\u{2f800}'..='\u{2fa1f}') => text.push(c),
        _ => decompose_canonical(c, |part| text.push(part)),
    }
    c.len_utf8()
}

/// Whether NFC may make one character of `c` and the one before it.
fn joins_previous(c: char) -> bool {
    let is_accent = matches!(c, '\u{300}'..='\u{36f}' | '\u{3099}' | '\u{309a}');
    let is_later_jamo = matches!(c, '\u{1160}'..='\u{11ff}');

    is_later_jamo || is_accent
}
