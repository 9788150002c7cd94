//! Replacing text in the prose of many notes.

use std::collections::BTreeMap;

use notes::edit::prose;
use notes::path::VaultPath;
use notes::text::listing;
use notes::{Result, bail, error};
use parking_lot::Mutex;

use super::headings::mend_heading_links;
use super::many::{NewText, edit_all};
use super::mend::{Force, Rewritten, write_mended};
use super::selection::{Selection, with_remarks};
use crate::draft::Draft;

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
    remark_on_left(draft, &left.into_inner());
    if edited.written.is_empty() && old != new {
        let cause = error!(
            NotFound,
            "`old` is not in the prose of those notes; copy it exactly from search_content"
        );
        return Err(with_remarks(draft, cause));
    }

    follow_headings(draft, &edited.written)
}

/// `left` has the number of matches in each note that were not replaced.
fn remark_on_left(draft: &mut Draft<'_>, left: &BTreeMap<VaultPath, usize>) {
    let count: usize = left.values().sum();
    if count > 0 {
        draft.remark(format!(
            "matches left in link targets, URLs, code, tags, properties and the like: {count}, in {}",
            listing(left.keys())
        ));
    }
}

/// Refuses by itself, since the usual advice names an argument that a replacement does not have.
fn follow_headings(draft: &mut Draft<'_>, written: &[Rewritten]) -> Result<()> {
    let mended = mend_heading_links(draft, written)?;

    let policy = &draft.reader.policy;
    if mended.iter().any(|file| file.is_off_limits(policy)) {
        bail!(
            Forbidden,
            "this would change a heading, and so the links of a note that is off limits; \
             narrow `where`, or first rename the heading with edit_section and `force`"
        );
    }

    write_mended(draft, mended, Force::Off)?;
    Ok(())
}
