//! Renaming a tag in one note.

use std::collections::HashSet;

use serde_json::Value;

use super::property::{self, Action};
use crate::parse::{Frontmatter, Note};
use crate::text::splice;
use crate::yaml::{Quoting, Shape, inline};
use crate::{Span, path, tags};

/// Renames `from` and the tags nested in it, in the body and in properties. Names are without `#`.
pub fn rename(text: &str, from: &str, to: &str) -> String {
    let renamed = |tag: &str| {
        let nested: String = tag.split('/').skip(from.split('/').count()).map(|part| format!("/{part}")).collect();
        (tags::is_valid(tag) && tags::matches(tag, from)).then(|| format!("{to}{nested}"))
    };
    let text = &without_merged(text, renamed);
    let note = Note::parse(text);
    let in_body = note.tags.iter().filter_map(|span| Some((span.clone(), renamed(&text[span.clone()])?)));
    let in_properties = note.frontmatter.items("tags").iter().filter_map(|item| -> Option<(Span, String)> {
        let Shape::Scalar(Value::String(written), quoting) = &item.shape else { return None };
        let name = written.trim().trim_start_matches('#');
        let new = written.replacen(name, &renamed(name)?, 1);
        let spelled = match quoting {
            Quoting::Bare => inline(&new.into(), true),
            Quoting::Single => format!("'{new}'"),
            Quoting::Double => format!("\"{new}\""),
        };
        Some((item.span.clone(), spelled))
    });
    splice(text, in_body.chain(in_properties))
}

/// Drops each tag from the property whose new name is listed there already.
fn without_merged(text: &str, renamed: impl Fn(&str) -> Option<String>) -> String {
    let listed = Frontmatter::parse(text).tags();
    let staying: HashSet<String> =
        listed.iter().filter(|tag| renamed(tag).is_none()).map(|tag| path::key(tag)).collect();
    let merged: Value =
        listed.into_iter().filter(|tag| renamed(tag).is_some_and(|new| staying.contains(&path::key(&new)))).collect();
    // Where the list cannot be shortened safely, a repeated tag does no harm.
    property::edit(text, "tags", Action::Remove, &merged).unwrap_or_else(|_| text.to_owned())
}
