//! Operations that were recorded after the fact, by a snapshot of a tracked vault.

use std::collections::BTreeMap;

use jiff::Timestamp;
use notes::Result;
use notes::path::VaultPath;
use serde::{Deserialize, Serialize};

use super::division::covered;
use super::footprint::DiskIds;
use super::journal::Journal;
use super::operation::{Author, Operation};
use super::record::Record;
use super::summary::Effect;
use crate::files::Files;
use crate::op_id::OpId;
use crate::plan::Step;

/// What a snapshot knows of an operation besides its steps. These fields are a stored format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Observed {
    /// What a client's own tool did in spite of the owner's limits, as sentences.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passed_limits: Vec<String>,
    /// The files that came, went or changed and have no copy, so that this cannot be undone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uncopied: Vec<VaultPath>,
    /// When each file was written, for changes made outside.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) times: BTreeMap<VaultPath, Timestamp>,
}

impl Author {
    /// Whoever changes files past every tool and hook: the owner, a plugin or a sync tool.
    pub(crate) fn outside() -> Author {
        Author {
            tool: "snapshot".to_owned(),
            client: "outside".to_owned(),
            ..Author::default()
        }
    }
}

impl Operation {
    /// Whether no tool and no hook made it.
    pub fn is_outside(&self) -> bool {
        let Author { tool, client, .. } = Author::outside();
        self.observed.is_some() && self.author.tool == tool && self.author.client == client
    }

    /// See [`Observed::uncopied`].
    pub fn uncopied(&self) -> &[VaultPath] {
        self.observed.as_ref().map_or(&[], |it| &it.uncopied)
    }
}

impl Record {
    /// For after its steps have changed: lists `changed` as its files, of which each set in `tied` goes together.
    pub(crate) fn relist(&mut self, changed: Vec<VaultPath>, tied: &[Vec<VaultPath>]) {
        let place = |path: &VaultPath| changed.binary_search(path).ok();
        let places = |set: &Vec<VaultPath>| set.iter().filter_map(place).collect();

        self.operation.ties = Some(tied.iter().map(places).collect());
        self.operation.changed = changed;
        self.operation.effect = Some(Effect::of(self));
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
        // After a kill between these two, an undo finds the repeated steps done already.
        self.add(&record)?;
        self.remove(later)
    }
}
