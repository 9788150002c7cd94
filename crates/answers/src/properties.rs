//! How often each property, and each value of one, is used.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use notes::Result;
use notes::edit::property_type::is_date;
use notes::fold::fold;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::Value;
use vault::{Folder, Reader};

use crate::included::included;
use crate::metadata::{self, Filter, Property, WantedKey, comparable};

const MAX_SPELLINGS: usize = 20;

/// A property, with the number of notes that have it.
#[derive(Serialize)]
pub struct KeyCount {
    pub(crate) key: String,
    count: usize,
    /// The type that most of its values have.
    #[serde(rename = "type")]
    pub(crate) kind: &'static str,
}

/// A value, with the number of notes that have it or list it.
#[derive(Serialize)]
pub struct ValueCount {
    value: Value,
    count: usize,
    /// The ways in which it is written, if there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    spellings: Vec<Value>,
}

/// The properties of the notes that pass `filter`, most used first. Keys that differ in case are one.
pub fn key_counts(
    reader: &Reader<'_>,
    filter: &Filter<'_>,
    folder: &Folder,
) -> Result<Vec<KeyCount>> {
    let mut keys = Tally::default();
    let mut kinds: HashMap<String, Tally<&'static str>> = HashMap::new();

    for properties in properties_of(reader, filter, folder)? {
        let mut seen = HashSet::new();
        for Property { key, value, .. } in properties {
            let folded = fold(&key);
            if let Some(kind) = kind_of(&value) {
                kinds
                    .entry(folded.clone())
                    .or_default()
                    .add(kind.to_owned(), kind);
            }
            if seen.insert(folded.clone()) {
                keys.add(folded, key);
            }
        }
    }

    let describe = |(key, count): (String, usize)| {
        let most_used = kinds
            .remove(&fold(&key))
            .and_then(|kinds| kinds.most_used_first().next());
        KeyCount {
            kind: most_used.map_or("text", |(kind, _)| kind),
            key,
            count,
        }
    };
    Ok(keys.most_used_first().map(describe).collect())
}

/// The values of the property `key` in the notes that pass `filter`, most used first.
pub fn value_counts(
    reader: &Reader<'_>,
    key: &str,
    filter: &Filter<'_>,
    folder: &Folder,
) -> Result<Vec<ValueCount>> {
    let key = WantedKey::new(key);
    let mut values = Tally::default();
    let mut spellings: HashMap<String, Vec<Value>> = HashMap::new();

    for properties in properties_of(reader, filter, folder)? {
        let own = properties
            .into_iter()
            .filter(|property| key.names(property));
        let mut seen = HashSet::new();
        for value in own.flat_map(|property| items_of(property.value)) {
            let compared = compared_form(&value);
            let known = spellings.entry(compared.clone()).or_default();
            if known.len() < MAX_SPELLINGS && !known.contains(&value) {
                known.push(value.clone());
            }
            if seen.insert(compared.clone()) {
                values.add(compared, value);
            }
        }
    }

    let describe = |(value, count)| {
        let several = spellings
            .remove(&compared_form(&value))
            .filter(|all| all.len() > 1);
        ValueCount {
            value,
            count,
            spellings: several.unwrap_or_default(),
        }
    };
    Ok(values.most_used_first().map(describe).collect())
}

fn compared_form(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), comparable)
}

fn properties_of(
    reader: &Reader<'_>,
    filter: &Filter<'_>,
    folder: &Folder,
) -> Result<Vec<Vec<Property>>> {
    let entries: Vec<_> = if filter.is_empty() {
        included(reader, folder)?.collect()
    } else {
        metadata::find(reader, filter, folder)?
            .into_iter()
            .map(|found| found.entry)
            .collect()
    };

    let all = entries
        .into_par_iter()
        .map(|entry| filter.properties_of(entry));
    Ok(all.filter(|properties| !properties.is_empty()).collect())
}

fn items_of(value: Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items,
        single => vec![single],
    }
}

/// In the words of `set_frontmatter`'s `type`. An empty value has none.
fn kind_of(value: &Value) -> Option<&'static str> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(_) => "checkbox",
        Value::Number(_) => "number",
        Value::Array(_) => "list",
        Value::Object(_) => "object",
        Value::String(text) if is_date(text) => "date",
        Value::String(text) if text.split_once('T').is_some_and(|(day, _)| is_date(day)) => {
            "datetime"
        }
        Value::String(_) => "text",
    })
}

/// Counts values by their folded form, and keeps the first spelling of each.
struct Tally<T>(HashMap<String, (T, usize)>);

impl<T> Default for Tally<T> {
    fn default() -> Tally<T> {
        Tally(HashMap::new())
    }
}

impl<T> Tally<T> {
    fn add(&mut self, compared: String, spelled: T) {
        let (_, count) = self.0.entry(compared).or_insert((spelled, 0));
        *count += 1;
    }

    fn most_used_first(self) -> impl Iterator<Item = (T, usize)> {
        let mut all = Vec::from_iter(self.0);
        all.sort_by_cached_key(|(compared, (_, count))| (Reverse(*count), compared.clone()));
        all.into_iter().map(|(_, counted)| counted)
    }
}
