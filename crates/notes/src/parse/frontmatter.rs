//! The YAML block at the top of a note.

use std::slice;

use serde_json::Value;

use crate::text::{bom_len, line_ending, next_line};
use crate::yaml::{self, Entry, Node, Shape};
use crate::{Error, Properties, Result, Span, bail, path, tags};

const FENCE: &str = "---";

/// A note's properties and their place. A note without the block has none.
#[derive(Default)]
pub struct Frontmatter {
    /// Where the body starts: past the closing fence, or past the BOM where there is no block.
    pub body_start: usize,
    /// Why a block that is there gives no properties.
    pub error: Option<Error>,
    /// The lines between the fences.
    pub yaml: Option<Span>,
    /// The parsed block, which is always a map.
    pub(crate) root: Option<Node>,
}

impl Frontmatter {
    /// Finds the block without parsing its YAML.
    pub fn locate(text: &str) -> Frontmatter {
        let start = bom_len(text);
        let yaml = between_fences(text, start);
        let body_start = match &yaml {
            Some(yaml) => next_line(text, yaml.end),
            None => start,
        };

        Frontmatter {
            body_start,
            yaml,
            ..Frontmatter::default()
        }
    }

    /// Finds the block and parses it. A broken one has an `error` and no properties.
    pub fn parse(text: &str) -> Frontmatter {
        let mut front = Frontmatter::locate(text);
        match front.parse_root(text) {
            Ok(root) => front.root = root,
            Err(cause) => front.error = Some(cause),
        }
        front
    }

    fn parse_root(&self, text: &str) -> Result<Option<Node>> {
        let Some(span) = self.yaml.clone() else {
            return Ok(None);
        };
        // `Note::parse` reads such a note through `cr_as_lf`.
        if line_ending(text) == "\r" {
            bail!(
                Invalid,
                "the frontmatter's lines end in CR alone; save it with LF or CRLF"
            );
        }

        match yaml::parse(text, span)? {
            Some(root) if matches!(root.shape, Shape::Map { .. }) => Ok(Some(root)),
            Some(root) if !root.to_value().is_null() => {
                bail!(
                    Invalid,
                    "the frontmatter is not a list of `key: value`; correct it"
                )
            }
            _ => Ok(None),
        }
    }

    /// The properties, with the places where they are written.
    pub fn entries(&self) -> &[Entry] {
        self.root.as_ref().map_or(&[], Node::entries)
    }

    /// `key` as the note spells it. Obsidian takes names that differ only in case for one property.
    pub fn spelling_of<'a>(&'a self, key: &'a str) -> &'a str {
        let mut names = self.entries().iter().map(|entry| entry.key.as_str());
        if names.clone().any(|name| name == key) {
            return key;
        }

        let wanted = path::key(key);
        names.find(|name| path::key(name) == wanted).unwrap_or(key)
    }

    /// The properties as plain values.
    pub fn properties(&self) -> Properties {
        match &self.root {
            Some(root) => root.to_properties(),
            None => Properties::new(),
        }
    }

    /// The single value or the list items under `key`, in any letter case.
    pub(crate) fn items(&self, key: &str) -> &[Node] {
        let has_key = |entry: &&Entry| entry.key.eq_ignore_ascii_case(key);
        let Some(entry) = self.entries().iter().find(has_key) else {
            return &[];
        };

        match &entry.value.shape {
            Shape::List { items, .. } => items,
            _ => slice::from_ref(&entry.value),
        }
    }

    /// Those of the items under `key` that are strings or numbers, as text.
    fn strings(&self, key: &str) -> impl Iterator<Item = String> {
        let as_text = |item: &Node| match item.to_value() {
            Value::String(text) => Some(text),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        };
        self.items(key).iter().filter_map(as_text)
    }

    /// The `aliases` property.
    pub fn aliases(&self) -> Vec<String> {
        self.strings("aliases").collect()
    }

    /// The `tags` property, without `#`.
    pub fn tags(&self) -> Vec<String> {
        let mut names = Vec::new();
        for tag in self.strings("tags") {
            let name = tag.trim().trim_start_matches('#');
            if tags::is_valid(name) {
                names.push(name.to_owned());
            }
        }
        names
    }
}

/// The lines between a fence at `start` and the next one.
fn between_fences(text: &str, start: usize) -> Option<Span> {
    if !is_fence(text, start) {
        return None;
    }

    let first = next_line(text, start);
    let mut line = first;
    while line < text.len() {
        if is_fence(text, line) {
            return Some(first..line);
        }
        line = next_line(text, line);
    }
    None
}

fn is_fence(text: &str, line: usize) -> bool {
    if !text[line..].starts_with(FENCE) {
        return false;
    }
    let rest_of_line = &text[line + FENCE.len()..next_line(text, line)];
    rest_of_line.trim().is_empty()
}
