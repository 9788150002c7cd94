//! Which files of an operation an undo or an approval is for.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use notes::Result;
use notes::path::VaultPath;

use crate::history::PlanPart;
use crate::plan::Step;
use crate::policy::Paths;
use crate::refusal::Refusal;

/// Which files of a change a caller wants.
#[derive(Clone, Copy)]
pub enum FileChoice<'a> {
    /// All of them.
    All,
    /// Those that this note's or folder's name stands for.
    Only(&'a str),
    /// All but those that these globs cover.
    Skip(&'a [String]),
    /// All but these, and whatever goes with them.
    Without(&'a HashSet<VaultPath>),
}

impl PlanPart {
    /// Whether the caller has selected this part. `is_named` says which steps the caller named.
    ///
    /// Selecting a move selects its link updates too. Selecting only a link update does not select
    /// the move.
    pub fn is_meant(&self, steps: &[&Step], is_named: impl Fn(usize) -> bool) -> Result<bool> {
        let (named, others): (Vec<usize>, Vec<usize>) =
            self.steps.iter().partition(|index| is_named(**index));
        let leads = |index: &usize| self.steps.first() == Some(index) || !steps[*index].is_edit();
        if named.is_empty() || named.iter().any(leads) {
            return Ok(!named.is_empty());
        }

        let files = |indices: Vec<usize>| {
            let mut paths = Vec::from_iter(indices.into_iter().map(|at| steps[at].path().clone()));
            paths.dedup();
            paths
        };
        Err(Refusal::Inseparable(files(named), files(others)).into())
    }
}

/// The globs of `--skip`. A glob that matches nothing is refused, since a typo would let through
/// the files that it was meant to skip.
pub(crate) struct Skips<'a> {
    globs: HashMap<&'a str, Paths>,
}

impl<'a> Skips<'a> {
    pub fn new(globs: &'a [String], root: &Path) -> Result<Skips<'a>> {
        let read = |glob: &'a String| {
            Paths::new(std::slice::from_ref(glob), &[], root).map(|paths| (glob.as_str(), paths))
        };
        let globs = globs.iter().map(read).collect::<Result<_>>()?;
        Ok(Skips { globs })
    }

    pub fn cover(&self, path: &VaultPath) -> bool {
        self.globs.values().any(|glob| glob.covers(path))
    }

    pub fn check_each_covers_one_of(&self, paths: &[VaultPath]) -> Result<()> {
        for (written, glob) in &self.globs {
            if !paths.iter().any(|path| glob.covers(path)) {
                return Err(Refusal::NotInChange((*written).to_owned()).into());
            }
        }
        Ok(())
    }
}
