//! Renaming or removing a tag in one file.

use std::collections::HashSet;

use pulldown_cmark::{Event, Tag};
use serde_json::Value;

use super::property::{self, Action};
use crate::parse::{Frontmatter, Note, events};
use crate::path::Kind;
use crate::text::{Edit, line_end, line_start, next_line, removal, splice};
use crate::yaml::{Context, Node, Quoting, Shape, inline};
use crate::{Result, Span, bail, nested, path, tags};

/// Renames `from` and the tags nested in it, in a note or on a canvas. Names are without `#`.
pub fn rename(kind: Kind, text: &str, from: &str, to: &str) -> String {
    let renaming = Renaming { from, to };
    let text = &renaming.without_merged(text);

    let edits = nested::visit_file(kind, text, &mut |text, note| renaming.edits(text, note));
    splice(text, edits)
}

/// Removes `name` and the tags nested in it, each with one space beside it. A list item that has
/// nothing else goes too.
pub fn remove(file: &str, text: &str, name: &str) -> Result<String> {
    let mut listed = Frontmatter::parse(text).tags();
    listed.retain(|tag| tags::matches(tag, name));
    // A list that cannot be shortened safely keeps the tag, which the caller then still finds.
    let text = &property::edit(text, "tags", Action::Remove, &listed.into())
        .unwrap_or_else(|_| text.to_owned());

    let edits = nested::visit_file(Kind::of(file), text, &mut |text, note| {
        removals(text, note, name)
    });
    let new = splice(text, edits);

    // A dash that is left alone on its line underlines the text above it.
    if new != *text && count_headings(&new) > count_headings(text) {
        bail!(
            Invalid,
            "without #{name}, a line of {file} would become a heading; edit that list first"
        );
    }
    Ok(new)
}

/// Those in lists and quotes too, which start no section.
fn count_headings(text: &str) -> usize {
    let is_heading = |event: &Event<'_>| matches!(event, Event::Start(Tag::Heading { .. }));
    events(text).filter(|(event, _)| is_heading(event)).count()
}

fn removals(text: &str, note: &Note, name: &str) -> Vec<Edit> {
    let is_space = |c: char| matches!(c, ' ' | '\t' | '\u{3000}');

    // Neighbours go as one, since they share the space between them.
    let mut runs: Vec<Span> = Vec::new();
    for tag in note
        .tags
        .iter()
        .filter(|&tag| tags::matches(&text[tag.clone()], name))
    {
        let start = tag.start - "#".len();
        match runs.last_mut() {
            Some(run)
                if text
                    .get(run.end..start)
                    .is_some_and(|gap| gap.chars().all(is_space)) =>
            {
                run.end = tag.end
            }
            _ => runs.push(start..tag.end),
        }
    }

    let with_space = |run: Span| {
        let before = &text[..run.start];
        match text[run.end..].strip_prefix(is_space) {
            Some(after) => run.start..text.len() - after.len(),
            None => before.strip_suffix(is_space).unwrap_or(before).len()..run.end,
        }
    };
    let whole_item = |run: &Span| {
        let index = note
            .items
            .partition_point(|item| item.span.start < run.start)
            .checked_sub(1)?;
        let item = &note.items[index];
        let start = line_start(text, item.span.start);

        let is_only_tags = text
            .get(item.marker(text).end..run.start)?
            .trim()
            .is_empty()
            && item.span.end == run.end;
        let has_own_line = text[start..item.span.start]
            .chars()
            .all(|c| is_space(c) || c == '>');
        let has_children = note
            .items
            .get(index + 1)
            .is_some_and(|next| next.parent == Some(index));
        (is_only_tags && has_own_line && !has_children).then(|| start..next_line(text, run.end))
    };
    runs.into_iter()
        .map(|run| removal(whole_item(&run).unwrap_or_else(|| with_space(run))))
        .collect()
}

struct Renaming<'a> {
    from: &'a str,
    to: &'a str,
}

impl Renaming<'_> {
    fn edits(&self, text: &str, note: &Note) -> Vec<Edit> {
        let mut edits = Vec::new();
        for span in &note.tags {
            if let Some(new) = self.new_name(&text[span.clone()]) {
                edits.push((span.clone(), new));
            }
        }
        for item in note.frontmatter.items("tags") {
            if let Some(new) = self.new_item(text, item) {
                edits.push((item.span.clone(), new));
            }
        }
        edits
    }

    /// `None` if `tag` keeps its name.
    fn new_name(&self, tag: &str) -> Option<String> {
        let is_renamed = tags::is_valid(tag) && tags::matches(tag, self.from);
        is_renamed.then(|| tags::renamed(tag, self.from, self.to))
    }

    /// The new source of an item of the `tags` property, with the quotes and any `#` that it had.
    fn new_item(&self, text: &str, item: &Node) -> Option<String> {
        let Shape::Scalar(Value::String(value), quoting) = &item.shape else {
            return None;
        };
        let name = value.trim().trim_start_matches('#');
        let new_name = self.new_name(name)?;
        let new_value = value.replacen(name, &new_name, 1);

        let source = &text[item.span.clone()];
        Some(match quoting {
            // A block scalar, of which only the name is ours to change.
            Quoting::Bare if source != value => source.replacen(name, &new_name, 1),
            Quoting::Bare => inline(&new_value.into(), Context::Flow),
            Quoting::Single => format!("'{new_value}'"),
            Quoting::Double => format!("\"{new_value}\""),
        })
    }

    /// Drops each tag from the property whose new name is listed there already, unless that would
    /// lose a comment.
    fn without_merged(&self, text: &str) -> String {
        let front = Frontmatter::parse(text);
        for item in front.items("tags") {
            if self.renames(item) && has_comment(text, item) {
                return text.to_owned();
            }
        }

        // Where the list cannot be shortened safely, a repeated tag does no harm.
        let merged = Value::from(self.merged(front.tags()));
        property::edit(text, "tags", Action::Remove, &merged).unwrap_or_else(|_| text.to_owned())
    }

    fn renames(&self, item: &Node) -> bool {
        match item.to_value() {
            Value::String(tag) => self.new_name(tag.trim_matches('#')).is_some(),
            _ => false,
        }
    }

    /// Those of the `listed` tags that would take the name of one that stays.
    fn merged(&self, listed: Vec<String>) -> Vec<String> {
        let mut staying = HashSet::new();
        for tag in &listed {
            if self.new_name(tag).is_none() {
                staying.insert(path::key(tag));
            }
        }

        let mut merged = Vec::new();
        for tag in listed {
            if let Some(new) = self.new_name(&tag)
                && staying.contains(&path::key(&new))
            {
                merged.push(tag);
            }
        }
        merged
    }
}

fn has_comment(text: &str, item: &Node) -> bool {
    let rest_of_line = &text[item.span.end..line_end(text, item.span.end)];
    rest_of_line.trim_start().starts_with('#')
}
