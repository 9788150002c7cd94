//! Giving a field the value that a caller asks for, so that the line keeps no other.
//!
//! A line may have the field where its [`Reading`](super::Reading) does not look, as in the format
//! that the plugin is not set to. People and Dataview still read that copy.

use super::field::{Field, Priority};
use super::{FieldSpan, TaskText, anywhere};
use crate::text::splice;

impl TaskText {
    /// Gives `field` the `value` wherever the line has it. Only a line without the field gets a new one.
    pub(crate) fn overwrite(&mut self, field: Field, value: &str) {
        let has_copies = self.set_copies(field, value, value);
        if !has_copies || self.get(field).is_some() {
            self.set(field, value);
        }
    }

    /// As [`TaskText::overwrite`]. Each copy keeps its form, as a sign or a name.
    pub(crate) fn overwrite_priority(&mut self, priority: Priority) {
        let has_copies = self.set_copies(Field::Priority, priority.sign(), priority.name());
        if !has_copies || self.get(Field::Priority).is_some() {
            self.set_priority(priority);
        }
    }

    /// Takes `field` out wherever the line has it.
    pub(crate) fn erase(&mut self, field: Field) {
        self.cut_all(self.copies(field));
        self.remove(field);
    }

    /// What looks like `field`, yet is not read as one.
    pub fn unread(&self, field: Field) -> Vec<&str> {
        let read = self.spans();
        let is_read = |span: &FieldSpan| read.iter().any(|it| it.whole.start == span.whole.start);

        let written = anywhere::all_of(&self.text, field).into_iter();
        written
            .filter(|span| !is_read(span))
            .map(|span| &self.text[span.whole])
            .collect()
    }

    /// Tells whether there are any.
    fn set_copies(&mut self, field: Field, after_sign: &str, in_brackets: &str) -> bool {
        let copies = self.copies(field);
        let edits = copies.iter().map(|span| {
            let value = if span.is_in_brackets(&self.text) {
                in_brackets
            } else {
                after_sign
            };
            (span.value.clone(), value.to_owned())
        });

        self.text = splice(&self.text, edits);
        !copies.is_empty()
    }

    /// A sign that a word follows may be part of the sentence.
    fn copies(&self, field: Field) -> Vec<FieldSpan> {
        let mut copies = anywhere::all_of(&self.text, field);
        copies.retain(|span| {
            let after = self.text[span.whole.end..].trim_start();
            span.is_in_brackets(&self.text) || !after.starts_with(char::is_alphanumeric)
        });
        copies
    }
}
