//! Changing the record of an operation after it is stored, which only tracking does.

use notes::Result;
use notes::path::VaultPath;

use super::disk_ids::DiskIds;
use super::effect::effect_of;
use super::journal::Journal;
use super::operation::covered;
use super::record::Record;
use crate::files::Files;
use crate::op_id::OpId;
use crate::plan::Step;

impl Record {
    /// Replaces the record's list of files and its groups, after its steps have changed.
    pub(crate) fn relist(&mut self, changed: Vec<VaultPath>, tied: &[Vec<VaultPath>]) {
        let place = |path: &VaultPath| changed.binary_search(path).ok();
        let places = |set: &Vec<VaultPath>| set.iter().filter_map(place).collect();

        self.operation.ties = Some(tied.iter().map(places).collect());
        self.operation.changed = changed;
        self.operation.effect = Some(effect_of(&self.operation, &self.batches));
    }
}

impl Journal {
    /// Makes the link updates of `later` part of `first`, which came just before it and has the moves.
    pub(crate) fn join(&self, files: &Files, first: &OpId, later: &OpId) -> Result<()> {
        let (Some(mut record), Some(rest)) = (self.record(first)?, self.record(later)?) else {
            return Ok(());
        };

        let mut changed = record.operation.changed.clone();
        let mut old_ids = self
            .disk_ids()
            .get(later)
            .map(|it| it.before)
            .unwrap_or_default();
        old_ids.retain(|path, _| changed.binary_search(path).is_err());
        old_ids.extend(
            self.disk_ids()
                .get(first)
                .into_iter()
                .flat_map(|it| it.before),
        );

        let moves = record.steps().filter(|step| step.is_move()).map(Step::path);
        let moved = moves.filter_map(|from| changed.get(covered(&changed, from).next()?));
        let tied = moved.chain(&rest.operation.changed).cloned().collect();

        changed.extend(rest.operation.changed);
        changed.sort();
        changed.dedup();
        record.batches.extend(rest.batches);
        record.relist(changed, &[tied]);

        let ids = DiskIds::afterwards(files, &record, old_ids.into_iter());
        self.disk_ids().keep(first, &ids);
        // If the process is killed between these two writes, the steps are recorded twice. An undo
        // then finds the repeats done already.
        self.add(&record)?;
        self.remove(later)
    }
}
