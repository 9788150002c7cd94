//! Obsidian's property types, and fitting a caller's value to one.

use serde::Deserialize;
use serde_json::{Number, Value};

pub use crate::date::is_date;
use crate::date::is_datetime;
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
