//! The dry run of an undo or a restore, which the owner sees before confirming it.

use notes::Result;

use crate::draft::{Draft, Outcome};
use crate::history::{Changes, History, Operation, Record};
use crate::op_id::OpId;

/// What one of the owner's own writes would do.
pub struct Forecast {
    /// What the write would report.
    pub outcome: Outcome,
    /// The operations that it would reverse, newest first.
    pub undone: Vec<Operation>,
    /// What it would do.
    pub changes: Changes,
}

/// Makes a plan with `plan`, and applies nothing. An owner's plan depends on no waiting change.
pub fn forecast(
    history: &History<'_>,
    plan: impl Fn(&mut Draft<'_>) -> Result<()>,
) -> Result<Forecast> {
    let History {
        reader,
        journal,
        caller,
    } = history;
    reader.app.renew_and_save_typing()?;
    let mut draft = Draft::new(reader)?;
    plan(&mut draft)?;

    let proposal = draft.finish()?;
    let operation = proposal.operation(OpId::after(None), caller);
    let record = Record::new(operation, proposal.plan);
    let undone = proposal
        .undoes
        .iter()
        .filter_map(|op| journal.record(op).ok()?);

    Ok(Forecast {
        outcome: proposal.outcome,
        undone: undone.map(|record| record.operation).collect(),
        changes: Changes::of_unapplied(&record, journal, proposal.texts),
    })
}
