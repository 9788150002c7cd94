use notes::edit::property;
use notes::edit::property_type::PropertyType;
use notes::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use vault::Draft;
use vault::changes::{self, PropertyEdit, Scope};

use crate::framework::Tool;

/// Set, delete or rename one property, add or remove list items, or replace one value. All else stays as it is.
#[derive(Deserialize, JsonSchema)]
struct Args {
    path: Option<String>,
    /// Instead of path: a search query, or * for all notes (queries then follow a rename)
    #[serde(rename = "where")]
    query: Option<String>,
    /// a.b if nested
    key: String,
    /// For a list, a JSON array. For rename, the new key
    #[serde(default)]
    value: Value,
    /// Default: the type that the property has
    #[serde(rename = "type")]
    kind: Option<PropertyType>,
    #[serde(default)]
    action: Action,
    /// For replace: the value or item, in any case; a link with its brackets
    #[schemars(with = "Option<String>")]
    old: Option<Value>,
    /// Set or delete a key:: value field instead
    #[serde(default)]
    inline: bool,
}

// The plugin's actions, and those that it does not know.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    #[default]
    Set,
    Delete,
    Add,
    Remove,
    Rename,
    Replace,
}

pub fn tool() -> Tool {
    Tool::edit(plan)
}

fn plan(draft: &mut Draft<'_>, args: Args) -> Result<()> {
    let scope = Scope::new(args.path.as_deref(), args.query.as_deref())?;
    if args.value.is_null() && args.action != Action::Delete {
        bail!(
            Invalid,
            "`value` is missing; give it, or use the action delete"
        );
    }

    if args.old.is_some() != (args.action == Action::Replace) {
        bail!(
            Invalid,
            "`old` and the action replace go together; give both or neither"
        );
    }

    let action = match args.action {
        Action::Rename | Action::Replace if args.inline => bail!(
            Invalid,
            "an inline field can only be set or deleted; change it with str_replace_note"
        ),
        Action::Set | Action::Replace => property::Action::Set,
        Action::Delete => property::Action::Delete,
        Action::Add => property::Action::Add,
        Action::Remove => property::Action::Remove,
        Action::Rename => return rename(draft, scope, &args.key, &new_key(&args.value)?),
    };
    let edit = PropertyEdit {
        key: &args.key,
        action,
        value: args.value,
        kind: args.kind,
    };

    if let Some(old) = &args.old {
        let old = old.as_str().map_or_else(|| old.to_string(), str::to_owned);
        return changes::replace_value(draft, scope, &old, &edit);
    }
    if args.inline {
        return changes::set_field(draft, scope, &edit);
    }
    match scope {
        Scope::One(path) => {
            let note = changes::find_note(draft, path)?;
            changes::set_property(draft, &note, &edit)
        }
        Scope::Many(notes) => changes::set_property_where(draft, &notes, &edit),
    }
}

fn rename(draft: &mut Draft<'_>, scope: Scope<'_>, from: &str, to: &str) -> Result<()> {
    match scope {
        Scope::One(path) => {
            let note = changes::find_note(draft, path)?;
            changes::rename_property(draft, &note, from, to)
        }
        Scope::Many(notes) => changes::rename_property_where(draft, &notes, from, to),
    }
}

fn new_key(value: &Value) -> Result<String> {
    match value {
        Value::String(key) => Ok(key.clone()),
        Value::Number(key) => Ok(key.to_string()),
        _ => bail!(Invalid, "`value` is not a key; give the new key as text"),
    }
}
