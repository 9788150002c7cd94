//! Undo: which operations a caller means, and whether they can be taken back.

mod blame;
mod dry_run;
#[cfg(test)]
mod parts_tests;
mod picking;
mod remainder;
mod restore;
mod reversal;
#[cfg(test)]
mod tests;
mod whereabouts;

use std::collections::BTreeSet;

pub use dry_run::{DryRun, dry_run};
use notes::{Result, bail, error};
pub use restore::restore;
use reversal::reverse;

use super::file_choice::FileChoice;
use super::follow::queries_left_behind;
use crate::draft::Draft;
use crate::history::{History, HistoryEntry, HistoryFilter, Operation, OperationState, Role};
use crate::moment::TimeRange;
use crate::op_id::OpId;
use crate::refusal::{Leftover, Refusal};

/// Plans to reverse `op`. Without one, it is an agent's own newest operation, or for the owner the
/// newest of anyone. A change that waits is left to [`Writer::withdraw`](crate::Writer::withdraw).
pub fn undo(draft: &mut Draft<'_>, history: &History<'_>, op: Option<&OpId>) -> Result<()> {
    undo_part(draft, history, op, FileChoice::All)
}

/// As [`undo`], for the files of `choice`. The rest can be undone later.
pub fn undo_part(
    draft: &mut Draft<'_>,
    history: &History<'_>,
    op: Option<&OpId>,
    choice: FileChoice<'_>,
) -> Result<()> {
    let entry = match (op, choice) {
        (None, FileChoice::Only(name)) => newest_on(history, name)?,
        _ => operation_to_undo(history, op)?,
    };
    let id = entry.operation.id().clone();
    let may_withdraw = history.is_own(&entry.operation) && matches!(choice, FileChoice::All);

    let refusal = match (entry.state, &entry.operation.command) {
        (OperationState::Done, None) => return take_back(history, draft, &[entry], choice),
        (OperationState::Waiting, _) if may_withdraw => {
            draft.remark(format!("{id} is waiting, and would be withdrawn"));
            return Ok(());
        }
        (OperationState::Done, Some(command)) => Refusal::RanInObsidian(command.clone()),
        (OperationState::Undone, _) => Refusal::Undone(id),
        (OperationState::Waiting, _) => Refusal::StillWaiting(id),
        (OperationState::Rejected | OperationState::Withdrawn, _) => Refusal::NeverApplied(id),
    };
    Err(refusal.into())
}

/// Plans to reverse, as one operation, all that `client` did in `time` and that still stands.
pub fn undo_run(
    draft: &mut Draft<'_>,
    history: &History<'_>,
    client: &str,
    time: TimeRange,
    choice: FileChoice<'_>,
) -> Result<()> {
    let is_in_run =
        |operation: &Operation| operation.is_by(client) && time.contains(operation.time);
    // An operation of the run and the run's own undo of it cancel out. Reversing that undo would
    // bring the work back.
    let cancels_out = |operation: &Operation| {
        let mut undone = operation
            .undone()
            .filter_map(|op| history.journal.operation(op));
        undone.any(|undone| is_in_run(&undone))
    };

    let run = history
        .not_undone()
        .filter(|HistoryEntry { operation, .. }| {
            !history.names_hidden_path(operation) && is_in_run(operation) && !cancels_out(operation)
        });
    let (commands, writes): (Vec<HistoryEntry>, Vec<HistoryEntry>) =
        run.partition(|entry| entry.operation.command.is_some());
    if writes.is_empty() {
        return Err(Refusal::EmptyRun(client.to_owned()).into());
    }
    check_visible(history, &writes)?;

    if !commands.is_empty() {
        let names = commands.into_iter().filter_map(|it| it.operation.command);
        draft.leave(Leftover::Commands(names.collect()));
    }
    take_back(history, draft, &writes, choice)
}

