//! Functions that make a value, or choose one.

use std::sync::Arc;

use super::call::Call;
use crate::dataview::fault::Outcome;
use crate::dataview::link::{Kind, Link, Origin, Parts};
use crate::dataview::operators;
use crate::dataview::text::text_form;
use crate::dataview::value::{ExternalLink, Value};

pub fn list(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    call.list(arguments.to_vec())
}

pub fn object(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let mut entries = Vec::new();

    for pair in arguments.chunks(2) {
        let [Value::Text(key), value] = pair else {
            return call.mismatch(arguments);
        };
        entries.push((Arc::clone(key), value.clone()));
    }
    Value::object(entries, call.meter())
}

pub fn type_of(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [value] => call.text(value.type_name()),
        _ => call.mismatch(arguments),
    }
}

pub fn string(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [value] => call.text(&text_form(value, call.cx)?),
        _ => call.mismatch(arguments),
    }
}

pub fn link(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let env = call.cx.env;
    let (mut parts, origin) = match arguments {
        [Value::Text(path), ..] => {
            let path = env.resolve(path).unwrap_or(path);
            (Parts::file(path), Origin::Resolved)
        }
        [Value::Link(link)] | [Value::Link(link), _] => (link.target.parts(), link.origin),
        _ => return call.mismatch(arguments),
    };

    match arguments {
        [_] | [_, Value::Null] => {}
        [_, Value::Text(display)] => parts.display = display,
        [_, Value::Text(display), Value::Boolean(embed)] => {
            parts.display = display;
            parts.embed = *embed;
        }
        _ => return call.mismatch(arguments),
    }
    Value::link(Link::new(parts, origin), call.meter())
}

pub fn embed(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let (link, embed) = match arguments {
        [Value::Link(link)] => (link, true),
        [Value::Link(link), Value::Boolean(embed)] => (link, *embed),
        _ => return call.mismatch(arguments),
    };
    let parts = Parts {
        embed,
        ..link.target.parts()
    };

    Value::link(Link::new(parts, link.origin), call.meter())
}

pub fn external_link(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let (url, display) = match arguments {
        [Value::Text(url)] | [Value::Text(url), Value::Null] => (url, url),
        [Value::Text(url), Value::Text(display)] => (url, display),
        _ => return call.mismatch(arguments),
    };

    Ok(Value::ExternalLink(Arc::new(ExternalLink {
        url: Arc::clone(url),
        display: Arc::clone(display),
    })))
}

pub fn meta(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let [Value::Link(link)] = arguments else {
        return call.mismatch(arguments);
    };
    let parts = call.cx.env.stored(link);
    let kind = match parts.kind {
        Kind::Block => "block",
        Kind::File => "file",
        Kind::Header => "header",
    };
    let unless_empty = |text: &str| match text {
        "" => Ok(Value::Null),
        _ => call.text(text),
    };

    let entries = [
        ("display", unless_empty(parts.display)?),
        ("embed", Value::Boolean(parts.embed)),
        ("path", call.text(parts.path)?),
        ("subpath", unless_empty(parts.subpath)?),
        ("type", call.text(kind)?),
    ];
    Value::object(entries, call.meter())
}

pub fn extract(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let [owner, keys @ ..] = arguments else {
        return call.mismatch(arguments);
    };
    let mut entries = Vec::new();

    for key in keys {
        let Value::Text(key) = key else {
            return call.mismatch(arguments);
        };
        entries.push((Arc::clone(key), operators::member(owner, key, call.cx)?));
    }
    Value::object(entries, call.meter())
}

pub fn default(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [Value::Null, value] | [value, _] => Ok(value.clone()),
        _ => call.mismatch(arguments),
    }
}

pub fn choice(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [test, chosen, _] if test.is_truthy() => Ok(chosen.clone()),
        [_, _, otherwise] => Ok(otherwise.clone()),
        _ => call.mismatch(arguments),
    }
}
