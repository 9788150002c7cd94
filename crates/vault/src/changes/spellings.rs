//! The spellings of a property's value that an edit leaves, though `search_meta` counts them as that value.

use std::collections::{BTreeMap, BTreeSet};

use notes::edit::property::Key;
use notes::links::comparable;
use notes::parse::Frontmatter;
use notes::path::VaultPath;
use notes::text::listing;
use parking_lot::Mutex;
use serde_json::Value;

use super::property::items_of;
use crate::draft::Draft;

pub(super) struct Spellings<'a> {
    key: &'a str,
    /// The values that were to go, each as [`comparable`] gives it.
    unwanted: Vec<String>,
    /// The values that were to come, as they are written.
    wanted: Vec<String>,
    /// The notes that still have each spelling.
    left: Mutex<BTreeMap<String, BTreeSet<VaultPath>>>,
}

impl<'a> Spellings<'a> {
    pub fn new(key: &'a str, unwanted: &Value, wanted: &Value) -> Spellings<'a> {
        let texts = |value| items_of(value).iter().filter_map(text_of);
        Spellings {
            key,
            unwanted: texts(unwanted).map(|text| comparable(&text)).collect(),
            wanted: texts(wanted).collect(),
            left: Mutex::default(),
        }
    }

    /// Notes those that the edited `text` still has.
    pub fn collect(&self, path: &VaultPath, text: &str) {
        if self.unwanted.is_empty() {
            return;
        }
        let properties = Frontmatter::parse(text).properties();
        let value = Key::find(&properties, self.key).and_then(|key| key.value_in(&properties));

        for item in value.into_iter().flat_map(items_of).filter_map(text_of) {
            if self.unwanted.contains(&comparable(&item)) && !self.wanted.contains(&item) {
                self.left
                    .lock()
                    .entry(item)
                    .or_default()
                    .insert(path.clone());
            }
        }
    }

    /// Tells the caller of them. Gives whether there are any.
    pub fn remark(self, draft: &mut Draft<'_>) -> bool {
        let left = self.left.into_inner();
        for (spelling, paths) in &left {
            draft.remark(format!(
                "{:?} still has {spelling:?} in {}; to change that too, give it as it is written",
                self.key,
                listing(paths)
            ));
        }
        !left.is_empty()
    }
}

/// An item's text. YAML reads a link that lacks its quotes as a list in a list.
pub(super) fn text_of(item: &Value) -> Option<String> {
    let Value::Array(inner) = item else {
        return item.as_str().map(str::to_owned);
    };
    match &inner[..] {
        [Value::String(name)] => Some(format!("[[{name}]]")),
        [list @ Value::Array(_)] => text_of(list),
        _ => None,
    }
}
