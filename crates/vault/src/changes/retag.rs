//! Renaming a tag across the vault.

use notes::edit::tag;
use notes::parse::{Frontmatter, Note};
use notes::path::{Kind, VaultPath};
use notes::text::listing;
use notes::{Result, bail, tags};
use query::search::Source;

use super::followers::{self, RenamedTag};
use super::headings::follow_headings;
use super::mend::{Force, Rewritten};
use crate::draft::{Draft, FileText};
use crate::index::Entry;
use crate::plan::Via;

/// Renames a tag in every note. Hidden notes are passed over, as if they did not exist.
pub fn rename_tag(draft: &mut Draft<'_>, from: &str, to: &str, force: Force) -> Result<()> {
    let retag = Retag {
        from: tag_name(from)?,
        to: tag_name(to)?,
    };
    let notes = retagged_notes(draft, &retag)?;

    let mut left_behind = canvases_with_old_tag(draft, &retag);
    // A YAML alias keeps the old name.
    let with_alias = notes
        .iter()
        .filter(|note| retag.is_in_properties(&note.new));
    left_behind.extend(with_alias.map(|note| note.path.clone()));

    let changed: Vec<Rewritten> = notes
        .into_iter()
        .filter(|note| note.new != *note.old)
        .collect();
    let is_unused = changed.is_empty() && left_behind.is_empty();
    if !left_behind.is_empty() {
        draft.remark(format!(
            "#{} is still named in {}; edit those by hand",
            retag.from,
            listing(left_behind)
        ));
    }

    let written = write_unprotected(draft, changed, force)?;
    // A heading can hold a tag, and then changes with it.
    follow_headings(draft, &written, force)?;

    let Retag { from, to } = retag;
    let following = followers::follow(draft, &RenamedTag { from, to })?;
    if is_unused && !following.was_named && from != to {
        bail!(NotFound, "no note has the tag #{from}; see list_tags");
    }
    Ok(())
}

/// Two tags, without `#`.
struct Retag<'a> {
    from: &'a str,
    to: &'a str,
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

/// The visible notes that may have the tag, each with its new text.
fn retagged_notes(draft: &mut Draft<'_>, retag: &Retag<'_>) -> Result<Vec<Rewritten>> {
    let mut notes = Vec::new();
    for FileText { path, text } in draft.texts_where(|summary| summary.has_tag(retag.from))? {
        if path.kind() == Kind::Note && !draft.reader.policy.is_hidden(&path) {
            let new = tag::rename(&text, retag.from, retag.to);
            notes.push(Rewritten {
                path,
                old: text,
                new,
            });
        }
    }
    Ok(notes)
}

fn write_unprotected(
    draft: &mut Draft<'_>,
    notes: Vec<Rewritten>,
    force: Force,
) -> Result<Vec<Rewritten>> {
    let mut written = Vec::new();
    for note in notes {
        if draft.reader.policy.is_writable(&note.path) {
            let target = draft.target(&note.path)?;
            draft.replace(&target.path, &note.old, &note.new, Via::Whole)?;
            written.push(note);
        } else if force == Force::Off {
            bail!(
                Forbidden,
                "{} has the tag and is protected; set `force` to leave it as it is",
                note.path
            );
        }
    }
    Ok(written)
}

/// The canvases whose cards have the old tag.
fn canvases_with_old_tag(draft: &Draft<'_>, retag: &Retag<'_>) -> Vec<VaultPath> {
    let names_it = |entry: &Entry| match entry.kind {
        Kind::Canvas => entry.prose().is_some_and(|cards| retag.is_in_cards(&cards)),
        Kind::Note | Kind::Base | Kind::Attachment => false,
    };

    let files = draft.reader.snapshot().files().iter();
    files
        .filter(|entry| names_it(entry))
        .map(|entry| entry.path.clone())
        .collect()
}

impl Retag<'_> {
    fn is_old(&self, tag: &str) -> bool {
        tags::is_valid(tag) && tags::matches(tag, self.from) && !tags::matches(tag, self.to)
    }

    fn is_in_properties(&self, note: &str) -> bool {
        Frontmatter::parse(note)
            .tags()
            .iter()
            .any(|tag| self.is_old(tag))
    }

    fn is_in_cards(&self, cards: &str) -> bool {
        Note::parse_fragment(cards)
            .all_tags(cards)
            .iter()
            .any(|tag| self.is_old(tag))
    }
}
