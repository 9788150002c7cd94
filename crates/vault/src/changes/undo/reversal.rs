//! The inverse of some operations' plans, planned like any other write.

use std::collections::{HashMap, HashSet};

use notes::path::{Kind, VaultPath};
use notes::{Result, bail};

use super::blame::in_the_way;
use super::picking::{Picker, StepFiles};
use super::remainder::added_since;
use super::whereabouts::{inverse_after, is_replaced};
use crate::changes::FileChoice;
use crate::changes::replay::{Replayed, replay_step};
use crate::draft::{Draft, Grouping};
use crate::history::{FileFate, History, HistoryEntry, Lineage, Record, TextHistory, Touch};
use crate::op_id::OpId;
use crate::plan::{
    CurrentFiles, Edit, FileFingerprint, IfPresent, PartialUndo, RebaseContext, Step, Via,
};
use crate::refusal::{BlockCause, BlockedFile, FileConflict, Leftover, Refusal};

/// The most blocked files for which the blocking operation is searched.
const MAX_BLAMED: usize = 20;

/// Plans to take back what `choice` picks of `wanted`, which are newest first.
pub(super) fn reverse(
    history: &History<'_>,
    draft: &mut Draft<'_>,
    wanted: &[HistoryEntry],
    choice: FileChoice<'_>,
) -> Result<()> {
    let ops: Vec<OpId> = wanted.iter().map(|it| it.operation.op.clone()).collect();
    let Some(oldest) = ops.last() else {
        return Ok(());
    };
    let records = history
        .journal
        .records_from(oldest, history.reader.budget())?;
    check_all_recorded(&ops, &records)?;

    let cancelled = cancelled_after(&records, &ops);
    let mut reversal = Reversal::new(
        history,
        &records,
        &ops,
        Picker::new(choice, history.reader)?,
    );
    let mut lineage = Lineage::new(history.reader.parts);
    draft.begin_request(Grouping::Separate);

    for record in records.iter().rev() {
        history.reader.budget().check()?;
        let op = &record.operation.op;
        let touches = record.touches();
        let ids = history.journal.disk_ids().get(op);
        let fates = lineage.pass(&record.operation, &touches, ids.as_ref());

        if let Some(entry) = wanted.iter().find(|entry| entry.operation.op == *op) {
            let files = by_step(record, touches, fates);
            reversal.take_back_record(draft, record, &files, &entry.undone_steps)?;
        } else if !cancelled.contains(op) {
            record.steps().rev().for_each(|step| reversal.pass(step));
        }
    }
    reversal.finish()
}

fn by_step(record: &Record, touches: Vec<Touch>, fates: Vec<FileFate>) -> Vec<StepFiles> {
    let mut files: Vec<StepFiles> = record.steps().map(|_| Vec::new()).collect();
    for (touch, fate) in touches.into_iter().zip(fates) {
        if let Some(own) = files.get_mut(touch.step) {
            own.push((touch, fate));
        }
    }
    files
}

fn check_all_recorded(ops: &[OpId], records: &[Record]) -> Result<()> {
    let is_recorded = |op: &OpId| records.iter().any(|record| record.operation.op == *op);
    if !ops.iter().all(is_recorded) {
        bail!(
            Internal,
            "the history of that operation is damaged; take it back by hand"
        );
    }
    Ok(())
}

/// The operations after all of `ops` that were undone, and their undos. Ignoring these pairs keeps
/// a folder that was moved and moved back from seeming to carry other files along.
fn cancelled_after<'r>(records: &'r [Record], ops: &[OpId]) -> HashSet<&'r OpId> {
    let is_later = |op: &OpId| ops.first().is_some_and(|newest| op > newest);

    let mut cancelled = HashSet::new();
    for Record { operation, .. } in records.iter().rev() {
        let stands = operation.undoes.is_some() && !cancelled.contains(&operation.op);
        if stands && operation.shares.is_empty() && operation.undone().all(is_later) {
            cancelled.insert(&operation.op);
            cancelled.extend(operation.undone());
        }
    }
    cancelled
}

/// False if `inverse` would reach another file or folder, which has taken the name since.
fn reaches_same_file(draft: &Draft<'_>, inverse: &Step, files: &[(Touch, FileFate)]) -> bool {
    let path = inverse.path();
    let is_there = |fate: &FileFate| match fate {
        FileFate::Kept(_) => true,
        // Only this undo can have brought it back.
        FileFate::Trashed(_) => draft.overlay().has_touched_within(path),
        FileFate::MovedOutside(_) | FileFate::Lost => false,
    };

    match (inverse, files) {
        (Step::Move { .. }, [(_, own), carried @ ..]) => {
            is_there(own) || (!carried.is_empty() && carried.iter().all(|(_, fate)| is_there(fate)))
        }
        // A note that an editor saved as a new file also counts as `Lost`. The merge decides
        // whether it is the same note.
        (Step::Edit { .. }, [(_, fate)]) => !matches!(fate, FileFate::MovedOutside(_)),
        _ => true,
    }
}

