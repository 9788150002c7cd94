//! Changing the value of one property, in one note or in many.

use std::slice;

use notes::edit::property::{self, Action, Key};
use notes::edit::property_type::{PropertyType, typed};
use notes::parse::Frontmatter;
use notes::{Properties, Result, bail, path, tags};
use protocol::Switch;
use serde_json::Value;

use super::habit::{Dots, Habit};
use super::many::{NewText, edit_all};
use super::selection::Selection;
use super::spellings::Spellings;
use crate::draft::{Draft, FileText};
use crate::plan::{PropertyChange, Via};
use crate::policy::Writable;

/// What to do to a property.
pub struct PropertyEdit<'a> {
    /// The property's name, or `a.b` for one nested in another.
    pub key: &'a str,
    /// Whether to set or delete it, or to change its list.
    pub action: Action,
    /// As the caller sent it, which may be text that stands for a number or a list.
    pub value: Value,
    /// The type that the caller gave, which wins over the vault's.
    pub kind: Option<PropertyType>,
}

/// Changes the bytes of one property, and no others.
pub fn set_property(draft: &mut Draft<'_>, note: &Writable, edit: &PropertyEdit<'_>) -> Result<()> {
    let old = draft.text(note)?;
    let mut setter = Setter::new(draft, edit)?;

    // Sampling the other notes must wait for the index, which most edits can avoid.
    let properties = Frontmatter::parse(&old).properties();
    if current_value(&properties, edit.key).is_none() {
        setter.learn_habit(draft);
    }

    let new = setter.apply(&old)?;
    let spellings = setter.removed_spellings()?;
    spellings.collect(note.path(), &new.text);
    spellings.remark(draft);
    draft.replace(note, &old, &new.text, new.via)
}

/// As [`set_property`], in each selected note. Those that cannot take it are named in a remark.
pub fn set_property_where(
    draft: &mut Draft<'_>,
    selection: &Selection,
    edit: &PropertyEdit<'_>,
) -> Result<()> {
    let mut setter = Setter::new(draft, edit)?;
    setter.learn_habit(draft);
    // A value of the wrong type is the caller's mistake, so fail once and not for each note.
    setter.typed_value(None)?;

    let is_same = |note: &FileText| {
        setter
            .apply(&note.text)
            .is_ok_and(|new| new.text == *note.text)
    };
    let notes = selection.notes(draft, &|note| !is_same(note))?;

    let spellings = setter.removed_spellings()?;
    let edited = edit_all(draft, notes, |note| {
        let new = setter.apply(&note.text)?;
        spellings.collect(&note.path, &new.text);
        Ok(new)
    })?;
    edited.check_not_all_failed()?;
    edited.remark_on_failed(draft);
    spellings.remark(draft);
    Ok(())
}

/// A property edit, with the property's declared type and its usage in other notes.
struct Setter<'a> {
    edit: &'a PropertyEdit<'a>,
    /// The type that the value must fit.
    declared: Option<PropertyType>,
    habit: Habit,
}

impl<'a> Setter<'a> {
    fn new(draft: &Draft<'_>, edit: &'a PropertyEdit<'a>) -> Result<Setter<'a>> {
        // Some edits are planned as whole rewrites, which do not check the `frontmatter` switch.
        draft.reader.policy.check_switch(Switch::Frontmatter)?;

        let declared = match (edit.action, edit.kind) {
            (Action::Delete, _) => None,
            (Action::Add | Action::Remove, _) => Some(PropertyType::List),
            (Action::Set, Some(given)) => Some(given),
            (Action::Set, None) => draft.reader.parts.config.property_type(edit.key)?,
        };
        Ok(Setter {
            edit,
            declared,
            habit: Habit::default(),
        })
    }

    /// Samples the other notes, if the edit depends on their type for the key or on what a dot in
    /// the key means there.
    fn learn_habit(&mut self, draft: &Draft<'_>) {
        let can_make_key = matches!(self.edit.action, Action::Set | Action::Add);
        let is_open = self.declared.is_none() || self.edit.key.contains('.');
        if can_make_key && is_open {
            self.habit = Habit::of(draft, self.edit.key);
        }
    }

    fn apply(&self, text: &str) -> Result<NewText<'static>> {
        let PropertyEdit {
            key: name, action, ..
        } = *self.edit;
        let front = Frontmatter::parse(text);
        let properties = front.properties();

        let current = current_value(&properties, name);
        let value = self.typed_value(current)?;
        if name.eq_ignore_ascii_case("tags") && matches!(action, Action::Set | Action::Add) {
            check_new_tags(&value, current)?;
        }

        let key = self.key_among(&properties);
        let text = property::edit_at(text, &front, &key, action, &value)?;

        // Released versions of the plugin cannot edit nested keys, and confuse lists whose keys
        // differ only in case.
        let has_twins_to_confuse = action != Action::Set && has_twins(&properties, name);
        if key.is_nested() || has_twins_to_confuse {
            return Ok(NewText::whole(text));
        }
        let via = Via::Property(PropertyChange {
            key: name.to_owned(),
            action,
            value,
        });
        Ok(NewText {
            via,
            ..NewText::whole(text)
        })
    }

    /// Only the action that removes items looks for any.
    fn removed_spellings(&self) -> Result<Spellings<'a>> {
        let removed = match self.edit.action {
            Action::Remove => self.typed_value(None)?,
            _ => Value::Null,
        };
        Ok(Spellings::new(self.edit.key, &removed, &Value::Null))
    }

    fn key_among(&self, properties: &Properties) -> Key {
        let name = self.edit.key;
        match (Key::find(properties, name), self.habit.dots) {
            (Some(key), _) if key.value_in(properties).is_some() => key,
            // Obsidian cannot show a nested property, so none is made without a sign that it is meant.
            (_, Dots::PartOfName) | (None, Dots::Unknown) => Key::literal(name),
            (Some(new_in_parent), _) => new_in_parent,
            (None, Dots::Nesting) => Key::dotted(name),
        }
    }

    fn typed_value(&self, current: Option<&Value>) -> Result<Value> {
        let PropertyEdit {
            key, action, value, ..
        } = self.edit;
        if *action == Action::Delete {
            return Ok(Value::Null);
        }

        // Text is text already, unless it spells a list, which the caller then means.
        let example = self.habit.example.as_ref();
        let example = example.filter(|example| !(example.is_string() && value.is_string()));
        typed(key, value.clone(), self.declared, current.or(example))
    }
}

/// `None` if the property is missing or empty.
fn current_value<'a>(properties: &'a Properties, name: &str) -> Option<&'a Value> {
    let value = Key::find(properties, name)?.value_in(properties)?;
    (!value.is_null()).then_some(value)
}

/// Whether several keys are `name`, in different cases.
fn has_twins(properties: &Properties, name: &str) -> bool {
    let wanted = path::key(name);
    properties
        .keys()
        .filter(|key| path::key(key) == wanted)
        .count()
        > 1
}

/// Validates only the tags that are new. Existing ones may stay even if they are invalid.
pub(super) fn check_new_tags(value: &Value, current: Option<&Value>) -> Result<()> {
    let listed = current.map_or(&[][..], items_of);

    for item in items_of(value) {
        let name = item
            .as_str()
            .unwrap_or_default()
            .trim()
            .trim_start_matches('#');
        if !tags::is_valid(name) && !listed.contains(item) {
            bail!(
                Invalid,
                "{item} is not a tag; use letters, digits, _, - and /, with no spaces and not digits alone"
            );
        }
    }
    Ok(())
}

pub(super) fn items_of(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        single => slice::from_ref(single),
    }
}
