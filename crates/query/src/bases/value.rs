//! The values that Bases expressions work with.

use std::collections::HashSet;
use std::sync::Arc;
use std::{fmt, slice};

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use notes::edit::property_type::is_date;
use serde_json::Value as Json;

use super::duration::Duration;
use crate::js::{Regex, number};

const DATE_LENGTH: usize = "YYYY-MM-DD".len();
/// About the bytes that a list takes for an item, beside the item's own.
pub(super) const ITEM_WEIGHT: usize = 16;

#[derive(Clone)]
pub(super) enum Value {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    /// A tag without `#`, which equals its name written either way.
    Tag(String),
    Date(ZonedDateTime, Precision),
    Duration(Duration),
    List(Vec<Value>),
    Object(Vec<(String, Value)>),
    Link(Link),
    /// A file, by its path.
    File(String),
    Regex(Arc<Regex>),
}

/// Whether a date has a time of day.
#[derive(Clone, Copy)]
pub(super) enum Precision {
    Day,
    Time,
}

#[derive(Clone)]
pub(super) struct Link {
    pub target: String,
    pub label: Option<String>,
    /// The path of the file from which the target is looked up.
    pub source: String,
}

impl Link {
    pub fn new(target: &str, source: &str) -> Link {
        Link {
            target: target.to_owned(),
            label: None,
            source: source.to_owned(),
        }
    }

    /// A link that reaches the file at `path` from anywhere.
    pub fn to_file(path: &str, label: Option<String>) -> Link {
        Link {
            label,
            ..Link::new(path, "")
        }
    }

    /// Reads text that is one wikilink and nothing else.
    pub fn wikilink(text: &str, source: &str) -> Option<Link> {
        if !text.starts_with("[[") {
            return None;
        }

        let parsed = notes::links::Link::parse_whole(text)?;
        Some(Link {
            target: parsed.target(),
            label: parsed.label,
            source: source.to_owned(),
        })
    }

    /// Reads a wikilink, or takes other text as the target.
    pub fn of_text(text: &str, source: &str) -> Link {
        Link::wikilink(text, source).unwrap_or_else(|| Link::new(text, source))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.to_owned())
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Value {
        Value::List(items.into_iter().collect())
    }
}

impl Value {
    /// A property of the note at `source`. Text that spells a date or a wikilink becomes one.
    pub fn of_property(json: &Json, source: &str, zone: &TimeZone) -> Value {
        let nested = |json| Value::of_property(json, source, zone);

        match json {
            Json::Null => Value::Null,
            Json::Bool(value) => Value::Bool(*value),
            Json::Number(number) => number.as_f64().map_or(Value::Null, Value::Number),
            Json::String(text) => match Link::wikilink(text, source) {
                Some(link) => Value::Link(link),
                None => Value::date(text, zone).unwrap_or_else(|| text.as_str().into()),
            },
            Json::Array(items) => items.iter().map(nested).collect(),
            Json::Object(map) => {
                let entries = map.iter().map(|(key, json)| (key.clone(), nested(json)));
                Value::Object(entries.collect())
            }
        }
    }

    /// Reads `2026-08-03`, perhaps with a time. Without an offset it is a date in `zone`.
    pub fn date(text: &str, zone: &TimeZone) -> Option<Value> {
        if !is_date(text.get(..DATE_LENGTH)?) {
            return None;
        }

        let time = match text.parse::<Timestamp>() {
            Ok(instant) => instant.to_zoned_datetime(zone.clone()),
            Err(_) => {
                let local: DateTime = text.parse().ok()?;
                local.to_zoned_datetime(zone.clone()).ok()?
            }
        };
        let precision = if text.len() > DATE_LENGTH {
            Precision::Time
        } else {
            Precision::Day
        };
        Some(Value::Date(time, precision))
    }

    /// The date of `time`, without its time of day.
    pub fn day_of(time: &ZonedDateTime) -> Option<Value> {
        Some(Value::Date(time.start_of_day().ok()?, Precision::Day))
    }

