//! Renaming a property, in one note or in many.

use notes::edit::property::{self, Key};
use notes::parse::Frontmatter;
use notes::text::listing;
use notes::{Result, bail, error, path};
use protocol::Switch;
use rayon::prelude::*;

use super::key_users::{self, Renaming};
use super::many::{NewText, edit_all};
use super::selection::{Selection, with_remarks};
use crate::draft::Draft;
use crate::plan::Via;
use crate::policy::Writable;

/// Gives the property `from` of one note the key `to`. Only the key's bytes change.
pub fn rename_property(draft: &mut Draft<'_>, note: &Writable, from: &str, to: &str) -> Result<()> {
    check(draft, from, to)?;

    let old = draft.text(note)?;
    let new = renamed(&old, from, to)?;
    if new == *old && !key_users::has_key(&old, from) {
        let keys = listing(Frontmatter::parse(&old).properties().keys());
        bail!(NotFound, "{note} has no property {from:?}; it has {keys}");
    }
    draft.replace(note, &old, &new, Via::Whole)
}

/// As [`rename_property`], in each selected note. If that is every note, bases follow.
pub fn rename_property_where(
    draft: &mut Draft<'_>,
    selection: &Selection,
    from: &str,
    to: &str,
) -> Result<()> {
    check(draft, from, to)?;
    let renaming = Renaming { from, to };

    let notes = selection.notes_and_templates(draft)?;
    let is_in_use = notes
        .par_iter()
        .any(|note| key_users::has_key(&note.text, from));
    let edited = edit_all(draft, notes, |note| {
        renamed(&note.text, from, to).map(NewText::whole)
    })?;
    edited.check_not_all_failed()?;
    edited.remark_on_failed(draft);

    if is_in_use && edited.written.is_empty() && path::key(from) != path::key(to) {
        let cause = error!(
            Invalid,
            "no note could take the key {to:?}; mend them first"
        );
        return Err(with_remarks(draft, cause));
    }

    // The notes may have been renamed by an earlier call, with only the bases left to do.
    let has_changed_base = selection.is_every_note() && key_users::follow(draft, renaming)?;
    if !is_in_use && !has_changed_base {
        let cause = error!(
            NotFound,
            "none of those notes has the property {from:?}; see search_meta with counts"
        );
        return Err(with_remarks(draft, cause));
    }

    key_users::remark_on_rest(draft, selection, renaming)
}

fn check(draft: &Draft<'_>, from: &str, to: &str) -> Result<()> {
    if from.trim().is_empty() || to.trim().is_empty() {
        bail!(
            Invalid,
            "a key is empty; give the old one in `key` and the new one in `value`"
        );
    }

    // The steps are whole rewrites, which answer to another switch.
    draft.reader.policy.check_switch(Switch::Frontmatter)
}

fn renamed(text: &str, from: &str, to: &str) -> Result<String> {
    let front = Frontmatter::parse(text);
    let key = Key::find(&front.properties(), from).unwrap_or_else(|| Key::literal(from));

    property::rename(text, &front, &key, to)
}