/// For a created note that others have added to since: the edit that removes only its original
/// lines, in place of trashing it.
fn emptying(
    draft: &Draft<'_>,
    inverse: &Step,
    files: &[(Touch, FileFate)],
) -> Result<Option<Step>> {
    let Step::Trash { path, content } = inverse else {
        return Ok(None);
    };
    if path.kind() != Kind::Note || matches!(files, [(_, FileFate::MovedOutside(_))]) {
        return Ok(None);
    }

    let bytes = draft.bytes(path)?;
    let current = bytes
        .as_deref()
        .and_then(|bytes| str::from_utf8(bytes).ok());
    Ok(content.text().zip(current).and_then(|(made, current)| {
        Some(Step::Edit {
            edit: Edit::new(path, current, &added_since(made, current)?),
            via: Via::Whole,
        })
    }))
}

/// A walk back through the history, from its newest step.
struct Reversal<'a> {
    history: &'a History<'a>,
    /// Oldest first.
    records: &'a [Record],
    /// The operations to take back.
    ops: &'a [OpId],
    picker: Picker<'a>,
    past: TextHistory<'a>,
    /// The later steps that move, create or trash files, latest first.
    later: Vec<&'a Step>,
    /// The steps of that kind that this undo has planned so far.
    planned: Vec<Step>,
    blocked_files: Vec<BlockedFile>,
    /// Whether at least one part can be undone without a conflict.
    has_clear_part: bool,
}

impl<'a> Reversal<'a> {
    fn new(
        history: &'a History<'a>,
        records: &'a [Record],
        ops: &'a [OpId],
        picker: Picker<'a>,
    ) -> Reversal<'a> {
        let past = TextHistory {
            texts: history.journal.texts(),
            steps: records.iter().flat_map(Record::steps).collect(),
        };

