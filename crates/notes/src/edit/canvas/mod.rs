//! Adding, changing and removing a canvas's nodes and edges, keeping all other bytes.

mod fields;
mod list;

use serde_json::Value;

use super::commas::item_with_comma;
use crate::canvas::{Canvas, Element, span_of};
use crate::text::{Edit, insertion, line_ending, removal, splice, without_bom};
use crate::{Properties, Result, Span, bail};
use fields::{ENDS, check, check_content, check_ends, complete_node, first_in_front};

pub use list::List;

/// What a file with no text is taken for.
const EMPTY_CANVAS: &str = "{\n\t\"nodes\":[],\n\t\"edges\":[]\n}";

/// Adds an element. A node without a place continues a row, one with only `y` goes to the right of
/// all others, and one with only `x` below them. A group goes behind the cards.
pub fn add(text: &str, list: List, id: &str, mut fields: Properties) -> Result<String> {
    let is_blank = without_bom(text).trim().is_empty();
    let text = if is_blank { EMPTY_CANVAS } else { text };
    let canvas = Canvas::parse(text)?;

    if canvas.elements().any(|element| element.has("id", id)) {
        bail!(
            Exists,
            "the canvas already has the id {id:?}; leave `id` out to get a new one"
        );
    }
    check(&canvas, list, &fields)?;
    match list {
        List::Nodes => complete_node(&canvas, &mut fields)?,
        List::Edges => check_ends(&fields)?,
    }

    fields.shift_insert(0, "id".to_owned(), id.into());
    let in_front = first_in_front(&canvas, &fields);
    let element = Value::Object(fields);

    let edit = match in_front {
        Some(node) => {
            let spacing = spacing_before(text, node);
            insertion(node.span.start, format!("{element},{spacing}"))
        }
        None => append(&canvas, list, &element),
    };
    Ok(splice(text, [edit]))
}

fn spacing_before<'a>(text: &'a str, element: &Element<'_>) -> &'a str {
    let before = &text[..element.span.start];
    &before[before.trim_end().len()..]
}

/// Puts `element` last in `list`, which may be empty or absent.
fn append(canvas: &Canvas<'_>, list: List, element: &Value) -> Edit {
    let text = canvas.text;
    let ending = line_ending(text);

    if let Some(last) = list.of(canvas).last() {
        let spacing = spacing_before(text, last);
        return insertion(last.span.end, format!(",{spacing}{element}"));
    }

    let name = list.name();
    if let Some(empty) = canvas.root.get(name) {
        let inside = span_of(text, empty).start + "[".len();
        return insertion(inside, format!("{ending}\t\t{element}{ending}\t"));
    }

    let comma = if canvas.root.is_empty() { "" } else { "," };
    let addition = format!("{comma}{ending}\t\"{name}\":[{element}]");
    insertion(before_closing_brace(text), addition)
}

/// Sets `fields` on an element. Its other fields stay.
pub fn update(text: &str, list: List, id: &str, fields: &Properties) -> Result<String> {
    let canvas = Canvas::parse(text)?;
    let index = list.find(&canvas, id)?;
    let element = &list.of(&canvas)[index];
    check(&canvas, list, fields)?;
    check_content(element, fields)?;

    let end = before_closing_brace(&text[..element.span.end]);
    let mut edits = Vec::new();
    for (name, value) in fields {
        edits.push(match element.fields.get(name) {
            Some(old) => (span_of(text, old), value.to_string()),
            None => insertion(end, format!(",\"{name}\":{value}")),
        });
    }

    // The heading of one file means nothing in another.
    if shows_another_file(element, fields)
        && !fields.contains_key("subpath")
        && let Some(old_heading) = field_with_comma(text, element, "subpath")
    {
        edits.push(removal(old_heading));
    }
    Ok(splice(text, edits))
}

fn shows_another_file(element: &Element<'_>, fields: &Properties) -> bool {
    let old = element.get::<Value>("file");
    fields
        .get("file")
        .is_some_and(|new| old.as_ref() != Some(new))
}

/// What to cut to remove a field from an element that has others.
fn field_with_comma(text: &str, element: &Element<'_>, name: &str) -> Option<Span> {
    let value = span_of(text, element.fields.get(name)?);
    let ends = element
        .fields
        .values()
        .map(|other| span_of(text, other).end);
    if let Some(previous_end) = ends.filter(|&end| end <= value.start).max() {
        return Some(previous_end..value.end);
    }

    // It is the first field, so the cut runs from its key to the next one.
    let key_after = |at: usize| Some(at + text[at..].find('"')?);
    Some(key_after(element.span.start)?..key_after(value.end)?)
}

/// Removes an element, and with a node the edges that touch it.
pub fn remove(text: &str, list: List, id: &str) -> Result<String> {
    let canvas = Canvas::parse(text)?;
    let index = list.find(&canvas, id)?;
    let cut = item_with_comma(&spans_of(list.of(&canvas)), index);
    let rest = splice(text, [removal(cut)]);

    match list {
        List::Nodes => remove_edges_of(&rest, id),
        List::Edges => Ok(rest),
    }
}

fn remove_edges_of(text: &str, node: &str) -> Result<String> {
    let edges = Canvas::parse(text)?.edges;
    let mut remaining = spans_of(&edges);
    let mut cuts: Vec<Span> = Vec::new();

    for (index, edge) in edges.iter().enumerate().rev() {
        if !ENDS.iter().any(|end| edge.has(end, node)) {
            continue;
        }

        // The cut of a later edge may already hold the comma after this one.
        let mut cut = item_with_comma(&remaining, index);
        if let Some(later) = cuts.last() {
            cut.end = cut.end.min(later.start);
        }
        cuts.push(cut);
        remaining.remove(index);
    }
    Ok(splice(text, cuts.into_iter().map(removal)))
}

fn spans_of(elements: &[Element<'_>]) -> Vec<Span> {
    let spans = elements.iter().map(|element| element.span.clone());
    spans.collect()
}

/// Where the last field ends, of the object that `text` ends with.
fn before_closing_brace(text: &str) -> usize {
    let unclosed = text.trim_end().strip_suffix('}').unwrap_or(text);
    unclosed.trim_end().len()
}
