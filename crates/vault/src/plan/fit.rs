//! Bringing a stored step to the files as they are today. Undo, approval, rollback and crash
//! recovery all go through here.

use std::fmt;
use std::sync::Arc;

use notes::canvas::Canvas;
use notes::path::{Kind, VaultPath};
use notes::text::bom_len;
use notes::{Result, yaml};
use protocol::Version;

use super::edit::Edit;
use super::hunk;
use super::likeness::Likeness;
use super::merge::{Overlap, merge};
use super::properties;
use super::step::{Step, Via};

/// The files that a step is to be applied to.
pub(crate) trait Today {
    fn bytes(&self, path: &VaultPath) -> Result<Option<Arc<[u8]>>>;

    /// Whether a file is there, in any spelling.
    fn is_taken(&self, path: &VaultPath) -> Result<bool>;

    /// `from` if nothing is there to move, or `to` if something is in the way.
    fn obstacle<'p>(&self, from: &'p VaultPath, to: &'p VaultPath)
    -> Result<Option<&'p VaultPath>>;
}

/// What the history knows of the texts that files have had.
pub(crate) trait Past {
    /// The text at `version`. `current` is what its file holds now.
    fn text_at(&self, version: &Version, current: &str) -> Option<String>;

    /// Whether an operation left some file at `version`.
    fn has_written(&self, version: &Version) -> bool;
}

pub(crate) enum Fit {
    /// This step can be applied now.
    Fits(Step),
    /// The file has the change already.
    Done,
    Blocked(Obstacle),
}

/// A file that is not what a step expects, so that something would be lost.
pub(crate) struct Obstacle {
    pub path: VaultPath,
    /// The lines that both have changed, if that is known.
    pub lines: Option<Overlap>,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.lines {
            None => write!(f, "{}", self.path),
            Some(lines) if lines.start() == lines.end() => {
                write!(f, "{} (line {})", self.path, lines.start())
            }
            Some(lines) => write!(
                f,
                "{} (lines {} to {})",
                self.path,
                lines.start(),
                lines.end()
            ),
        }
    }
}

impl Step {
    /// The step that does the same to `today`'s files, and keeps what was written since.
    pub fn fitted_to(&self, today: &impl Today, past: &impl Past) -> Result<Fit> {
        let obstacle = match self {
            Step::Edit { edit, via } => return fit_edit(edit, via, today, past),
            Step::Create { path, .. } => today.is_taken(path)?.then_some(path),
            Step::Trash { path, content } => {
                let has_changed = Version::of_file(today.bytes(path)?) != content.version();
                has_changed.then_some(path)
            }
            Step::Move { from, to, likeness } => match today.obstacle(from, to)? {
                None => is_another_note(from, likeness, today, past)?.then_some(from),
                obstacle => obstacle,
            },
        };

        Ok(match obstacle {
            Some(path) => blocked(path, None),
            None => Fit::Fits(self.clone()),
        })
    }
}

fn fit_edit(edit: &Edit, via: &Via, today: &impl Today, past: &impl Past) -> Result<Fit> {
    let bytes = today.bytes(&edit.path)?;
    let version = Version::of_file(bytes.as_ref());
    if version == edit.before {
        return Ok(Fit::Fits(Step::Edit {
            edit: edit.clone(),
            via: via.clone(),
        }));
    }
    if version == edit.after {
        return Ok(Fit::Done);
    }
    let Some(current) = bytes
        .as_deref()
        .and_then(|bytes| str::from_utf8(bytes).ok())
    else {
        return Ok(blocked(&edit.path, None));
    };

    let merged = match past.text_at(&edit.before, current) {
        Some(base) => {
            let changed = edit.apply(Some(base.as_bytes()))?;
            merge_file(&edit.path, &base, &changed, current)
        }
        None => merge_without_base(edit, current).ok_or(None),
    };
    Ok(match merged {
        Ok(merged) if merged == current => Fit::Done,
        Ok(merged) => Fit::Fits(merged_step(&edit.path, via, current, &merged)),
        Err(lines) => blocked(&edit.path, lines),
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

/// The first release kept only the changed lines, and so does this one for a very large note.
fn merge_without_base(edit: &Edit, current: &str) -> Option<String> {
    let merged = hunk::apply_around_later_edits(&edit.hunks, current)?;
    properties::change_only_where_named(current, &merged, &edit.hunks).then_some(merged)
}

/// The error has the lines that overlap, or none if the merged file would not be sound.
fn merge_file(
    path: &VaultPath,
    base: &str,
    changed: &str,
    current: &str,
) -> Result<String, Option<Overlap>> {
    let merged = merge(base, changed, current).map_err(Some)?;

    let is_sound = match path.kind() {
        Kind::Note => properties::are_merged(base, changed, current, &merged),
        Kind::Canvas => Canvas::parse(&merged).is_ok(),
        Kind::Base => yaml::parse(&merged, bom_len(&merged)..merged.len()).is_ok(),
        Kind::Attachment => true,
    };
    if is_sound { Ok(merged) } else { Err(None) }
}

fn is_another_note(
    path: &VaultPath,
    likeness: &Likeness,
    today: &impl Today,
    past: &impl Past,
) -> Result<bool> {
    if likeness.is_empty() {
        return Ok(false);
    }

    let bytes = today.bytes(path)?.unwrap_or_default();
    Ok(!likeness.fits(&String::from_utf8_lossy(&bytes)) && !past.has_written(&Version::of(&bytes)))
}

fn blocked(path: &VaultPath, lines: Option<Overlap>) -> Fit {
    Fit::Blocked(Obstacle {
        path: path.clone(),
        lines,
    })
}
