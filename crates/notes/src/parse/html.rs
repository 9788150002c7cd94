//! The tags of HTML in a note, and the files that they name.

use super::markdown_link::is_external;
use crate::Span;
use crate::link::{Link, Style};

/// The attributes whose value is the address of a file.
const FILE_ATTRIBUTES: [&str; 4] = ["src", "href", "poster", "data"];

/// From each `<` to its `>`, and each comment whole. A `>` in an attribute's quotes ends nothing.
pub(crate) fn tags(text: &str, html: Span) -> Vec<Span> {
    let text = &text[..html.end];
    let mut tags = Vec::new();
    let mut done = html.start;

    while let Some(offset) = text[done..].find('<') {
        let start = done + offset;
        let rest = &text[start..];
        let length = if rest.starts_with("<!--") {
            rest.find("-->").map(|at| at + "-->".len())
        } else {
            tag_length(rest)
        };

        done = start + length.unwrap_or(rest.len());
        tags.push(start..done);
    }
    tags
}

fn tag_length(tag: &str) -> Option<usize> {
    let mut quote = None;
    for (at, character) in tag.char_indices() {
        match (quote, character) {
            (None, '"' | '\'') if tag[..at].trim_end().ends_with('=') => quote = Some(character),
            (None, '>') => return Some(at + 1),
            (Some(open), _) if open == character => quote = None,
            _ => {}
        }
    }
    None
}

/// The files in the vault that the tags in `html` show or link to.
pub(super) fn links(text: &str, html: Span) -> Vec<Link> {
    let mut links = Vec::new();
    for tag in tags(text, html) {
        if text[tag.clone()].starts_with("<!") {
            continue;
        }

        for (name, value) in attributes(text, tag) {
            let address = &text[value.clone()];
            let names_file = FILE_ATTRIBUTES.contains(&&*name.to_ascii_lowercase());
            if names_file
                && !address.is_empty()
                && !address.starts_with('#')
                && !is_external(address)
            {
                let path = address.split('?').next().unwrap_or(address);
                let mut link = Link::at(text, value.start..value.start + path.len(), Style::Html);
                link.embed = !name.eq_ignore_ascii_case("href");
                links.push(link);
            }
        }
    }
    links
}

/// Each attribute's name, and its value without quotes.
fn attributes(text: &str, tag: Span) -> Vec<(&str, Span)> {
    let text = &text[..tag.end];
    let mut attributes = Vec::new();
    let mut done = tag.start;

    while let Some((before, after)) = text[done..].split_once('=') {
        let name = before.split_whitespace().next_back().unwrap_or_default();
        let written = after.trim_start();
        let (value, length) = match written.strip_prefix(['"', '\'']) {
            Some(quoted) => (quoted, quoted.find(&written[..1])),
            None => (
                written,
                written.find(|c: char| c.is_whitespace() || c == '>'),
            ),
        };

        let start = text.len() - value.len();
        done = start + length.unwrap_or(value.len());
        attributes.push((name, start..done));
    }
    attributes
}
