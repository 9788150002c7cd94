//! The inverse of some operations' plans, planned like any other write.

use std::collections::HashSet;

use notes::{Error, Result, bail, error};

use super::whereabouts::{inverse_after, is_replaced};
use crate::changes::replay::{Replayed, replay_step};
use crate::draft::Draft;
use crate::history::{Fate, History, Known, Lineage, Record, Touch, touches};
use crate::op_id::OpId;
use crate::plan::{Fingerprint, IfPresent, Obstacle, Step};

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
    let mut lineage = Lineage::new(history.reader.parts);
    for record in records.iter().rev() {
        history.reader.budget().check()?;
        let touches = touches(record);
        let ids = history.journal.disk_ids().get(&record.operation.op);
        let fates = lineage.pass(&record.operation, &touches, ids.as_ref());
        if cancelled.contains(&record.operation.op) {
            continue;
        }

        let is_wanted = ops.contains(&record.operation.op);
        let mut files: Vec<(Touch, Fate)> = touches.into_iter().zip(fates).collect();
        let steps: Vec<&Step> = record.steps().collect();
        for (index, step) in steps.into_iter().enumerate().rev() {
            let own_files = files.split_off(files.partition_point(|(touch, _)| touch.step < index));
            if is_wanted {
                reversal.take_back(draft, step, &own_files, record)?;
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

/// Refuses an `inverse` that would reach another file or folder, which has taken the name since.
fn check_is_same_file(draft: &Draft<'_>, inverse: &Step, files: &[(Touch, Fate)]) -> Result<()> {
    let path = inverse.path();
    let is_there = |fate: &Fate| match fate {
        Fate::Kept(_) => true,
        // Only this undo can have brought it back.
        Fate::Trashed(_) => draft.overlay().has_touched_within(path),
        Fate::MovedOutside(_) | Fate::Lost => false,
    };

    let is_same = match (inverse, files) {
        (Step::Move { .. }, [(_, own), carried @ ..]) => {
            is_there(own) || (!carried.is_empty() && carried.iter().all(|(_, fate)| is_there(fate)))
        }
        // A note that was saved as a new file is lost too. The merge tells whether it is the same.
        (Step::Edit { .. }, [(_, fate)]) => !matches!(fate, Fate::MovedOutside(_)),
        _ => true,
    };
    if !is_same {
        bail!(
            Conflict,
            "{path} is no longer known as what that operation left there: it was moved, replaced or deleted since; \
             take the operation back by hand"
        );
    }
    Ok(())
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
    fn take_back(
        &mut self,
        draft: &mut Draft<'_>,
        step: &Step,
        files: &[(Touch, Fate)],
        record: &Record,
    ) -> Result<()> {
        let since = self.later.iter().rev().copied().chain(&self.planned);
        let mut inverse = inverse_after(step, since.clone());

        self.check_not_moved_out_of_sight(step, &inverse)?;
        if is_replaced(step, since) {
            bail!(
                Conflict,
                "{} was deleted since, and another note has its name; undo those operations first",
                step.path()
            );
        }

        check_is_same_file(draft, &inverse, files)?;
        if let Step::Move { file, .. } = &mut inverse {
            // The history has told more than the step alone can.
            *file = Fingerprint::default();
        }

        let if_present = self.if_present(&inverse, record);
        if let Replayed::Blocked(obstacle) = replay_step(draft, &inverse, &self.past, if_present)? {
            return Err(self.conflict(&obstacle, record));
        }
        if !inverse.is_edit() {
            self.planned.push(inverse);
        }
        Ok(())
    }

    /// Two equal appends are two lines, and the undo of the first has taken the line of the second.
    fn if_present(&self, inverse: &Step, record: &Record) -> IfPresent {
        let Step::Edit { edit, .. } = inverse else {
            return IfPresent::Skip;
        };
        let op = &record.operation.op;
        let undoes_older = |later: &&Record| {
            later.operation.op > *op && later.operation.undone().any(|undone| undone < op)
        };

        let mut steps = self
            .records
            .iter()
            .filter(undoes_older)
            .flat_map(Record::steps);
        let is_twin = |step: &Step| matches!(step, Step::Edit { edit: other, .. } if other.path == edit.path && other.does_the_same_as(edit));
        if steps.any(is_twin) {
            IfPresent::Repeat
        } else {
            IfPresent::Skip
        }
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
        let sight = self.history.sight(Some(&undone.operation.op));
        let last_on_file = later.rev().find(|operation| {
            sight.as_ref().is_ok_and(|sight| sight.shows(operation))
                && operation.changed.contains(&obstacle.path)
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
