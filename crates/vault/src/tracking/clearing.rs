//! Removing the text of files that are now hidden from the operations that snapshots have recorded.

use std::collections::HashSet;

use notes::Result;
use notes::path::{self, VaultPath};

use super::TrackingSession;
use crate::history::Record;
use crate::plan::Step;
use crate::policy::Policy;

/// A walk back through the history, which follows hidden files to their earlier paths.
struct HiddenFiles<'a> {
    copy_policy: &'a Policy,
    earlier_paths: HashSet<VaultPath>,
}

impl TrackingSession<'_> {
    pub(super) fn clear_history(&mut self) -> Result<()> {
        let mut secrets = HiddenFiles {
            copy_policy: &self.copy_policy,
            earlier_paths: HashSet::new(),
        };

        let mut next_op = None;
        for operation in self.journal.operations() {
            let Some(mut record) = self.journal.record(&operation.op)? else {
                continue;
            };

            let cleared = secrets.take_steps_from(&mut record);
            if operation.observed.is_some() && !cleared.is_empty() {
                unlist(&mut record, &cleared);
                if record.operation.changed.is_empty() {
                    self.journal.remove(&operation.op)?;
                    let first_op = &mut self.store.head.first_op;
                    if *first_op == Some(operation.op) {
                        first_op.clone_from(&next_op);
                    }
                    continue;
                }
                self.journal.add(&record)?;
            }
            next_op = Some(operation.op);
        }
        Ok(())
    }
}

impl HiddenFiles<'_> {
    /// Gives the paths of the steps that it has taken.
    fn take_steps_from(&mut self, record: &mut Record) -> HashSet<VaultPath> {
        let mut cleared = HashSet::new();
        for batch in record.batches.iter_mut().rev() {
            batch.retain(|step| {
                let is_secret = self.pass(step, &record.operation.changed);
                cleared.extend(is_secret.then(|| step.path().clone()));
                !is_secret
            });
        }
        record.batches.retain(|batch| !batch.is_empty());
        cleared
    }

    /// Whether `step` holds the text of a hidden file. `changed` are the files of its operation.
    fn pass(&mut self, step: &Step, changed: &[VaultPath]) -> bool {
        let Step::Move { from, to, .. } = step else {
            let is_secret = self.is_secret(step.path());
            if let Step::Create { path, .. } = step {
                self.earlier_paths.remove(path);
            }
            return is_secret;
        };

        let from_there_on = changed[changed.partition_point(|path| path < to)..].iter();
        for path in from_there_on.take_while(|path| path.starts_with(to.as_str())) {
            if path::is_within(path, to) && self.is_secret(path) {
                self.earlier_paths.remove(path);
                self.earlier_paths.insert(path.after_move(to, from));
            }
        }
        false
    }

    fn is_secret(&self, path: &VaultPath) -> bool {
        self.copy_policy.is_hidden(path) || self.earlier_paths.contains(path)
    }
}

/// The rest of the operation is then visible again. A moved file stays listed, so that it can be traced.
fn unlist(record: &mut Record, cleared: &HashSet<VaultPath>) {
    let moves = record.batches.iter().flatten().filter(|it| it.is_move());
    let moved: HashSet<&str> = moves.flat_map(Step::paths).map(VaultPath::as_str).collect();
    let stays = |path: &VaultPath| {
        !cleared.contains(path) || path::ancestors(path).any(|place| moved.contains(place))
    };

    let mut changed = record.operation.changed.clone();
    changed.retain(stays);
    if let Some(observed) = &mut record.operation.observed {
        observed.uncopied.retain(stays);
        observed.times.retain(|path, _| stays(path));
    }
    record.relist(changed, &record.operation.tied_files());
}
