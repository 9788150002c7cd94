//! Renaming a tag in one note.

use serde_json::Value;

use crate::parse::Note;
use crate::text::splice;
use crate::yaml::{Quoting, Shape, inline};
use crate::{Span, tags};

/// Renames `from` and the tags nested in it, in the body and in properties. Names are without `#`.
pub fn rename(text: &str, from: &str, to: &str) -> String {
    let note = Note::parse(text);
    let renamed = |tag: &str| {
        let nested: String = tag.split('/').skip(from.split('/').count()).map(|part| format!("/{part}")).collect();
        (tags::is_valid(tag) && tags::matches(tag, from)).then(|| format!("{to}{nested}"))
    };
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
