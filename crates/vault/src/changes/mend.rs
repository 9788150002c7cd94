//! Writing mended links back, as far as the owner's limits allow.

use notes::links::Relinked;
use notes::path::VaultPath;
use notes::text::Text;
use notes::{Error, Result, error};

use crate::draft::{Draft, FileText};
use crate::plan::Via;
use crate::policy::Policy;

/// Whether a change goes ahead though it leaves links or tags behind.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Force {
    /// It is refused.
    #[default]
    Off,
    /// It goes ahead.
    On,
}

impl From<bool> for Force {
    fn from(is_on: bool) -> Force {
        if is_on { Force::On } else { Force::Off }
    }
}

/// A file's text before and after a change.
pub(super) struct Rewritten {
    pub path: VaultPath,
    pub old: Text,
    pub new: String,
}

/// A file in which some links were mended.
pub(super) struct Mended {
    pub file: Rewritten,
    pub links: usize,
}

impl Mended {
    /// Judges what came of mending `file`, and says nothing of a file that is hidden.
    pub fn new(
        file: FileText,
        relinked: Result<Relinked>,
        policy: &Policy,
        force: Force,
    ) -> Result<Mended> {
        let relinked = match relinked {
            // A file that is off limits is never written, so any name will do for it.
            Err(_) if force == Force::On && !policy.is_writable(&file.path) => Relinked {
                text: file.text.to_string(),
                rewritten: 0,
                withheld: true,
            },
            Err(_) if policy.is_hidden(&file.path) => return Err(guarded_links()),
            relinked => relinked?,
        };
        if relinked.withheld && force == Force::Off {
            return Err(guarded_links());
        }

        Ok(Mended {
            file: Rewritten {
                path: file.path,
                old: file.text,
                new: relinked.text,
            },
            links: relinked.rewritten,
        })
    }

    /// Whether it has a mended link, and may not be written.
    pub fn is_off_limits(&self, policy: &Policy) -> bool {
        self.links > 0 && !policy.is_writable(&self.file.path)
    }
}

/// All that an agent ever learns of a hidden note.
pub(super) fn guarded_links() -> Error {
    error!(
        Forbidden,
        "this would change the links of a note that is off limits; set `force` to leave those as they are"
    )
}

/// Plans the edits of those files that may be changed, and gives them back.
pub(super) fn write_mended(
    draft: &mut Draft<'_>,
    mended: Vec<Mended>,
    force: Force,
) -> Result<Vec<Rewritten>> {
    let policy = &draft.reader.policy;

    let mut written = Vec::new();
    for Mended { file, links } in mended {
        if links == 0 {
            continue;
        }

        if policy.is_writable(&file.path) {
            let target = draft.target(&file.path)?;
            draft.replace(&target.path, &file.old, &file.new, Via::Whole)?;
            draft.outcome.links_rewritten += links;
            written.push(file);
        } else if force == Force::Off {
            return Err(guarded_links());
        }
    }
    Ok(written)
}
