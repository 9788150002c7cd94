//! The two stores that apply a plan's steps: the disk, and Obsidian through the plugin.

mod app;
mod disk;
pub(crate) mod folders;
mod replace;
mod staged;
pub(crate) mod trash;

pub(crate) use app::AppStore;
pub(crate) use disk::DiskStore;
use notes::Error;
pub(crate) use replace::{Replaced, replace};

use crate::plan::Step;

/// A step that failed.
pub(crate) struct Failure {
    pub cause: Error,
    pub effect: SideEffect,
}

/// What a failed step did to its file. Unless that is nothing, the step must never be sent again.
pub(crate) enum SideEffect {
    None,
    /// It may have been applied all the same.
    Unknown,
    /// Obsidian writes in place, so a full disk can leave a truncated file. The step here is the
    /// change that really happened, for the rollback.
    Torn(Box<Step>),
}

impl From<Error> for Failure {
    fn from(cause: Error) -> Failure {
        Failure {
            cause,
            effect: SideEffect::None,
        }
    }
}

pub(crate) type Applied = Result<(), Failure>;

/// Applies steps, each only to the version of the file that it was planned for.
pub(crate) trait Store: Sync {
    fn apply(&self, step: &Step) -> Applied;

    /// Applies steps on different files, and tells how each went. It may stop at a failure.
    fn apply_batch(&self, steps: &[Step]) -> Vec<Applied> {
        let mut outcomes = Vec::new();
        for step in steps {
            let outcome = self.apply(step);
            let has_failed = outcome.is_err();

            outcomes.push(outcome);
            if has_failed {
                break;
            }
        }
        outcomes
    }
}
