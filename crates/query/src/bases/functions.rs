//! The global functions of Bases. `if` is left to the evaluator, since it skips an argument.

use std::hash::{BuildHasher, RandomState};

use notes::text::listing;
use notes::{Result, error};

use super::context::Context;
use super::cost;
use super::duration::Duration;
use super::expr::Function;
use super::rank::Rank;
use super::value::{Link, Precision, Value};

/// `&` is first, so that the other entities are not escaped again.
const HTML_ENTITIES: [(char, &str); 5] = [
    ('&', "&amp;"),
    ('<', "&lt;"),
    ('>', "&gt;"),
    ('"', "&quot;"),
    ('\'', "&#39;"),
];

pub(super) fn call(
    context: &Context<'_>,
    function: Function,
    arguments: &[Value],
) -> Result<Value> {
    context
        .meter
        .spend(cost::of_function(function, arguments))?;

    try_call(context, function, arguments).ok_or_else(|| {
        let given = listing(arguments.iter().map(Value::to_json));
        error!(
            Invalid,
            "{function}() cannot take these arguments: {given}; \
             correct the expression or the property"
        )
    })
}

/// `None` if the function cannot take these arguments.
fn try_call(context: &Context<'_>, function: Function, arguments: &[Value]) -> Option<Value> {
    let now = context.world.now();
    let present = arguments.iter().filter(|argument| !argument.is_empty());

    Some(match (function, arguments) {
        (Function::Now, []) => Value::Date(now.clone(), Precision::Time),
        (Function::Today, []) => Value::day_of(now)?,
        (Function::Random, []) => Value::Number(random()),
        (Function::List, [single]) => Value::List(single.clone().into_list()),
        (Function::List, several) => Value::List(several.to_vec()),
        (Function::Min, _) => or_null(present.min_by_key(|value| Rank::of(value))),
        (Function::Max, _) => or_null(present.max_by_key(|value| Rank::of(value))),
        (Function::Html, [text]) => Value::Text(text.to_string()),
        (Function::EscapeHtml, [text]) => Value::Text(escape_html(text.to_string())),
        (Function::Html | Function::EscapeHtml, _) => return None,

        // The remaining functions give null for a missing property.
        (_, [first, ..]) if first.is_empty() => Value::Null,
        (Function::Date, [date @ Value::Date(..)]) => date.clone(),
        (Function::Date, [text]) => date(context, &text.to_string())?,
        (Function::Duration, [duration @ Value::Duration(_)]) => duration.clone(),
        (Function::Duration, [text]) => Value::Duration(Duration::parse(&text.to_string())?),
        (Function::Number, [value]) => Value::Number(value.as_number()?),
        (Function::Link, [target, rest @ ..]) => link(context, target, rest.first()),
        (Function::File, [target]) => context.file_of(target),
        (Function::Image, [Value::Link(link)]) => Value::Text(format!("!{link}")),
        (Function::Image, [address]) => Value::Text(format!("![]({address})")),
        (Function::Icon, [name]) => Value::Text(name.to_string()),
        _ => return None,
    })
}

fn or_null(value: Option<&Value>) -> Value {
    value.cloned().unwrap_or(Value::Null)
}

/// A number from 0 up to 1. Each `RandomState` has keys of its own, and so hashes differently.
fn random() -> f64 {
    let bits = RandomState::new().hash_one(0) >> (u64::BITS - f64::MANTISSA_DIGITS);
    bits as f64 / (1u64 << f64::MANTISSA_DIGITS) as f64
}

/// Reads a date, which may be written as a link to a daily note.
fn date(context: &Context<'_>, text: &str) -> Option<Value> {
    Value::date(text.trim_matches(['[', ']', ' ']), context.zone())
}

fn link(context: &Context<'_>, target: &Value, label: Option<&Value>) -> Value {
    let mut link = Link::of_text(&target.to_string(), context.path);
    if let Some(label) = label {
        link.label = Some(label.to_string());
    }
    Value::Link(link)
}

fn escape_html(mut text: String) -> String {
    for (character, entity) in HTML_ENTITIES {
        text = text.replace(character, entity);
    }
    text
}
