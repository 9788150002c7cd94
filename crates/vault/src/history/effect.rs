//! Summing up the steps of an operation as moves, deletions, new files and edits.

use std::collections::HashSet;

use notes::path::VaultPath;

use super::operation::Operation;
use super::summary::{PlanSummary, SummaryClause, SummaryFiles};
use super::touch::touches;
use crate::plan::Step;

pub(super) fn effect_of(operation: &Operation, batches: &[Vec<Step>]) -> PlanSummary {
    let [
        mut moved,
        mut trashed,
        mut created,
        mut edited,
        mut made,
        mut removed,
    ] = [const { Vec::new() }; 6];
    let mut destination = None;
    let mut counted = HashSet::new();

    for step in batches.iter().flatten() {
        let path = step.path();
        let is_new = counted.insert(path);
        match step {
            Step::Move { to, .. } => {
                counted.insert(to);
                destination.get_or_insert(to);
                moved.push(path);
            }
            Step::Trash { .. } => trashed.push(path),
            Step::Create { .. } => created.push(path),
            Step::Edit { .. } if is_new => edited.push(path),
            Step::Edit { .. } => {}
            Step::MakeFolder { .. } => made.push(path),
            Step::RemoveFolder { .. } => removed.push(path),
        }
    }

    edited.extend(
        operation
            .uncopied()
            .iter()
            .filter(|it| !counted.contains(it)),
    );

    let moves = SummaryFiles::of(&moved).zip(destination);
    let clauses = [
        moves.map(|(files, to)| SummaryClause::Move(files, to.clone())),
        SummaryFiles::of(&trashed)
            .or(SummaryFiles::of(&removed))
            .map(SummaryClause::Trash),
        SummaryFiles::of(&created)
            .or(SummaryFiles::of(&made))
            .map(SummaryClause::Create),
        SummaryFiles::of(&edited).map(SummaryClause::Edit),
    ];
    PlanSummary {
        clauses: clauses.into_iter().flatten().collect(),
        new_names: new_names(operation, batches),
    }
}

fn new_names(operation: &Operation, batches: &[Vec<Step>]) -> usize {
    if !batches.iter().flatten().any(Step::is_move) {
        return 0;
    }
    let files = touches(operation, batches)
        .into_iter()
        .filter(|touch| !touch.is_folder);
    let moves = files.filter_map(|touch| touch.before.zip(touch.after));
    let moves = moves.filter(|(before, after)| before.path != after.path);
    HashSet::<VaultPath>::from_iter(moves.map(|(_, after)| after.path)).len()
}
