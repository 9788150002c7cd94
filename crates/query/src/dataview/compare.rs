//! The order of values, and sorting by it.

use std::cmp::Ordering;

use super::environment::Context;
use super::fault::Outcome;
use super::link::{Link, Origin, Parts};
use super::objects;
use super::time::Unit;
use super::value::{Object, Value};
use crate::js::collation;

/// Compares two values, taking links for the files that they reach.
pub fn compare(left: &Value, right: &Value, cx: &Context<'_>) -> Outcome<Ordering> {
    match (left, right) {
        (Value::Link(left), Value::Link(right)) => {
            links(cx.env.resolved(left), cx.env.resolved(right), cx)
        }
        _ => compare_as_stored(left, right, cx),
    }
}

pub fn equal(left: &Value, right: &Value, cx: &Context<'_>) -> Outcome<bool> {
    compare(left, right, cx).map(Ordering::is_eq)
}

/// A value that [`compare`] takes for `value`, but without resolving a link each time.
pub fn sort_key(value: &Value, cx: &Context<'_>) -> Outcome<Value> {
    match value {
        Value::Link(link) if !matches!(link.origin, Origin::Resolved) => Value::link(
            Link::new(cx.env.resolved(link), Origin::Resolved),
            &cx.meter,
        ),
        _ => Ok(value.clone()),
    }
}

/// Compares two values, leaving links that were typed in the query as they are.
pub fn compare_as_stored(left: &Value, right: &Value, cx: &Context<'_>) -> Outcome<Ordering> {
    let _level = cx.meter.descend()?;

    Ok(match (left, right) {
        (Value::Null, Value::Null) => Ordering::Equal,
        (Value::Null, _) => Ordering::Less,
        (_, Value::Null) => Ordering::Greater,
        (Value::Boolean(left), Value::Boolean(right)) => left.cmp(right),
        (Value::Number(left), Value::Number(right)) => {
            left.partial_cmp(right).unwrap_or(Ordering::Greater)
        }
        (Value::Text(left), Value::Text(right)) => texts(left, right, cx)?,
        (Value::Date(left), Value::Date(right)) => left.compare(right),
        (Value::Duration(left), Value::Duration(right)) => {
            if left.length(Unit::Millisecond) < right.length(Unit::Millisecond) {
                Ordering::Less
            } else if left == right {
                Ordering::Equal
            } else {
                Ordering::Greater
            }
        }
        (Value::Link(left), Value::Link(right)) => {
            links(cx.env.stored(left), cx.env.stored(right), cx)?
        }
        (Value::List(left), Value::List(right)) => lists(left, right, cx)?,
        (Value::Object(left), Value::Object(right)) => by_fields(left, right, cx)?,
        _ => left.type_name().cmp(right.type_name()),
    })
}

fn texts(left: &str, right: &str, cx: &Context<'_>) -> Outcome<Ordering> {
    cx.meter.read(left)?;
    cx.meter.read(right)?;

    Ok(collation::compare(left, right))
}

fn links(left: Parts<'_>, right: Parts<'_>, cx: &Context<'_>) -> Outcome<Ordering> {
    match texts(left.path, right.path, cx)?.then(left.kind.cmp(&right.kind)) {
        Ordering::Equal => texts(left.subpath, right.subpath, cx),
        order => Ok(order),
    }
}

fn lists(left: &[Value], right: &[Value], cx: &Context<'_>) -> Outcome<Ordering> {
    for (left, right) in left.iter().zip(right) {
        let order = compare_as_stored(left, right, cx)?;
        if order.is_ne() {
            return Ok(order);
        }
    }
    Ok(left.len().cmp(&right.len()))
}

fn by_fields(left: &Object, right: &Object, cx: &Context<'_>) -> Outcome<Ordering> {
    if is_same(left, right) {
        return Ok(Ordering::Equal);
    }
    let mut keys = objects::keys(left, cx)?;
    let mut other_keys = objects::keys(right, cx)?;
    keys.sort_unstable();
    other_keys.sort_unstable();

    for (key, other) in keys.iter().zip(&other_keys) {
        let order = collation::compare(key, other);
        if order.is_ne() {
            return Ok(order);
        }
    }
    if keys.len() != other_keys.len() {
        return Ok(keys.len().cmp(&other_keys.len()));
    }

    let bytes_before = cx.meter.bytes();
    for key in &keys {
        let own = objects::field(left, key, cx)?;
        let other = objects::field(right, key, cx)?;
        let order = compare_as_stored(&own, &other, cx)?;

        cx.meter.release_above(bytes_before);
        if order.is_ne() {
            return Ok(order);
        }
    }
    Ok(Ordering::Equal)
}

fn is_same(left: &Object, right: &Object) -> bool {
    match (left, right) {
        (Object::Page(left), Object::Page(right)) | (Object::File(left), Object::File(right)) => {
            left == right
        }
        (Object::Item(left), Object::Item(right)) | (Object::Task(left), Object::Task(right)) => {
            left == right
        }
        _ => false,
    }
}

/// A stable merge sort.
///
/// The standard sorts cannot stop for an error, and may panic on Dataview's order, in which
/// `dur(1 h)` and `dur(60 min)` are each greater than the other.
pub fn sorted<T>(items: &[T], order: impl Fn(&T, &T) -> Outcome<Ordering>) -> Outcome<Vec<&T>> {
    let mut sorted: Vec<&T> = items.iter().collect();
    let mut merged = Vec::with_capacity(items.len());
    let mut width = 1;

    while width < items.len() {
        for runs in sorted.chunks(2 * width) {
            let (mut left, mut right) = runs.split_at(width.min(runs.len()));

            while let ([earlier, left_rest @ ..], [later, right_rest @ ..]) = (left, right) {
                if order(later, earlier)?.is_lt() {
                    merged.push(*later);
                    right = right_rest;
                } else {
                    merged.push(*earlier);
                    left = left_rest;
                }
            }
            merged.extend_from_slice(left);
            merged.extend_from_slice(right);
        }

        std::mem::swap(&mut sorted, &mut merged);
        merged.clear();
        width *= 2;
    }
    Ok(sorted)
}

/// Sorts as [`sorted`] does, and gathers the items that are equal.
pub fn grouped<T>(
    items: &[T],
    order: impl Fn(&T, &T) -> Outcome<Ordering>,
) -> Outcome<Vec<Vec<&T>>> {
    let mut groups: Vec<Vec<&T>> = Vec::new();

    for item in sorted(items, &order)? {
        match groups.last_mut() {
            Some(group) if order(item, group[0])?.is_eq() => group.push(item),
            _ => groups.push(vec![item]),
        }
    }
    Ok(groups)
}
