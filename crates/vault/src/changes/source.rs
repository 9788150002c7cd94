//! The file or folder that a move or a delete names.

use notes::path::{Kind, VaultPath};
use notes::{Result, bail};

use crate::draft::{Draft, WriteLookup};
use crate::policy::Writable;
use crate::reading::Literal;

pub(super) enum Source {
    File(Writable),
    Folder(Writable),
}

impl Source {
    /// A folder at exactly that path wins over a note that only has the name.
    pub fn find(draft: &mut Draft<'_>, name: &str) -> Result<Source> {
        let written = Literal::parse(draft.reader, name)?.path;
        draft.target(&written)?;
        refuse_symlink(draft, &written)?;

        if let Some(folder) = folder_named(draft, name, &written)? {
            return Ok(Source::Folder(folder));
        }

        match draft.look_up(name)? {
            WriteLookup::File(file) => Ok(Source::File(file)),
            // Notes embed a picture by its bare file name, and agents copy that.
            WriteLookup::Nothing(missing)
                if !name.contains(['/', '\\', '[']) && missing.path.kind() != Kind::Note =>
            {
                Source::find(draft, &format!("[[{name}]]"))
            }
            WriteLookup::Nothing(missing) => Err(draft.names().not_found(&missing.path)),
        }
    }

    pub fn place(&self) -> &Writable {
        let (Source::File(place) | Source::Folder(place)) = self;
        place
    }
}

/// Refuses to move or delete a symlink. Its path resolves to the target, which is not what the
/// caller means.
fn refuse_symlink(draft: &Draft<'_>, written: &VaultPath) -> Result<()> {
    for path in [written, &written.with_md()] {
        if draft.reader.parts.files.symlink_at(path).is_some()
            && draft.reader.policy.is_writable(path)
        {
            bail!(
                Invalid,
                "{path} is a symlink; the owner can move or remove it outside Obsidian"
            );
        }
    }
    Ok(())
}

fn folder_named(draft: &Draft<'_>, name: &str, written: &VaultPath) -> Result<Option<Writable>> {
    let target = draft.target(written)?;
    if target.is_file || name.contains("[[") || !is_folder(draft, &target.path) {
        return Ok(None);
    }

    let note = draft
        .reader
        .policy
        .readable(draft.overlay(), &written.with_md())?;
    if !name.ends_with(['/', '\\']) && note.is_some() {
        bail!(
            Ambiguous,
            "{written} is both a folder and a note; write {written}/ or {written}.md"
        );
    }
    if draft.expects_version() {
        bail!(
            Invalid,
            "{} is a folder, which has no version; leave out `if_version`",
            target.path
        );
    }
    Ok(Some(target.path))
}

/// Whether `name` is the path of a folder that the caller may write to.
pub(super) fn names_folder(draft: &Draft<'_>, name: &str) -> bool {
    let target = VaultPath::parse(name).and_then(|path| draft.target(&path));
    target.is_ok_and(|target| !target.is_file && is_folder(draft, &target.path))
}

/// Whether files lie below it, or it is an empty folder that the plan has not emptied itself.
fn is_folder(draft: &Draft<'_>, place: &Writable) -> bool {
    let overlay = draft.overlay();
    let path = place.path();
    !overlay.files_in(path).is_empty()
        || (overlay.is_folder_on_disk(path) && !overlay.has_touched_within(path))
}
