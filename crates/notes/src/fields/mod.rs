//! Dataview's inline fields: `key:: value`, `[key:: value]` and `(key:: value)`.
//!
//! As in Dataview, they count anywhere in the body, even in headings, quotes and code.

#[cfg(test)]
mod tests;

use memchr::memmem;

use crate::parse::Note;
use crate::spans::Spans;
use crate::text::{line_end, line_start, next_line, trim_span};
use crate::{Span, path};

pub(crate) const SEPARATOR: &str = "::";

/// One of the three ways to write a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// `key:: value`, which takes the rest of its line or list item.
    Line,
    /// `[key:: value]`
    Brackets,
    /// `(key:: value)`
    Parentheses,
}

/// Where one field is written.
#[derive(Clone, Debug)]
pub struct Field {
    /// Which of the three forms it has.
    pub spelling: Spelling,
    /// The whole field, with its brackets or the emphasis around its key.
    pub span: Span,
    /// Without the markup and spaces around it.
    pub key: Span,
    /// Without the spaces around it. It may be empty, and in a list item it may take several lines.
    pub value: Span,
    /// The index in [`Fields::items`] of the list item that holds the field.
    pub item: Option<usize>,
}

impl Field {
    /// Whether its key and the start of its value lie in the same one of `spans`.
    pub(crate) fn is_within(&self, spans: &Spans) -> bool {
        let holder = spans.at(self.key.start);
        holder.is_some_and(|span| self.value.start < span.end)
    }
}

/// A list item as Dataview counts them, which is at most one to a line.
#[derive(Clone, Debug)]
pub struct Item {
    /// From the marker to the end of the item's own text.
    pub span: Span,
    /// `-` or `1.`, say.
    pub marker: Span,
    /// The character between a task's brackets.
    pub status: Option<Span>,
    /// What follows the marker and the checkbox.
    pub text: Span,
    /// The index of the item that this one is nested in.
    pub parent: Option<usize>,
}

/// A note's fields and the list items that may hold them, both in the order of the text.
#[derive(Clone, Debug)]
pub struct Fields {
    /// Every field, those in list items included.
    pub fields: Vec<Field>,
    /// Every list item.
    pub items: Vec<Item>,
}

impl Fields {
    /// Reads `text`, which `note` was parsed from.
    pub fn read(text: &str, note: &Note) -> Fields {
        let items = list_items(text, note);
        let mut fields = Vec::new();
        let mut done = note.frontmatter.body_start;

        for (index, item) in items.iter().enumerate() {
            let before = done..line_start(text, item.span.start).max(done);
            fields.extend(in_lines(text, before));

            for field in in_item(text, item) {
                fields.push(Field {
                    item: Some(index),
                    ..field
                });
            }
            done = next_line(text, item.span.end).max(done);
        }
        fields.extend(in_lines(text, done..text.len()));

        Fields { fields, items }
    }

    /// The fields spelled exactly `key`, or else those that have its [`canonical`] form.
    pub fn named(&self, text: &str, key: &str) -> Vec<&Field> {
        let key_of = |field: &Field| &text[field.key.clone()];
        let fields = self.fields.iter();

        let exact: Vec<_> = fields.clone().filter(|it| key_of(it) == key).collect();
        let wanted = canonical(key);
        if !exact.is_empty() || wanted.is_empty() {
            return exact;
        }
        fields
            .filter(|field| canonical(key_of(field)) == wanted)
            .collect()
    }
}

/// The second name that Dataview gives a key: `Reading Time` is also `reading-time`.
pub fn canonical(key: &str) -> String {
    let mut name = String::with_capacity(key.len());
    let mut after_space = false;

    for c in path::nfc(key).chars() {
        if is_name_char(c) {
            name.extend(c.to_lowercase());
        } else if c.is_whitespace() && !after_space {
            name.push('-');
        }
        after_space = c.is_whitespace();
    }
    name
}

/// Whether `c` may stand in one of Dataview's names: a letter, digit, emoji, `_` or `-`.
pub fn is_name_char(c: char) -> bool {
    let is_accent = matches!(c, '\u{300}'..='\u{36f}' | '\u{3099}' | '\u{309a}');

    c.is_alphabetic() || c.is_ascii_digit() || matches!(c, '_' | '-') || is_accent || is_emoji(c)
}

/// The blocks that hold emoji, and the characters that join or style them.
fn is_emoji(c: char) -> bool {
    matches!(
        c,
        '©' | '®' | '‼' | '⁉' | '™' | '↔'..='↙' | '↩' | '↪' | '▪' | '▫' | '▶' | '◀' | '◻'..='◾'
            | '⤴' | '⤵' | '〰' | '〽' | '㊗' | '㊙'
            | '\u{231a}'..='\u{23fa}'
            | '\u{2600}'..='\u{27bf}'
            | '\u{2b05}'..='\u{2b55}'
            | '\u{1f000}'..='\u{1faff}'
            | '\u{200d}' | '\u{20e3}' | '\u{fe0f}' | '\u{e0020}'..='\u{e007f}'
    )
}