    /// A list without repeats. Obsidian tells items apart by their text, so two links to one note
    /// can both stay.
    pub fn unique(mut items: Vec<Value>) -> Value {
        let mut seen = HashSet::new();
        items.retain(|item| seen.insert((item.type_name(), item.to_string())));
        Value::List(items)
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::Text(_) | Value::Tag(_) => "string",
            Value::Date(..) => "date",
            Value::Duration(_) => "duration",
            Value::List(_) => "list",
            Value::Object(_) => "object",
            Value::Link(_) => "link",
            Value::File(_) => "file",
            Value::Regex(..) => "regexp",
        }
    }

    pub fn is_truthy(&self) -> bool {
        match self {
            Value::Bool(value) => *value,
            Value::Number(number) => *number != 0.0 && !number.is_nan(),
            other => !other.is_empty(),
        }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Value::Null => true,
            Value::Text(text) => text.is_empty(),
            Value::List(items) => items.is_empty(),
            Value::Object(entries) => entries.is_empty(),
            _ => false,
        }
    }

    /// About how many bytes the value takes, as it is or spelled out.
    pub fn weight(&self) -> usize {
        match self {
            Value::Text(text) | Value::Tag(text) | Value::File(text) => 1 + text.len(),
            Value::Date(..) | Value::Duration(_) => DATE_LENGTH,
            Value::Regex(pattern) => pattern.source().len(),
            Value::Link(link) => link.target.len() + link.label.as_ref().map_or(1, String::len),
            Value::List(items) => {
                let weights = items.iter().map(|item| ITEM_WEIGHT + item.weight());
                1 + weights.sum::<usize>()
            }
            Value::Object(entries) => {
                let weights = entries.iter().map(|(key, item)| key.len() + item.weight());
                entries.len() * ITEM_WEIGHT + weights.sum::<usize>()
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => 1,
        }
    }

    /// About how much memory it takes to keep the value.
    pub fn held_bytes(&self) -> usize {
        let inside = match self {
            Value::List(items) => items.iter().map(Value::held_bytes).sum(),
            other => other.weight(),
        };
        size_of::<Value>() + inside
    }

    /// How deeply lists are nested in the value.
    pub fn depth(&self) -> usize {
        match self {
            Value::List(items) => 1 + items.iter().map(Value::depth).max().unwrap_or(0),
            _ => 0,
        }
    }

    /// The items of a list. A single value counts as a list of one, and `null` as an empty one.
    pub fn items(&self) -> &[Value] {
        match self {
            Value::List(items) => items,
            Value::Null => &[],
            single => slice::from_ref(single),
        }
    }

    /// [`Value::items`], owned.
    pub fn into_list(self) -> Vec<Value> {
        match self {
            Value::List(items) => items,
            Value::Null => Vec::new(),
            single => vec![single],
        }
    }

    /// The value as a number. Dates and durations are in milliseconds.
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Value::Number(number) => Some(*number),
            Value::Bool(value) => Some(f64::from(u8::from(*value))),
            Value::Text(text) => {
                let number = text.trim().parse::<f64>().ok();
                number.filter(|number| number.is_finite())
            }
            Value::Date(time, _) => Some(time.timestamp().as_millisecond() as f64),
            Value::Duration(duration) => Some(duration.milliseconds()),
            _ => None,
        }
    }

    pub fn to_json(&self) -> Json {
        match self {
            Value::Null => Json::Null,
            Value::Bool(value) => (*value).into(),
            Value::Number(number) if is_exact_integer(*number) => (*number as i64).into(),
            Value::Number(number) => (*number).into(),
            Value::List(items) => items.iter().map(Value::to_json).collect(),
            Value::Object(entries) => entries
                .iter()
                .map(|(key, value)| (key.clone(), value.to_json()))
                .collect(),
            other => other.to_string().into(),
        }
    }
}

fn is_exact_integer(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() <= number::MAX_EXACT
}

/// The text of each item, with `separator` between them.
pub(super) fn join(items: &[Value], separator: &str) -> String {
    let texts: Vec<String> = items.iter().map(Value::to_string).collect();
    texts.join(separator)
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Null => Ok(()),
            Value::Bool(value) => write!(f, "{value}"),
            Value::Number(value) => f.write_str(&number::text(*value)),
            Value::Text(text) | Value::File(text) => f.write_str(text),
            Value::Tag(name) => write!(f, "#{name}"),
            Value::Date(time, Precision::Time) => write!(f, "{:.0}", time.datetime()),
            Value::Date(time, Precision::Day) => write!(f, "{}", time.date()),
            Value::Duration(duration) => write!(f, "{duration}"),
            Value::List(items) => f.write_str(&join(items, ", ")),
            Value::Object(_) => write!(f, "{}", self.to_json()),
            Value::Link(link) => write!(f, "{link}"),
            Value::Regex(pattern) => write!(f, "{pattern}"),
        }
    }
}

impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.label {
            Some(label) => write!(f, "[[{}|{label}]]", self.target),
            None => write!(f, "[[{}]]", self.target),
        }
    }
}
