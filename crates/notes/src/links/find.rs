//! The links in a file of any kind.

use crate::Span;
use crate::canvas::Canvas;
use crate::fold::fold;
use crate::link::{Link, Style};
use crate::parse::{Note, placed_in_scalar};
use crate::path::Kind;
use crate::text::bom_len;
use crate::yaml::{self, Quoting};

/// The functions in Bases whose first argument names a file.
const LINKING_FUNCTIONS: [&str; 3] = ["link", "file", "hasLink"];

/// Every link in a note, canvas or base, with spans in the file's own text. Those that only
/// plugins show are among them.
pub fn in_file(path: &str, text: &str) -> Vec<Link> {
    in_text(Kind::of(path), text)
}

pub(super) fn in_text(kind: Kind, text: &str) -> Vec<Link> {
    match kind {
        Kind::Note => {
            let mut note = Note::parse(text);
            in_note(text, &mut note)
        }
        Kind::Canvas => match Canvas::parse(text) {
            Ok(canvas) => [canvas.links(), canvas.plugin_links()].concat(),
            Err(_) => Vec::new(),
        },
        Kind::Base => in_base(text),
        Kind::Attachment => Vec::new(),
    }
}

/// As [`in_file`], for a `note` that has been parsed from `text` already. It gives up its links.
pub fn in_note(text: &str, note: &mut Note) -> Vec<Link> {
    let mut links = note.plugin_links(text);

    links.append(&mut note.links);
    links.sort_by_key(|link| link.span.start);
    links
}

fn in_base(text: &str) -> Vec<Link> {
    let Ok(Some(root)) = yaml::parse(text, bom_len(text)..text.len()) else {
        return Vec::new();
    };

    let mut links = Vec::new();
    root.each_string(
        "",
        &mut |_, value, span, quoting| match Link::parse_whole(value) {
            // Such as a group's name in `groupOrder`.
            Some(link) => links.push(placed_in_scalar(link, text, span, quoting)),
            None => links.extend(in_expression(text, span, quoting)),
        },
    );
    links
}

/// The literal names that the expression at `span` passes to linking functions.
fn in_expression(text: &str, span: &Span, quoting: Quoting) -> Vec<Link> {
    let written = &text[span.clone()];
    let mut links = Vec::new();

    for (at, _) in written.match_indices('(') {
        let arguments = span.start + at + 1..span.end;
        if LINKING_FUNCTIONS.contains(&last_word(&written[..at]))
            && let Some(name) = leading_string(text, arguments, quoting)
        {
            links.push(named_link(text, name, quoting));
        }
    }
    links
}

fn last_word(text: &str) -> &str {
    let before = text.trim_end_matches(char::is_alphanumeric);
    &text[before.len()..]
}

/// The inside of the string that `arguments` start with. Its quotes are escaped for the YAML.
fn leading_string(text: &str, arguments: Span, quoting: Quoting) -> Option<Span> {
    let written = text[arguments.clone()].trim_start();
    for quote in ["\"", "'"] {
        let quote = quoting.escape(quote);
        if let Some(inside) = written.strip_prefix(&quote) {
            let start = arguments.end - inside.len();
            return Some(start..start + inside.find(&quote)?);
        }
    }
    None
}

/// The link for the `Note` or `[[Note]]` at `name`.
fn named_link(text: &str, name: Span, quoting: Quoting) -> Link {
    let written = &text[name.clone()];
    let is_wikilink = written.starts_with("[[") && written.ends_with("]]");
    let mut link = if is_wikilink && let Some(link) = Link::wiki(text, name.clone()) {
        link
    } else {
        Link::at(text, name, Style::Wiki)
    };

    link.quoting = quoting;
    if quoting == Quoting::Single {
        link.path = link.path.replace("''", "'");
        link.subpath = link.subpath.map(|subpath| subpath.replace("''", "'"));
    }
    link
}

/// A property's value as people compare it: folded, and without the brackets of a link or the `#` of a tag.
pub fn comparable(text: &str) -> String {
    let link = Link::parse_whole(text.trim());
    let plain = link.as_ref().map_or(text, |link| &link.path);
    fold(plain.trim().trim_start_matches('#'))
}
