//! Rebasing a stored step onto the current files. Undo, approval, rollback and crash recovery all
//! use this.

use std::sync::Arc;

use notes::Result;
use notes::path::VaultPath;
use protocol::Version;
use query::Budget;

use super::edit::Edit;
use super::fingerprint::{DiskId, FileFingerprint};
use super::merge::{IfPresent, MergeTexts, Merged, Overlap, merge};
use super::step::{Step, Via};
use crate::refusal::FileConflict;

/// The files that a step is to be applied to.
pub(crate) trait CurrentFiles {
    fn bytes(&self, path: &VaultPath) -> Result<Option<Arc<[u8]>>>;

    /// Whether a file is there, in any spelling.
    fn is_taken(&self, path: &VaultPath) -> Result<bool>;

    fn holds_files(&self, folder: &VaultPath) -> bool;

    fn disk_id(&self, path: &VaultPath) -> Option<DiskId>;

    /// `from` if nothing is there to move, or `to` if something is in the way.
    fn conflict<'p>(&self, from: &'p VaultPath, to: &'p VaultPath)
    -> Result<Option<&'p VaultPath>>;
}

/// What the history knows of the texts that files have had.
pub(crate) trait PastTexts {
    /// The text at `version`. `current` is what its file holds now.
    fn text_at(&self, version: &Version, current: &str) -> Option<String>;
}

/// What rebasing a step needs besides the current files.
#[derive(Clone, Copy)]
pub(crate) struct RebaseContext<'a> {
    pub past: &'a dyn PastTexts,
    pub if_present: IfPresent,
    pub budget: &'a Budget,
}

pub(crate) enum Rebased {
    /// This step can be applied now.
    Fits(Step),
    /// The file has the change already.
    Done,
    Blocked(FileConflict),
}

impl Step {
    /// The step that does the same to `today`'s files, and keeps what was written since.
    pub fn rebased_on(
        &self,
        today: &impl CurrentFiles,
        context: RebaseContext<'_>,
    ) -> Result<Rebased> {
        let conflict = match self {
            Step::Edit { edit, via } => return rebase_edit(edit, via, today, context),
            Step::Create { path, .. } | Step::MakeFolder { path } => {
                today.is_taken(path)?.then_some(path)
            }
            Step::RemoveFolder { path } => {
                (today.is_taken(path)? || today.holds_files(path)).then_some(path)
            }
            Step::Trash { path, content } => {
                let has_changed = Version::of_file(today.bytes(path)?) != content.version();
                has_changed.then_some(path)
            }
            Step::Move { from, to, file } => match today.conflict(from, to)? {
                None => is_another_file(from, file, today).then_some(from),
                conflict => conflict,
            },
        };

        Ok(match conflict {
            Some(path) => blocked(path, None),
            None => Rebased::Fits(self.clone()),
        })
    }
}

fn rebase_edit(
    edit: &Edit,
    via: &Via,
    today: &impl CurrentFiles,
    context: RebaseContext<'_>,
) -> Result<Rebased> {
    let bytes = today.bytes(&edit.path)?;
    let version = Version::of_file(bytes.as_ref());
    if version == edit.before {
        return Ok(Rebased::Fits(Step::Edit {
            edit: edit.clone(),
            via: via.clone(),
        }));
    }
    if version == edit.after && context.if_present == IfPresent::Skip {
        return Ok(Rebased::Done);
    }
    let Some(current) = bytes
        .as_deref()
        .and_then(|bytes| str::from_utf8(bytes).ok())
    else {
        return Ok(blocked(&edit.path, None));
    };

    // The base text may be missing: the first release stored none, and old ones are dropped.
    let base = context.past.text_at(&edit.before, current);
    let Some(base) = base.as_deref().or_else(|| edit.base_within(current)) else {
        return Ok(blocked(&edit.path, None));
    };
    let texts = MergeTexts {
        base,
        changed: &edit.apply(Some(base.as_bytes()))?,
        current,
    };

    let merged = merge(texts, edit.path.kind(), context.if_present, context.budget)?;
    Ok(match merged {
        Merged::Text(merged) if merged == current => Rebased::Done,
        Merged::Text(merged) => Rebased::Fits(merged_step(&edit.path, via, current, &merged)),
        Merged::Refused(lines) => blocked(&edit.path, lines),
    })
}

/// An append remains an append only if its text still comes last. Any other merged edit rewrites
/// the whole file.
fn merged_step(path: &VaultPath, via: &Via, current: &str, merged: &str) -> Step {
    let via = match via {
        Via::Append if merged.starts_with(current) => Via::Append,
        _ => Via::Whole,
    };

    Step::Edit {
        edit: Edit::new(path, current, merged),
        via,
    }
}

fn is_another_file(path: &VaultPath, file: &FileFingerprint, today: &impl CurrentFiles) -> bool {
    let has_its_content =
        || matches!(today.bytes(path), Ok(Some(bytes)) if file.matches_content(&bytes));
    !(file.is_unknown() || file.has_disk_id(today.disk_id(path)) || has_its_content())
}

fn blocked(path: &VaultPath, lines: Option<Overlap>) -> Rebased {
    Rebased::Blocked(FileConflict {
        path: path.clone(),
        lines,
    })
}
