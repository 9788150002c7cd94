//! Replacing text in the prose of many notes.

use std::collections::BTreeMap;

use notes::edit::{body, prose};
use notes::path::VaultPath;
use notes::text::listing;
use notes::{Result, bail, error};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::follow::{OffLimits, follow_headings};
use super::many::{NewText, edit_all};
use super::selection::{Selection, with_remarks};
use crate::draft::Draft;

const RENAME_FIRST: &str = "that link is to a heading which changes, so narrow `where`, \
                            or first rename the heading with edit_section and `force`";

/// Replaces every `old` in the prose of the selected notes. Links to changed headings follow.
pub fn replace_where(
    draft: &mut Draft<'_>,
    selection: &Selection,
    old: &str,
    new: &str,
) -> Result<()> {
    if old.is_empty() {
        bail!(Invalid, "`old` is empty; give the exact text to replace");
    }

    let notes = selection.notes(draft)?;
    let left = Mutex::new(BTreeMap::new());
    let edited = edit_all(draft, notes, |note| {
        let done = prose::replace(&note.text, old, new)?;
        if done.left > 0 {
            left.lock().insert(note.path.clone(), done.left);
        }
        Ok(NewText::whole(done.text))
    })?;

    edited.check_not_all_failed()?;
    edited.remark_on_failed(draft);
    let left = left.into_inner();
    let has_any_match = !left.is_empty();
    remark_on_left(draft, &left);
    if edited.written.is_empty() && old != new {
        let advice = match near_miss(draft, selection, old)? {
            Some(place) if !has_any_match => format!(", but in {place}; copy it from there"),
            _ => "; copy it exactly from search_content".to_owned(),
        };
        let cause = error!(NotFound, "`old` is not in the prose of those notes{advice}");
        return Err(with_remarks(draft, cause));
    }

    follow_headings(draft, &edited.written, OffLimits::Refuse(RENAME_FIRST))
}

/// The first note that has `old` with other quotes or spaces, and the place in it.
fn near_miss(draft: &mut Draft<'_>, selection: &Selection, old: &str) -> Result<Option<String>> {
    let notes = selection.notes(draft)?;
    Ok(notes.par_iter().find_map_first(|note| {
        let place = body::describe_near_miss(&note.text, old)?;
        Some(format!("{}, {place}", note.path))
    }))
}

/// `left` has the number of matches in each note that were not replaced.
fn remark_on_left(draft: &mut Draft<'_>, left: &BTreeMap<VaultPath, usize>) {
    let count: usize = left.values().sum();
    if count > 0 {
        draft.remark(format!(
            "matches left in link targets, URLs, code, tags, properties, fields and the like: {count}, in {}",
            listing(left.keys())
        ));
    }
}
