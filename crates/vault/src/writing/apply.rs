//! Applying a plan whole or not at all.

use notes::{Error, error};

use super::batch::apply_batch;
use super::lists::ListChanges;
use super::rollback::{Recovery, RolledBack, keep_if_torn};
use super::{hard_links, metadata};
use crate::draft::{CheckedPlan, Outcome};
use crate::history::{Author, DiskIds, Journal, Pending, Record};
use crate::plan::Step;
use crate::reading::Reader;
use crate::store::{Applied, Failure, SideEffect, Store};

/// Journals a plan and applies it. After a failure, the applied steps are rolled back.
pub(super) fn apply(
    reader: &Reader<'_>,
    journal: &Journal,
    store: &dyn Store,
    author: &Author,
    checked: CheckedPlan,
) -> Result<Outcome, Failure> {
    let plan = &checked.plan;
    hard_links::check(reader, plan)?;
    let lists = ListChanges::begin(reader.parts, reader.policy.settings(), plan)?;

    let mut operation = checked.operation(journal.next_id()?, author);
    operation.traces = metadata::left_by(&reader.parts.files, plan);
    let CheckedPlan {
        plan,
        outcome,
        texts,
        ..
    } = checked;
    let record = Record::new(operation, plan);
    let ids = DiskIds::before(&reader.parts.files, &record);
    let pending = journal.begin(&record)?;
    journal.texts().keep(&texts);

    let mut applied = Vec::new();
    if let Err(failure) = apply_and_commit(reader, &pending, store, &record, &mut applied) {
        return Err(match roll_back(reader, &pending, &record, &applied) {
            Ok(()) => {
                lists.roll_back(reader.parts);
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
        metadata::restore(reader.parts, &undone.traces);
    }
    let ids = ids.and_after(&reader.parts.files, &record);
    journal.disk_ids().keep(&record.operation.op, &ids);

    Ok(Outcome {
        op: Some(record.operation.id().clone()),
        ..outcome
    })
}

/// Applies the batches in order. `applied` collects the steps that took effect or may have, for a
/// rollback.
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
        Ok(()) | Err(SideEffect::Unknown) => Some(step.clone()),
        Err(SideEffect::Torn(instead)) => Some(Step::clone(instead)),
        Err(SideEffect::None) => None,
    }
}

fn roll_back(
    reader: &Reader<'_>,
    pending: &Pending<'_>,
    record: &Record,
    applied: &[Vec<Step>],
) -> notes::Result<()> {
    if applied.iter().all(Vec::is_empty) {
        metadata::restore(reader.parts, &record.operation.traces);
        return pending.abandon();
    }

    match Recovery::new(reader, pending, record)?.roll_back(applied)? {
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
        effect: SideEffect::Unknown,
    }
}
