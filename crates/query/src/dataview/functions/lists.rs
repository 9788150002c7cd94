//! Functions that search, order and reshape lists.

use super::call::{Call, spread};
use crate::dataview::compare::{self, compare, compare_as_stored, equal};
use crate::dataview::fault::Outcome;
use crate::dataview::objects;
use crate::dataview::text::Writer;
use crate::dataview::value::{SLOT_BYTES, Value};
use crate::js::number::position;

/// Whether the first string holds the second.
type Search = fn(&str, &str) -> bool;

pub fn contains(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    search(call, arguments, |text, part| text.contains(part))
}

pub fn contains_in_any_case(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    search(call, arguments, |text, part| {
        text.to_lowercase().contains(&part.to_lowercase())
    })
}

pub fn contains_exactly(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let [Value::List(items), wanted] = arguments else {
        return contains(call, arguments);
    };

    for item in items.iter() {
        if equal(item, wanted, call.cx)? {
            return Ok(Value::Boolean(true));
        }
    }
    Ok(Value::Boolean(false))
}

fn search(call: &Call<'_>, arguments: &[Value], in_text: Search) -> Outcome<Value> {
    let [within, wanted] = arguments else {
        return call.mismatch(arguments);
    };
    let wanted = compare::sort_key(wanted, call.cx)?;

    holds(call, within, &wanted, in_text).map(Value::Boolean)
}

fn holds(call: &Call<'_>, within: &Value, wanted: &Value, in_text: Search) -> Outcome<bool> {
    let _level = call.meter().descend()?;

    match (within, wanted) {
        (Value::List(items), _) => {
            for item in items.iter() {
                if holds(call, item, wanted, in_text)? {
                    return Ok(true);
                }
            }
            Ok(false)
        }
        (Value::Text(text), Value::Text(part)) => {
            call.meter().read(text)?;
            call.meter().read(part)?;
            Ok(in_text(text, part))
        }
        (Value::Object(object), Value::Text(key)) => {
            Ok(objects::get(object, key, call.cx)?.is_some())
        }
        _ => equal(within, wanted, call.cx),
    }
}

pub fn length(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let length = match arguments {
        [Value::Null] => 0,
        [Value::List(items)] => items.len(),
        [Value::Text(text)] => text.encode_utf16().count(),
        [Value::Object(object)] => objects::keys(object, call.cx)?.len(),
        _ => return call.mismatch(arguments),
    };
    Ok(Value::count(length))
}

pub fn sort(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let (items, key_of) = match arguments {
        [Value::List(items)] => (items, None),
        [Value::List(items), Value::Function(key_of)] => (items, Some(key_of)),
        [other] => return Ok(other.clone()),
        _ => return call.mismatch(arguments),
    };

    let mut keyed = Vec::with_capacity(items.len());
    for item in items.iter() {
        let key = match key_of {
            Some(key_of) => call.apply(key_of, item)?,
            None => item.clone(),
        };
        keyed.push((compare::sort_key(&key, call.cx)?, item));
    }

    let sorted = compare::sorted(&keyed, |(a, _), (b, _)| compare(a, b, call.cx))?;
    call.list(sorted.into_iter().map(|&(_, item)| item.clone()).collect())
}

pub fn reverse(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [Value::List(items)] => call.list(items.iter().rev().cloned().collect()),
        [Value::Text(text)] => call.text(&text.chars().rev().collect::<String>()),
        [other] => Ok(other.clone()),
        _ => call.mismatch(arguments),
    }
}

pub fn unique(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let [Value::List(items)] = arguments else {
        return call.mismatch(arguments);
    };
    let groups = compare::grouped(items, |a, b| compare_as_stored(a, b, call.cx))?;

    call.list(groups.iter().map(|group| group[0].clone()).collect())
}

pub fn non_null(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let kept = spread(arguments).iter().filter(|item| !item.is_null());

    call.list(kept.cloned().collect())
}

pub fn first_value(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let [Value::List(items)] = arguments else {
        return call.mismatch(arguments);
    };

    Ok(items
        .iter()
        .find(|item| !item.is_null())
        .cloned()
        .unwrap_or_default())
}

pub fn filter(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let [Value::List(items), Value::Function(test)] = arguments else {
        return call.mismatch(arguments);
    };
    let mut kept = Vec::new();

    for item in items.iter() {
        if call.apply(test, item)?.is_truthy() {
            kept.push(item.clone());
        }
    }
    call.list(kept)
}

pub fn map(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let [Value::List(items), Value::Function(change)] = arguments else {
        return call.mismatch(arguments);
    };

    Value::list_of(items.iter(), call.meter(), |item| call.apply(change, item))
}

pub fn flat(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let (items, depth) = match arguments {
        [Value::Null] => return Ok(Value::Null),
        [Value::List(items)] => (items, 1),
        [Value::List(items), Value::Number(depth)] => (items, *depth as usize),
        _ => return call.mismatch(arguments),
    };

    let mut flat = Vec::new();
    flatten_into(&mut flat, items, depth, call)?;
    call.list(flat)
}

fn flatten_into(
    flat: &mut Vec<Value>,
    items: &[Value],
    depth: usize,
    call: &Call<'_>,
) -> Outcome<()> {
    let _level = call.meter().descend()?;
    call.meter()
        .check_room((flat.len() + items.len()) * SLOT_BYTES)?;

    for item in items {
        match item {
            Value::List(inner) if depth > 0 => flatten_into(flat, inner, depth - 1, call)?,
            _ => flat.push(item.clone()),
        }
    }
    Ok(())
}

pub fn slice(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let (items, bounds) = match arguments {
        [Value::Null] => return Ok(Value::Null),
        [Value::List(items)] => (items, 0.0..f64::INFINITY),
        [Value::List(items), Value::Number(start)] => (items, *start..f64::INFINITY),
        [Value::List(items), Value::Number(start), Value::Number(end)] => (items, *start..*end),
        _ => return call.mismatch(arguments),
    };

    let range = position(bounds.start, items.len())..position(bounds.end, items.len());
    call.list(items.get(range).unwrap_or_default().to_vec())
}

pub fn join(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let separator = match arguments {
        [_] | [_, Value::Null] => ", ",
        [_, Value::Text(separator)] => separator,
        _ => return call.mismatch(arguments),
    };
    let mut writer = Writer::new(call.cx.env.world.settings(), call.cx);

    for (index, item) in spread(&arguments[..1]).iter().enumerate() {
        if index > 0 {
            writer.push(separator)?;
        }
        writer.value(item)?;
    }
    call.text(&writer.finish())
}
