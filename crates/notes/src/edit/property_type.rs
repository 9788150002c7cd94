//! Obsidian's property types, and fitting a caller's value to one.

use serde::Deserialize;
use serde_json::{Number, Value};

use crate::{Result, bail};

/// The properties that Obsidian always reads as lists.
const LIST_KEYS: [&str; 3] = ["tags", "aliases", "cssclasses"];

// The type of a property. The aliases are the names of list types in Obsidian's `types.json`.
#[allow(missing_docs, reason = "doc comments would enter the tools' schemas")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum PropertyType {
    Text,
    Number,
    Checkbox,
    Date,
    Datetime,
    #[serde(alias = "multitext", alias = "tags", alias = "aliases")]
    List,
}

/// `value` as the `declared` type, else as the type of `current` if it fits, else as it is.
pub fn typed(
    key: &str,
    value: Value,
    declared: Option<PropertyType>,
    current: Option<&Value>,
) -> Result<Value> {
    if let Some(required) = declared.or(PropertyType::of_key(key)) {
        let Some(fitted) = required.fit(&value) else {
            let name = format!("{required:?}").to_lowercase();
            bail!(
                Invalid,
                "{value} does not fit {key:?}, whose type is {name}; change the value or give `type`"
            );
        };
        return Ok(fitted);
    }

    if let Some(inferred) = current.and_then(PropertyType::of_value)
        && let Some(fitted) = inferred.fit(&value)
    {
        return Ok(fitted);
    }

    // The schema can give `value` only one type, so most clients send a list as a string.
    if let Value::String(text) = &value
        && let Ok(items) = serde_json::from_str::<Vec<String>>(text)
        && !items.is_empty()
    {
        return Ok(items.into());
    }
    Ok(value)
}

/// Whether the property holds a list, even where a note gives a single value.
pub(crate) fn is_list_key(key: &str) -> bool {
    LIST_KEYS.iter().any(|name| name.eq_ignore_ascii_case(key))
}

impl PropertyType {
    fn of_key(key: &str) -> Option<PropertyType> {
        is_list_key(key).then_some(Self::List)
    }

    fn of_value(value: &Value) -> Option<PropertyType> {
        match value {
            Value::Bool(_) => Some(Self::Checkbox),
            Value::Number(_) => Some(Self::Number),
            Value::String(_) => Some(Self::Text),
            Value::Array(_) => Some(Self::List),
            Value::Null | Value::Object(_) => None,
        }
    }

    /// `value` as this type, if nothing is lost by that.
    fn fit(self, value: &Value) -> Option<Value> {
        match (self, value) {
            _ if Self::of_value(value) == Some(self) => Some(value.clone()),
            (_, Value::String(text)) => self.read(text),
            (Self::Text, Value::Number(_) | Value::Bool(_)) => Some(value.to_string().into()),
            (Self::List, Value::Number(_) | Value::Bool(_)) => Some(vec![value.clone()].into()),
            _ => None,
        }
    }

    /// The value of this type that `text` spells.
    fn read(self, text: &str) -> Option<Value> {
        match self {
            Self::Text => Some(text.into()),
            Self::List => Some(Value::Array(read_list(text))),
            _ if text.is_empty() => Some(Value::Null),
            Self::Number => read_number(text).map(Value::Number),
            Self::Checkbox => text.trim().to_lowercase().parse().ok().map(Value::Bool),
            Self::Date if is_date(text) => Some(text.into()),
            Self::Datetime if is_datetime(text) => Some(text.into()),
            Self::Date | Self::Datetime => None,
        }
    }
}

/// The items of a JSON array. Any other text is one item.
fn read_list(text: &str) -> Vec<Value> {
    if text.is_empty() {
        return Vec::new();
    }

    // `[[2024]]` is a link, though it is also JSON.
    let is_link = text.starts_with("[[");
    match serde_json::from_str(text) {
        Ok(items) if !is_link => items,
        _ => vec![text.into()],
    }
}

/// JSON has no leading zeros, so `007` is never mistaken for 7.
fn read_number(text: &str) -> Option<Number> {
    let number: Number = text.trim().parse().ok()?;

    let is_rounded_integer = number.is_f64() && !text.contains(['.', 'e', 'E']);
    if is_rounded_integer {
        None
    } else {
        Some(number)
    }
}

/// Whether `text` is a real day, written `YYYY-MM-DD`.
pub fn is_date(text: &str) -> bool {
    let Some([year, month, day]) = numbers(text, '-', [4, 2, 2]) else {
        return false;
    };
    (1..=12).contains(&month) && (1..=days_in_month(year, month)).contains(&day)
}

fn days_in_month(year: u32, month: u32) -> u32 {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 if is_leap => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// Whether `text` is a day, with or without a time.
fn is_datetime(text: &str) -> bool {
    match text.split_once(['T', ' ']) {
        Some((date, time)) => is_date(date) && is_time(time),
        None => is_date(text),
    }
}

/// Whether `text` is `HH:MM` or `HH:MM:SS`, before any fraction or time zone.
fn is_time(text: &str) -> bool {
    let clock = text.split(['Z', '+', '-', '.']).next().unwrap_or(text);

    if let Some([hour, minute, second]) = numbers(clock, ':', [2, 2, 2]) {
        hour < 24 && minute < 60 && second < 60
    } else if let Some([hour, minute]) = numbers(clock, ':', [2, 2]) {
        hour < 24 && minute < 60
    } else {
        false
    }
}

/// The numbers in `text`, if they have exactly these widths.
fn numbers<const N: usize>(text: &str, separator: char, widths: [usize; N]) -> Option<[u32; N]> {
    let mut parts = text.split(separator);
    let mut numbers = [0; N];

    for (number, width) in numbers.iter_mut().zip(widths) {
        let part = parts.next()?;
        if part.len() != width || !part.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        *number = part.parse().ok()?;
    }

    if parts.next().is_some() {
        None
    } else {
        Some(numbers)
    }
}
