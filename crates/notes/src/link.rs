//! One link, with the bytes that a rename may replace.

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Parser, Tag};

use crate::Span;
use crate::text::{trim_span, trim_span_end};
use crate::yaml::Quoting;

/// The characters that JavaScript's `decodeURI` leaves encoded.
const URI_RESERVED: &[u8] = b"#$&+,/:;=?@";

/// How a link spells its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `[[Note]]`, or a name in a Bases expression.
    Wiki,
    /// `[label](My%20Note.md)`
    Markdown,
    /// `[label](<My Note.md>)`
    Bracketed,
    /// `<img src="My Picture.png">`, with or without `%20`.
    Html,
    /// A file node on a canvas, which holds an exact path.
    ExactPath,
}

impl Style {
    fn decode(self, written: &str) -> String {
        match self {
            Style::Markdown | Style::Bracketed | Style::Html => {
                decode_uri(&without_markdown_escapes(written))
            }
            Style::Wiki | Style::ExactPath => written.to_owned(),
        }
    }
}

/// A link or an embed that points into the vault.
#[derive(Clone, Debug)]
pub struct Link {
    /// The file part, decoded. It is empty for a link into the same note.
    pub path: String,
    /// What follows the first `#`.
    pub subpath: Option<String>,
    /// The text that is shown in place of the target.
    pub label: Option<String>,
    /// Whether the target is shown in place, as by `![[Note]]`.
    pub embed: bool,
    /// How the target is spelled.
    pub style: Style,
    /// The dotted key of the property that holds the link.
    pub property: Option<String>,
    /// The whole link, with any brackets and `!`.
    pub span: Span,
    pub(crate) path_span: Span,
    /// Means nothing where there is no subpath.
    pub(crate) subpath_span: Span,
    /// The quotes of the YAML or JSON string that holds the link.
    pub(crate) quoting: Quoting,
}

impl Link {
    /// The path with its subpath, as Obsidian's cache has it.
    pub fn target(&self) -> String {
        match &self.subpath {
            Some(subpath) => format!("{}#{subpath}", self.path),
            None => self.path.clone(),
        }
    }

    /// A link whose target is the text at `target`.
    pub(crate) fn at(text: &str, target: Span, style: Style) -> Link {
        let hash = first_hash(&text[target.clone()], style).map(|at| target.start + at);
        let path_span = trim_span(text, target.start..hash.unwrap_or(target.end));
        let subpath_span = hash.map(|hash| trim_span_end(text, hash + 1..target.end));

        Link {
            path: style.decode(&text[path_span.clone()]),
            subpath: subpath_span.clone().map(|span| style.decode(&text[span])),
            label: None,
            embed: false,
            style,
            property: None,
            span: target,
            path_span,
            subpath_span: subpath_span.unwrap_or_default(),
            quoting: Quoting::Bare,
        }
    }

    /// The `[[target|label]]` or `![[target|label]]` at `span`, unless it is blank.
    pub(crate) fn wiki(text: &str, span: Span) -> Option<Link> {
        let embed = text[span.clone()].starts_with('!');
        let opening = if embed { "![[" } else { "[[" };
        let start = span.start + opening.len();
        let inner = text.get(start..span.end - "]]".len())?;
        if inner.trim().is_empty() {
            return None;
        }

        let (target, label) = split_label(inner);
        Some(Link {
            label: label.map(str::to_owned),
            embed,
            span,
            ..Link::at(text, start..start + target.len(), Style::Wiki)
        })
    }

    /// Moves the spans from the value of a string to the file in which that string is written.
    pub(crate) fn placed(self, quoting: Quoting, to_file: impl Fn(usize) -> usize) -> Link {
        let place = |span: &Span| to_file(span.start)..to_file(span.end);
        Link {
            span: place(&self.span),
            path_span: place(&self.path_span),
            subpath_span: place(&self.subpath_span),
            quoting,
            ..self
        }
    }
}

/// Splits the inside of a wikilink into its target and its label.
fn split_label(inner: &str) -> (&str, Option<&str>) {
    match inner.split_once('|') {
        // In a table the pipe is escaped, and the backslash is no part of the target.
        Some((target, label)) if !target.is_empty() => {
            (target.trim_end_matches('\\'), Some(label.trim()))
        }
        _ => (inner, None),
    }
}

/// Where the `#` before a subpath is. In Markdown, the one in `&#38;` is part of a character.
fn first_hash(target: &str, style: Style) -> Option<usize> {
    let mut hashes = target.match_indices('#').map(|(at, _)| at);
    let is_in_entity = |at: usize| {
        let after_code =
            target[at + 1..].trim_start_matches(|c: char| c.is_ascii_hexdigit() || c == 'x');
        target[..at].ends_with('&') && after_code.starts_with(';')
    };

    match style {
        Style::ExactPath => None,
        Style::Wiki => hashes.next(),
        Style::Markdown | Style::Bracketed | Style::Html => hashes.find(|&at| !is_in_entity(at)),
    }
}

/// A destination with its backslash escapes and its entities read.
pub(crate) fn without_markdown_escapes(written: &str) -> String {
    if written.contains(['\\', '&']) {
        for event in Parser::new(&format!("[](<{written}>)")) {
            if let Event::Start(Tag::Link { dest_url, .. }) = event {
                return dest_url.into_string();
            }
        }
    }
    written.to_owned()
}

/// JavaScript's `decodeURI`, which leaves reserved characters encoded.
fn decode_uri(encoded: &str) -> String {
    if !encoded.contains('%') {
        return encoded.to_owned();
    }

    // While the rest is decoded, a NUL stands in for the `%` of each reserved character.
    let mut protected = encoded.to_owned();
    for reserved in URI_RESERVED {
        for code in [format!("{reserved:02X}"), format!("{reserved:02x}")] {
            protected = protected.replace(&format!("%{code}"), &format!("\0{code}"));
        }
    }

    let decoded = percent_decode_str(&protected).decode_utf8_lossy();
    decoded.replace('\0', "%")
}
