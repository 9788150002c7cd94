//! The inverse of some operations' plans, planned like any other write.

use std::collections::HashSet;

use notes::{Error, Result, bail, error};

use super::known::Known;
use super::record::Record;
use super::view::History;
use super::whereabouts::{inverse_after, is_replaced};
use crate::changes::{Replayed, replay_step};
use crate::draft::Draft;
use crate::op_id::OpId;
use crate::plan::{Obstacle, Step};

/// Plans to take back `ops`, which are newest first.
pub(super) fn reverse(history: &History<'_>, draft: &mut Draft<'_>, ops: Vec<OpId>) -> Result<()> {
    let Some(oldest) = ops.last() else {
        return Ok(());
    };
    let records = history
        .journal
        .records_from(oldest, history.reader.budget())?;
    check_all_recorded(&ops, &records)?;

    let cancelled = cancelled_after(&records, &ops);
    let mut reversal = Reversal::new(history, &records);
    for record in records.iter().rev() {
        if cancelled.contains(&record.operation.op) {
            continue;
        }

        let is_wanted = ops.contains(&record.operation.op);
        for step in record.steps().rev() {
            if is_wanted {
                reversal.take_back(draft, step, record)?;
            }
            reversal.pass(step);
        }
    }

    draft.undoes.extend(ops);
    Ok(())
}

fn check_all_recorded(ops: &[OpId], records: &[Record]) -> Result<()> {
    let is_recorded = |op: &OpId| records.iter().any(|record| record.operation.op == *op);
    if !ops.iter().all(is_recorded) {
        bail!(
            Internal,
            "the history of that operation is damaged; take it back by hand"
        );
    }
    Ok(())
}

/// The operations after all of `ops` that were undone, with their undos. A folder that was moved
/// onto a free name and back again has taken nothing along.
fn cancelled_after<'r>(records: &'r [Record], ops: &[OpId]) -> HashSet<&'r OpId> {
    let is_later = |op: &OpId| ops.first().is_some_and(|newest| op > newest);

    let mut cancelled = HashSet::new();
    for Record { operation, .. } in records.iter().rev() {
        let stands = operation.undoes.is_some() && !cancelled.contains(&operation.op);
        if stands && operation.undone().all(is_later) {
            cancelled.insert(&operation.op);
            cancelled.extend(operation.undone());
        }
    }
    cancelled
}

/// A walk back through the history, from its newest step.
struct Reversal<'a> {
    history: &'a History<'a>,
    /// Oldest first.
    records: &'a [Record],
    past: Known<'a>,
    /// The steps passed so far that can change a file's whereabouts, latest first.
    later: Vec<&'a Step>,
    /// The steps of that kind that this undo has planned so far.
    planned: Vec<Step>,
}

impl<'a> Reversal<'a> {
    fn new(history: &'a History<'a>, records: &'a [Record]) -> Reversal<'a> {
        let past = Known {
            texts: history.journal.texts(),
            steps: records.iter().flat_map(Record::steps).collect(),
        };

        Reversal {
            history,
            records,
            past,
            later: Vec::new(),
            planned: Vec::new(),
        }
    }

    fn pass(&mut self, step: &'a Step) {
        if !step.is_edit() {
            self.later.push(step);
        }
    }

    /// Plans the inverse of `step`, which is one of `record`'s, for its files where they are now.
    fn take_back(&mut self, draft: &mut Draft<'_>, step: &Step, record: &Record) -> Result<()> {
        let since = self.later.iter().rev().copied().chain(&self.planned);
        let inverse = inverse_after(step, since.clone());

        self.check_not_moved_out_of_sight(step, &inverse)?;
        if is_replaced(step, since) {
            bail!(
                Conflict,
                "{} was deleted since, and another note has its name; undo those operations first",
                step.path()
            );
        }

        if let Replayed::Blocked(obstacle) = replay_step(draft, &inverse, &self.past)? {
            return Err(self.conflict(&obstacle, record));
        }
        if !inverse.is_edit() {
            self.planned.push(inverse);
        }
        Ok(())
    }

    /// A refusal must not tell where a note has gone.
    fn check_not_moved_out_of_sight(&self, step: &Step, inverse: &Step) -> Result<()> {
        if inverse
            .paths()
            .into_iter()
            .any(|path| self.history.reader.policy.is_hidden(path))
        {
            bail!(
                Conflict,
                "{} is no longer there, so that operation cannot be undone",
                step.path()
            );
        }
        Ok(())
    }

    fn conflict(&self, obstacle: &Obstacle, undone: &Record) -> Error {
        let later = self
            .records
            .iter()
            .map(|record| &record.operation)
            .filter(|operation| operation.op > undone.operation.op);
        let last_on_file = later.rev().find(|operation| {
            self.history.may_know(operation) && operation.changed.contains(&obstacle.path)
        });

        let advice = match last_on_file {
            Some(operation) => format!(
                "the last operation on it is {}, so undo that first, or edit by hand",
                operation.id()
            ),
            None => "that was done outside My Bridge, so edit by hand".to_owned(),
        };
        error!(
            Conflict,
            "{obstacle} has changed since that operation, and undoing would lose that; {advice}"
        )
    }
}
