//! Finding the later operation that blocks the undo of a step.
//!
//! The newest operation on the file may be unrelated, and undoing it would only remove someone's
//! work. So an edit is blamed only if a trial shows that the undo succeeds without it.

use std::sync::Arc;

use notes::Result;
use notes::path::VaultPath;

use crate::history::{Operation, Record};
use crate::plan::{CurrentFiles, DiskId, Edit, RebaseContext, Rebased, Step, Via};

/// Each trial is two merges.
const MAX_TRIALS: usize = 50;

/// A file's bytes in a trial, whichever path is asked for.
struct TrialFile(Arc<[u8]>);

impl CurrentFiles for TrialFile {
    fn bytes(&self, _: &VaultPath) -> Result<Option<Arc<[u8]>>> {
        Ok(Some(Arc::clone(&self.0)))
    }

    fn is_taken(&self, _: &VaultPath) -> Result<bool> {
        Ok(true)
    }

    fn holds_files(&self, _: &VaultPath) -> bool {
        false
    }

    fn disk_id(&self, _: &VaultPath) -> Option<DiskId> {
        None
    }

    fn conflict<'p>(&self, _: &'p VaultPath, to: &'p VaultPath) -> Result<Option<&'p VaultPath>> {
        Ok(Some(to))
    }
}

impl TrialFile {
    fn take_back(&mut self, edit: &Edit, context: RebaseContext<'_>) -> Result<()> {
        let inverse = Step::Edit {
            edit: edit.inverse(),
            via: Via::Whole,
        };
        if let Rebased::Fits(Step::Edit { edit, .. }) = inverse.rebased_on(self, context)? {
            self.0 = edit.apply(Some(&self.0))?.into_bytes().into();
        }
        Ok(())
    }
}

/// The operation among `later` (newest first) that must be undone before `inverse` applies to the
/// file at `path`. `bytes` is that file's current content.
pub(super) fn in_the_way<'r>(
    inverse: &Step,
    path: &VaultPath,
    bytes: Option<Arc<[u8]>>,
    later: &[&'r Record],
    context: RebaseContext<'_>,
) -> Result<Option<&'r Operation>> {
    let steps = later.iter().flat_map(|record| {
        let own = record.steps().rev();
        own.map(|step| (&record.operation, step))
    });
    let is_about_text = matches!(inverse, Step::Edit { .. } | Step::Trash { .. });

    let Some(bytes) = bytes.clone().filter(|_| is_about_text) else {
        let mut on_path = steps.filter(|(_, step)| !step.is_edit() && step.paths().contains(&path));
        let explains = |(_, step): &(&Operation, &Step)| match step {
            Step::Trash { .. } => bytes.is_none(),
            Step::Move { to, .. } => to == path,
            _ => bytes.is_some(),
        };
        return Ok(on_path
            .next()
            .filter(explains)
            .map(|(operation, _)| operation));
    };

    let mut trial = TrialFile(bytes);
    let mut path = path.clone();
    let mut trials = 0;
    for (operation, step) in steps {
        match step {
            Step::Move { from, to, .. } => path = path.after_move(to, from),
            Step::Edit { edit, .. } if edit.path == path && trials < MAX_TRIALS => {
                trials += 1;
                trial.take_back(edit, context)?;
                if !matches!(inverse.rebased_on(&trial, context)?, Rebased::Blocked(_)) {
                    return Ok(Some(operation));
                }
            }
            _ => {}
        }
    }
    Ok(None)
}
