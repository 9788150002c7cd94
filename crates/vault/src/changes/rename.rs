//! Moving a file or folder, so that every link still reaches what it did.

use notes::links::{Move, Resolver};
use notes::path::{self, Kind, VaultPath};
use notes::text::{counted, listing};
use notes::{Code, Error, Result, bail};
use query::follow::Parts;

use super::follow::{Job, remark_on_settings, renamed_path};
use super::force::Force;
use super::redirect::advise_redirect;
use super::selection::Selection;
use super::source::{Source, names_folder};
use crate::config::folder_notes::FolderNotes;
use crate::config::named::Name;
use crate::draft::Draft;
use crate::policy::Writable;
use crate::reading::Literal;

/// The arguments of a move, as the caller gave them.
pub struct Rename<'a> {
    /// A note, attachment or folder.
    pub from: &'a str,
    /// Its new path, or for a file, a folder that exists or ends in `/`.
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

/// Plans a move, and the edit of each link and query that it affects.
pub fn rename(draft: &mut Draft<'_>, request: &Rename<'_>) -> Result<()> {
    let source = Source::find(draft, request.from)
        .map_err(|cause| advise_redirect(draft, request.from, cause))?;
    let destination = destination(draft, &source, request.to)
        .map_err(|cause| advise_merge(draft, &source, request.to, cause))?;
    move_and_follow(draft, source.place(), &destination, request)?;

    match source {
        Source::File(_) => Ok(()),
        Source::Folder(folder) => {
            move_folder_note(draft, folder.path(), destination.path(), request)
        }
    }
}

/// Suggests `merge` in a refusal whose cause is another note at the path `to`.
fn advise_merge(draft: &Draft<'_>, source: &Source, to: &str, mut cause: Error) -> Error {
    let Source::File(from) = source else {
        return cause;
    };
    let is_other_note = |to: Literal| {
        let target = draft.target(&to.path.with_md());
        target.is_ok_and(|target| target.is_file && target.path != *from)
    };

    if cause.code == Code::Exists
        && from.kind() == Kind::Note
        && Literal::parse(draft.reader, to).is_ok_and(is_other_note)
    {
        cause.message += ". To make the two notes one, set `merge`";
    }
    cause
}

/// Moves each selected note into the folder `to`, except those already in it or in a subfolder.
pub fn move_where(
    draft: &mut Draft<'_>,
    selection: &Selection,
    to: &str,
    links: Links,
    force: Force,
) -> Result<()> {
    if path::without_md(to) != to {
        bail!(
            Invalid,
            "many notes cannot share one path; give a folder in `to`"
        );
    }
    let folder = VaultPath::parse_folder(to)?;
    let is_there = |note: &VaultPath| match &folder {
        Some(folder) => path::is_within(&path::key(note), &path::key(folder)),
        None => note.parent().is_none(),
    };

    let mut notes: Vec<VaultPath> = selection
        .notes(draft, &|note| !is_there(&note.path))?
        .into_iter()
        .map(|note| note.path)
        .collect();
    notes.retain(|note| !is_there(note));
    if notes.is_empty() {
        draft.remark("all the notes that match are in that folder already");
    } else {
        // The reply's list of files also has those whose links changed.
        let count = counted(notes.len(), "note");
        draft.remark(format!("moved {count}: {}", listing(&notes)));
    }

    let to = &format!("{}/", folder.as_ref().map_or("", VaultPath::as_str));
    for note in &notes {
        draft.reader.budget().check()?;
        let source = Source::File(draft.target(note)?.path);
        let destination = destination(draft, &source, to)?;
        move_and_follow(
            draft,
            source.place(),
            &destination,
            &Rename {
                from: note,
                to,
                links,
                force,
            },
        )?;
    }
    Ok(())
}

fn move_and_follow(
    draft: &mut Draft<'_>,
    source: &Writable,
    destination: &Writable,
    request: &Rename<'_>,
) -> Result<()> {
    let (from, to) = (source.path(), destination.path());
    check_symlinks_inside(draft, from, to)?;

    let old_paths = draft.overlay().carried_by(from)?;
    let before = draft.overlay().resolver();
    draft.move_path(source, destination)?;
    remark_on_settings(draft, Name::Path(from), from);
    if request.links == Links::Leave {
        draft.allow_captured_links();
        return Ok(());
    }
    follow_move(draft, (from, to), &old_paths, &before, request.force)
}

/// Plans the link and query updates for a move that was just added to the draft. `old_paths` are
/// the files that it moved.
pub(super) fn follow_move(
    draft: &mut Draft<'_>,
    (from, to): (&VaultPath, &VaultPath),
    old_paths: &[VaultPath],
    before: &Resolver,
    force: Force,
) -> Result<()> {
    let policy = &draft.reader.policy;
    let moved = Move {
        from,
        to,
        before,
        after: &draft.overlay().resolver(),
        is_secret: &|path| policy.is_hidden(path),
    };
    let new_paths = old_paths.iter().map(|old| old.after_move(from, to));
    let targets: Vec<VaultPath> = old_paths.iter().cloned().chain(new_paths.clone()).collect();

    let job = Job {
        renamed: renamed_path(draft, &moved, &moved),
        targets: &targets,
        // Relative links inside the moved files now start from another folder.
        also: new_paths.map(|path| (path, Parts::All)).collect(),
        off_limits: force.into(),
    };
    job.plan(draft).map(drop)
}

/// After a folder has moved, renames its folder note as the Folder notes plugin expects.
fn move_folder_note(
    draft: &mut Draft<'_>,
    from: &VaultPath,
    to: &VaultPath,
    request: &Rename<'_>,
) -> Result<()> {
    let Some(plugin) = FolderNotes::read(&draft.reader.parts.config)? else {
        return Ok(());
    };

    for (old, new) in plugin.notes_of(from).zip(plugin.notes_of(to)) {
        let (note, wanted) = (old?.after_move(from, to), new?);
        if note != wanted
            && !draft.reader.policy.is_hidden(&note)
            && draft.overlay().has_file(&note)?
        {
            let source = Source::File(draft.target(&note)?.path);
            let destination = destination(draft, &source, &wanted)?;
            move_and_follow(draft, source.place(), &destination, request)?;
        }
    }
    Ok(())
}

fn destination(draft: &Draft<'_>, source: &Source, name: &str) -> Result<Writable> {
    let from = source.place().path();
    let wanted = match source {
        Source::Folder(_) => Literal::parse(draft.reader, name)?.path,
        Source::File(_) if name.ends_with(['/', '\\']) || names_folder(draft, name) => {
            from.moved_into(name)?
        }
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
