//! Edits the strings of a base in place, and checks that nothing else has changed.

use notes::text::{splice, without_bom};
use notes::yaml::{self, Node, Shape};
use notes::{Error, Properties, Result, bail, error};
use serde_json::Value as Json;

use super::Edit;
use super::role::StringRole;
use super::scalar::{Scalar, Surroundings};

/// Says how to change a string, given its role in the base.
pub(super) trait Editor {
    fn edits(&mut self, role: StringRole, text: &str) -> Vec<Edit>;
}

pub(super) fn rewrite(source: &str, editor: &mut impl Editor) -> Result<String> {
    let Some(root) = parse(source)? else {
        return Ok(source.to_owned());
    };
    let meant = edited(root.to_value(), StringRole::Base, editor)?;

    let mut walk = Walk {
        source,
        editor,
        edits: Vec::new(),
    };
    walk.node(&root, StringRole::Base, Surroundings::Block)?;
    let rewritten = splice(source, walk.edits);

    // An alias, for one, can carry an edit to a place where the string means something else.
    match parse(&rewritten) {
        Ok(Some(root)) if root.to_value() == meant => Ok(rewritten),
        _ => Err(meaning_would_change()),
    }
}

fn parse(source: &str) -> Result<Option<Node>> {
    let start = source.len() - without_bom(source).len();
    yaml::parse(source, start..source.len())
}

fn meaning_would_change() -> Error {
    error!(
        Invalid,
        "the base cannot take the new name without another change of meaning; edit it as text"
    )
}

/// What the YAML must read as afterwards.
fn edited(value: Json, role: StringRole, editor: &mut impl Editor) -> Result<Json> {
    match value {
        Json::String(text) => Ok(splice(&text, editor.edits(role, &text)).into()),
        Json::Array(items) => {
            let items = items.into_iter();
            items.map(|item| edited(item, role, editor)).collect()
        }
        Json::Object(entries) => {
            let mut new_entries = Properties::new();
            for (key, value) in entries {
                let new_key = splice(&key, editor.edits(role.of_keys(), &key));
                if new_entries.contains_key(&new_key) {
                    bail!(
                        Invalid,
                        "the base would have the key {new_key:?} twice; remove that one first"
                    );
                }
                new_entries.insert(new_key, edited(value, role.of_value(&key), editor)?);
            }
            Ok(new_entries.into())
        }
        other => Ok(other),
    }
}

/// Gathers the edits of the source.
struct Walk<'a, E> {
    source: &'a str,
    editor: &'a mut E,
    edits: Vec<Edit>,
}

impl<E: Editor> Walk<'_, E> {
    fn node(&mut self, node: &Node, role: StringRole, outer: Surroundings) -> Result<()> {
        let surroundings = match node.shape {
            Shape::List { flow: true, .. } | Shape::Map { flow: true, .. } => Surroundings::Flow,
            _ => outer,
        };

        match &node.shape {
            Shape::Scalar(Json::String(value), _) => {
                let scalar = Scalar {
                    value,
                    span: node.span.clone(),
                    surroundings,
                };
                self.scalar(scalar, role)?;
            }
            Shape::List { items, .. } => {
                for item in items {
                    self.node(item, role, surroundings)?;
                }
            }
            Shape::Map { entries, .. } => {
                for entry in entries {
                    let key = Scalar {
                        value: &entry.key,
                        span: entry.key_span.clone(),
                        surroundings,
                    };
                    self.scalar(key, role.of_keys())?;
                    self.node(&entry.value, role.of_value(&entry.key), surroundings)?;
                }
            }
            Shape::Scalar(..) | Shape::Alias(_) => {}
        }
        Ok(())
    }

    fn scalar(&mut self, scalar: Scalar<'_>, role: StringRole) -> Result<()> {
        let edits = self.editor.edits(role, scalar.value);
        if edits.is_empty() {
            return Ok(());
        }

        let respelled = scalar.respelled(self.source, &edits);
        let respelled = respelled.ok_or_else(meaning_would_change)?;
        self.edits.push((scalar.span, respelled));
        Ok(())
    }
}
