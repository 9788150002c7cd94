//! Renaming a property, in one note or in many.

use std::collections::BTreeSet;

use notes::edit::property::{self, Key};
use notes::fields::Fields;
use notes::parse::{Frontmatter, Note};
use notes::path::{Kind, VaultPath};
use notes::text::listing;
use notes::{Result, bail, error, path};
use protocol::Switch;
use query::follow::{self, Names, Renamed};
use rayon::prelude::*;
use search::{Case, Pattern, Syntax};

use super::follow::{Job, OffLimits, remark_on_settings};
use super::many::{NewText, edit_all};
use super::selection::{Selection, visible_texts, with_remarks};
use crate::config::named::Name;
use crate::draft::{Draft, FileText};
use crate::index::Entry;
use crate::plan::Via;
use crate::policy::Writable;

const ASK_OWNER: &str = "a base in it uses that key, so ask the owner to rename it";

/// Gives the property `from` of one note the key `to`. Only the key's bytes change.
pub fn rename_property(draft: &mut Draft<'_>, note: &Writable, from: &str, to: &str) -> Result<()> {
    check(draft, from, to)?;

    let old = draft.text(note)?;
    let new = renamed(&old, from, to)?;
    if new == *old && !has_key(&old, from) {
        let keys = listing(Frontmatter::parse(&old).properties().keys());
        bail!(NotFound, "{note} has no property {from:?}; it has {keys}");
    }
    draft.replace(note, &old, &new, Via::Whole)
}

/// As [`rename_property`], in each selected note. If that is every note, queries follow.
pub fn rename_property_where(
    draft: &mut Draft<'_>,
    selection: &Selection,
    from: &str,
    to: &str,
) -> Result<()> {
    check(draft, from, to)?;

    let notes = selection.notes_and_templates(draft)?;
    let is_in_use = notes.par_iter().any(|note| has_key(&note.text, from));
    let edited = edit_all(draft, notes, |note| {
        renamed(&note.text, from, to).map(NewText::whole)
    })?;
    edited.check_not_all_failed()?;
    edited.remark_on_failed(draft);

    if is_in_use && edited.written.is_empty() && path::key(from) != path::key(to) {
        let cause = error!(
            Invalid,
            "no note could take the key {to:?}; repair them first"
        );
        return Err(with_remarks(draft, cause));
    }

    let with_word = notes_with_first_word(draft, from)?;
    let renamed = Renamed::Property {
        names: Names { from, to },
        is_inline_too: with_word.par_iter().any(|note| has_field(note, from)),
    };
    let job = Job::new(renamed, OffLimits::Refuse(ASK_OWNER));

    // The notes may have been renamed by an earlier call, with only the queries left to do.
    let steps_before = draft.steps_so_far();
    let mut told = BTreeSet::new();
    if selection.is_every_note() {
        told = job.plan(draft)?.in_doubt;
    } else {
        let users = job.users(draft)?;
        remark_on_users(
            draft,
            from,
            "queries, which follow only with where=*",
            &users,
        );
    }
    if !is_in_use && draft.steps_so_far() == steps_before {
        let cause = error!(
            NotFound,
            "none of those notes has the property {from:?}; see search_meta with counts"
        );
        return Err(with_remarks(draft, cause));
    }

    if path::key(from) != path::key(to) {
        let rest = with_word.iter().filter(|note| !told.contains(&note.path));
        remark_on_rest(draft, selection, rest.collect(), Names { from, to })?;
    }
    Ok(())
}

/// Reports what still has the old key. `notes` are the candidates.
fn remark_on_rest(
    draft: &mut Draft<'_>,
    selection: &Selection,
    notes: Vec<&FileText>,
    Names { from, to }: Names<'_>,
) -> Result<()> {
    let config = &draft.reader.parts.config;
    let those = |is_user: &(dyn Fn(&FileText) -> bool + Sync)| -> Vec<VaultPath> {
        let users = notes.par_iter().filter(|note| is_user(note));
        users.map(|note| note.path.clone()).collect()
    };

    let folders = config.template_folders()?;
    let is_template = |note: &FileText| {
        folders
            .iter()
            .any(|it| path::is_within(&path::key(&note.path), it))
    };
    let templates = those(&|note| is_template(note) && follow::has_key(&note.text, from));
    remark_on_users(draft, from, "templates", &templates);
    if selection.is_every_note() {
        remark_on_users(
            draft,
            from,
            "properties",
            &those(&|note| has_key(&note.text, from)),
        );
    }

    remark_on_settings(draft, Name::Property(from), &format!("{from:?}"));
    if config.property_type(from).is_ok_and(|kind| kind.is_some()) {
        draft.remark(format!(
            "types.json still names {from:?}; the owner can give {to:?} its type in Obsidian"
        ));
    }
    Ok(())
}

fn remark_on_users(draft: &mut Draft<'_>, key: &str, kind: &str, users: &[VaultPath]) {
    if !users.is_empty() {
        draft.remark(format!(
            "{key:?} is still named in {kind}: {}",
            listing(users)
        ));
    }
}

/// The notes that may have the key, in any of its spellings.
fn notes_with_first_word(draft: &mut Draft<'_>, key: &str) -> Result<Vec<FileText>> {
    let mut words = key.split(|c: char| !c.is_alphanumeric());
    let word = words.find(|word| !word.is_empty()).unwrap_or(key);

    let pattern = Pattern::new(word, Syntax::Text, Case::Folded)?;
    let sieve = pattern.sieve(draft.overlay().on_disk().words());
    visible_texts(
        draft,
        |kind| kind == Kind::Note,
        |entry: &Entry| Ok(sieve.passes(entry)),
    )
}

/// Whether the properties of `note` have the key.
pub(super) fn has_key(note: &str, written: &str) -> bool {
    let properties = Frontmatter::parse(note).properties();
    Key::find(&properties, written).is_some_and(|key| key.value_in(&properties).is_some())
}

fn has_field(FileText { text, .. }: &FileText, key: &str) -> bool {
    text.contains("::")
        && !Fields::read(text, &Note::parse(text))
            .named(text, key)
            .is_empty()
}

fn check(draft: &Draft<'_>, from: &str, to: &str) -> Result<()> {
    if from.trim().is_empty() || to.trim().is_empty() {
        bail!(
            Invalid,
            "a key is empty; give the old one in `key` and the new one in `value`"
        );
    }

    // The steps are whole rewrites, which do not check the `frontmatter` switch.
    draft.reader.policy.check_switch(Switch::Frontmatter)
}

fn renamed(text: &str, from: &str, to: &str) -> Result<String> {
    let front = Frontmatter::parse(text);
    let key = Key::find(&front.properties(), from).unwrap_or_else(|| Key::literal(from));

    property::rename(text, &front, &key, to)
}
