//! Renamed headings, and the links to them.

use std::collections::HashMap;

use notes::edit::section::{self, Action};
use notes::links::{self, Retitled};
use notes::parse::{Frontmatter, Note};
use notes::text::without_bom;
use notes::{Result, bail};
use rayon::prelude::*;

use super::mend::{Force, Mended, Rewritten, write_mended};
use crate::draft::{Draft, FileText};
use crate::plan::Via;
use crate::policy::Writable;

/// Gives heading `index` of a note the text `title`. Links to it follow.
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
    follow_headings(draft, &[file], force)
}

/// Mends the links to any heading whose text changed when `files` were rewritten.
pub(super) fn follow_headings(
    draft: &mut Draft<'_>,
    files: &[Rewritten],
    force: Force,
) -> Result<()> {
    let mended = mend_heading_links(draft, files)?;
    write_mended(draft, mended, force)?;
    Ok(())
}

/// What [`follow_headings`] would write.
pub(super) fn mend_heading_links(
    draft: &mut Draft<'_>,
    files: &[Rewritten],
) -> Result<Vec<Mended>> {
    let mut targets = Vec::new();
    let mut retitled = HashMap::new();
    for file in files.iter().filter(|file| may_have_new_heading(file)) {
        if let Some(change) = Retitled::new(&file.old, &file.new) {
            targets.push(file.path.clone());
            retitled.insert(file.path.as_str(), change);
        }
    }
    if retitled.is_empty() {
        return Ok(Vec::new());
    }

    // One pass over the linking files serves all the notes, however many there are.
    let resolver = draft.overlay().resolver();

    let mend = |FileText { path, text }| {
        let change_for = |link: &str| retitled.get(resolver.resolve(link, &path)?);
        let relinked = links::follow_headings(&path, &text, change_for)?;
        Ok(Mended {
            file: Rewritten {
                path,
                old: text,
                new: relinked.text,
            },
            links: relinked.rewritten,
        })
    };
    draft.linkers(&targets)?.into_par_iter().map(mend).collect()
}

/// Most rewritten notes have no changed heading, and this saves parsing them.
fn may_have_new_heading(file: &Rewritten) -> bool {
    let Rewritten { old, new, .. } = file;
    let body = &new[Frontmatter::locate(new).body_start..];

    !lines_with_hash(old).eq(lines_with_hash(new)) || body.lines().any(is_underline)
}

fn lines_with_hash(text: &str) -> impl Iterator<Item = &str> {
    let lines = without_bom(text).lines();
    lines.filter(|line| line.trim_start_matches(' ').starts_with('#'))
}

/// Whether `line` could make a heading of the text above it.
fn is_underline(line: &str) -> bool {
    let marks = line.trim();
    !marks.is_empty() && marks.chars().all(|c| c == '=' || c == '-')
}
