//! Making several spellings of a property's value one, and keeping the other items of its list.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use notes::Result;
use notes::edit::property::{self, Action, Key};
use notes::edit::property_type::typed;
use notes::fold::fold;
use notes::parse::Frontmatter;
use notes::path::VaultPath;
use protocol::Switch;
use serde_json::Value;

use super::find::find_note;
use super::many::{NewText, edit_all};
use super::property::{PropertyEdit, check_new_tags, items_of};
use super::selection::Scope;
use super::spellings::{Spellings, text_of};
use crate::draft::Draft;
use crate::plan::Via;

/// Puts `edit.value` in place of each value or list item that is `old`, in any letter case.
pub fn replace_value(
    draft: &mut Draft<'_>,
    scope: Scope<'_>,
    old: &str,
    edit: &PropertyEdit<'_>,
) -> Result<()> {
    draft.reader.policy.check_switch(Switch::Frontmatter)?;
    if edit.key.eq_ignore_ascii_case("tags") {
        check_new_tags(&typed(edit.key, edit.value.clone(), None, None)?, None)?;
    }
    let replacer = Replacer { old, edit };
    let new_value = typed("the value", edit.value.clone(), edit.kind, None)?;
    let spellings = Spellings::new(edit.key, &old.into(), &new_value);
    let has_found = AtomicBool::new(false);

    let replace = |path: &VaultPath, text: &str| {
        let new = replacer
            .apply(text)
            .inspect_err(|_| has_found.store(true, Relaxed))?;
        has_found.fetch_or(new.is_some(), Relaxed);

        let new = new.unwrap_or_else(|| text.to_owned());
        spellings.collect(path, &new);
        Ok(new)
    };
    match scope {
        Scope::One(name) => {
            let note = find_note(draft, name)?;
            let text = draft.text(&note)?;
            draft.replace(&note, &text, &replace(note.path(), &text)?, Via::Whole)?;
        }
        Scope::Many(selection) => {
            let notes = selection.notes(draft, &|note| {
                !matches!(replacer.apply(&note.text), Ok(None))
            })?;
            let edited = edit_all(draft, notes, |note| {
                replace(&note.path, &note.text).map(NewText::whole)
            })?;
            edited.check_not_all_failed()?;
            edited.remark_on_failed(draft);
        }
    }

    if !spellings.remark(draft) && !has_found.into_inner() {
        draft.remark(format!(
            "{old:?} is not a value of {:?} there; see search_meta with `counts`",
            edit.key
        ));
    }
    Ok(())
}

struct Replacer<'a> {
    old: &'a str,
    edit: &'a PropertyEdit<'a>,
}

impl Replacer<'_> {
    /// `None` if the note lacks the old value.
    fn apply(&self, text: &str) -> Result<Option<String>> {
        let front = Frontmatter::parse(text);
        if let Some(cause) = &front.error
            && fold(&text[..front.body_start]).contains(&fold(self.old.trim()))
        {
            return Err(cause.clone());
        }

        let properties = front.properties();
        let found = Key::find(&properties, self.edit.key)
            .and_then(|key| Some((key.value_in(&properties)?, key)));
        let Some((current, key)) = found else {
            return Ok(None);
        };

        let old = self.comparable(&self.old.into());
        let is_old = |item: &Value| self.comparable(item) == old;
        let Some(first) = items_of(current).iter().position(is_old) else {
            return Ok(None);
        };

        // The new value takes the type of the item that it replaces, and not that of its list.
        let example = items_of(current)
            .get(first)
            .filter(|item| text_of(item).is_none());
        let mut new = typed(
            "the value",
            self.edit.value.clone(),
            self.edit.kind,
            example,
        )?;
        if let Value::Array(items) = current {
            let mut kept: Vec<Value> = items.iter().filter(|item| !is_old(item)).cloned().collect();
            let added: Vec<Value> = items_of(&new)
                .iter()
                .filter(|item| !kept.contains(item))
                .cloned()
                .collect();
            kept.splice(first..first, added);
            new = kept.into();
        }
        property::edit_at(text, &front, &key, Action::Set, &new).map(Some)
    }

    fn comparable(&self, value: &Value) -> String {
        match text_of(value) {
            Some(tag) if self.edit.key.eq_ignore_ascii_case("tags") => {
                fold(tag.trim().trim_start_matches('#'))
            }
            Some(text) => fold(text.trim()),
            None => value.to_string(),
        }
    }
}
