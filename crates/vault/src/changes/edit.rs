//! Editing one file, so that the links to its headings keep their targets.

use notes::edit::section::{self, Action};
use notes::links::Retitled;
use notes::parse::Note;
use notes::path::Kind;
use notes::{Result, bail};

use super::follow::{OffLimits, follow_headings, follow_retitled, remark_on_lost_parts};
use super::force::Force;
use super::many::Rewritten;
use crate::draft::Draft;
use crate::plan::Via;
use crate::policy::Writable;

const OTHER_NAME: &str = "it would lead to a namesake, so give the new heading another name";

/// Replaces the text of a file with what `change` makes of it.
///
/// A link whose heading gets a namesake above it gains that heading's parent.
pub fn edit(
    draft: &mut Draft<'_>,
    file: &Writable,
    change: impl FnOnce(&str) -> Result<String>,
) -> Result<()> {
    let old = draft.text(file)?;
    let new = change(&old)?;
    draft.replace(file, &old, &new, Via::Whole)?;

    if file.kind() != Kind::Note {
        return Ok(());
    }

    remark_on_lost_parts(draft, file.path(), &old, &new)?;
    if let Some(change) = Retitled::displaced(&old, &new) {
        follow_retitled(
            draft,
            vec![(file.path(), change)],
            OffLimits::Refuse(OTHER_NAME),
        )?;
    }
    Ok(())
}

/// Gives heading `index` of a note the text `title`. Links and queries follow.
pub fn rename_heading(
    draft: &mut Draft<'_>,
    note: &Writable,
    index: usize,
    title: &str,
    force: Force,
) -> Result<()> {
    let old = draft.text(note)?;
    let parsed = Note::parse(&old);
    let new = section::edit_heading(&old, &parsed, index, Action::Rename, title)?;
    if Note::parse(&new).headings.len() != parsed.headings.len() {
        bail!(
            Invalid,
            "{title:?} would not be read as a heading there; choose another text"
        );
    }

    draft.replace(note, &old, &new, Via::Whole)?;

    let file = Rewritten {
        path: note.path().clone(),
        old,
        new,
    };
    follow_headings(draft, &[file], force.into())
}
