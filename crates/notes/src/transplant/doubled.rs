//! The inline fields that two merged notes both have. Unlike properties, they cannot be united.

use std::collections::HashSet;

use crate::fields::{Fields, canonical};
use crate::parse::Note;
use crate::regions::{Region, Regions};
use crate::text::listing;

/// What to tell the caller, if there are any.
pub(super) fn remark(target: &str, source: &str) -> Option<String> {
    let mut in_target: HashSet<String> = own_keys(target).into_iter().map(canonical).collect();

    let mut doubled = own_keys(source);
    doubled.retain(|key| in_target.remove(&canonical(key)));
    if doubled.is_empty() {
        return None;
    }

    Some(format!(
        "both notes had these inline fields, so Dataview now reads each as a list: {}",
        listing(doubled)
    ))
}

/// The keys of the note's fields, without those of its tasks or in its code.
fn own_keys(text: &str) -> Vec<&str> {
    let note = Note::parse(text);
    let all = Fields::read(text, &note);
    let code = Regions::of(text, &note).select(&[Region::Code]);

    let mut keys = Vec::new();
    for field in &all.fields {
        let is_of_task = field
            .item
            .is_some_and(|index| all.items[index].status.is_some());
        if !is_of_task && !field.is_within(&code) {
            keys.push(&text[field.key.clone()]);
        }
    }
    keys
}
