//! Which files the steps of an operation touched, and at which paths and versions.

use notes::path::{self, VaultPath};
use protocol::Version;

use super::operation::Operation;
use crate::plan::Step;

/// What one step did to one file.
pub(crate) struct Touch {
    /// The step's index in its plan.
    pub step: usize,
    /// `None` if the step made the file.
    pub before: Option<FileState>,
    /// `None` if the step trashed it.
    pub after: Option<FileState>,
    /// Whether this is a moved folder itself. Each file in it has a touch too.
    pub is_folder: bool,
}

/// Where a file stood, and what it held if that is known.
#[derive(Clone)]
pub(crate) struct FileState {
    pub path: VaultPath,
    pub version: Option<Version>,
}

/// In the order of the steps.
pub(super) fn touches(operation: &Operation, batches: &[Vec<Step>]) -> Vec<Touch> {
    let changed = &operation.changed;
    let at = |path: &VaultPath, version: Option<Version>| {
        let path = path.clone();
        Some(FileState { path, version })
    };

    let mut touches = Vec::new();
    let mut touch = |step, before, after, is_folder| {
        touches.push(Touch {
            step,
            before,
            after,
            is_folder,
        });
    };
    for (index, step) in batches.iter().flatten().enumerate() {
        let here = |version: Version| at(step.path(), Some(version));
        match step {
            Step::Create { content, .. } => touch(index, None, here(content.version()), false),
            Step::Trash { content, .. } => touch(index, here(content.version()), None, false),
            Step::MakeFolder { path } => touch(index, None, at(path, None), false),
            Step::RemoveFolder { path } => touch(index, at(path, None), None, false),
            Step::Edit { edit, .. } => {
                touch(
                    index,
                    here(edit.before.clone()),
                    here(edit.after.clone()),
                    false,
                );
            }
            Step::Move { from, to, file } => {
                let is_folder = changed.binary_search(from).is_err();
                let [before, after] = [from, to].map(|path| at(path, file.version.clone()));
                touch(index, before, after, is_folder);

                for old in carried(changed, from, to) {
                    touch(
                        index,
                        at(old, None),
                        at(&old.after_move(from, to), None),
                        false,
                    );
                }
            }
        }
    }

    // Templater's note was made without a plan.
    if batches.is_empty() && operation.observed.is_none() {
        for made in changed {
            touch(0, None, at(made, None), false);
        }
    }
    touches
}

/// The move of a folder names none of its files, but the operation lists them under both paths.
fn carried<'c>(
    changed: &'c [VaultPath],
    from: &VaultPath,
    to: &VaultPath,
) -> impl Iterator<Item = &'c VaultPath> {
    let prefix = format!("{from}/");
    let first = changed.partition_point(|path| **path < *prefix);

    changed[first..]
        .iter()
        .take_while(move |path| path::is_within(path, from))
        .filter(move |path| changed.binary_search(&path.after_move(from, to)).is_ok())
}
