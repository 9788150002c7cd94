//! Renaming or removing a tag across the vault.

use std::collections::BTreeSet;

use notes::edit::untag;
use notes::parse::Frontmatter;
use notes::text::{counted, listing};
use notes::{Result, bail, tags};
use query::follow::{Names, Renamed};

use super::follow::{Job, remark_on_settings};
use super::force::Force;
use super::many::Rewritten;
use crate::config::named::Name;
use crate::draft::{Draft, FileText};

/// Renames a tag in every note, canvas and query. Hidden notes are passed over, as if they did not exist.
pub fn rename_tag(draft: &mut Draft<'_>, from: &str, to: &str, force: Force) -> Result<()> {
    let (from, to) = (tag_name(from)?, tag_name(to)?);
    if from == to {
        return Ok(());
    }

    retag(draft, from, Some(to), force)
}

/// Takes a tag and those nested in it out of every note and canvas. Queries that name it are reported.
pub fn remove_tag(draft: &mut Draft<'_>, name: &str, force: Force) -> Result<()> {
    retag(draft, tag_name(name)?, None, force)
}

fn retag(draft: &mut Draft<'_>, from: &str, to: Option<&str>, force: Force) -> Result<()> {
    let renamed = to.map_or(Renamed::RemovedTag(from), |to| {
        Renamed::Tag(Names { from, to })
    });
    let following = Job::new(renamed, force.into()).plan(draft)?;
    let is_left = remark_on_aliases(draft, from, to)?;
    if !following.was_named && !is_left {
        bail!(NotFound, "no note has the tag #{from}; see list_tags");
    }

    if to.is_none() {
        remark_on_sentences(draft, from, &following.written);
    }
    remark_on_settings(draft, Name::Tag(from), &format!("#{from}"));
    Ok(())
}

/// A tag can stand for a word, which its sentence then lacks.
fn remark_on_sentences(draft: &mut Draft<'_>, name: &str, written: &[Rewritten]) {
    let mut places = Vec::new();
    for Rewritten { path, old, .. } in written {
        let quotes = untag::in_sentences(path, old, name);
        places.extend(quotes.iter().map(|quote| format!("{path} {quote:?}")));
    }

    if !places.is_empty() {
        draft.remark(format!(
            "#{name} was a word of {}, so check how they read now: {}",
            counted(places.len(), "sentence"),
            listing(places)
        ));
    }
}

fn tag_name(written: &str) -> Result<&str> {
    let name = written.trim().trim_start_matches('#').trim_end_matches('/');
    if !tags::is_valid(name) {
        bail!(
            Invalid,
            "{name:?} is not a tag; use letters, digits, _, - and /, with no spaces"
        );
    }
    Ok(name)
}

/// Reports the tags that come from a YAML alias, which keep their old name. Returns whether there
/// are any.
fn remark_on_aliases(draft: &mut Draft<'_>, from: &str, to: Option<&str>) -> Result<bool> {
    let is_old =
        |tag: &str| tags::matches(tag, from) && to.is_none_or(|to| !tags::matches(tag, to));
    let mut notes = draft.texts_where(BTreeSet::new(), |_, summary| {
        summary.tags.iter().any(|tag| is_old(tag))
    })?;

    notes.retain(|FileText { path, text }| {
        let in_properties = Frontmatter::parse(text).tags();
        draft.reader.policy.is_writable(path) && in_properties.iter().any(|tag| is_old(tag))
    });
    if !notes.is_empty() {
        let paths = listing(notes.iter().map(|note| &note.path));
        draft.remark(format!(
            "#{from} is still named in {paths}; edit those by hand"
        ));
    }
    Ok(!notes.is_empty())
}
