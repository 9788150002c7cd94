//! From what is written in a field to its value.

use std::sync::Arc;

use serde_json::Value as Json;

use super::environment::Context;
use super::fault::Outcome;
use super::link::{Link, Origin, PackedLink};
use super::note::{Field, Notation};
use super::scan;
use super::time::{Duration, WrittenDate};
use super::value::{Entries, Object, SLOT_BYTES, Value};

/// The value of `field`, whose links are resolved from `origin`.
pub fn field(field: &Field, origin: Origin, cx: &Context<'_>) -> Outcome<Value> {
    cx.meter.read(field.value())?;

    match field.notation {
        Notation::Frontmatter => property(field, cx, &|text| string(text, origin, cx)),
        Notation::Inline => inline(field.value(), origin, cx),
    }
}

/// The value of a key that `fields` all have: a list if there are several.
pub fn pooled(fields: &[&Field], origin: Origin, cx: &Context<'_>) -> Outcome<Option<Value>> {
    match fields {
        [] => Ok(None),
        [only] => field(only, origin, cx).map(Some),
        _ => Value::list_of(fields, &cx.meter, |each| field(each, origin, cx)).map(Some),
    }
}

/// A property whose dates, durations and links stay strings.
pub fn unconverted(field: &Field, cx: &Context<'_>) -> Outcome<Value> {
    property(field, cx, &|text| Value::text(text, &cx.meter))
}

/// A string of a property or of a CSV file, which may wholly be a date, a duration or a link.
pub fn string(text: &str, origin: Origin, cx: &Context<'_>) -> Outcome<Value> {
    if let Some(written) = scan::whole(text, WrittenDate::scan) {
        Ok(date(&written, cx))
    } else if let Some(duration) = scan::whole(text, Duration::scan) {
        Value::duration(duration, &cx.meter)
    } else if let Some(target) = scan::whole(text, PackedLink::scan) {
        link(target, origin, cx)
    } else {
        Value::text(text, &cx.meter)
    }
}

type Strings<'a> = &'a dyn Fn(&str) -> Outcome<Value>;

fn property(field: &Field, cx: &Context<'_>, strings: Strings<'_>) -> Outcome<Value> {
    json(
        &serde_json::from_str(field.value()).unwrap_or_default(),
        cx,
        strings,
    )
}

fn json(value: &Json, cx: &Context<'_>, strings: Strings<'_>) -> Outcome<Value> {
    match value {
        Json::Null => Ok(Value::Null),
        Json::Bool(boolean) => Ok(Value::Boolean(*boolean)),
        Json::Number(number) => Ok(number.as_f64().map_or(Value::Null, Value::Number)),
        Json::String(text) => strings(text),
        Json::Array(items) => Value::list_of(items, &cx.meter, |item| json(item, cx, strings)),
        Json::Object(written) => {
            let mut entries = Entries::new();
            for (key, value) in written {
                cx.meter.allocate(key.len())?;
                entries.insert(key.as_str().into(), json(value, cx, strings)?);
            }
            Object::plain(entries, &cx.meter).map(Value::Object)
        }
    }
}

fn inline(text: &str, origin: Origin, cx: &Context<'_>) -> Outcome<Value> {
    if text.is_empty() {
        return Ok(Value::Null);
    }
    let mut rest = text;
    let mut items = Vec::new();

    while let Some(item) = inline_item(&mut rest, origin, cx)? {
        if rest.is_empty() && items.is_empty() {
            return Ok(item);
        }
        items.push(item);
        cx.meter.check_room(items.len() * SLOT_BYTES)?;
        if rest.is_empty() {
            return Value::list(items, &cx.meter);
        }

        match rest.trim_start().strip_prefix(',') {
            Some(after_comma) => rest = after_comma.trim_start(),
            None => break,
        }
    }
    Value::text(text, &cx.meter)
}

fn inline_item(rest: &mut &str, origin: Origin, cx: &Context<'_>) -> Outcome<Option<Value>> {
    let value = if let Some(written) = WrittenDate::scan(rest) {
        date(&written, cx)
    } else if let Some(duration) = Duration::scan(rest) {
        Value::duration(duration.normalized(), &cx.meter)?
    } else if let Some(string) = scan::string(rest) {
        Value::text(&string, &cx.meter)?
    } else if let Some(tag) = scan::tag(rest) {
        Value::text(tag, &cx.meter)?
    } else if let Some(target) = PackedLink::scan(rest) {
        link(target, origin, cx)?
    } else if let Some(boolean) = scan::boolean(rest) {
        Value::Boolean(boolean)
    } else if let Some(number) = scan::number(rest) {
        Value::Number(number)
    } else if scan::symbol(rest, "null") {
        Value::text("null", &cx.meter)?
    } else {
        return Ok(None);
    };
    Ok(Some(value))
}

fn date(written: &WrittenDate, cx: &Context<'_>) -> Value {
    written.date(cx.env.zone()).map_or(Value::Null, Value::Date)
}

fn link(target: PackedLink, origin: Origin, cx: &Context<'_>) -> Outcome<Value> {
    let target = Arc::new(target);

    Value::link(Link { target, origin }, &cx.meter)
}
