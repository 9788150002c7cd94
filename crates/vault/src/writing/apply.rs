//! Applying a plan whole or not at all.

use notes::{Error, error};

use super::batch::apply_batch;
use super::lists::ListChanges;
use super::rollback::{Mender, RolledBack, keep_if_torn};
use super::{hard_links, traces};
use crate::draft::{Outcome, Proposal};
use crate::history::{Author, DiskIds, Journal, Pending, Record};
use crate::plan::Step;
use crate::reading::Reader;
use crate::store::{Applied, Effect, Failure, Store};

/// Journals a plan and applies it. After a failure, what was applied is taken back.
pub(super) fn apply(
    reader: &Reader<'_>,
    journal: &Journal,
    store: &dyn Store,
    author: &Author,
    proposal: Proposal,
) -> Result<Outcome, Failure> {
    let plan = &proposal.plan;
    hard_links::check(reader, plan)?;
    let lists = ListChanges::begin(reader.parts, reader.policy.settings(), plan)?;

    let mut operation = proposal.operation(journal.next_id()?, author);
    operation.traces = traces::left_by(&reader.parts.files, plan);
    let Proposal {
        plan,
        outcome,
        texts,
        ..
    } = proposal;
    let record = Record::new(operation, plan);
    let ids = DiskIds::before(&reader.parts.files, &record);
    let pending = journal.begin(&record)?;
    journal.texts().keep(&texts);

    let mut applied = Vec::new();
    if let Err(failure) = apply_and_commit(reader, &pending, store, &record, &mut applied) {
        return Err(match take_back(reader, &pending, &record, &applied) {
            Ok(()) => {
                lists.take_back(reader.parts);
                failure
            }
            Err(stuck) => {
                keep_if_torn(reader, &pending, &record.operation, &failure);
                half_applied(&failure.cause, &stuck)
            }
        });
    }

    lists.finish(reader.parts);
    journal.drop_replaced_texts(&record, &texts);
    for undone in record
        .operation
        .undone()
        .filter_map(|op| journal.operation(op))
    {
        traces::remove(reader.parts, &undone.traces);
    }
    let ids = ids.and_after(&reader.parts.files, &record);
    journal.disk_ids().keep(&record.operation.op, &ids);

    Ok(Outcome {
        op: Some(record.operation.id().clone()),
        ..outcome
    })
}

/// `applied` gains, batch by batch, what happened to the files or may have.
fn apply_and_commit(
    reader: &Reader<'_>,
    pending: &Pending<'_>,
    store: &dyn Store,
    record: &Record,
    applied: &mut Vec<Vec<Step>>,
) -> Applied {
    for (index, batch) in record.batches.iter().enumerate() {
        if index > 0 {
            pending.finish_batch()?;
        }

        let outcomes = apply_batch(reader, store, batch);
        applied.push(
            batch
                .iter()
                .zip(&outcomes)
                .filter_map(|(step, outcome)| effect_of(step, outcome))
                .collect(),
        );
        outcomes.into_iter().collect::<Applied>()?;
    }

    Ok(pending.commit(&record.operation.op)?)
}

fn effect_of(step: &Step, outcome: &Applied) -> Option<Step> {
    match outcome.as_ref().map_err(|failure| &failure.effect) {
        Ok(()) | Err(Effect::Unknown) => Some(step.clone()),
        Err(Effect::Torn(instead)) => Some(Step::clone(instead)),
        Err(Effect::None) => None,
    }
}

fn take_back(
    reader: &Reader<'_>,
    pending: &Pending<'_>,
    record: &Record,
    applied: &[Vec<Step>],
) -> notes::Result<()> {
    if applied.iter().all(Vec::is_empty) {
        traces::remove(reader.parts, &record.operation.traces);
        return pending.abandon();
    }

    match Mender::new(reader, pending, record)?.roll_back(applied)? {
        RolledBack::Wholly => Ok(()),
        RolledBack::UpToMove { .. } => Err(error!(
            Exists,
            "something new has the name of what was moved"
        )),
    }
}

/// The failure of a plan whose rollback failed too.
fn half_applied(cause: &Error, stuck: &Error) -> Failure {
    let message = format!(
        "{}. Part of the change stands until a later call can roll it back: {}",
        cause.message, stuck.message
    );
    Failure {
        cause: Error {
            code: cause.code,
            message,
            reason: None,
        },
        effect: Effect::Unknown,
    }
}
