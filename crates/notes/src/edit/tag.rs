//! Renaming a tag in one file.

use std::collections::HashSet;

use serde_json::Value;

use super::property::{self, Action};
use crate::parse::{Frontmatter, Note};
use crate::path::Kind;
use crate::text::{Edit, line_end, splice};
use crate::yaml::{Context, Node, Quoting, Shape, inline};
use crate::{nested, path, tags};

/// Renames `from` and the tags nested in it, in a note or on a canvas. Names are without `#`.
pub fn rename(kind: Kind, text: &str, from: &str, to: &str) -> String {
    let renaming = Renaming { from, to };
    let text = &renaming.without_merged(text);

    let edits = nested::visit_file(kind, text, &mut |text, note| renaming.edits(text, note));
    splice(text, edits)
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
