//! Removing a tag from one file.

use std::collections::BTreeMap;

use pulldown_cmark::{Event, Tag};

use super::property::{self, Action};
use crate::parse::{Frontmatter, Note, events};
use crate::path::Kind;
use crate::text::{line_end, line_start, next_line, removal, splice};
use crate::{Result, Span, bail, nested, tags};

const SENTENCE_MARKS: [char; 10] = ['.', '!', '?', ';', ':', '\'', '’', '。', '！', '？'];

/// Removes `name` and the tags nested in it, each with one space or comma beside it. A list item or
/// a paragraph's line that has nothing else goes too.
pub fn remove(file: &str, text: &str, name: &str) -> Result<String> {
    let mut listed = Frontmatter::parse(text).tags();
    listed.retain(|tag| tags::matches(tag, name));
    // A list that cannot be shortened safely keeps the tag, which the caller then still finds.
    let text = &property::edit(text, "tags", Action::Remove, &listed.into())
        .unwrap_or_else(|_| text.to_owned());

    let edits = nested::visit_file(Kind::of(file), text, &mut |text, note| {
        let runs = runs(text, note, name).into_iter();
        runs.map(|run| removal(extent(text, note, run))).collect()
    });
    let new = splice(text, edits);

    if new != *text
        && let Some(block) = new_block(text, &new)
    {
        bail!(
            Invalid,
            "without #{name}, a line of {file} would become {block}; edit that line first"
        );
    }
    Ok(new)
}

/// What followed the tag may now start a block, and a dash that is left alone underlines the text above it.
fn new_block(old: &str, new: &str) -> Option<&'static str> {
    let (old, new) = (count_blocks(old), count_blocks(new));
    let mut kinds = new.into_iter();
    kinds.find_map(|(kind, count)| (Some(&count) > old.get(kind)).then_some(kind))
}

fn count_blocks(text: &str) -> BTreeMap<&'static str, usize> {
    let mut counts = BTreeMap::new();
    for (event, _) in events(text) {
        let kind = match event {
            Event::Start(Tag::Heading { .. }) => "a heading",
            Event::Start(Tag::Item) => "a list item",
            Event::Start(Tag::BlockQuote(_)) => "a quote",
            Event::Start(Tag::CodeBlock(_)) => "code",
            _ => continue,
        };
        *counts.entry(kind).or_default() += 1;
    }
    counts
}

/// Each place where the tag is a word of a sentence, quoted with the words beside it.
pub fn in_sentences(file: &str, text: &str, name: &str) -> Vec<String> {
    let mut quotes = Vec::new();
    nested::visit_file(Kind::of(file), text, &mut |text, note| {
        let runs = runs(text, note, name).into_iter();
        quotes.extend(runs.filter_map(|run| with_words_beside(text, run)));
        Vec::new()
    });
    quotes
}

/// `None` for a tag that only labels its line, before or after the words.
fn with_words_beside(text: &str, run: Span) -> Option<String> {
    let (before, after) = rest_of_line(text, &run);
    let previous = before.split_whitespace().next_back()?;
    let next = after.split_whitespace().next()?;

    let is_word = |word: &str| {
        let is_checkbox = word.starts_with('[') && word.chars().count() == "[x]".len();
        word.contains(char::is_alphabetic)
            && !(is_checkbox || word.starts_with(['#', '^']) || word.ends_with("::"))
    };
    let mut later = after.split_whitespace();
    let goes_on = later
        .find(|word| !word.starts_with('#') && *word != ",")
        .is_some_and(|word| is_word(word) || word.starts_with(SENTENCE_MARKS));

    let end = run.end + after.len() - after.trim_start().len() + next.len();
    let start = run.start - (before.len() - before.trim_end().len()) - previous.len();
    (goes_on && before.split_whitespace().any(is_word)).then(|| text[start..end].to_owned())
}

