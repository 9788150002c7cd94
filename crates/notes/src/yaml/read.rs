//! Builds the tree from the parser's events, within limits.

use std::collections::{HashMap, HashSet};

use granit_parser::{Event, Parser, ScalarStyle, StrInput, StructureStyle};
use serde_json::Value;

use super::quoting::Quoting;
use super::tree::{Entry, Node, Shape};
use crate::text::trim_span_end;
use crate::{Result, Span, bail};

const MAX_BYTES: usize = 1 << 20;
const MAX_DEPTH: usize = 64;
/// Aliases can multiply a few bytes into gigabytes, so what they expand to is counted.
const MAX_ALIASED_BYTES: usize = 1 << 20;

/// Parses the YAML at `span`. Spans in the result count from the start of `text`.
pub fn parse(text: &str, span: Span) -> Result<Option<Node>> {
    if span.len() > MAX_BYTES {
        bail!(
            TooLarge,
            "the YAML is over 1 MB; move the bulk into the note's body"
        );
    }

    let mut reader = Reader {
        events: Parser::new_from_str(&text[span.clone()]),
        text,
        base: span.start,
        anchors: HashMap::new(),
        aliased_bytes: 0,
    };
    reader.document()
}

struct Reader<'a> {
    events: Parser<'a, StrInput<'a>>,
    text: &'a str,
    /// Where the YAML starts in `text`.
    base: usize,
    /// Each anchor's value as JSON text, whose size is known and whose nesting is limited.
    anchors: HashMap<usize, String>,
    aliased_bytes: usize,
}

