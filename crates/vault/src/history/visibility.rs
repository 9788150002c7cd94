//! Which operations a caller may know of.
//!
//! A record names its files by the paths that they had then, and those say nothing of today: the
//! owner may have moved a note into a hidden folder since, or renamed the folder. So while anything
//! is hidden, an agent sees an operation only if each of its files can be traced to a visible place.

use std::collections::HashSet;

use notes::Result;

use super::lineage::{FileFate, Lineage};
use super::operation::{Operation, Role};
use super::view::History;
use crate::op_id::OpId;

/// What a caller may know of the operations from some point on.
pub(crate) struct Visibility<'a> {
    history: &'a History<'a>,
    /// `None` while nothing is hidden.
    traced: Option<HashSet<OpId>>,
}

impl Visibility<'_> {
    pub fn shows(&self, operation: &Operation) -> bool {
        let is_traced = |traced: &HashSet<OpId>| traced.contains(&operation.op);
        !self.history.names_hidden_path(operation) && self.traced.as_ref().is_none_or(is_traced)
    }
}

impl History<'_> {
    /// For the operation `oldest` and all after it, or else for the whole history.
    pub(crate) fn visibility(&self, oldest: Option<&OpId>) -> Result<Visibility<'_>> {
        let must_trace = self.reader.policy.hides_anything();

        Ok(Visibility {
            history: self,
            traced: must_trace.then(|| self.traced_from(oldest)).transpose()?,
        })
    }

    pub(crate) fn names_hidden_path(&self, operation: &Operation) -> bool {
        let mut changed = operation.changed.iter();
        changed.any(|path| self.reader.policy.is_hidden(path))
    }

    fn traced_from(&self, oldest: Option<&OpId>) -> Result<HashSet<OpId>> {
        let journal = self.journal;
        let is_wanted = |operation: &Operation| Some(&operation.op) >= oldest;
        let is_visible = |fate: &FileFate| match fate.path() {
            Some(path) => !self.reader.policy.is_hidden(path),
            // The owner may need the history of a note that is gone.
            None => self.caller.role == Role::Owner,
        };

        let mut changes = journal.waiting();
        changes.extend(journal.rejected());
        changes.retain(|change| is_wanted(&change.record.operation));
        changes.sort_by(|one, other| one.op().cmp(other.op()));

        let mut lineage = Lineage::new(self.reader.parts);
        let mut traced = HashSet::new();
        for applied in journal
            .operations()
            .take_while(is_wanted)
            .map(Some)
            .chain([None])
        {
            self.reader.budget().check()?;

            let op = applied.as_ref().map(|operation| &operation.op);
            while let Some(change) = changes.pop_if(|change| Some(change.op()) > op) {
                let ids = journal.disk_ids().get(change.op());
                let fates = lineage.look_at(
                    &change.record.operation,
                    &change.record.touches(),
                    ids.as_ref(),
                );
                if fates.iter().all(is_visible) {
                    traced.insert(change.op().clone());
                }
            }

            if let Some(operation) = applied
                && let Some(touches) = journal.touches(&operation.op)
            {
                let fates = lineage.pass(
                    &operation,
                    &touches,
                    journal.disk_ids().get(&operation.op).as_ref(),
                );
                let mut files = touches
                    .iter()
                    .zip(&fates)
                    .filter(|(touch, _)| !touch.is_folder);
                if files.all(|(_, fate)| is_visible(fate)) {
                    traced.insert(operation.op);
                }
            }
        }
        Ok(traced)
    }
}
