//! The queries that name a place, a tag or a property, which would go empty after it is renamed.
//!
//! What is plainly a name is rewritten. Whatever only looks like one is named in a remark.

mod dataview;
mod field;
mod place;
mod tag;
#[cfg(test)]
mod tests;

use notes::Result;
use notes::canvas::Canvas;
use notes::code_blocks::{self, Language, Query};
use notes::path::{self, Kind, VaultPath};
use notes::text::listing;
use query::bases::Followed;
use query::dataview::Mention;
use rayon::prelude::*;

use self::dataview::Fate;
pub(super) use self::field::with_field_renamed;
pub(super) use self::place::MovedPlace;
pub(super) use self::tag::RenamedTag;
use super::selection::visible_texts;
use crate::draft::{Draft, FileText};
use crate::index::Entry;
use crate::plan::Via;

/// Something that has a new name.
pub(super) trait Renamed: Sync {
    /// The old name, as the caller knows it.
    fn old_name(&self) -> String;

    /// The YAML of a base, which is `file` or a block in it.
    fn in_base(&self, file: &VaultPath, yaml: &str) -> Followed;

    /// One name in a Dataview query in `file`.
    fn in_dataview(&self, file: &VaultPath, mention: &Mention) -> Fate;

    /// Whether code that cannot be parsed here looks as if it had the old name.
    fn may_be_in(&self, code: &str) -> bool;
}

/// What came of following a rename.
pub(super) struct Following {
    /// Whether any query has, or may have, named it.
    pub was_named: bool,
}

/// Plans the edits of the queries that name `renamed`. Hidden notes are passed over.
pub(super) fn follow(draft: &mut Draft<'_>, renamed: &impl Renamed) -> Result<Following> {
    let is_concerned = |entry: &Entry| {
        let mut queries = entry.summary().queries.iter();
        Ok(queries.any(|query| concerns(renamed, &entry.path, query)))
    };
    let files = visible_texts(draft, |kind| kind != Kind::Attachment, is_concerned)?;

    let budget = draft.reader.budget();
    let follow_one = |file: &FileText| {
        budget.check()?;
        follow_in(file, renamed)
    };
    let outcomes: Vec<Followed> = files.par_iter().map(follow_one).collect::<Result<_>>()?;

    let mut was_named = false;
    let mut left_behind = Vec::new();
    for (file, followed) in files.iter().zip(outcomes) {
        let needs_edit = followed.text != *file.text;
        let may_edit = needs_edit && draft.reader.policy.is_writable(&file.path);

        if may_edit {
            let target = draft.target(&file.path)?;
            draft.replace(&target.path, &file.text, &followed.text, Via::Whole)?;
        }
        if followed.may_name_old || (needs_edit && !may_edit) {
            left_behind.push(&file.path);
        }
        was_named |= needs_edit || followed.may_name_old;
    }

    if !left_behind.is_empty() {
        draft.remark(format!(
            "queries in {} may still name {}; check them",
            listing(left_behind),
            renamed.old_name()
        ));
    }
    Ok(Following { was_named })
}

/// Names the queries that link to a heading or a block of `note`, after a part of it has moved.
pub(super) fn remark_on_parts(draft: &mut Draft<'_>, note: &VaultPath) -> Result<()> {
    let into_note = path::key(&format!("{}#", path::stem(note)));
    let links_into_it = |query: &Query| path::key(&query.source).contains(&into_note);

    let may_be_user = |entry: &Entry| Ok(entry.summary().queries.iter().any(links_into_it));
    let files = visible_texts(draft, |kind| kind == Kind::Note, may_be_user)?;

    let is_user = |file: &&FileText| code_blocks::queries(&file.text).iter().any(links_into_it);
    let users: Vec<&FileText> = files.par_iter().filter(is_user).collect();
    if !users.is_empty() {
        let paths = listing(users.iter().map(|file| &file.path));
        draft.remark(format!(
            "queries in {paths} may still name a part of {note} that has moved; check them"
        ));
    }
    Ok(())
}

/// Whether `query`, which is in `file`, would be rewritten or named in a remark.
fn concerns(renamed: &impl Renamed, file: &VaultPath, query: &Query) -> bool {
    let followed = follow_in_query(file, query.language, &query.source, renamed);
    followed.may_name_old || followed.text != *query.source
}

fn follow_in(file: &FileText, renamed: &impl Renamed) -> Result<Followed> {
    match file.path.kind() {
        Kind::Base => Ok(renamed.in_base(&file.path, &file.text)),
        Kind::Note => follow_in_note(&file.path, &file.text, renamed),
        // The queries on a canvas's cards are only looked at.
        Kind::Canvas | Kind::Attachment => {
            let canvas = Canvas::parse(&file.text);
            let cards = canvas.map(|canvas| canvas.prose()).unwrap_or_default();
            let followed = follow_in_note(&file.path, &cards, renamed)?;

            Ok(Followed {
                text: file.text.to_string(),
                may_name_old: followed.may_name_old || followed.text != cards,
            })
        }
    }
}

fn follow_in_note(file: &VaultPath, note: &str, renamed: &impl Renamed) -> Result<Followed> {
    let mut may_name_old = false;
    let text = code_blocks::rewrite_all(note, |language, source| {
        let followed = follow_in_query(file, language, source, renamed);
        may_name_old |= followed.may_name_old;
        Ok(followed.text)
    })?;

    Ok(Followed { text, may_name_old })
}

fn follow_in_query(
    file: &VaultPath,
    language: Language,
    source: &str,
    renamed: &impl Renamed,
) -> Followed {
    let parsed = match language {
        Language::Base => Some(renamed.in_base(file, source)),
        Language::Dataview => {
            dataview::rewrite(source, |mention| renamed.in_dataview(file, mention))
        }
        Language::Other => None,
    };

    parsed.unwrap_or_else(|| Followed {
        text: source.to_owned(),
        may_name_old: renamed.may_be_in(source),
    })
}

/// Whether `word` stands in `code` by itself, in any case.
pub(super) fn has_word(code: &str, word: &str) -> bool {
    let code = path::key(code);
    let word = path::key(word);
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';

    code.match_indices(&word).any(|(at, _)| {
        !code[..at].ends_with(is_in_word) && !code[at + word.len()..].starts_with(is_in_word)
    })
}
