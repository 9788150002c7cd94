//! Changing or deleting one inline field where it stands.

use super::seam::keep_out_of_properties;
use crate::fields::{Field, Fields, SEPARATOR, Spelling};
use crate::parse::Note;
use crate::regions::{Region, Regions};
use crate::text::{Lines, line_end, line_start, listing, next_line, removal, splice};
use crate::{Result, Span, bail};

/// `text` with the value of its one field `key` replaced by `value`.
///
/// Fails with `not_found` or `ambiguous` unless there is exactly one such field, and with
/// `invalid` if the note would not read back with that value and its other fields as they were.
pub fn set(text: &str, key: &str, value: &str) -> Result<String> {
    if value.contains(['\n', '\r']) || value.trim() != value {
        bail!(
            Invalid,
            "an inline field cannot hold a line break, or a space at either end; \
             leave it out, or use a property"
        );
    }
    let target = EditedField::find(text, key)?;
    let old = target.value();

    if target.is_in_table && value.replace("\\|", "").contains('|') {
        bail!(Invalid, "a | would end the table's cell; write it as \\|");
    }

    let new = target.spaced(text, value);
    let edited = splice(text, [(old, new.clone())]);

    let new_value = new + target.block_id(text);
    let mut expected = pairs(text, &target.all);
    expected[target.index].1 = new_value.trim();

    if !reads_as(&edited, &expected) {
        bail!(
            Invalid,
            "this value would not read back as the field `{key}`; \
             balance its brackets and leave `::` out, or use a property"
        );
    }
    Ok(edited)
}

/// `text` without its one field `key`, and without that field's line if nothing else is on it.
///
/// Fails as [`set`] does.
pub fn delete(text: &str, key: &str) -> Result<String> {
    let target = EditedField::find(text, key)?;
    let mut edited = splice(text, [removal(target.to_delete(text))]);
    keep_out_of_properties(text, &mut edited);

    let mut expected = pairs(text, &target.all);
    expected.remove(target.index);

    if !reads_as(&edited, &expected) {
        bail!(
            Invalid,
            "deleting the field `{key}` would change how the text around it is read; \
             edit its line as text"
        );
    }
    Ok(edited)
}

/// The field that an edit is aimed at.
struct EditedField {
    all: Fields,
    index: usize,
    field: Field,
    /// Before any `^id`, which Dataview reads as part of the value but links depend on.
    end_of_value: usize,
    is_in_table: bool,
}

impl EditedField {
    fn find(text: &str, key: &str) -> Result<EditedField> {
        let note = Note::parse(text);
        let all = Fields::read(text, &note);

        let field = match all.named(text, key)[..] {
            [] => bail!(
                NotFound,
                "the note has no inline field `{key}`; add its line as text, or set a property"
            ),
            [field] => field.clone(),
            ref several => {
                let lines = Lines::new(text);
                let numbers = listing(several.iter().map(|field| lines.number(field.key.start)));
                bail!(
                    Ambiguous,
                    "the inline field `{key}` is on lines {numbers}; edit the one you mean as text"
                );
            }
        };
        if text[field.span.clone()].contains('\n') {
            bail!(
                Invalid,
                "the inline field `{key}` runs over several lines; edit it as text"
            );
        }

        // To Dataview, `std::vec` in a sample of code is a field too.
        let regions = Regions::of(text, &note);
        if field.is_within(&regions.select(&[Region::Code])) {
            bail!(
                Invalid,
                "the inline field `{key}` stands in code; if that is meant, edit it as text"
            );
        }
        let is_in_table = regions.select(&[Region::Table]).overlaps(&field.span);

        let mut blocks = note.blocks.iter();
        let end_of_value = match blocks.find(|block| field.value.contains(&block.id.start)) {
            Some(block) => {
                let with_caret = &text[field.value.start..block.id.start];
                field.value.start + with_caret.trim_end_matches('^').trim_end().len()
            }
            None => field.value.end,
        };
        let index = all
            .fields
            .partition_point(|other| other.key.start < field.key.start);

        Ok(EditedField {
            all,
            index,
            field,
            end_of_value,
            is_in_table,
        })
    }

    /// Without any block id.
    fn value(&self) -> Span {
        self.field.value.start..self.end_of_value
    }

    /// With the space before it. Empty if there is none.
    fn block_id<'a>(&self, text: &'a str) -> &'a str {
        &text[self.end_of_value..self.field.value.end]
    }

    /// `value` with any space that must part it from the `::` and from a block id.
    fn spaced(&self, text: &str, value: &str) -> String {
        let old = self.value();
        if text[old.clone()] == *value {
            return value.to_owned();
        }

        let mut spaced = value.to_owned();
        if old.is_empty() && text[..old.start].ends_with(SEPARATOR) {
            spaced.insert(0, ' ');
        }
        // An id may touch a link, but after other text it would be no id.
        if self.block_id(text).starts_with('^') {
            spaced.push(' ');
        }
        spaced
    }

    fn to_delete(&self, text: &str) -> Span {
        let mut span = self.field.span.clone();
        if self.field.spelling == Spelling::Line && self.end_of_value < self.field.value.end {
            span.end = self.end_of_value;
        }
        let line = line_start(text, span.start);
        let before = &text[line..span.start];
        let after = &text[span.end..line_end(text, span.end)];

        let is_bare = before.chars().all(|c| c.is_whitespace() || c == '>');
        if after.trim().is_empty() && (is_bare || self.is_whole_item()) {
            return line..next_line(text, span.end);
        }

        // One space goes too, so that the words on both sides stay one space apart.
        if after.starts_with(' ') && (before.is_empty() || before.ends_with(' ')) {
            span.end += 1;
        } else if after.is_empty() && before.ends_with(' ') {
            span.start -= 1;
        }
        span
    }

    /// Whether the field is all that a plain list item, with nothing below it, holds.
    fn is_whole_item(&self) -> bool {
        let Some(index) = self.field.item else {
            return false;
        };
        let item = &self.all.items[index];
        let next = self.all.items.get(index + 1);
        let has_children = next.is_some_and(|next| next.parent == Some(index));

        item.text == self.field.span && item.status.is_none() && !has_children
    }
}

pub(crate) fn pairs<'a>(text: &'a str, all: &Fields) -> Vec<(&'a str, &'a str)> {
    let pair = |field: &Field| (&text[field.key.clone()], &text[field.value.clone()]);

    all.fields.iter().map(pair).collect()
}

fn reads_as(text: &str, expected: &[(&str, &str)]) -> bool {
    pairs(text, &Fields::read(text, &Note::parse(text))) == expected
}
