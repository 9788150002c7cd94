//! Changing an inline field where it stands, in one note or in many.

use notes::date::is_date;
use notes::edit::field;
use notes::edit::property::Action;
use notes::edit::property_type::typed;
use notes::links::Link;
use notes::text::listing;
use notes::{Result, bail, tags};
use protocol::Switch;
use serde_json::Value;

use super::find::find_note;
use super::many::{NewText, edit_all};
use super::property::PropertyEdit;
use super::rekey::has_key;
use super::selection::Scope;
use crate::draft::Draft;
use crate::plan::Via;

/// Sets or deletes a note's one `key:: value` field. A note with none, or with several, is refused,
/// or among many notes is named in a remark.
pub fn set_field(draft: &mut Draft<'_>, scope: Scope<'_>, edit: &PropertyEdit<'_>) -> Result<()> {
    // The edit is planned as a whole rewrite, which does not check the `frontmatter` switch.
    draft.reader.policy.check_switch(Switch::Frontmatter)?;
    let change = Change::new(edit)?;

    let mut with_property = Vec::new();
    match scope {
        Scope::One(name) => {
            let note = find_note(draft, name)?;
            let old = draft.text(&note)?;
            draft.replace(&note, &old, &change.apply(&old)?, Via::Whole)?;

            if has_key(&old, edit.key) {
                with_property.push(note.path().clone());
            }
        }
        Scope::Many(selection) => {
            let notes = selection.notes(draft, &|note| {
                change.apply(&note.text).is_ok_and(|new| new != *note.text)
            })?;
            let edited = edit_all(draft, notes, |note| {
                change.apply(&note.text).map(NewText::whole)
            })?;
            edited.check_not_all_failed()?;
            edited.remark_on_failed(draft);

            for note in edited.written {
                if has_key(&note.old, edit.key) {
                    with_property.push(note.path);
                }
            }
        }
    }

    if !with_property.is_empty() {
        draft.remark(format!(
            "the property of the same name is unchanged in {}",
            listing(with_property)
        ));
    }
    Ok(())
}

struct Change<'a> {
    key: &'a str,
    /// As it will be written. `None` deletes the field.
    value: Option<String>,
}

impl<'a> Change<'a> {
    fn new(edit: &PropertyEdit<'a>) -> Result<Change<'a>> {
        let value = match edit.action {
            Action::Set => Some(spelled(&meant_value(edit)?)?),
            Action::Delete => None,
            Action::Add | Action::Remove => bail!(
                Invalid,
                "an inline field can only be set or deleted; set its whole value"
            ),
        };
        Ok(Change {
            key: edit.key,
            value,
        })
    }

    fn apply(&self, text: &str) -> Result<String> {
        match &self.value {
            Some(value) => field::set(text, self.key, value),
            None => field::delete(text, self.key),
        }
    }
}

/// The vault's property types do not apply to inline fields.
fn meant_value(edit: &PropertyEdit<'_>) -> Result<Value> {
    if edit.kind.is_some() {
        return typed(edit.key, edit.value.clone(), edit.kind, None);
    }

    // The schema can give `value` only one type, so most clients send a list as a string.
    let text = edit.value.as_str().unwrap_or_default();
    match serde_json::from_str::<Vec<String>>(text) {
        Ok(items) => Ok(items.into()),
        Err(_) => Ok(edit.value.clone()),
    }
}

fn spelled(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Array(items) => {
            let items: Vec<String> = items.iter().map(spelled_item).collect::<Result<_>>()?;
            Ok(items.join(", "))
        }
        _ => spelled_item(value),
    }
}

/// Dataview reads bare words with commas as one text, so in a list they are quoted.
fn spelled_item(item: &Value) -> Result<String> {
    match item {
        Value::String(text) if needs_no_quotes(text) => Ok(text.clone()),
        Value::String(text) => {
            let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
            Ok(format!("\"{escaped}\""))
        }
        Value::Number(_) | Value::Bool(_) => Ok(item.to_string()),
        _ => bail!(
            Invalid,
            "an inline field holds only text, numbers, booleans or a flat list; use a property"
        ),
    }
}

fn needs_no_quotes(text: &str) -> bool {
    let is_tag = text.strip_prefix('#').is_some_and(tags::is_valid);

    is_tag || is_date(text) || Link::parse_whole(text).is_some()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::Outcome;
    use crate::changes::Selection;
    use crate::fixture::{Fixture, assert_refused, hiding};

    fn mood(action: Action, value: Value) -> PropertyEdit<'static> {
        PropertyEdit {
            key: "mood",
            action,
            value,
            kind: None,
        }
    }

    fn change(vault: &Fixture, edit: &PropertyEdit<'_>) -> Result<Outcome> {
        vault.write(|draft| set_field(draft, Scope::One("A"), edit))
    }

    #[test]
    fn a_value_is_written_as_dataview_reads_it() {
        for (value, written) in [
            (json!("glad, mostly"), "glad, mostly"),
            (json!(3), "3"),
            (json!(["[[B]]", "a \"b\"", 1]), r#"[[B]], "a \"b\"", 1"#),
            (json!(r##"["a", "#b"]"##), r#""a", #b"#),
        ] {
            let vault = Fixture::new(&[("A.md", "x\r\nIt was (Mood:: grim).\r\n")]);
            change(&vault, &mood(Action::Set, value)).unwrap();

            assert_eq!(
                vault.text("A.md"),
                format!("x\r\nIt was (Mood:: {written}).\r\n")
            );
        }
    }

    #[test]
    fn what_is_not_one_plain_field_is_refused() {
        for (text, action, code) in [
            ("---\nmood: calm\n---\n", Action::Set, "not_found"),
            ("mood:: a\n[mood:: b]", Action::Delete, "ambiguous"),
            ("```rust\nmood::lift();\n```", Action::Set, "invalid"),
            ("Write `[mood:: a]` there.", Action::Set, "invalid"),
            ("mood:: a", Action::Add, "invalid"),
        ] {
            let vault = Fixture::new(&[("A.md", text)]);

            assert_refused(change(&vault, &mood(action, json!("glad"))), code);
            assert_eq!(vault.changes(), "");
        }
    }

    #[test]
    fn a_property_of_the_same_name_stays_and_is_told() {
        let vault = Fixture::new(&[("A.md", "---\nmood: calm\n---\nmood:: grim\nend")]);
        let outcome = change(&vault, &mood(Action::Delete, Value::Null)).unwrap();

        assert_eq!(vault.text("A.md"), "---\nmood: calm\n---\nend");
        assert_eq!(
            outcome.remarks,
            ["the property of the same name is unchanged in A.md"]
        );
    }

    #[test]
    fn among_many_notes_those_that_are_passed_over_are_named() {
        let files = [
            ("A.md", "mood:: a"),
            ("None.md", "text"),
            ("Twice.md", "mood:: a\nmood:: b"),
            ("Diary/D.md", "mood:: a"),
        ];
        let vault = Fixture::limited(&files, hiding("Diary"));
        let edit = mood(Action::Set, json!("glad"));
        let outcome =
            vault.write(|draft| set_field(draft, Scope::Many(Selection::parse("*")?), &edit));
        let remarks = outcome.unwrap().remarks.join("\n");

        assert_eq!(vault.changes(), "A.md: \"mood:: glad\"\n");
        assert!(
            remarks.contains("None.md") && remarks.contains("Twice.md"),
            "{remarks}"
        );
        assert!(!remarks.contains("Diary"), "{remarks}");
    }
}