/// The tags, with their `#`. Neighbours go as one, since they share what separates them.
fn runs(text: &str, note: &Note, name: &str) -> Vec<Span> {
    let is_separator = |gap: &str| gap.chars().all(|c| is_space(c) || c == ',');
    let is_named = |tag: &&Span| tags::matches(&text[(*tag).clone()], name);

    let mut runs: Vec<Span> = Vec::new();
    for tag in note.tags.iter().filter(is_named) {
        let start = tag.start - "#".len();
        match runs.last_mut() {
            Some(run) if text.get(run.end..start).is_some_and(is_separator) => run.end = tag.end,
            _ => runs.push(start..tag.end),
        }
    }
    runs
}

/// All that goes with a run of tags.
fn extent(text: &str, note: &Note, run: Span) -> Span {
    whole_item(text, note, &run)
        .or_else(|| whole_line(text, &run))
        .or_else(|| with_dash(text, &run))
        .unwrap_or_else(|| with_separator(text, run))
}

fn whole_item(text: &str, note: &Note, run: &Span) -> Option<Span> {
    let index = note
        .items
        .partition_point(|item| item.span.start < run.start)
        .checked_sub(1)?;
    let item = &note.items[index];
    let start = line_start(text, item.span.start);

    let before_run = text.get(item.marker(text).end..run.start)?;
    let is_only_tags = before_run.trim().is_empty() && item.span.end == run.end;
    let has_own_line = is_margin(&text[start..item.span.start]);
    let has_children = note
        .items
        .get(index + 1)
        .is_some_and(|next| next.parent == Some(index));
    (is_only_tags && has_own_line && !has_children).then(|| start..next_line(text, run.end))
}

/// An empty line between two others would cut their paragraph or list in two.
fn whole_line(text: &str, run: &Span) -> Option<Span> {
    let (before, after) = rest_of_line(text, run);
    if !is_margin(before) || !after.trim().is_empty() {
        return None;
    }

    let line = line_start(text, run.start)..next_line(text, run.end);
    let above = text[..line.start].lines().next_back()?;
    let below = text[line.end..].lines().next()?;
    (!is_margin(above) && !is_margin(below)).then_some(line)
}

/// In `- #tag - text`, the second dash would start another list.
fn with_dash(text: &str, run: &Span) -> Option<Span> {
    let (before, after) = rest_of_line(text, run);
    let is_first = !before.contains(char::is_alphabetic);
    (is_first && after.starts_with(" - ")).then(|| run.start..run.end + " - ".len())
}

/// One space, and in a list with commas, one comma.
fn with_separator(text: &str, run: Span) -> Span {
    let (before, after) = (&text[..run.start], &text[run.end..]);
    let (left, right) = (
        before.trim_end_matches(is_space),
        after.trim_start_matches(is_space),
    );

    if let Some(rest) = after.strip_prefix(',') {
        let is_first = left.is_empty() || left.ends_with(['\n', ':']);
        if is_first || left.ends_with(',') || rest.trim_start_matches(is_space).starts_with('#') {
            return run.start..text.len() - rest.strip_prefix(is_space).unwrap_or(rest).len();
        }
    }

    let ends_line = right.is_empty() || right.starts_with(['\r', '\n']);
    if let Some(kept) = left.strip_suffix(',')
        && (ends_line || after.starts_with([']', ')', '.']))
    {
        return kept.len()..run.end;
    }

    match (before.strip_suffix(is_space), after.strip_prefix(is_space)) {
        (_, Some(kept)) => run.start..text.len() - kept.len(),
        (Some(kept), None) => kept.len()..run.end,
        (None, None) => run,
    }
}

/// What stands before and after `span` on its line.
fn rest_of_line<'a>(text: &'a str, span: &Span) -> (&'a str, &'a str) {
    (
        &text[line_start(text, span.start)..span.start],
        &text[span.end..line_end(text, span.end).max(span.end)],
    )
}

fn is_margin(text: &str) -> bool {
    text.chars().all(|c| is_space(c) || c == '>')
}

fn is_space(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{3000}')
}
