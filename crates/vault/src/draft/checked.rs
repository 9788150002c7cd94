//! A plan that has passed its check, and the operation that would record it.

use std::collections::BTreeMap;

use notes::path::VaultPath;

use super::TemplatedNote;
use super::outcome::{BrokenLink, Outcome};
use crate::history::{Author, Operation, covered};
use crate::op_id::OpId;
use crate::plan::{PartialUndo, Plan};

/// A finished draft.
pub(crate) struct CheckedPlan {
    pub plan: Plan,
    pub outcome: Outcome,
    /// The operations that the plan reverses, newest first.
    pub undoes: Vec<OpId>,
    /// Those of them that it reverses only in part.
    pub shares: BTreeMap<OpId, PartialUndo>,
    /// The sets of files that go together.
    pub ties: Vec<Vec<VaultPath>>,
    /// The waiting change that the plan carries out.
    pub approves: Option<Approval>,
    /// The links that the plan breaks in hidden, protected and reviewed files. Never show this list
    /// to an agent, since it names hidden files.
    pub guarded: Vec<BrokenLink>,
    /// The text that each edited file is left with.
    pub texts: Vec<String>,
    pub for_templater: Vec<TemplatedNote>,
}

/// What an approved operation inherits from its waiting change.
pub(crate) struct Approval {
    pub op: OpId,
    /// The earlier waiting changes that were merged into it.
    pub includes: Vec<OpId>,
    /// The files that the owner left out.
    pub skipped: Vec<VaultPath>,
}

impl CheckedPlan {
    /// The history's entry for this plan, under the id `op`.
    pub fn operation(&self, op: OpId, author: &Author) -> Operation {
        let changed = &self.outcome.changed;
        let indices = |set: &Vec<VaultPath>| -> Vec<usize> {
            let first = |path: &VaultPath| covered(changed, path).next();
            set.iter().filter_map(first).collect()
        };
        let ties = self.ties.iter().map(indices).filter(|set| set.len() > 1);

        let mut operation = Operation::new(op, author, changed.clone());
        operation.set_undone(self.undoes.clone());
        operation.shares = self.shares.clone();
        operation.ties = Some(ties.collect());
        if let Some(approval) = &self.approves {
            operation.approves = Some(approval.op.clone());
            operation.includes = approval.includes.clone();
            operation.skipped = approval.skipped.clone();
        }
        operation
    }
}
