//! Plans: what a write does to the files, as plain data.
//!
//! A plan is one list of steps. It needs nothing but the files to be applied, shown as a diff,
//! stored or reversed, so all of that can happen long after it was made, in another process.

mod content;
mod diff;
mod edit;
mod files;
mod fingerprint;
mod hunk;
mod lines;
mod link_update;
mod merge;
mod rebase;
mod step;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

pub(crate) use content::Content;
pub(crate) use edit::Edit;
pub(crate) use files::Arrival;
pub use files::{ChangeKind, ChangedLines, DiffPassage, FileChange};
pub(crate) use fingerprint::{DiskId, FileFingerprint};
use lines::LineTrail;
pub(crate) use merge::IfPresent;
use notes::path::{self, VaultPath};
pub(crate) use rebase::{CurrentFiles, PastTexts, RebaseContext, Rebased};
use serde::{Deserialize, Serialize};
pub(crate) use step::{PropertyChange, Step, Via};

/// The steps of a stored plan that a partial undo reverses. These fields are a stored format.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PartialUndo {
    /// Their indices in the plan.
    pub steps: Vec<usize>,
    /// How many steps the plan has.
    pub of: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Plan {
    steps: Vec<Step>,
    /// The file and line that the caller has last named.
    named_line: Option<(VaultPath, usize)>,
    /// A cache for each file whose line numbers were asked for, keyed by the index of its first
    /// edit.
    line_trails: HashMap<usize, LineTrail>,
}

impl Plan {
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn push(&mut self, mut step: Step) {
        if let Step::Edit { edit, .. } = &mut step
            && let Some((path, line)) = &self.named_line
            && *path == edit.path
        {
            edit.named_line = Some(*line);
        }
        self.steps.push(step);
    }

    /// The plan that takes this one back. Undo, rollback and crash recovery all start from it.
    pub fn inverse(&self) -> Plan {
        self.steps.iter().rev().map(Step::inverse).collect()
    }

    /// Like a unified diff, without context lines.
    pub fn diff(&self) -> String {
        self.steps.iter().map(diff::of_step).collect()
    }

    /// The stored form: the steps in batches, so that after a crash the disk alone shows which
    /// steps of a batch happened. For that, a batch touches each file once, and each move or folder
    /// step has its own batch.
    pub fn into_batches(self) -> Vec<Vec<Step>> {
        let mut batches: Vec<Vec<Step>> = Vec::new();
        let mut touched = HashSet::new();

        for step in self.steps {
            let key = path::key(step.path());
            let is_touched = path::ancestors(&key).any(|above| touched.contains(above));

            match batches.last_mut() {
                Some(batch) if !is_touched && !step.stands_alone() && !batch[0].stands_alone() => {
                    batch.push(step)
                }
                _ => {
                    touched.clear();
                    batches.push(vec![step]);
                }
            }
            touched.insert(key);
        }
        batches
    }
}

impl FromIterator<Step> for Plan {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Plan {
        Plan {
            steps: steps.into_iter().collect(),
            ..Plan::default()
        }
    }
}