/// Plans the reversal, and reports newer queries that still name a path which moves back.
fn take_back(
    history: &History<'_>,
    draft: &mut Draft<'_>,
    ops: &[HistoryEntry],
    choice: FileChoice<'_>,
) -> Result<()> {
    if history.caller.role == Role::Owner && ops.iter().any(|it| it.operation.observed.is_some()) {
        draft.allow_repair()?;
    }
    reverse(history, draft, ops, choice)?;

    let uncopied = ops.iter().flat_map(|it| it.operation.uncopied()).cloned();
    let uncopied = Vec::from_iter(BTreeSet::from_iter(uncopied));
    if !uncopied.is_empty() {
        if draft.steps_so_far() == 0 {
            return Err(Refusal::Uncopied(uncopied).into());
        }
        draft.leave(Leftover::Uncopied(uncopied));
    }

    let stale = queries_left_behind(draft)?;
    let files: BTreeSet<_> = stale.into_iter().map(|query| query.path).collect();
    if !files.is_empty() {
        draft.leave(Leftover::Queries(Vec::from_iter(files)));
    }
    Ok(())
}

/// The caller's newest operation on the note or folder `name`.
fn newest_on(history: &History<'_>, name: &str) -> Result<HistoryEntry> {
    let on_path = history.operations(&HistoryFilter {
        path: Some(name),
        ..HistoryFilter::default()
    })?;
    let is_callers = |entry: &HistoryEntry| {
        history.caller.role == Role::Owner || history.is_own(&entry.operation)
    };

    let mut own = on_path.into_iter().filter(is_callers);
    own.find(|entry| is_default_candidate(history, entry)).ok_or_else(|| {
        error!(
            NotFound,
            "you have no operation on {name:?} to undo; for another's, give its `op` from history"
        )
    })
}

/// The operation that [`undo`] is about.
pub(crate) fn operation_to_undo(history: &History<'_>, op: Option<&OpId>) -> Result<HistoryEntry> {
    if let Some(op) = op {
        return history.entry(op);
    }

    let newest = match history.caller.role {
        Role::Agent => own_newest(history),
        Role::Owner => history.applied().find(|entry| {
            is_default_candidate(history, entry) && entry.operation.command.is_none()
        }),
    };
    let newest = newest.ok_or_else(|| {
        error!(
            NotFound,
            "you have no operation to undo; for another's, give its `op` from history"
        )
    })?;
    check_visible(history, std::slice::from_ref(&newest))?;
    Ok(newest)
}

/// The caller's most recently requested operation. The order of application differs, since a
/// waiting change is applied later than it was requested.
fn own_newest(history: &History<'_>) -> Option<HistoryEntry> {
    let is_meant = |entry: &HistoryEntry| {
        history.is_own(&entry.operation) && is_default_candidate(history, entry)
    };
    let waiting = history.journal.waiting();
    let mut newest = waiting.iter().map(|change| change.entry()).find(is_meant);

    for entry in history.applied() {
        let best = newest.as_ref().map(|newest| newest.operation.id());
        if Some(&entry.operation.op) < best {
            break;
        }
        if Some(entry.operation.id()) > best && is_meant(&entry) {
            newest = Some(entry);
        }
    }
    newest
}

/// Whether an undo without an id may pick `entry`. Applied undos are skipped, so that repeated undo
/// walks further back. An outside change can be undone only by its id.
fn is_default_candidate(history: &History<'_>, entry: &HistoryEntry) -> bool {
    let stands = entry.state == OperationState::Done
        && entry.operation.undoes.is_none()
        && !entry.operation.is_outside();
    (stands || entry.state == OperationState::Waiting)
        && !history.names_hidden_path(&entry.operation)
}

/// Refuses if one of `operations` (newest first) is hidden from the caller. Skipping it would undo
/// a different operation than the caller means.
fn check_visible(history: &History<'_>, operations: &[HistoryEntry]) -> Result<()> {
    let visibility = history.visibility(operations.last().map(|oldest| &oldest.operation.op))?;
    if !operations
        .iter()
        .all(|entry| visibility.shows(&entry.operation))
    {
        bail!(
            Conflict,
            "a file of what would be undone has since been moved, replaced or deleted outside My Bridge; \
             give an `op` from history, or ask the owner to undo it"
        );
    }
    Ok(())
}
