//! The dry run of an undo or a restore, which the owner sees before confirming it.

use notes::Result;

use crate::draft::{Draft, Outcome};
use crate::history::{ChangeSet, History, Operation, Record};
use crate::op_id::OpId;

/// What one of the owner's own writes would do.
pub struct DryRun {
    /// What the write would report.
    pub outcome: Outcome,
    /// The operations that it would reverse, newest first.
    pub undone: Vec<Operation>,
    /// What it would do.
    pub changes: ChangeSet,
}

/// Makes a plan with `plan`, and applies nothing. An owner's plan depends on no waiting change.
pub fn dry_run(
    history: &History<'_>,
    plan: impl Fn(&mut Draft<'_>) -> Result<()>,
) -> Result<DryRun> {
    let History {
        reader,
        journal,
        caller,
    } = history;
    reader.app.renew_and_save_typing()?;
    let mut draft = Draft::new(reader)?;
    plan(&mut draft)?;

    let checked = draft.finish()?;
    let operation = checked.operation(OpId::after(None), caller);
    let record = Record::new(operation, checked.plan);
    let undone = checked
        .undoes
        .iter()
        .filter_map(|op| journal.record(op).ok()?);

    Ok(DryRun {
        outcome: checked.outcome,
        undone: undone.map(|record| record.operation).collect(),
        changes: ChangeSet::of_unapplied(&record, journal, checked.texts),
    })
}
