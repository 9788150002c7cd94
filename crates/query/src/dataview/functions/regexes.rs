//! Functions that take a regular expression.

use std::sync::Arc;

use super::call::Call;
use crate::dataview::fault::Outcome;
use crate::dataview::value::Value::{self, Null, Number, Text};
use crate::js::{Regex, number};

fn compile(call: &Call<'_>, source: &str) -> Outcome<Arc<Regex>> {
    call.cx.env.patterns.get(source, call.meter())
}

pub fn test(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [Text(source), Text(text)] => {
            let regex = compile(call, source)?;
            Ok(Value::Boolean(regex.is_match(text, call.meter())?))
        }
        [Null, _] | [_, Null] => Ok(Value::Boolean(false)),
        _ => call.mismatch(arguments),
    }
}

pub fn matches(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    match arguments {
        [Text(source), text] if !source.starts_with('^') && !source.ends_with('$') => {
            test(call, &[Text(format!("^{source}$").into()), text.clone()])
        }
        _ => test(call, arguments),
    }
}

pub fn replace(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let [Text(text), Text(source), Text(template)] = arguments else {
        return call.mismatch(arguments);
    };

    call.text(&compile(call, source)?.replace(text, template, call.meter())?)
}

pub fn split(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let (text, source, limit) = match arguments {
        [Text(text), Text(source)] => (text, source, usize::MAX),
        [Text(text), Text(source), Number(limit)] => (text, source, number::split_limit(*limit)),
        _ => return call.mismatch(arguments),
    };

    let mut parts = compile(call, source)?.split(text, call.meter())?;
    parts.truncate(limit);
    Value::texts(parts, call.meter())
}
