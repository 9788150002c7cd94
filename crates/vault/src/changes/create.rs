//! Making a note, or replacing one whole.

use notes::edit::conform;
use notes::path::{self, Kind};
use notes::text::{line_ending, listing, with_line_ending, without_bom};
use notes::{Result, bail};
use query::template;

use super::edit::edit;
use super::follow::add_file;
use crate::draft::{Draft, TemplatedNote};
use crate::plan::Via;
use crate::policy::{Readable, Writable};
use crate::reading::{Literal, Periodic, fill_commands, fill_template};

/// What a new note starts with.
#[derive(Clone, Copy, Default)]
pub struct NewNote<'a> {
    /// The name of a note to start from.
    pub template: Option<&'a str>,
    /// What follows the template.
    pub content: &'a str,
}

/// What to do about a note that is there already.
#[derive(Clone, Copy, PartialEq)]
pub enum IfExists {
    /// Leave it, and fail.
    Refuse,
    /// Replace it, if the caller has named its version.
    Overwrite,
}

/// Makes a note at exactly `name`, which is never looked up.
pub fn create(
    draft: &mut Draft<'_>,
    name: &str,
    note: NewNote<'_>,
    if_exists: IfExists,
) -> Result<()> {
    let mut wanted = Literal::parse(draft.reader, name)?;
    wanted.path = wanted.path.as_new_file();
    let target = draft.target(&wanted.path)?;

    if !target.is_file {
        draft.check_version(&target.path)?;
    } else if if_exists == IfExists::Overwrite {
        return overwrite(draft, &target.path, note);
    }
    create_at(draft, &wanted, note)?;
    Ok(())
}

/// Makes a file that holds only its period's template, if it has one.
pub(super) fn create_blank(draft: &mut Draft<'_>, wanted: &Literal) -> Result<Writable> {
    check_is_really_missing(draft, wanted)?;
    let file = create_at(draft, wanted, NewNote::default())?;
    report_created(draft, &file, wanted);
    offer_to_templater(draft, &file, wanted.periodic.as_ref())?;
    Ok(file)
}

/// Reads still show a note that the caller's waiting change moves or deletes, so the caller means
/// that note and not a new one.
pub(super) fn check_is_really_missing(draft: &Draft<'_>, wanted: &Literal) -> Result<()> {
    let path = &wanted.path;
    if draft.depends_on_waiting && draft.overlay().has_touched(path) {
        bail!(
            Conflict,
            "{path} is moved or deleted by a change of yours that waits; write to its new path, \
             or make another note there with create_note"
        );
    }
    Ok(())
}

fn offer_to_templater(
    draft: &mut Draft<'_>,
    note: &Writable,
    periodic: Option<&Periodic>,
) -> Result<()> {
    let Some(template) = template_of(draft, NewNote::default(), periodic)? else {
        return Ok(());
    };
    let source = draft.text(&template)?;
    if !source.contains("<%") {
        return Ok(());
    }

    let filled = fill_template(draft.reader, &source, note.path(), periodic)?;
    draft.for_templater.push(TemplatedNote {
        note: note.clone(),
        template,
        filled: Some(filled).filter(|filled| *filled != *source),
    });
    Ok(())
}

/// An edit that makes its note may have been meant for one that exists, so the caller is told.
pub(super) fn report_created(draft: &mut Draft<'_>, file: &Writable, wanted: &Literal) {
    draft.outcome.created.push(file.path().clone());
    if wanted.periodic.is_some() {
        return;
    }

    let names = draft.names();
    let near = names.near_names(file.path());
    if !near.is_empty() {
        draft.remark(format!(
            "{file} did not exist, and was made; if you meant one of these, undo this: {}",
            listing(near)
        ));
    }
}

fn create_at(draft: &mut Draft<'_>, wanted: &Literal, note: NewNote<'_>) -> Result<Writable> {
    let file = draft.place_for_new_name(&wanted.path)?;
    let text = starting_text(draft, &file, note, wanted.periodic.as_ref())?;

    if path::is_media(file.path()) {
        bail!(
            Invalid,
            "{file} would not be text; give its bytes with encoding base64"
        );
    }

    add_text_file(draft, &file, &text, Via::Whole)?;
    Ok(file)
}

pub(super) fn add_text_file(
    draft: &mut Draft<'_>,
    file: &Writable,
    text: &str,
    via: Via,
) -> Result<()> {
    let text = match file.kind() {
        Kind::Note => conform("", text),
        _ => text.into(),
    };
    add_file(draft, file, text.as_bytes().into(), via)
}

fn overwrite(draft: &mut Draft<'_>, file: &Writable, note: NewNote<'_>) -> Result<()> {
    if !draft.expects_version() {
        bail!(
            Invalid,
            "overwriting needs `if_version`; read {file} first, or make a partial edit"
        );
    }
    draft.check_version_to_overwrite(file)?;

    let text = starting_text(draft, file, note, None)?;
    edit(draft, file, |old| Ok(saved_like(old, &text)))
}

/// `text` with the BOM and line endings of `old`, which an agent cannot be expected to repeat.
fn saved_like(old: &str, text: &str) -> String {
    let has_own_endings = text.contains('\r');
    let fitted = if has_own_endings {
        text.to_owned()
    } else {
        with_line_ending(text, line_ending(old))
    };

    let bom = &old[..old.len() - without_bom(old).len()];
    if bom.is_empty() {
        fitted
    } else {
        format!("{bom}{}", without_bom(&fitted))
    }
}

/// The filled template, if there is one, then the content.
fn starting_text(
    draft: &mut Draft<'_>,
    file: &Writable,
    note: NewNote<'_>,
    periodic: Option<&Periodic>,
) -> Result<String> {
    let Some(template) = template_of(draft, note, periodic)? else {
        return Ok(note.content.to_owned());
    };

    let source = draft.text(&template)?;
    draft.trust_scripts(template.path(), &source);

    let filled = fill_template(draft.reader, &source, file.path(), periodic)?;
    let filled = fill_commands(draft.reader, &filled, file.path());
    if filled.contains("<%") {
        draft.remark(
            "Templater did not run, so any <% %> but plain dates and the title was left as text",
        );
    }
    template::with_content(&filled, note.content)
}

fn template_of(
    draft: &Draft<'_>,
    note: NewNote<'_>,
    periodic: Option<&Periodic>,
) -> Result<Option<Readable>> {
    let names = draft.names();
    if let Some(name) = note.template {
        return names.find_template(name).map(Some);
    }

    // The settings hold a path from the vault's root.
    let Some(path) = periodic.and_then(|periodic| periodic.template.as_deref()) else {
        return Ok(None);
    };
    names
        .find_to_read(path)
        .or_else(|_| names.find_template(path))
        .map(Some)
}
