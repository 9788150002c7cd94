//! What operations on Bases' values are expected to take: work in nanoseconds, and memory in bytes.

use notes::Properties;
use notes::summary::Summary;
use serde_json::Value as Json;

use super::expr::{Function, Method};
use super::value::{ITEM_WEIGHT, Value};
use crate::meter;

/// Handling one value, which is mostly cloned.
const STEP: usize = 3 * meter::cost::STEP;
/// Looking up where a link leads.
const RESOLVING: usize = 300;
/// Telling whether text in square brackets is a link, which takes the Markdown parser.
const PARSING_LINK: usize = 2000;

const PER_ASCII_BYTE: usize = 8;
/// Folding and normalising are slower outside ASCII.
const PER_OTHER_BYTE: usize = 40;
/// A token such as `l` stands for a whole format.
const PER_DATE_FORMAT_BYTE: usize = 1000;

/// Folding or parsing `text` once.
pub(super) fn of_text(text: &str) -> usize {
    let per_byte = if text.is_ascii() {
        PER_ASCII_BYTE
    } else {
        PER_OTHER_BYTE
    };
    let parsing = if text.starts_with("[[") {
        PARSING_LINK
    } else {
        0
    };

    STEP + parsing + text.len() * per_byte
}

pub(super) fn of_link(target: &str) -> usize {
    RESOLVING + of_text(target)
}

/// Spelling `value` out or comparing it, once.
pub(super) fn of_value(value: &Value) -> usize {
    match value {
        Value::Text(text) | Value::Tag(text) | Value::File(text) => of_text(text),
        Value::Link(link) => of_link(&link.target) + link.label.as_ref().map_or(0, String::len),
        Value::List(items) => STEP + of_values(items),
        Value::Object(_) => STEP + value.weight() * PER_OTHER_BYTE,
        _ => STEP + value.weight() * PER_ASCII_BYTE,
    }
}

pub(super) fn of_values(values: &[Value]) -> usize {
    values.iter().map(of_value).sum()
}

/// Parsing a property, or making a value of it.
pub(super) fn of_json(json: &Json) -> usize {
    match json {
        Json::String(text) => of_text(text),
        Json::Array(items) => STEP + items.iter().map(of_json).sum::<usize>(),
        Json::Object(properties) => of_properties(properties),
        _ => STEP,
    }
}

pub(super) fn of_properties(properties: &Properties) -> usize {
    of_keys(properties) + properties.values().map(of_json).sum::<usize>()
}

/// Comparing a name with that of each property.
pub(super) fn of_keys(properties: &Properties) -> usize {
    STEP + properties.keys().map(|key| of_text(key)).sum::<usize>()
}

/// Comparing each of `wanted` with each of a file's tags.
pub(super) fn of_tag_search(summary: &Summary, wanted: &[Value]) -> usize {
    each_with_each(summary.tags.len(), of_tags(summary), wanted)
}

pub(super) fn of_tags(summary: &Summary) -> usize {
    summary.tags.iter().map(|tag| of_text(tag)).sum()
}

pub(super) fn of_function(function: Function, arguments: &[Value]) -> usize {
    match function {
        // It only copies, which is paid for in bytes.
        Function::List => 0,
        _ => of_values(arguments),
    }
}

/// A method pays by itself for running a regular expression, and for reading a file.
pub(super) fn of_method(receiver: &Value, method: Method, arguments: &[Value]) -> usize {
    let reading = of_value(receiver);
    let count = receiver.items().len();

    match method {
        Method::Contains | Method::ContainsAny | Method::ContainsAll => {
            each_with_each(count, reading, arguments)
        }
        Method::Sort => reading.saturating_mul(count.max(2).ilog2() as usize),
        Method::Format => {
            let length: usize = arguments.iter().map(Value::weight).sum();
            length.saturating_mul(PER_DATE_FORMAT_BYTE)
        }
        _ => reading + of_values(arguments),
    }
}

/// Comparing each of `wanted` with `count` values, which together take `reading` to read.
fn each_with_each(count: usize, reading: usize, wanted: &[Value]) -> usize {
    let wanted_count: usize = wanted.iter().map(|value| value.items().len()).sum();

    let reading_again = reading.saturating_mul(wanted_count);
    reading_again.saturating_add(of_values(wanted).saturating_mul(count))
}

/// The bytes that must be free before a method runs, since its result can be many times its input.
pub(super) fn growth(receiver: &Value, method: Method, arguments: &[Value]) -> usize {
    let factor = match (method, arguments) {
        (Method::Repeat, [count]) => count.as_number().unwrap_or(0.0) as usize,
        (Method::Join, [separator]) => {
            return separator.weight().saturating_mul(receiver.items().len());
        }
        (Method::Split, _) => ITEM_WEIGHT,
        _ => return 0,
    };
    factor.saturating_mul(receiver.weight())
}