        Reversal {
            history,
            records,
            ops,
            picker,
            past,
            later: Vec::new(),
            planned: Vec::new(),
            blocked_files: Vec::new(),
            has_clear_part: false,
        }
    }

    fn pass(&mut self, step: &'a Step) {
        if !step.is_edit() {
            self.later.push(step);
        }
    }

    /// Takes back the parts of `record` that are picked, and whose steps are not `undone` yet.
    fn take_back_record(
        &mut self,
        draft: &mut Draft<'_>,
        record: &'a Record,
        files: &[StepFiles],
        undone: &HashSet<usize>,
    ) -> Result<()> {
        let steps: Vec<&Step> = record.steps().collect();
        let mut part_of = HashMap::new();
        for (number, part) in record.parts().iter().enumerate() {
            let stands = part.steps.iter().any(|index| !undone.contains(index));
            if stands && self.picker.picks(part, &steps, files)? {
                part_of.extend(part.steps.iter().map(|index| (*index, number)));
            }
        }

        // The current paths of each part's files, or `None` once one of them is blocked.
        let mut reached: HashMap<usize, Option<Vec<VaultPath>>> = HashMap::new();
        for (index, step) in steps.iter().enumerate().rev() {
            if let Some(number) = part_of.get(&index) {
                let part = reached.entry(*number).or_insert(Some(Vec::new()));
                if let Some(paths) = part {
                    match self.take_back(draft, step, &files[index], record)? {
                        Ok(path) => paths.push(path),
                        Err(blocked_file) => {
                            self.block(blocked_file);
                            *part = None;
                        }
                    }
                }
            }
            self.pass(step);
        }
        self.has_clear_part |= reached
            .values()
            .flatten()
            .any(|paths| !self.is_blocked(paths));
        draft.tie(reached.into_values().flatten());

        let op = &record.operation.op;
        if !part_of.is_empty() {
            draft.undoes.push(op.clone());
        }
        if (1..steps.len()).contains(&part_of.len()) {
            let mut share = PartialUndo {
                steps: part_of.into_keys().collect(),
                of: steps.len(),
            };
            share.steps.sort_unstable();
            draft.shares.insert(op.clone(), share);
        }
        Ok(())
    }

    fn is_blocked(&self, paths: &[VaultPath]) -> bool {
        self.blocked_files
            .iter()
            .any(|it| paths.contains(&it.conflict.path))
    }

    fn block(&mut self, blocked_file: BlockedFile) {
        if !self.is_blocked(std::slice::from_ref(&blocked_file.conflict.path)) {
            self.blocked_files.push(blocked_file);
        }
    }

    fn finish(self) -> Result<()> {
        if self.blocked_files.is_empty() {
            return self.picker.finish();
        }
        Err(Refusal::Blocked {
            files: self.blocked_files,
            has_rest: self.has_clear_part,
        }
        .into())
    }

    /// Plans the inverse of `step`, which is one of `record`'s, and gives the path that it reaches.
    fn take_back(
        &mut self,
        draft: &mut Draft<'_>,
        step: &Step,
        files: &[(Touch, FileFate)],
        record: &Record,
    ) -> Result<Result<VaultPath, BlockedFile>> {
        let since = self.later.iter().rev().copied().chain(&self.planned);
        let mut inverse = inverse_after(step, since.clone());
        let blocked = |path: &VaultPath, cause| {
            let (path, lines) = (path.clone(), None);
            let conflict = FileConflict { path, lines };
            Ok(Err(BlockedFile { conflict, cause }))
        };

        // A refusal must not tell where a note has gone.
        let policy = &self.history.reader.policy;
        if inverse
            .paths()
            .into_iter()
            .any(|path| policy.is_hidden(path))
        {
            return blocked(step.path(), BlockCause::Gone);
        }
        if is_replaced(step, since) {
            return blocked(step.path(), BlockCause::NameTaken);
        }
        if !reaches_same_file(draft, &inverse, files) {
            return blocked(inverse.path(), BlockCause::Untraceable);
        }
        if let Step::Move { file, .. } = &mut inverse {
            // The history has already identified the file, more reliably than the step's
            // fingerprint can.
            *file = FileFingerprint::default();
        }

        let path = inverse.path().clone();
        let if_present = self.if_present(&inverse, record);
        let Replayed::Blocked(conflict) = replay_step(draft, &inverse, &self.past, if_present)?
        else {
            if !inverse.is_edit() {
                self.planned.push(inverse);
            }
            return Ok(Ok(path));
        };

        // The lines of a note that an undo brought back are not that undo's own.
        if record.operation.undoes.is_none()
            && let Some(edit) = emptying(draft, &inverse, files)?
            && let Replayed::Planned = replay_step(draft, &edit, &self.past, IfPresent::Skip)?
        {
            draft.leave(Leftover::Note(path.clone()));
            return Ok(Ok(path));
        }

        let cause = self.blame(draft, &inverse, &conflict.path, record)?;
        Ok(Err(BlockedFile { conflict, cause }))
    }

    /// Two equal appends are two lines, and the undo of the first has taken the line of the second.
    fn if_present(&self, inverse: &Step, record: &Record) -> IfPresent {
        let Step::Edit { edit, .. } = inverse else {
            return IfPresent::Skip;
        };
        let op = &record.operation.op;
        let undoes_older = |later: &&Record| {
            later.operation.op > *op && later.operation.undone().any(|undone| undone < op)
        };

        let mut steps = self
            .records
            .iter()
            .filter(undoes_older)
            .flat_map(Record::steps);
        let is_twin = |step: &Step| matches!(step, Step::Edit { edit: other, .. } if other.path == edit.path && other.does_the_same_as(edit));
        if steps.any(is_twin) {
            IfPresent::Repeat
        } else {
            IfPresent::Skip
        }
    }

    fn blame(
        &self,
        draft: &Draft<'_>,
        inverse: &Step,
        path: &VaultPath,
        undone: &Record,
    ) -> Result<BlockCause> {
        if self.blocked_files.len() >= MAX_BLAMED {
            return Ok(BlockCause::Unexamined);
        }

        let op = &undone.operation.op;
        let not_undone = self.history.not_undone().map(|entry| entry.operation.op);
        let not_undone: HashSet<OpId> = not_undone.take_while(|later| later > op).collect();
        let is_candidate = |later: &&Record| {
            let operation = &later.operation;
            let cancels_out = operation.undone().any(|it| it > op) && operation.shares.is_empty();
            not_undone.contains(&operation.op) && !self.ops.contains(&operation.op) && !cancels_out
        };
        let later: Vec<&Record> = self.records.iter().rev().filter(is_candidate).collect();

        let context = RebaseContext {
            past: &self.past,
            if_present: IfPresent::Skip,
            budget: self.history.reader.budget(),
        };
        let bytes = draft.bytes(path).unwrap_or_default();
        Ok(match in_the_way(inverse, path, bytes, &later, context)? {
            // An outside change is the owner's own work, which nobody should be told to undo.
            Some(operation) if operation.is_outside() => BlockCause::Edited,
            Some(operation) if self.history.visibility(Some(op))?.shows(operation) => {
                BlockCause::Operation(operation.id().clone())
            }
            _ => BlockCause::Edited,
        })
    }
}
