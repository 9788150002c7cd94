//! Which parts of the operations an undo is to take back.

use std::collections::HashSet;

use notes::Result;
use notes::path::VaultPath;

use crate::changes::{FileChoice, Skips};
use crate::history::{FileFate, PathFilter, PlanPart, Touch};
use crate::plan::Step;
use crate::reading::Reader;
use crate::refusal::Refusal;

/// What one step did to each of its files, and where those are today.
pub(super) type StepFiles = Vec<(Touch, FileFate)>;

pub(super) struct Picker<'a> {
    rule: Rule<'a>,
    /// The names of all the files that it was asked about.
    offered: Vec<VaultPath>,
    has_picked: bool,
}

enum Rule<'a> {
    All,
    Only(&'a str, PathFilter),
    Skip(Skips<'a>),
    Without(&'a HashSet<VaultPath>),
}

impl<'a> Picker<'a> {
    pub fn new(choice: FileChoice<'a>, reader: &Reader<'_>) -> Result<Picker<'a>> {
        let rule = match choice {
            FileChoice::All | FileChoice::Skip([]) => Rule::All,
            FileChoice::Only(name) => Rule::Only(name, PathFilter::only(reader, name)?),
            FileChoice::Skip(globs) => Rule::Skip(Skips::new(globs, reader.parts.files.root())?),
            FileChoice::Without(files) => Rule::Without(files),
        };
        Ok(Picker {
            rule,
            offered: Vec::new(),
            has_picked: false,
        })
    }

    /// `steps` and `files` are those of the whole operation.
    pub fn picks(&mut self, part: &PlanPart, steps: &[&Step], files: &[StepFiles]) -> Result<bool> {
        let all_names = |at: usize| {
            files[at]
                .iter()
                .flat_map(|(touch, fate)| names(touch, fate))
        };
        // The first is the file or folder that the step names. The others are carried along.
        let own_names = |at: usize| {
            files[at]
                .iter()
                .take(1)
                .flat_map(|(touch, fate)| names(touch, fate))
        };

        let meant = |covers: &dyn Fn(&VaultPath) -> bool| -> Result<bool> {
            let is_meant = part.is_meant(steps, |at| own_names(at).any(covers))?;
            let carried = part
                .steps
                .iter()
                .flat_map(|at| all_names(*at))
                .find(|it| covers(it));
            match carried {
                Some(file) if !is_meant => {
                    let folder = part
                        .steps
                        .iter()
                        .take(1)
                        .map(|at| steps[*at].path().clone());
                    Err(Refusal::Inseparable(vec![file.clone()], folder.collect()).into())
                }
                _ => Ok(is_meant),
            }
        };
        let picks = match &self.rule {
            Rule::All => true,
            Rule::Only(_, subject) => meant(&|file| subject.covers(file))?,
            Rule::Skip(skips) => {
                self.offered
                    .extend(part.steps.iter().flat_map(|at| all_names(*at)).cloned());
                !meant(&|file| skips.cover(file))?
            }
            Rule::Without(left_out) => {
                let mut all = part.steps.iter().flat_map(|at| all_names(*at));
                !all.any(|file| left_out.contains(file))
            }
        };
        self.has_picked |= picks;
        Ok(picks)
    }

    /// Fails if the caller's choice matched nothing.
    pub fn finish(self) -> Result<()> {
        if let Rule::Skip(skips) = &self.rule {
            skips.check_each_covers_one_of(&self.offered)?;
        }
        match self.rule {
            _ if self.has_picked => Ok(()),
            Rule::All => Ok(()),
            Rule::Only(name, _) => Err(Refusal::NotInChange(name.to_owned()).into()),
            Rule::Skip(_) | Rule::Without(_) => Err(Refusal::AllSkipped.into()),
        }
    }
}

/// A file's paths before the step, after it, and today.
fn names<'t>(touch: &'t Touch, fate: &'t FileFate) -> impl Iterator<Item = &'t VaultPath> {
    let then = touch.before.iter().chain(&touch.after);
    then.map(|state| &state.path).chain(fate.path())
}
