//! Summing up the steps of an operation as moves, deletions, new files and edits.

use std::collections::HashSet;

use notes::path::VaultPath;

use super::operation::Operation;
use super::summary::{Clause, Effect, Files};
use super::touch::touches;
use crate::plan::Step;

pub(super) fn effect_of(operation: &Operation, batches: &[Vec<Step>]) -> Effect {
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

    let moves = Files::of(&moved).zip(destination);
    let clauses = [
        moves.map(|(files, to)| Clause::Move(files, to.clone())),
        Files::of(&trashed)
            .or(Files::of(&removed))
            .map(Clause::Trash),
        Files::of(&created).or(Files::of(&made)).map(Clause::Create),
        Files::of(&edited).map(Clause::Edit),
    ];
    Effect {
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
