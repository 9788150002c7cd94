//! Undo: which operations a caller means, and whether they can be taken back.

use notes::text::listing;
use notes::{Result, bail, error};

use super::operation::Operation;
use super::reversal::reverse;
use super::view::History;
use crate::draft::Draft;
use crate::moment::TimeRange;
use crate::op_id::OpId;

impl History<'_> {
    /// Plans to reverse `op`, or else the newest operation that is neither undone nor an undo.
    pub fn undo(&self, draft: &mut Draft<'_>, op: Option<&OpId>) -> Result<()> {
        let operation = match op {
            Some(op) => self.applied(op)?,
            None => self.newest_to_undo()?,
        };

        if self.is_undone(&operation.op) {
            bail!(
                Conflict,
                "{} has been undone already; see history",
                operation.id()
            );
        }
        if let Some(command) = &operation.command {
            bail!(
                Invalid,
                "{command} ran inside Obsidian and cannot be undone from here; use Obsidian's File recovery"
            );
        }
        reverse(self, draft, vec![operation.op])
    }

    /// Plans to reverse, as one operation, all that `client` did in `time` and that still stands.
    pub fn undo_run(&self, draft: &mut Draft<'_>, client: &str, time: TimeRange) -> Result<()> {
        let is_in_run =
            |operation: &Operation| operation.is_by(client) && time.contains(operation.time);
        // An undo of the run's own work has cancelled out, and reversing it would bring that work back.
        let cancels_out = |operation: &Operation| {
            operation.undone().any(|op| {
                self.journal
                    .operation(op)
                    .is_some_and(|undone| is_in_run(&undone))
            })
        };

        let run = self.standing().filter(|operation| {
            self.may_know(operation) && is_in_run(operation) && !cancels_out(operation)
        });
        let (commands, writes): (Vec<Operation>, Vec<Operation>) =
            run.partition(|operation| operation.command.is_some());
        if writes.is_empty() {
            bail!(
                NotFound,
                "nothing that {client:?} did in that time can be undone; see history for the clients' names"
            );
        }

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
        reverse(self, draft, ops)
    }

    fn newest_to_undo(&self) -> Result<Operation> {
        let can_be_undone = |operation: &Operation| {
            self.may_know(operation) && operation.undoes.is_none() && operation.command.is_none()
        };
        self.standing()
            .find(can_be_undone)
            .ok_or_else(|| error!(NotFound, "there is nothing to undo; see history"))
    }

    fn is_undone(&self, op: &OpId) -> bool {
        let mut later = self.standing().take_while(|operation| operation.op > *op);
        later.any(|operation| operation.undone().any(|undone| undone == op))
    }
}
