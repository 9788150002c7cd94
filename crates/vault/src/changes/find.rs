//! The file that an edit is for.

use notes::path::{Kind, VaultPath};
use notes::{Result, bail};

use super::create::create_blank;
use crate::draft::{Draft, WriteLookup};
use crate::policy::Writable;

/// The existing file that `name` means. A missing periodic note is made from its template.
pub fn find(draft: &mut Draft<'_>, name: &str) -> Result<Writable> {
    match draft.look_up(name)? {
        WriteLookup::File(file) => Ok(file),
        WriteLookup::Nothing(missing) if missing.periodic.is_some() => {
            create_blank(draft, &missing)
        }
        WriteLookup::Nothing(missing) => Err(draft.names().not_found(&missing.path)),
    }
}

/// As [`find`], for a Markdown note.
pub fn find_note(draft: &mut Draft<'_>, name: &str) -> Result<Writable> {
    let file = find(draft, name)?;
    require_note(file.path())?;
    Ok(file)
}

/// As [`find`], but any missing file is made.
pub fn find_or_create(draft: &mut Draft<'_>, name: &str) -> Result<Writable> {
    match draft.look_up(name)? {
        WriteLookup::File(file) => Ok(file),
        WriteLookup::Nothing(missing) => create_blank(draft, &missing),
    }
}

pub(super) fn require_note(path: &VaultPath) -> Result<()> {
    if path.kind() != Kind::Note {
        bail!(Invalid, "{path} is not a Markdown note; name a .md file");
    }
    Ok(())
}