impl<'a> Reader<'a> {
    fn document(&mut self) -> Result<Option<Node>> {
        let mut root = None;
        loop {
            let (event, span) = self.next()?;
            if matches!(event, Event::StreamEnd { .. }) {
                return Ok(root);
            }
            if !event.is_node() {
                continue;
            }

            if root.is_some() {
                bail!(Invalid, "the YAML holds several documents; keep one");
            }
            root = Some(self.node(event, span, 0)?);
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, Span)> {
        let (event, place) = match self.events.next() {
            Some(Ok(next)) => next,
            Some(Err(cause)) => bail!(Invalid, "the YAML is broken ({cause}); correct that line"),
            None => bail!(Invalid, "the YAML ends too early; close its last value"),
        };

        let span = place.byte_range().unwrap_or_default();
        let in_text = |offset: usize| self.text.floor_char_boundary(self.base + offset);
        let start = in_text(span.start);
        let end = in_text(span.end).max(start);
        Ok((event, start..end))
    }

    /// Reads the value that `event` starts.
    fn node(&mut self, event: Event<'a>, span: Span, depth: usize) -> Result<Node> {
        if depth > MAX_DEPTH {
            bail!(
                TooLarge,
                "the YAML nests deeper than {MAX_DEPTH} levels; flatten it"
            );
        }

        let anchor = event.anchor_id();
        let node = match event {
            Event::Scalar {
                value, style, tag, ..
            } => {
                let shape = match style {
                    ScalarStyle::Plain { .. } if tag.is_none() => {
                        Shape::Scalar(plain_value(&value), Quoting::Bare)
                    }
                    _ => Shape::Scalar(Value::from(&*value), quoting_of(style)),
                };
                let span = self.scalar_span(style, span);
                Node { span, shape }
            }
            Event::SequenceStart { style, .. } => self.list(span, style, depth)?,
            Event::MappingStart { style, .. } => self.map(span, style, depth)?,
            alias => self.alias(&alias, span)?,
        };

        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, node.to_value().to_string());
        }
        Ok(node)
    }

    /// A value that was left out has no text of its own, and a block scalar reports its blank lines.
    fn scalar_span(&self, style: ScalarStyle, reported: Span) -> Span {
        match style {
            ScalarStyle::Plain { implicit: true, .. } => reported.start..reported.start,
            _ => trim_span_end(self.text, reported),
        }
    }

    fn list(&mut self, opening: Span, style: StructureStyle, depth: usize) -> Result<Node> {
        let (items, span) = self.children(opening, style, depth)?;
        let flow = style == StructureStyle::Flow;

        let shape = Shape::List { items, flow };
        Ok(Node { span, shape })
    }

    fn map(&mut self, opening: Span, style: StructureStyle, depth: usize) -> Result<Node> {
        let (children, span) = self.children(opening, style, depth)?;
        let entries = self.pair_up(children);
        check_unique(&entries)?;
        let flow = style == StructureStyle::Flow;

        let shape = Shape::Map { entries, flow };
        Ok(Node { span, shape })
    }

    fn alias(&mut self, event: &Event<'a>, span: Span) -> Result<Node> {
        // An anchor is known only once its value has ended, so a circular alias finds nothing.
        let anchored = event.alias_id().and_then(|id| self.anchors.get(&id));
        let json = anchored.map_or("", String::as_str);
        self.aliased_bytes += json.len();

        match serde_json::from_str(json) {
            Ok(value) if self.aliased_bytes <= MAX_ALIASED_BYTES => {
                let shape = Shape::Alias(value);
                Ok(Node { span, shape })
            }
            _ => bail!(
                TooLarge,
                "a YAML alias is circular or expands past 1 MB; write it out"
            ),
        }
    }

    /// The values up to the end of a list or a map, and the span of the whole.
    fn children(
        &mut self,
        opening: Span,
        style: StructureStyle,
        depth: usize,
    ) -> Result<(Vec<Node>, Span)> {
        let mut children = Vec::new();
        let mut whole = opening;
        loop {
            let (event, span) = self.next()?;
            if matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. }) {
                // Only a closing bracket is text of the collection's own.
                if style == StructureStyle::Flow {
                    whole.end = whole.end.max(span.end);
                }
                return Ok((children, whole));
            }

            if event.is_node() {
                let child = self.node(event, span, depth + 1)?;
                whole.end = whole.end.max(child.span.end);
                children.push(child);
            }
        }
    }

    /// A map's children are its keys and its values in turn.
    fn pair_up(&self, children: Vec<Node>) -> Vec<Entry> {
        let mut children = children.into_iter();
        let mut entries = Vec::new();
        while let Some(name) = children.next()
            && let Some(value) = children.next()
        {
            let key = match name.shape {
                Shape::Scalar(Value::String(key), _) => key,
                _ => self.text[name.span.clone()].to_owned(),
            };
            entries.push(Entry {
                key,
                key_span: name.span,
                value,
            });
        }
        entries
    }
}

fn check_unique(entries: &[Entry]) -> Result<()> {
    let mut seen = HashSet::new();
    for Entry { key, .. } in entries {
        if !seen.insert(key) {
            bail!(Invalid, "the YAML has the key {key:?} twice; remove one");
        }
    }
    Ok(())
}

fn quoting_of(style: ScalarStyle) -> Quoting {
    match style {
        ScalarStyle::SingleQuoted { .. } => Quoting::Single,
        ScalarStyle::DoubleQuoted { .. } => Quoting::Double,
        _ => Quoting::Bare,
    }
}

/// An unquoted scalar under YAML 1.2, where `yes` and dates are text.
pub(super) fn plain_value(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ => number(text).unwrap_or_else(|| text.into()),
    }
}

fn number(text: &str) -> Option<Value> {
    let integer = if let Some(digits) = text.strip_prefix("0x") {
        i64::from_str_radix(digits, 16)
    } else if let Some(digits) = text.strip_prefix("0o") {
        i64::from_str_radix(digits, 8)
    } else {
        text.parse()
    };
    if let Ok(integer) = integer {
        return Some(integer.into());
    }

    match text.parse::<f64>() {
        Ok(real) if real.is_finite() => Some(real.into()),
        _ => None,
    }
}
