//! Storing a waiting change, and approving or rejecting it. No tool can approve or reject.

mod approval;

use std::sync::Arc;

use notes::Result;
use notes::text::{head, listing};

use super::apply::apply;
use super::batch::store_for;
use super::planner::PlannedWrite;
use super::writer::Writer;
use crate::app::App;
use crate::changes::{FileChoice, operation_to_undo};
use crate::draft::{BrokenLink, Outcome};
use crate::history::{
    DiskIds, History, Journal, OperationState, Record, ReviewTerms, WaitingChange,
};
use crate::op_id::OpId;
use crate::reading::Reader;
use crate::refusal::{Refusal, no_such_operation};

/// Approves and rejects waiting changes, under the write lock. Only the owner gets one; tools get a
/// [`Writer`] at most.
pub struct Reviewer<'a>(pub(crate) Writer<'a>);

impl Writer<'_> {
    /// Withdraws the caller's own waiting change, if an undo of `op` refers to one. Otherwise
    /// returns `None`.
    pub fn withdraw(&self, op: Option<&OpId>) -> Result<Option<Outcome>> {
        let history = History::new(self.journal, &self.reader).asked_by(&self.author);
        if !self
            .journal
            .waiting()
            .iter()
            .any(|change| history.is_own(&change.record.operation))
        {
            return Ok(None);
        }
        let meant = operation_to_undo(&history, op)?;
        let is_own = meant.state == OperationState::Waiting && history.is_own(&meant.operation);
        let Some(mut change) = self
            .journal
            .waiting_or_rejected(meant.operation.id())?
            .filter(|_| is_own)
        else {
            return Ok(None);
        };

        let mut remark = format!("{} was waiting, and is withdrawn", change.op());
        if !change.terms.replaces.is_empty() {
            remark += &format!(
                ", with {} that it included",
                listing(&change.terms.replaces)
            );
        }
        change.terms.is_withdrawn = true;
        self.journal.reject(change, None)?;

        Ok(Some(Outcome {
            remarks: vec![remark],
            ..Outcome::default()
        }))
    }

    /// Stores a plan in place of applying it, and has `app` tell the owner.
    pub(super) fn add_waiting(&self, planned: PlannedWrite, app: Option<&App>) -> Result<Outcome> {
        let PlannedWrite {
            checked,
            replaces,
            includes,
            arrivals,
            stale_queries,
        } = planned;
        let op = self.journal.next_id()?;
        let mut operation = checked.operation(op.clone(), &self.author);
        if !includes.is_empty() {
            // The change includes earlier ones, so the last request does not describe it.
            operation.author.asked = None;
        }
        if operation.undoes.is_some() {
            // An undo must be approved whole, or the history would mark more as undone than was.
            operation.ties = None;
        }
        operation.includes = includes;
        let mut outcome = checked.outcome;

        let mut remark = "nothing has changed yet: this waits for the owner's approval, and history will show the verdict".to_owned();
        if !replaces.is_empty() {
            remark += &format!(". It includes and replaces {}", listing(&replaces));
        }

        let mut terms = ReviewTerms::new(
            self.reader.policy.limits(),
            replaces,
            outcome
                .broken
                .iter()
                .chain(
                    checked
                        .guarded
                        .iter()
                        .filter(|link| self.reader.policy.is_hidden(&link.path)),
                )
                .chain(&stale_queries)
                .map(BrokenLink::id)
                .collect(),
        );
        terms.arrivals = arrivals;
        let record = Record::new(operation, checked.plan);
        let ids = DiskIds::before(&self.reader.parts.files, &record);

        self.journal.texts().keep(&checked.texts);
        self.journal.add_waiting(&WaitingChange { terms, record })?;
        self.journal.disk_ids().keep(&op, &ids);

        if let Some(app) = app {
            app.tell("/waiting");
        }

        outcome.remarks.insert(0, remark);
        Ok(Outcome {
            op: Some(op),
            is_waiting: true,
            ..outcome
        })
    }
}

impl Reviewer<'_> {
    /// How much of a reason for a rejection is kept.
    pub const MAX_REASON_CHARS: usize = 2000;

    /// Applies a waiting change, merged with later edits. Refuses if it would now do more than the
    /// owner was shown.
    pub fn approve(&self, op: &OpId, choice: FileChoice<'_>) -> Result<Outcome> {
        let writer = &self.0;
        let change = waiting(writer.journal, op)?;
        let reader = with_limits_of(&change, &writer.reader)?;
        let app = reader.app.renew_and_save_typing()?;
        // Saving the open editors is an outside change too.
        if app.is_some() {
            writer.record_outside()?;
        }

        let checked = approval::plan(&reader, writer.journal, &change, choice)?;
        let author = &change.record.operation.author;
        let outcome = apply(
            &reader,
            writer.journal,
            &*store_for(&reader, app),
            author,
            checked,
        )
        .map_err(|failure| failure.cause)?;

        writer.journal.drop_decided();
        Ok(outcome)
    }

    /// Turns a waiting change down. The agent reads `why` in the history.
    pub fn reject(&self, op: &OpId, why: Option<&str>) -> Result<()> {
        let why = why.map(str::trim).filter(|why| !why.is_empty());
        let why = why.map(|why| head(why, Self::MAX_REASON_CHARS).to_owned());

        self.0.journal.reject(waiting(self.0.journal, op)?, why)
    }
}

impl History<'_> {
    /// Fails as [`Reviewer::approve`] would, as far as the disk tells now. Nothing is changed.
    pub fn check_approvable(&self, op: &OpId, choice: FileChoice<'_>) -> Result<()> {
        let change = waiting(self.journal, op)?;
        let reader = with_limits_of(&change, self.reader)?;
        approval::plan(&reader, self.journal, &change, choice).map(drop)
    }
}

/// The limits of the agent that asked still hold when its change is approved.
fn with_limits_of<'a>(change: &WaitingChange, reader: &Reader<'a>) -> Result<Reader<'a>> {
    let policy = Arc::new(reader.policy.narrowed_by(&change.terms.limits)?);
    Ok(Reader::new(reader.parts, policy, reader.budget().clone()))
}

fn waiting(journal: &Journal, op: &OpId) -> Result<WaitingChange> {
    let refusal = match journal.waiting_or_rejected(op)? {
        Some(change) if change.terms.is_withdrawn => Refusal::Withdrawn(op.clone()),
        Some(change) if change.terms.is_rejected => Refusal::Rejected(op.clone()),
        Some(change) => return Ok(change),
        None if journal.operations().any(|it| it.is_called(op)) => Refusal::Applied(op.clone()),
        None => match journal.successor_of(op) {
            Some(newer) => Refusal::Replaced(op.clone(), newer),
            None => return Err(no_such_operation(op.as_str())),
        },
    };
    Err(refusal.into())
}

#[cfg(test)]
mod dependent_tests;
#[cfg(test)]
mod tests;
