//! The methods of text.

use notes::text::head;

use super::slice::slice;
use crate::bases::expr::Method;
use crate::bases::value::Value;
use crate::js::{self, number};
use crate::meter::Meter;

pub(super) fn call(
    meter: &Meter<'_>,
    text: &str,
    method: Method,
    arguments: &[Value],
) -> Option<Value> {
    Some(match (method, arguments) {
        (Method::StartsWith, [prefix]) => Value::Bool(text.starts_with(&prefix.to_string())),
        (Method::EndsWith, [suffix]) => Value::Bool(text.ends_with(&suffix.to_string())),
        (Method::Split, [separator, rest @ ..]) => split(meter, text, separator, rest.first())?,
        (Method::Replace, [Value::Regex(pattern), new]) => {
            Value::Text(pattern.replace(text, &new.to_string(), meter).ok()?)
        }
        (Method::Replace, [old, new]) => {
            let replaced = js::replace_all(text, &old.to_string(), &new.to_string(), meter);
            Value::Text(replaced.ok()?)
        }
        _ => Value::Text(transform(text, method, arguments)?),
    })
}

/// The methods that give text again.
fn transform(text: &str, method: Method, arguments: &[Value]) -> Option<String> {
    Some(match (method, arguments) {
        (Method::Lower, []) => text.to_lowercase(),
        (Method::Upper, []) => text.to_uppercase(),
        (Method::Title, []) => title_case(text),
        (Method::Trim, []) => text.trim().to_owned(),
        (Method::Repeat, [count]) => text.repeat(count.as_number()? as usize),
        (Method::Reverse, []) => text.chars().rev().collect(),
        (Method::Slice, bounds) => {
            // As in `length`, an emoji counts twice.
            let units: Vec<u16> = text.encode_utf16().collect();
            String::from_utf16_lossy(slice(&units, bounds)?)
        }
        _ => return None,
    })
}

fn split(meter: &Meter<'_>, text: &str, separator: &Value, limit: Option<&Value>) -> Option<Value> {
    let mut parts: Vec<Value> = match separator {
        Value::Regex(pattern) => {
            let parts = pattern.split(text, meter).ok()?;
            parts.into_iter().map(Value::from).collect()
        }
        _ if separator.is_empty() => text.chars().map(|c| Value::Text(c.into())).collect(),
        _ => {
            let separator = separator.to_string();
            text.split(&separator).map(Value::from).collect()
        }
    };

    if let Some(limit) = limit.and_then(Value::as_number) {
        parts.truncate(number::split_limit(limit));
    }
    Some(Value::List(parts))
}

fn title_case(text: &str) -> String {
    let mut titled = String::new();
    for word in text.split_inclusive(char::is_whitespace) {
        let initial = head(word, 1);
        titled.push_str(&initial.to_uppercase());
        titled.push_str(&word[initial.len()..]);
    }
    titled
}
