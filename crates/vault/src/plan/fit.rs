//! Bringing a stored step to the files as they are today. Undo, approval, rollback and crash
//! recovery all go through here.

use std::sync::Arc;

use notes::Result;
use notes::path::VaultPath;
use protocol::Version;
use query::Budget;

use super::edit::Edit;
use super::fingerprint::{DiskId, Fingerprint};
use super::merge::{IfPresent, Merged, Overlap, Texts, merge};
use super::step::{Step, Via};
use crate::refusal::Obstacle;

/// The files that a step is to be applied to.
pub(crate) trait Today {
    fn bytes(&self, path: &VaultPath) -> Result<Option<Arc<[u8]>>>;

    /// Whether a file is there, in any spelling.
    fn is_taken(&self, path: &VaultPath) -> Result<bool>;

    fn holds_files(&self, folder: &VaultPath) -> bool;

    fn disk_id(&self, path: &VaultPath) -> Option<DiskId>;

    /// `from` if nothing is there to move, or `to` if something is in the way.
    fn obstacle<'p>(&self, from: &'p VaultPath, to: &'p VaultPath)
    -> Result<Option<&'p VaultPath>>;
}

/// What the history knows of the texts that files have had.
pub(crate) trait Past {
    /// The text at `version`. `current` is what its file holds now.
    fn text_at(&self, version: &Version, current: &str) -> Option<String>;
}

/// What a step is fitted with.
#[derive(Clone, Copy)]
pub(crate) struct Fitting<'a> {
    pub past: &'a dyn Past,
    pub if_present: IfPresent,
    pub budget: &'a Budget,
}

pub(crate) enum Fit {
    /// This step can be applied now.
    Fits(Step),
    /// The file has the change already.
    Done,
    Blocked(Obstacle),
}

impl Step {
    /// The step that does the same to `today`'s files, and keeps what was written since.
    pub fn fitted_to(&self, today: &impl Today, fitting: Fitting<'_>) -> Result<Fit> {
        let obstacle = match self {
            Step::Edit { edit, via } => return fit_edit(edit, via, today, fitting),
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
            Step::Move { from, to, file } => match today.obstacle(from, to)? {
                None => is_another_file(from, file, today).then_some(from),
                obstacle => obstacle,
            },
        };

        Ok(match obstacle {
            Some(path) => blocked(path, None),
            None => Fit::Fits(self.clone()),
        })
    }
}

fn fit_edit(edit: &Edit, via: &Via, today: &impl Today, fitting: Fitting<'_>) -> Result<Fit> {
    let bytes = today.bytes(&edit.path)?;
    let version = Version::of_file(bytes.as_ref());
    if version == edit.before {
        return Ok(Fit::Fits(Step::Edit {
            edit: edit.clone(),
            via: via.clone(),
        }));
    }
    if version == edit.after && fitting.if_present == IfPresent::Skip {
        return Ok(Fit::Done);
    }
    let Some(current) = bytes
        .as_deref()
        .and_then(|bytes| str::from_utf8(bytes).ok())
    else {
        return Ok(blocked(&edit.path, None));
    };

    // The first release kept no texts, and old ones are dropped.
    let base = fitting.past.text_at(&edit.before, current);
    let Some(base) = base.as_deref().or_else(|| edit.base_within(current)) else {
        return Ok(blocked(&edit.path, None));
    };
    let texts = Texts {
        base,
        changed: &edit.apply(Some(base.as_bytes()))?,
        current,
    };

    let merged = merge(texts, edit.path.kind(), fitting.if_present, fitting.budget)?;
    Ok(match merged {
        Merged::Text(merged) if merged == current => Fit::Done,
        Merged::Text(merged) => Fit::Fits(merged_step(&edit.path, via, current, &merged)),
        Merged::Refused(lines) => blocked(&edit.path, lines),
    })
}

/// An append stays one only if its text still comes last. All else is written whole.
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

fn is_another_file(path: &VaultPath, file: &Fingerprint, today: &impl Today) -> bool {
    let has_its_content =
        || matches!(today.bytes(path), Ok(Some(bytes)) if file.is_held_in(&bytes));
    !(file.is_unknown() || file.has_disk_id(today.disk_id(path)) || has_its_content())
}

fn blocked(path: &VaultPath, lines: Option<Overlap>) -> Fit {
    Fit::Blocked(Obstacle {
        path: path.clone(),
        lines,
    })
}
