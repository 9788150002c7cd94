//! Whether two values are equal, and which is greater. Values of different types can be either.

use std::cmp::Ordering;

use notes::path;
use notes::summary::name_hash;

use super::context::Context;
use super::cost;
use super::duration::Duration;
use super::value::{Link, Value};

pub(super) fn equal(context: &Context<'_>, left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Null, other) | (other, Value::Null) => matches!(other, Value::Null),
        (Value::List(left), Value::List(right)) => {
            let mut pairs = left.iter().zip(right);
            left.len() == right.len() && pairs.all(|(a, b)| equal(context, a, b))
        }
        (Value::List(items), single) | (single, Value::List(items)) => {
            matches!(&items[..], [only] if equal(context, only, single))
        }
        (Value::Tag(tag), other) | (other, Value::Tag(tag)) => {
            path::key(tag) == path::key(other.to_string().trim_start_matches('#'))
        }
        (link @ Value::Link(_), Value::Text(text)) | (Value::Text(text), link @ Value::Link(_)) => {
            let spelled = Link::wikilink(text, context.path);
            spelled.is_some_and(|other| same_target(context, link, &Value::Link(other)))
        }
        (Value::Link(_) | Value::File(_), Value::Link(_) | Value::File(_)) => {
            same_target(context, left, right)
        }
        _ => match order(context, left, right) {
            Some(order) => order.is_eq(),
            None => left.to_string() == right.to_string(),
        },
    }
}

/// Whether two links or files are one file. Links that reach none are told apart by their names.
fn same_target(context: &Context<'_>, left: &Value, right: &Value) -> bool {
    let left_path = context.path_of(left);
    let right_path = context.path_of(right);

    match (left, right) {
        (Value::Link(left), Value::Link(right)) if left_path.is_none() && right_path.is_none() => {
            path::key(&left.target) == path::key(&right.target)
        }
        _ => left_path == right_path,
    }
}

/// Orders two texts by spelling, and all else as numbers. `None` if one of them is no number.
pub(super) fn order(context: &Context<'_>, left: &Value, right: &Value) -> Option<Ordering> {
    if let (Value::Text(left), Value::Text(right)) = (left, right) {
        return Some(path::nfc(left).cmp(&path::nfc(right)));
    }

    let left_size = size_beside(context, left, right)?;
    let right_size = size_beside(context, right, left)?;
    left_size.partial_cmp(&right_size)
}

/// `value` as a number. Beside a date or a duration, text is read as one.
fn size_beside(context: &Context<'_>, value: &Value, other: &Value) -> Option<f64> {
    match (value, other) {
        (Value::Text(text), Value::Date(..)) => Value::date(text, context.zone())?.as_number(),
        (Value::Text(text), Value::Duration(_)) => Some(Duration::parse(text)?.milliseconds()),
        _ => value.as_number(),
    }
}

/// Whether the file at `source` has a link that equals `target`.
pub(super) fn has_link(context: &Context<'_>, source: &str, target: &Value) -> bool {
    let Some(file) = context.world.file(source) else {
        return false;
    };
    let target = match target {
        Value::Text(text) => &Value::Link(Link::of_text(text, source)),
        other => other,
    };

    // Only links of the target's name need to be resolved.
    let wanted_name = context.path_of(target).map(|path| name_hash(&path));
    let reading_target = cost::of_value(target);
    if !context.meter.affords(file.summary.links.len()) {
        return false;
    }

    for link in &file.summary.links {
        if wanted_name.is_some_and(|name| name != link.name) {
            continue;
        }
        if !context
            .meter
            .affords(reading_target + cost::of_text(link.target()))
        {
            return false;
        }

        let link = Value::Link(Link::new(link.target(), source));
        if equal(context, &link, target) {
            return true;
        }
    }
    false
}
