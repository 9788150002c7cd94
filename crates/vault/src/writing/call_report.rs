//! The work after a call of a client's own tool: recording it, updating the links to files that it
//! moved, and reporting what it broke.

use std::collections::HashSet;
use std::fmt::Write;

use notes::Result;
use notes::path::VaultPath;
use notes::text::listing;

use super::writer::Writer;
use crate::changes::follow_done_moves;
use crate::draft::{BrokenLink, Draft};
use crate::op_id::OpId;
use crate::tracking::{ClientCall, DoneMove, ScanScope};

const MAX_LINES_OF_A_KIND: usize = 10;

/// What came of a call of a client's own tool. It names no hidden file.
#[derive(Default)]
pub struct CallReport {
    /// The operation, with the link updates. `None` if nothing changed.
    pub op: Option<OpId>,
    /// The files that the call changed.
    pub changed: Vec<VaultPath>,
    /// The files whose links and queries have followed its moves.
    pub rewritten: Vec<VaultPath>,
    /// Those updates, if they wait for the owner.
    pub waiting: Option<OpId>,
    /// The links that no longer reach what they did.
    pub broken: Vec<BrokenLink>,
    /// For each damaged file, the refusal that the same edit would get from our own tools.
    pub harms: Vec<String>,
    /// What the call did that the owner's limits forbid.
    pub broken_limits: Vec<String>,
    /// What the client should know besides.
    pub remarks: Vec<String>,
}

impl Writer<'_> {
    pub(crate) fn record_call(&self, call: &ClientCall<'_>) -> Result<CallReport> {
        let reader = &self.reader;
        let mut recorded = self.tracker.record_call(reader, self.journal, call)?;
        let Some(op) = recorded.op else {
            return Ok(CallReport::default());
        };
        // The call has ended, so its files are whole.
        reader.parts.files.note_own_changes(recorded.changed.iter());

        let is_visible = |path: &VaultPath| !reader.policy.is_hidden(path);
        recorded.changed.retain(is_visible);
        recorded
            .moves
            .retain(|it| is_visible(&it.from) && is_visible(&it.to));
        let mut call_report = CallReport {
            op: Some(op.clone()),
            changed: recorded.changed,
            broken_limits: recorded.observed.broken_limits,
            ..CallReport::default()
        };

        let mut lost = recorded.observed.uncopied;
        let old_paths = recorded.happened.iter().filter_map(|it| it.from.as_ref());
        let old_paths: HashSet<&VaultPath> = old_paths.collect();
        lost.retain(|path| is_visible(path) && old_paths.contains(path));
        if !lost.is_empty() {
            let lost = listing(lost);
            let remark = format!("no copy was kept of {lost}, so undo cannot bring that back");
            call_report.remarks.push(remark);
        }

        // The call is already recorded, so a failure here only adds a remark.
        if let Err(cause) = self.follow(&op, &recorded.moves, call.scope, &mut call_report) {
            let remark = format!("links could not follow the move: {}", cause.message);
            call_report.remarks.push(remark);
        }
        match Draft::check_afterwards(reader, recorded.happened) {
            Ok(found) => (call_report.harms, call_report.broken) = found,
            Err(cause) => {
                let remark = format!("links were not checked: {}", cause.message);
                call_report.remarks.push(remark);
            }
        }
        Ok(call_report)
    }

    fn follow(
        &self,
        op: &OpId,
        moves: &[DoneMove],
        scope: ScanScope<'_>,
        call_report: &mut CallReport,
    ) -> Result<()> {
        if moves.is_empty() {
            return Ok(());
        }
        if let ScanScope::Files(_) = scope {
            self.record_outside()?;
        }

        let outcome = self.write(|draft| follow_done_moves(draft, moves))?;
        call_report.remarks.extend(outcome.remarks);
        if outcome.is_waiting {
            call_report.waiting = outcome.op;
            return Ok(());
        }
        call_report.rewritten = outcome.changed;

        // Join the two into one operation, so that the move is never undone without its link
        // updates.
        let mut newest = self.journal.operations().map(|operation| operation.op);
        if let Some(updates) = outcome.op
            && newest.nth(1).as_ref() == Some(op)
        {
            // Update the copies first, while the link updates are still a separate operation in the
            // journal.
            self.tracker
                .record_outside(&self.reader, self.journal, ScanScope::Files(&[]))?;
            self.journal.join(&self.reader.parts.files, op, &updates)?;
        }
        Ok(())
    }
}

impl CallReport {
    /// The text for the agent. `None` if there is nothing to report.
    pub fn report(&self) -> Option<String> {
        let mut report = String::new();
        let mut tell = |heading: &str, lines: &[String]| {
            if !lines.is_empty() {
                _ = writeln!(report, "{heading}");
            }
            for line in lines.iter().take(MAX_LINES_OF_A_KIND) {
                _ = writeln!(report, "- {line}");
            }
            if lines.len() > MAX_LINES_OF_A_KIND {
                _ = writeln!(report, "- and {} more", lines.len() - MAX_LINES_OF_A_KIND);
            }
        };

        let rewritten: Vec<_> = self.rewritten.iter().map(VaultPath::to_string).collect();
        let waiting = self.waiting.iter();
        let waiting = waiting.map(|op| format!("the link updates wait for the owner, as {op}"));
        let remarks: Vec<_> = waiting.chain(self.remarks.clone()).collect();
        let broken = self.broken.iter();
        let broken = broken.map(|it| format!("{}, line {}: {}", it.path, it.line, it.target));

        tell(
            "This broke the owner's limits. Tell the user:",
            &self.broken_limits,
        );
        tell("Links and queries have followed the move in:", &rewritten);
        tell(
            "These links no longer reach their targets:",
            &broken.collect::<Vec<_>>(),
        );
        tell(
            "My Bridge's own tools would have stopped at this:",
            &self.harms,
        );
        tell("Note:", &remarks);

        let op = self.op.as_ref().filter(|_| !report.is_empty())?;
        Some(format!(
            "My Bridge recorded this as operation {op}, for history and undo.\n{report}"
        ))
    }
}
