//! The fields that a node or an edge may have, and those that a new node gets.

use serde_json::Value;

use super::list::List;
use crate::canvas::{Canvas, Element};
use crate::{Properties, Result, bail};

/// The fields of an edge that name its nodes.
pub(super) const ENDS: [&str; 2] = ["fromNode", "toNode"];

/// The field that holds a node's content, and the `type` of such a node.
const KINDS: [(&str, &str); 3] = [("text", "text"), ("file", "file"), ("url", "link")];
const SIDES: [&str; 4] = ["top", "right", "bottom", "left"];

/// The space between a new node and the others.
const GAP: i64 = 40;
const DEFAULT_WIDTH: i64 = 400;
const DEFAULT_HEIGHT: i64 = 240;
/// Four cards can still be read side by side on one screen.
const ROW_WIDTH: i64 = 4 * (DEFAULT_WIDTH + GAP);

/// Refuses fields that an element of `list` cannot have, and values that they cannot take.
pub(super) fn check(canvas: &Canvas<'_>, list: List, fields: &Properties) -> Result<()> {
    for (name, value) in fields {
        if !belongs_to(list, name) {
            bail!(Invalid, "{} have no {name}; leave it out", list.name());
        }
        check_value(canvas, name, value)?;
    }
    Ok(())
}

fn belongs_to(list: List, field: &str) -> bool {
    match field {
        "color" | "label" => true,
        _ if field.starts_with("from") || field.starts_with("to") => list == List::Edges,
        _ => list == List::Nodes,
    }
}

fn check_value(canvas: &Canvas<'_>, name: &str, value: &Value) -> Result<()> {
    let text = value.as_str().unwrap_or_default();
    match name {
        "color" if !is_colour(text) => {
            bail!(Invalid, "{text:?} is not a colour; give 1 to 6, or #rrggbb")
        }
        "fromNode" | "toNode" => {
            List::Nodes.find(canvas, text)?;
        }
        "fromSide" | "toSide" if !SIDES.contains(&text) => {
            bail!(Invalid, "{text:?} is not a side; give one of {SIDES:?}")
        }
        "width" | "height" if value.as_i64().is_none_or(|size| size < 1) => {
            bail!(Invalid, "{name} must be above 0")
        }
        _ => {}
    }
    Ok(())
}

/// Whether `text` is one of the six presets, `#rgb` or `#rrggbb`.
fn is_colour(text: &str) -> bool {
    match text.as_bytes() {
        [b'1'..=b'6'] => true,
        [b'#', hex @ ..] => matches!(hex.len(), 3 | 6) && hex.iter().all(u8::is_ascii_hexdigit),
        _ => false,
    }
}

/// Refuses content that a node of this `type` would keep and never show.
pub(super) fn check_content(element: &Element<'_>, fields: &Properties) -> Result<()> {
    for (field, kind) in KINDS {
        let is_new = fields.contains_key(field) && !element.fields.contains_key(field);
        if is_new && !element.has("type", kind) {
            bail!(
                Invalid,
                "that kind of node shows no {field}; remove it and add a new one"
            );
        }
    }
    Ok(())
}

/// Refuses a new edge that lacks an end.
pub(super) fn check_ends(fields: &Properties) -> Result<()> {
    if !ENDS.iter().all(|&end| fields.contains_key(end)) {
        bail!(
            Invalid,
            "an edge joins two nodes; give from_node and to_node"
        );
    }
    Ok(())
}

/// Gives a new node its `type`, and a place and a size where it has none.
pub(super) fn complete_node(canvas: &Canvas<'_>, fields: &mut Properties) -> Result<()> {
    let kind = kind_of(fields)?;
    fields.shift_insert(0, "type".to_owned(), kind.into());

    let size = |field: &str, default| fields.get(field).and_then(Value::as_i64).unwrap_or(default);
    let (width, height) = (size("width", DEFAULT_WIDTH), size("height", DEFAULT_HEIGHT));

    let (x, y) = if fields.contains_key("x") || fields.contains_key("y") {
        (
            past_all(canvas, "x", "width"),
            past_all(canvas, "y", "height"),
        )
    } else {
        place_in_rows(canvas, width, height)
    };
    fields.entry("x").or_insert(x.into());
    fields.entry("y").or_insert(y.into());
    fields.entry("width").or_insert(width.into());
    fields.entry("height").or_insert(height.into());
    Ok(())
}

/// To the right of all nodes or else of the last, while that row has room. Then a new row starts.
fn place_in_rows(canvas: &Canvas<'_>, width: i64, height: i64) -> (i64, i64) {
    let left = before_all(canvas, "x");
    let beside_all = (past_all(canvas, "x", "width"), before_all(canvas, "y"));
    let beside_last = canvas
        .nodes
        .last()
        .map(|last| (past(last, "x", "width"), number(last, "y") as i64));

    let has_room = |&(x, y): &(i64, i64)| {
        let is_clear = |node: &Element<'_>, position, size, start: i64, length: i64| {
            past(node, position, size) <= start
                || start.saturating_add(length) <= number(node, position) as i64
        };
        x.saturating_add(width).saturating_sub(left) <= ROW_WIDTH
            && canvas.nodes.iter().all(|node| {
                is_clear(node, "x", "width", x, width) || is_clear(node, "y", "height", y, height)
            })
    };
    let in_row = [beside_all].into_iter().chain(beside_last).find(has_room);
    in_row.unwrap_or((left, past_all(canvas, "y", "height")))
}

/// The first node that must be drawn over a new group, and so come after it in the list. Only larger
/// groups stay behind it. `None` for any other element.
pub(super) fn first_in_front<'c, 'a>(
    canvas: &'c Canvas<'a>,
    fields: &Properties,
) -> Option<&'c Element<'a>> {
    if fields.get("type")? != "group" {
        return None;
    }

    let area = fields.get("width")?.as_f64()? * fields.get("height")?.as_f64()?;
    let is_larger_group = |node: &Element<'_>| {
        node.has("type", "group") && number(node, "width") * number(node, "height") >= area
    };
    canvas.nodes.iter().find(|node| !is_larger_group(node))
}

fn kind_of(fields: &Properties) -> Result<&'static str> {
    let mut kinds = Vec::new();
    for (field, kind) in KINDS {
        if fields.contains_key(field) {
            kinds.push(kind);
        }
    }

    match kinds[..] {
        [kind] => Ok(kind),
        [] if fields.contains_key("label") => Ok("group"),
        _ => bail!(
            Invalid,
            "a node needs exactly one of text, file and url, or only a label for a group"
        ),
    }
}

/// The first free place beyond all nodes, along the axis that has these two fields.
fn past_all(canvas: &Canvas<'_>, position: &str, size: &str) -> i64 {
    let places = canvas.nodes.iter().map(|node| past(node, position, size));
    places.max().unwrap_or(0)
}

fn past(node: &Element<'_>, position: &str, size: &str) -> i64 {
    ((number(node, position) + number(node, size)).ceil() as i64).saturating_add(GAP)
}

fn before_all(canvas: &Canvas<'_>, position: &str) -> i64 {
    let starts = canvas
        .nodes
        .iter()
        .map(|node| number(node, position) as i64);
    starts.min().unwrap_or(0)
}

fn number(node: &Element<'_>, field: &str) -> f64 {
    node.get(field).unwrap_or(0.0)
}
