//! JSON Canvas files, read so that each node and field keeps its place in the text.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::link::{Link, Style};
use crate::parse::Note;
use crate::text::{Edit, without_bom};
use crate::yaml::{EscapedOffsets, Quoting};
use crate::{Result, Span, error};

/// The fields whose text is shown.
const PROSE_FIELDS: [&str; 3] = ["text", "label", "url"];
/// The fields that hold the path of a file.
const PATH_FIELDS: [&str; 2] = ["file", "background"];

/// A JSON object whose values are still the text they were written as.
pub(crate) type RawObject<'a> = BTreeMap<String, &'a RawValue>;

/// A canvas, which borrows the text that it was parsed from.
pub struct Canvas<'a> {
    pub(crate) text: &'a str,
    pub(crate) root: RawObject<'a>,
    pub(crate) nodes: Vec<Element<'a>>,
    pub(crate) edges: Vec<Element<'a>>,
}

/// A node or an edge.
pub(crate) struct Element<'a> {
    pub span: Span,
    pub fields: RawObject<'a>,
}

impl<'a> Element<'a> {
    /// The value of `field`, if it is there and is a `T`.
    pub fn get<T: Deserialize<'a>>(&self, field: &str) -> Option<T> {
        let raw = self.fields.get(field)?;
        serde_json::from_str(raw.get()).ok()
    }

    /// Whether `field` is the string `value`.
    pub fn has(&self, field: &str, value: &str) -> bool {
        self.get::<String>(field).as_deref() == Some(value)
    }
}

/// Where `part`, which was parsed out of `text`, stands in it.
pub(crate) fn span_of(text: &str, part: &RawValue) -> Span {
    let start = part.get().as_ptr().addr() - text.as_ptr().addr();
    start..start + part.get().len()
}

impl<'a> Canvas<'a> {
    /// Obsidian leaves a new canvas empty, so no text at all is a canvas too.
    pub fn parse(text: &'a str) -> Result<Canvas<'a>> {
        Canvas::from_json(text).map_err(|cause| {
            error!(
                Invalid,
                "the canvas is not valid JSON Canvas ({cause}); repair it in an editor"
            )
        })
    }

    fn from_json(text: &'a str) -> serde_json::Result<Canvas<'a>> {
        let json = without_bom(text);
        let root = if json.trim().is_empty() {
            RawObject::new()
        } else {
            serde_json::from_str(json)?
        };

        Ok(Canvas {
            text,
            nodes: read_elements(text, &root, "nodes")?,
            edges: read_elements(text, &root, "edges")?,
            root,
        })
    }

    /// The nodes, then the edges.
    pub(crate) fn elements(&self) -> impl Iterator<Item = &Element<'a>> {
        self.nodes.iter().chain(&self.edges)
    }

    /// What a reader sees on the canvas: cards, labels and addresses.
    pub fn prose(&self) -> String {
        let mut texts: Vec<String> = Vec::new();
        for element in self.elements() {
            for field in PROSE_FIELDS {
                if let Some(text) = element.get(field) {
                    texts.push(text);
                }
            }
        }
        texts.join("\n\n")
    }

    /// The Markdown of each card.
    pub(crate) fn cards(&self) -> impl Iterator<Item = StringField> {
        let nodes = self.nodes.iter();
        nodes.filter_map(|node| self.string_field(node, "text"))
    }

    /// The links on cards that only plugins and HTML show.
    pub(crate) fn plugin_links(&self) -> Vec<Link> {
        let mut links = Vec::new();
        for card in self.cards() {
            let found = Note::parse_fragment(&card.value).plugin_links(&card.value);
            links.extend(found.into_iter().map(|link| card.place(link)));
        }
        links
    }

    /// The links on cards, and the files that nodes show.
    pub(crate) fn links(&self) -> Vec<Link> {
        let mut links = Vec::new();
        for node in &self.nodes {
            if let Some(card) = self.string_field(node, "text") {
                for link in Note::parse_fragment(&card.value).links {
                    links.push(card.place(link));
                }
            }
            for field in PATH_FIELDS {
                if let Some(link) = self.shown_file(node, field) {
                    links.push(link);
                }
            }
        }
        links
    }

    /// The file that `field` names, with the heading or block from the node's `subpath`.
    fn shown_file(&self, node: &Element<'_>, field: &str) -> Option<Link> {
        let mut link = self.string_field(node, field)?.as_link(Style::ExactPath);
        link.embed = true;

        if let Some(subpath) = self.string_field(node, "subpath") {
            let part = subpath.as_link(Style::Wiki);
            link.subpath = part.subpath;
            link.subpath_span = part.subpath_span;
        }
        Some(link)
    }

    fn string_field(&self, node: &Element<'_>, field: &str) -> Option<StringField> {
        let value = node.get(field)?;
        let quoted = span_of(self.text, node.fields.get(field)?);
        let start = quoted.start + 1;
        let offsets = EscapedOffsets::new(&self.text[start..quoted.end], Quoting::Double);

        Some(StringField {
            value,
            start,
            offsets,
        })
    }
}

/// The objects in the array `name`, which may be absent.
fn read_elements<'a>(
    text: &str,
    root: &RawObject<'a>,
    name: &str,
) -> serde_json::Result<Vec<Element<'a>>> {
    let Some(array) = root.get(name) else {
        return Ok(Vec::new());
    };

    let mut elements = Vec::new();
    for object in serde_json::from_str::<Vec<&RawValue>>(array.get())? {
        let span = span_of(text, object);
        let fields = serde_json::from_str(object.get())?;
        elements.push(Element { span, fields });
    }
    Ok(elements)
}

/// A JSON string, with the place of each of its bytes in the file.
pub(crate) struct StringField {
    pub value: String,
    /// Just after the opening quote.
    start: usize,
    offsets: EscapedOffsets,
}

impl StringField {
    /// An edit of the value as an edit of the file.
    pub fn in_file(&self, (span, new): Edit) -> Edit {
        let place = |at| self.start + self.offsets.written(at);
        (
            place(span.start)..place(span.end),
            Quoting::Double.escape(&new),
        )
    }

    /// The whole value as the target of a link.
    fn as_link(&self, style: Style) -> Link {
        self.place(Link::at(&self.value, 0..self.value.len(), style))
    }

    /// Moves the spans of `link` from the value to the file.
    fn place(&self, link: Link) -> Link {
        link.placed(Quoting::Double, |at| self.start + self.offsets.written(at))
    }
}
