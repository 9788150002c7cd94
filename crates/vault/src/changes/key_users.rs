//! What refers to a property by its key: bases and Dataview queries, which follow a rename, and
//! the rest, which is named.

use notes::canvas::Canvas;
use notes::code_blocks::{self, Language};
use notes::edit::property::Key;
use notes::fields::Fields;
use notes::parse::{Frontmatter, Note};
use notes::path::{self, Kind};
use notes::text::listing;
use notes::{Result, bail};
use query::bases;
use query::search::{Case, Pattern, Syntax};
use rayon::prelude::*;

use super::followers::{has_word, with_field_renamed};
use super::many::{NewText, edit_all};
use super::selection::{Selection, visible_texts};
use crate::config::{Config, text_setting};
use crate::draft::{Draft, FileText};
use crate::index::Entry;

/// The settings that name a folder of templates, by file and field.
const TEMPLATE_FOLDERS: [(&str, &str); 2] = [
    ("templates.json", "folder"),
    ("plugins/templater-obsidian/data.json", "templates_folder"),
];

/// The old and the new key of a property.
#[derive(Clone, Copy)]
pub(super) struct Renaming<'a> {
    pub from: &'a str,
    pub to: &'a str,
}

/// Renames the key in bases and in Dataview queries, and tells whether any changed.
pub(super) fn follow(draft: &mut Draft<'_>, renaming: Renaming<'_>) -> Result<bool> {
    let files = possible_users(draft, renaming.from)?;
    // Inline fields keep their key, so a query for both kinds would lose them.
    let is_inline_too = files.par_iter().any(|file| has_field(file, renaming.from));

    let policy = &draft.reader.policy;
    let is_stuck = |file: &&FileText| {
        !policy.is_writable(&file.path)
            && with_bases_renamed(file, renaming).is_ok_and(|text| text != *file.text)
    };
    if let Some(base) = files.iter().find(is_stuck) {
        bail!(
            Forbidden,
            "the base in {} uses that key, and the owner has protected it; ask them to rename it",
            base.path
        );
    }

    let edited = edit_all(draft, files, |file| {
        let text = with_bases_renamed(file, renaming)?;
        if is_inline_too || file.path.kind() != Kind::Note || !policy.is_writable(&file.path) {
            return Ok(NewText::whole(text));
        }

        let rename = |query: &str| Ok(with_field_renamed(query, renaming.from, renaming.to));
        code_blocks::rewrite(&text, Language::Dataview, rename).map(NewText::whole)
    })?;

    edited.remark_on_failed(draft);
    Ok(!edited.written.is_empty())
}

/// Tells the caller what still has the old key, after the changes so far.
pub(super) fn remark_on_rest(
    draft: &mut Draft<'_>,
    selection: &Selection,
    renaming: Renaming<'_>,
) -> Result<()> {
    let from = renaming.from;
    if path::key(from) == path::key(renaming.to) {
        return Ok(());
    }

    let config = &draft.reader.parts.config;
    let templates = template_folders(config);
    let is_in_types = config.property_type(from).is_ok_and(|kind| kind.is_some());
    let files = possible_users(draft, from)?;

    let mut remark = |users: &str, is_user: &(dyn Fn(&FileText) -> bool + Sync)| {
        let found: Vec<&FileText> = files.par_iter().filter(|file| is_user(file)).collect();
        if !found.is_empty() {
            let paths = listing(found.iter().map(|file| &file.path));
            draft.remark(format!("{from:?} is still named in {users}: {paths}"));
        }
    };

    remark("Dataview or other queries", &|file| is_in_query(file, from));
    remark("templates", &|file| is_in_template(file, &templates, from));
    if selection.is_every_note() {
        remark("properties", &|file| has_key(&file.text, from));
    } else {
        remark("bases, which follow only with where=*", &|file| {
            is_in_base(file, renaming)
        });
    }

    if is_in_types {
        draft.remark(format!(
            "types.json still names {from:?}; the owner can give {:?} its type in Obsidian",
            renaming.to
        ));
    }
    Ok(())
}

