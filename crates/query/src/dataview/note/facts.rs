//! What queries need of every note, small enough to keep.

use std::sync::Arc;

use indexmap::IndexSet;
use notes::Properties;
use notes::fields::Fields;
use notes::parse::Note;
use serde_json::Value as Json;

use super::field::{self, Field, Notation};
use crate::dataview::link::PackedLink;

/// A note's fields, tags and links. It depends on the note's text alone, so it can be kept for as
/// long as that is unchanged. The default is that of an empty note.
#[derive(Debug, Default)]
pub struct Facts {
    /// Properties, then the fields of plain list items, then those of other lines.
    pub(crate) fields: Box<[Field]>,
    /// Distinct, and with `#`.
    pub(crate) tags: Box<[Box<str>]>,
    pub(crate) aliases: Box<[Box<str>]>,
    pub(crate) outlinks: Box<[Arc<PackedLink>]>,
    pub(crate) has_lists: bool,
    pub(crate) has_tasks: bool,
    has_inline_fields: bool,
}

impl Facts {
    /// Reads the text of a Markdown note.
    pub fn new(text: &str) -> Facts {
        let note = Note::parse(text);
        let properties = note.frontmatter.properties();
        let found = Fields::read(text, &note);

        Facts {
            fields: fields(text, &found, &properties).into(),
            tags: tags(text, &note, &properties).into_iter().collect(),
            aliases: aliases(&properties).into(),
            outlinks: outlinks(&note),
            has_lists: !note.items.is_empty(),
            has_tasks: note.items.iter().any(|item| item.status.is_some()),
            has_inline_fields: !found.fields.is_empty(),
        }
    }

    /// Whether the note has any `key:: value`, even if only in a task.
    pub fn has_inline_fields(&self) -> bool {
        self.has_inline_fields
    }
}

fn fields(text: &str, found: &Fields, properties: &Properties) -> Vec<Field> {
    let mut fields = Vec::new();

    for (key, value) in properties.iter().filter(|(key, _)| *key != "position") {
        fields.push(Field::new(key, &value.to_string(), Notation::Frontmatter));
    }
    for (item, own) in found.items.iter().zip(field::of_items(text, found)) {
        if item.status.is_none() {
            fields.extend(own);
        }
    }
    for field in found.fields.iter().filter(|field| field.item.is_none()) {
        fields.push(Field::inline(text, field));
    }
    fields
}

fn tags(text: &str, note: &Note, properties: &Properties) -> IndexSet<Box<str>> {
    let mut tags = IndexSet::new();
    for name in &note.tags {
        tags.insert(format!("#{}", &text[name.clone()]).into());
    }

    for written in named(properties, ["tag", "tags"]).flat_map(scalars) {
        let words = written.split(|c: char| c == ',' || c.is_whitespace());

        for word in words.filter(|word| !word.is_empty()) {
            tags.insert(format!("#{}", word.strip_prefix('#').unwrap_or(word)).into());
        }
    }
    tags
}

fn aliases(properties: &Properties) -> Vec<Box<str>> {
    let mut written = Vec::new();
    for value in named(properties, ["alias", "aliases"]) {
        match value {
            Json::String(lone) => written.extend(lone.split(',').map(str::to_owned)),
            _ => written.extend(scalars(value)),
        }
    }

    let distinct: IndexSet<&str> = written.iter().map(|alias| alias.trim()).collect();
    let aliases = distinct.into_iter().filter(|alias| !alias.is_empty());
    aliases.map(Box::from).collect()
}

fn named<'a>(properties: &'a Properties, names: [&'a str; 2]) -> impl Iterator<Item = &'a Json> {
    let is_wanted = move |key: &str| names.iter().any(|name| name.eq_ignore_ascii_case(key));

    properties
        .iter()
        .filter(move |(key, _)| is_wanted(key))
        .map(|(_, value)| value)
}

fn scalars(value: &Json) -> Vec<String> {
    match value {
        Json::Null | Json::Object(_) => Vec::new(),
        Json::Array(items) => items.iter().flat_map(scalars).collect(),
        Json::String(text) => vec![text.clone()],
        Json::Bool(_) | Json::Number(_) => vec![value.to_string()],
    }
}

/// Those in properties, then the body's links, then its embeds.
fn outlinks(note: &Note) -> Box<[Arc<PackedLink>]> {
    let mut links: Vec<_> = note.links.iter().collect();
    links.sort_by_key(|link| link.embed && link.property.is_none());

    links
        .into_iter()
        .map(PackedLink::in_note)
        .map(Arc::new)
        .collect()
}
