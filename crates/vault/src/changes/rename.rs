//! Moving a file or folder, so that every link still reaches what it did.

use std::collections::BTreeSet;

use notes::links::Move;
use notes::path::{self, VaultPath};
use notes::{Result, bail};
use rayon::prelude::*;

use super::followers::{self, MovedPlace};
use super::headings::follow_headings;
use super::mend::{Force, Mended, write_mended};
use super::source::Source;
use crate::config::named_paths::pages_that_name;
use crate::draft::{Draft, FileText};
use crate::policy::Writable;
use crate::reading::Literal;

/// A move, in the caller's words.
pub struct Rename<'a> {
    /// A note, attachment or folder.
    pub from: &'a str,
    /// Its new path, or for a file, a folder that ends in `/`.
    pub to: &'a str,
    /// What becomes of the links to it.
    pub links: Links,
    /// Whether links in notes that are off limits may be left behind.
    pub force: Force,
}

/// What becomes of the links that a move affects.
#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    /// They are rewritten.
    Update,
    /// They stay as they are, and are counted as broken.
    Leave,
}

/// Plans a move, and the edit of each link that it affects.
pub fn rename(draft: &mut Draft<'_>, request: &Rename<'_>) -> Result<()> {
    let source = Source::find(draft, request.from)?;
    let destination = destination(draft, &source, request.to)?;
    let from = source.place().path();
    let to = destination.path();

    check_symlinks_inside(draft, from, to)?;
    let affected = affected_files(draft, from, to)?;
    let before = draft.overlay().resolver();
    draft.move_path(source.place(), &destination)?;
    let after = draft.overlay().resolver();
    remark_on_settings(draft, from);
    if request.links == Links::Leave {
        return Ok(());
    }

    let policy = &draft.reader.policy;
    let is_secret = |path: &str| policy.is_hidden(path);
    let moved = Move {
        from,
        to,
        before: &before,
        after: &after,
        is_secret: &is_secret,
    };
    let mend = |file: FileText| {
        let relinked = moved.relink(&file.path, &file.text);
        let mut mended = Mended::new(file, relinked, policy, request.force)?;
        mended.file.path = mended.file.path.after_move(from, to);
        Ok(mended)
    };
    let mended = affected.into_par_iter().map(mend).collect::<Result<_>>()?;

    let written = write_mended(draft, mended, request.force)?;
    // A heading can hold a link, and then changes with it.
    follow_headings(draft, &written, request.force)?;

    followers::follow(draft, &MovedPlace::new(draft, &moved))?;
    Ok(())
}

fn destination(draft: &Draft<'_>, source: &Source, name: &str) -> Result<Writable> {
    let from = source.place().path();
    let wanted = match source {
        Source::Folder(_) => Literal::parse(draft.reader, name)?.path,
        Source::File(_) if name.ends_with(['/', '\\']) => from.moved_into(name)?,
        Source::File(_) => Literal::parse(draft.reader, name)?
            .path
            .with_extension_of(from)?,
    };
    if path::is_within(&path::key(path::parent(&wanted)), &path::key(from)) {
        bail!(
            Invalid,
            "{from} cannot move into itself; choose another path"
        );
    }

    let keeps_name = wanted.name() == from.name();
    let is_same_file = draft.target(&wanted)?.path == *source.place();
    match (is_same_file, keeps_name) {
        (true, true) => bail!(Exists, "{from} is at that path already; choose another"),
        // Only the letter case changes.
        (true, false) => {
            path::check_new_name(wanted.name())?;
            draft.reader.policy.writable_beside(source.place(), &wanted)
        }
        (false, true) => draft.free_place(&wanted),
        (false, false) => draft.place_for_new_name(&wanted),
    }
}

/// A relative symlink leads elsewhere from another folder, and its notes would vanish from the vault.
fn check_symlinks_inside(draft: &Draft<'_>, from: &VaultPath, to: &VaultPath) -> Result<()> {
    let is_relative = |link: &VaultPath| {
        draft
            .reader
            .parts
            .files
            .symlink_at(link)
            .is_some_and(|target| target.is_relative())
    };
    let mut inside = draft
        .reader
        .policy
        .links()
        .iter()
        .filter(|link| path::is_within(&link.path, from));

    if from.parent() != to.parent() && inside.any(|link| is_relative(&link.path)) {
        bail!(
            Invalid,
            "{from} holds a relative symlink, which the move would break; move its notes one by one"
        );
    }
    Ok(())
}

/// The files whose links may lead elsewhere afterwards: those that name a file by its old or its
/// new name, and the moving files themselves.
fn affected_files(
    draft: &mut Draft<'_>,
    from: &VaultPath,
    to: &VaultPath,
) -> Result<Vec<FileText>> {
    let moving = draft.overlay().carried_by(from)?;
    let new_paths = moving.iter().map(|old| old.after_move(from, to));
    let names: Vec<VaultPath> = moving.iter().cloned().chain(new_paths).collect();

    let mut affected = draft.linkers(&names)?;
    let mut not_yet_read: BTreeSet<VaultPath> = moving.into_iter().collect();
    for file in &affected {
        not_yet_read.remove(&file.path);
    }

    affected.extend(draft.texts_of(not_yet_read)?);
    affected.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    Ok(affected)
}

pub(super) fn remark_on_settings(draft: &mut Draft<'_>, moved: &VaultPath) {
    for page in pages_that_name(&draft.reader.parts.config, moved) {
        draft.remark(format!(
            "Obsidian's settings for {page} name a path that moves; ask the user to update them"
        ));
    }
}