/// Whether the properties of `note` have the key.
pub(super) fn has_key(note: &str, written: &str) -> bool {
    let properties = Frontmatter::parse(note).properties();
    Key::find(&properties, written).is_some_and(|key| key.value_in(&properties).is_some())
}

/// Every base, and the notes and canvases that may have the key's first word.
fn possible_users(draft: &mut Draft<'_>, key: &str) -> Result<Vec<FileText>> {
    let word = key
        .split(|c: char| !c.is_alphanumeric())
        .find(|word| !word.is_empty());
    let pattern = Pattern::new(word.unwrap_or(key), Syntax::Text, Case::Folded)?;
    let sieve = pattern.sieve(draft.overlay().on_disk().words());
    let may_use = |entry: &Entry| Ok(entry.kind == Kind::Base || sieve.passes(entry));

    visible_texts(draft, |kind| kind != Kind::Attachment, may_use)
}

fn has_field(file: &FileText, key: &str) -> bool {
    let text = &file.text;
    let may_have_fields = file.path.kind() == Kind::Note && text.contains("::");

    may_have_fields
        && !Fields::read(text, &Note::parse(text))
            .named(text, key)
            .is_empty()
}

fn with_bases_renamed(file: &FileText, renaming: Renaming<'_>) -> Result<String> {
    let rename = |yaml: &str| bases::rename_property(yaml, renaming.from, renaming.to);
    match file.path.kind() {
        Kind::Base => rename(&file.text),
        Kind::Note => code_blocks::rewrite(&file.text, Language::Base, rename),
        Kind::Canvas | Kind::Attachment => Ok(file.text.to_string()),
    }
}

fn is_in_base(file: &FileText, renaming: Renaming<'_>) -> bool {
    !with_bases_renamed(file, renaming).is_ok_and(|renamed| renamed == *file.text)
}

/// No query on a canvas follows a rename, not even a base.
fn is_in_query(file: &FileText, key: &str) -> bool {
    let queries = match file.path.kind() {
        Kind::Note => {
            let mut queries = code_blocks::queries(&file.text);
            queries.retain(|query| query.language != Language::Base);
            queries
        }
        Kind::Canvas => match Canvas::parse(&file.text) {
            Ok(canvas) => code_blocks::queries(&canvas.prose()),
            Err(_) => Vec::new(),
        },
        Kind::Base | Kind::Attachment => Vec::new(),
    };
    queries.iter().any(|query| names(&query.source, key))
}

/// Anywhere in a note in a folder of templates, or in Templater's code in any note.
fn is_in_template(file: &FileText, folders: &[String], key: &str) -> bool {
    if file.path.kind() != Kind::Note {
        return false;
    }

    let place = path::key(&file.path);
    if folders.iter().any(|folder| path::is_within(&place, folder)) {
        return names(&file.text, key);
    }

    let after_openings = file.text.split("<%").skip(1);
    let mut commands = after_openings.filter_map(|rest| rest.split_once("%>"));
    commands.any(|(command, _)| names(command, key))
}

/// Each as a [`path::key`]. Settings that cannot be read name none.
fn template_folders(config: &Config) -> Vec<String> {
    let mut folders = Vec::new();
    for (file, field) in TEMPLATE_FOLDERS {
        let settings = config.json(file).unwrap_or_default();
        let folder = text_setting(&settings, field)
            .unwrap_or_default()
            .trim_matches('/');
        if !folder.is_empty() {
            folders.push(path::key(folder));
        }
    }
    folders
}

/// Whether `key` stands in `code` as a whole word. Dataview also knows `Due Date` as `due-date`.
fn names(code: &str, key: &str) -> bool {
    has_word(code, key) || has_word(code, &key.replace(' ', "-"))
}
