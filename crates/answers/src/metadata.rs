//! Notes by their tags and properties.

use notes::fields::canonical;
use notes::fold::fold;
pub(crate) use notes::links::comparable;
use notes::{Result, bail};
use rayon::prelude::*;
use serde_json::Value;
use vault::{Entry, Folder, Reader};

use crate::fields::inline_fields;
use crate::included::included;

/// What a note must have. At least one must be given.
#[derive(Default)]
pub struct Filter<'a> {
    /// This tag, or one nested in it.
    pub tag: Option<&'a str>,
    /// A property of this name.
    pub key: Option<&'a str>,
    /// A property that is this value, or lists it.
    pub value: Option<&'a str>,
    /// Whether `key:: value` fields count as properties.
    pub inline: bool,
}

impl Filter<'_> {
    pub(crate) fn is_empty(&self) -> bool {
        self.tag.is_none() && self.key.is_none() && self.value.is_none()
    }

    /// A note's properties, and then its inline fields if those count.
    pub(crate) fn properties_of(&self, entry: &Entry) -> Vec<Property> {
        let mut all = Vec::new();
        for (key, value) in entry.summary().properties() {
            all.push(Property {
                key,
                value,
                is_inline: false,
            });
        }

        if self.inline {
            for (key, value) in inline_fields(entry) {
                all.push(Property {
                    key,
                    value,
                    is_inline: true,
                });
            }
        }
        all
    }
}

/// A note that passed a filter.
pub struct Match<'a> {
    /// The note.
    pub entry: &'a Entry,
    /// The property that matched, if the filter asked for one.
    pub property: Option<Property>,
}

/// One key of a note, with its value.
pub struct Property {
    /// As the note spells it.
    pub key: String,
    /// A list, if the key has several.
    pub value: Value,
    /// Whether it is a `key:: value` field in the body.
    pub is_inline: bool,
}

/// A key, in the forms in which it is compared.
pub(crate) struct WantedKey {
    folded: String,
    canonical: String,
}

impl WantedKey {
    pub fn new(key: &str) -> WantedKey {
        WantedKey {
            folded: fold(key),
            canonical: canonical(key),
        }
    }

    /// Whether `property` has this key. An inline field also matches by Dataview's simplified key.
    pub fn names(&self, property: &Property) -> bool {
        let has_second_name = property.is_inline && !self.canonical.is_empty();

        fold(&property.key) == self.folded
            || (has_second_name && canonical(&property.key) == self.canonical)
    }
}

/// The notes below `folder` that pass `filter`, in order of path.
pub fn find<'a>(
    reader: &'a Reader<'_>,
    filter: &Filter<'_>,
    folder: &Folder,
) -> Result<Vec<Match<'a>>> {
    let wants_property = filter.key.is_some() || filter.value.is_some();
    if filter.is_empty() {
        bail!(
            Invalid,
            "there is nothing to look for; give `tag`, `key` or `value`"
        );
    }

    let wanted = WantedProperty {
        key: filter.key.map(WantedKey::new),
        value: filter.value.map(comparable),
    };
    let matches = |entry: &'a Entry| {
        if filter.tag.is_some_and(|tag| !entry.summary().has_tag(tag)) {
            return None;
        }
        let property = if wants_property {
            let all = filter.properties_of(entry);
            Some(all.into_iter().find(|it| wanted.is_met_by(it))?)
        } else {
            None
        };
        Some(Match { entry, property })
    };
    Ok(included(reader, folder)?.filter_map(matches).collect())
}

/// A key and a value in the forms in which they are compared.
struct WantedProperty {
    key: Option<WantedKey>,
    value: Option<String>,
}

impl WantedProperty {
    fn is_met_by(&self, property: &Property) -> bool {
        self.key.as_ref().is_none_or(|key| key.names(property))
            && self
                .value
                .as_ref()
                .is_none_or(|value| holds(&property.value, value))
    }
}

fn holds(value: &Value, wanted: &str) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| holds(item, wanted)),
        Value::String(text) => comparable(text) == wanted,
        Value::Number(number) => wanted.parse().ok() == number.as_f64(),
        other => wanted.parse::<Value>().is_ok_and(|wanted| wanted == *other),
    }
}