fn list_items(text: &str, note: &Note) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::with_capacity(note.items.len());
    let mut new_indexes = Vec::with_capacity(note.items.len());
    let mut end_of_line = 0;

    for item in &note.items {
        match items.last_mut() {
            // An item that starts on its parent's line, as in `- - a`, is the parent's text.
            Some(last) if item.span.start < end_of_line => {
                last.span.end = last.span.end.max(item.span.end);
            }
            _ => {
                items.push(Item {
                    span: item.span.clone(),
                    marker: item.marker(text),
                    status: item.status.clone(),
                    text: Span::default(),
                    parent: item.parent.map(|parent| new_indexes[parent]),
                });
                end_of_line = next_line(text, item.span.start);
            }
        }
        new_indexes.push(items.len() - 1);
    }

    for item in &mut items {
        let start = match &item.status {
            Some(status) => status.end + "]".len(),
            None => item.marker.end,
        };
        item.text = trim_span(text, start.min(item.span.end)..item.span.end);
    }
    items
}

fn in_lines(text: &str, lines: Span) -> Vec<Field> {
    let mut fields = Vec::new();
    let mut done = lines.start;

    while let Some(at) = memmem::find(&text.as_bytes()[done..lines.end], SEPARATOR.as_bytes()) {
        let line = line_start(text, done + at)..line_end(text, done + at);
        let enclosed = enclosed_fields(text, &line);

        if enclosed.is_empty() {
            fields.extend(line_field(text, &line));
        }
        fields.extend(enclosed);
        done = line.end.min(lines.end);
    }
    fields
}

fn in_item(text: &str, item: &Item) -> Vec<Field> {
    if !text[item.text.clone()].contains(SEPARATOR) {
        return Vec::new();
    }
    let mut fields = enclosed_fields(text, &item.text);

    if fields.is_empty() && item.status.is_none() {
        fields.extend(line_field(text, &item.text));
    }
    fields
}

fn line_field(text: &str, line: &Span) -> Option<Field> {
    let (before, _) = text[line.clone()].split_once(SEPARATOR)?;
    let skipped = before.find(|c: char| c.is_alphabetic() || c.is_ascii_digit() || c == '_')?;
    let is_emphasis = |c: char| matches!(c, '*' | '~' | '`');

    let key = before[skipped..].trim_end().trim_end_matches(is_emphasis);
    let is_key_char = |c: char| is_name_char(c) || c.is_whitespace() || c == '/';
    if !key.chars().all(is_key_char) {
        return None;
    }

    let key_start = line.start + skipped;
    let start = line.start + before[..skipped].trim_end_matches(is_emphasis).len();
    let value = trim_span(text, line.start + before.len() + SEPARATOR.len()..line.end);

    Some(Field {
        spelling: Spelling::Line,
        span: start..value.end,
        key: trim_span(text, key_start..key_start + key.len()),
        value,
        item: None,
    })
}

fn enclosed_fields(text: &str, within: &Span) -> Vec<Field> {
    let mut pairs = bracket_pairs(text, within, [b'[', b']']);
    pairs.extend(bracket_pairs(text, within, [b'(', b')']));
    pairs.sort_unstable_by_key(|pair| pair.start);

    let mut fields: Vec<Field> = Vec::new();
    for pair in pairs {
        // Dataview loses a field that overlaps or touches the one before it.
        if fields.last().is_none_or(|last| last.span.end < pair.start) {
            fields.extend(enclosed_field(text, pair));
        }
    }
    fields
}

/// Each opener with the closer that matches it. Reading backwards finds them all in one pass.
fn bracket_pairs(text: &str, within: &Span, [opener, closer]: [u8; 2]) -> Vec<Span> {
    let bytes = &text.as_bytes()[within.clone()];
    let mut closers = Vec::new();
    let mut pairs = Vec::new();

    for at in memchr::memrchr2_iter(opener, closer, bytes) {
        let backslashes = bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\');
        let is_escaped = backslashes.count() % 2 == 1;

        if bytes[at] == closer {
            if !is_escaped {
                closers.push(at);
            }
        } else if let Some(&end) = closers.last() {
            pairs.push(within.start + at..within.start + end + 1);
            if !is_escaped {
                closers.pop();
            }
        }
    }
    pairs
}

fn enclosed_field(text: &str, span: Span) -> Option<Field> {
    let inside = span.start + 1..span.end - 1;
    let up_to_bracket = text[inside.clone()].split(['[', ']', '(', ')']).next()?;
    let separator = inside.start + up_to_bracket.find(SEPARATOR)?;

    let key = trim_span(text, inside.start..separator);
    if key.is_empty() {
        return None;
    }
    let spelling = if text[span.clone()].starts_with('[') {
        Spelling::Brackets
    } else {
        Spelling::Parentheses
    };

    Some(Field {
        spelling,
        span,
        key,
        value: trim_span(text, separator + SEPARATOR.len()..inside.end),
        item: None,
    })
}
