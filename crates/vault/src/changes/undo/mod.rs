//! Undo: which operations a caller means, and whether they can be taken back.

mod reversal;
mod whereabouts;

use std::collections::BTreeSet;

use notes::text::listing;
use notes::{Result, bail, error};
use reversal::reverse;

use super::follow::queries_left_behind;
use crate::draft::Draft;
use crate::history::{History, Logged, Operation, Role, State};
use crate::moment::TimeRange;
use crate::op_id::OpId;

/// Plans to reverse `op`. Without one, it is an agent's own newest operation, or for the owner the
/// newest of anyone. A change that waits is left to [`Writer::withdraw`](crate::Writer::withdraw).
pub fn undo(draft: &mut Draft<'_>, history: &History<'_>, op: Option<&OpId>) -> Result<()> {
    let Logged {
        operation, state, ..
    } = meant_by_undo(history, op)?;
    let id = operation.id();

    match (state, &operation.command) {
        (State::Done, None) => return take_back(history, draft, vec![operation.op]),
        (State::Waiting, _) if history.is_own(&operation) => {
            draft.remark(format!("{id} is waiting, and would be withdrawn"));
        }
        (State::Done, Some(command)) => bail!(
            Invalid,
            "{command} ran inside Obsidian and cannot be undone from here; use Obsidian's File recovery, \
             or give the `op` of another operation"
        ),
        (State::Undone, _) => bail!(Conflict, "{id} has been undone already; see history"),
        (State::Waiting, _) => bail!(
            Invalid,
            "{id} is waiting and has changed nothing; the owner can reject it"
        ),
        (State::Rejected | State::Withdrawn, _) => bail!(
            Invalid,
            "{id} was rejected or withdrawn, and has changed nothing; see history"
        ),
    }
    Ok(())
}

/// Plans to reverse, as one operation, all that `client` did in `time` and that still stands.
pub fn undo_run(
    draft: &mut Draft<'_>,
    history: &History<'_>,
    client: &str,
    time: TimeRange,
) -> Result<()> {
    let is_in_run =
        |operation: &Operation| operation.is_by(client) && time.contains(operation.time);
    // An undo of the run's own work has cancelled out, and reversing it would bring that work back.
    let cancels_out = |operation: &Operation| {
        let mut undone = operation
            .undone()
            .filter_map(|op| history.journal.operation(op));
        undone.any(|undone| is_in_run(&undone))
    };

    let run = history.standing().filter(|operation| {
        !history.names_hidden_path(operation) && is_in_run(operation) && !cancels_out(operation)
    });
    let (commands, writes): (Vec<Operation>, Vec<Operation>) =
        run.partition(|operation| operation.command.is_some());
    if writes.is_empty() {
        bail!(
            NotFound,
            "nothing that {client:?} did in that time can be undone; see history for the clients' names"
        );
    }
    check_in_sight(history, &writes)?;

    if !commands.is_empty() {
        let names = commands
            .into_iter()
            .filter_map(|operation| operation.command);
        let names = listing(names);
        draft.remark(format!(
            "these ran inside Obsidian, and are not undone: {names}"
        ));
    }

    let ops = writes.into_iter().map(|operation| operation.op).collect();
    take_back(history, draft, ops)
}

/// Like the links that it breaks, the newer queries that an undo leaves behind are named.
fn take_back(history: &History<'_>, draft: &mut Draft<'_>, ops: Vec<OpId>) -> Result<()> {
    let operations = ops.iter().filter_map(|op| history.journal.operation(op));
    let uncopied: BTreeSet<_> = operations.flat_map(|it| it.uncopied().to_vec()).collect();
    reverse(history, draft, ops)?;

    if !uncopied.is_empty() {
        let files = listing(uncopied);
        let cause = format!("no copy was kept of {files}, so that cannot be taken back");
        if draft.steps_so_far() == 0 {
            bail!(Invalid, "{cause}; do it by hand, or from a backup");
        }
        draft.remark(cause);
    }

    let stale = queries_left_behind(draft)?;
    let files: BTreeSet<_> = stale.iter().map(|query| &query.path).collect();
    if !files.is_empty() {
        let files = listing(files);
        draft.remark(format!(
            "queries in {files} name a path that this moves back; check them"
        ));
    }
    Ok(())
}

/// The operation that [`undo`] is about.
pub(crate) fn meant_by_undo(history: &History<'_>, op: Option<&OpId>) -> Result<Logged> {
    if let Some(op) = op {
        return history.logged(op);
    }

    let newest = match history.caller.role {
        Role::Agent => own_newest(history),
        Role::Owner => history
            .applied()
            .find(|logged| can_be_meant(history, logged) && logged.operation.command.is_none()),
    };
    let newest = newest.ok_or_else(|| {
        error!(
            NotFound,
            "you have no operation to undo; for another's, give its `op` from history"
        )
    })?;
    check_in_sight(history, std::slice::from_ref(&newest.operation))?;
    Ok(newest)
}

/// The last that the caller asked for. One that waited was applied later than it was asked for.
fn own_newest(history: &History<'_>) -> Option<Logged> {
    let is_meant =
        |logged: &Logged| history.is_own(&logged.operation) && can_be_meant(history, logged);
    let waiting = history.journal.waiting();
    let mut newest = waiting.iter().map(|held| held.logged()).find(is_meant);

    for logged in history.applied() {
        let best = newest.as_ref().map(|newest| newest.operation.id());
        if Some(&logged.operation.op) < best {
            break;
        }
        if Some(logged.operation.id()) > best && is_meant(&logged) {
            newest = Some(logged);
        }
    }
    newest
}

/// Repeated undo walks back, so it passes over the undos that have been applied. What was changed
/// outside is taken back only by its id.
fn can_be_meant(history: &History<'_>, logged: &Logged) -> bool {
    let stands = logged.state == State::Done
        && logged.operation.undoes.is_none()
        && !logged.operation.is_outside();
    (stands || logged.state == State::Waiting) && !history.names_hidden_path(&logged.operation)
}

/// Passing over such an operation would undo another than the caller means. `operations` are newest first.
fn check_in_sight(history: &History<'_>, operations: &[Operation]) -> Result<()> {
    let sight = history.sight(operations.last().map(|oldest| &oldest.op))?;
    if !operations.iter().all(|operation| sight.shows(operation)) {
        bail!(
            Conflict,
            "a file of what would be undone has since been moved, replaced or deleted outside My Bridge; \
             give an `op` from history, or ask the owner to undo it"
        );
    }
    Ok(())
}
