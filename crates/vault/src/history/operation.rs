//! What the history says of an operation besides its plan. These fields are a stored format.

use std::collections::BTreeMap;

use jiff::Timestamp;
use notes::fold::fold;
use notes::path::{self, VaultPath};
use serde::{Deserialize, Serialize};

use super::summary::{Intent, OperationSummary, PlanSummary, SummaryClause};
use crate::op_id::OpId;
use crate::options::Limits;
use crate::plan::PartialUndo;

pub(super) const FORMAT_VERSION: u64 = 1;

/// Who makes a call.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Author {
    /// The tool that was called.
    pub tool: String,
    /// The client's name.
    pub client: String,
    /// Whether their changes can wait for the owner.
    #[serde(skip)]
    pub role: Role,
    /// What the call asks for, if that says more than its files do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked: Option<Intent>,
    /// The client's own limits, which add to the server's.
    #[serde(skip)]
    pub limits: Limits,
}

impl Author {
    /// The author of changes that no tool or hook made: the owner, a plugin or a sync tool.
    pub(crate) fn outside() -> Author {
        Author {
            tool: "snapshot".to_owned(),
            client: "outside".to_owned(),
            ..Author::default()
        }
    }

    /// The owner, who only looks.
    pub fn owner() -> Author {
        Author {
            role: Role::Owner,
            ..Author::default()
        }
    }
}

/// On whose behalf a call is made.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    /// Any client, `my-bridge call` included.
    #[default]
    Agent,
    /// The owner, on their page or with `my-bridge undo`.
    Owner,
}

/// One write, as the history has it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Operation {
    version: u64,
    /// The id that orders it in the history. Callers see [`Operation::id`], which differs for an
    /// approved change.
    pub(crate) op: OpId,
    /// The id that it had while it waited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) approves: Option<OpId>,
    /// When it began.
    pub time: Timestamp,
    /// Who asked for it.
    #[serde(flatten)]
    pub author: Author,
    /// Every file that came, went or changed.
    pub changed: Vec<VaultPath>,
    /// The operation that this one reverses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undoes: Option<OpId>,
    /// The older operations that it reverses too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    also_undoes: Vec<OpId>,
    /// Those of the reversed operations that it reverses only in part.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) shares: BTreeMap<OpId, PartialUndo>,
    /// The waiting changes that were merged into it, directly or indirectly.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) includes: Vec<OpId>,
    /// The files that the owner left out when they approved it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<VaultPath>,
    /// The sets of files that can be undone only together, as indices into `changed`. `None` means
    /// one set of all files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) ties: Option<Vec<Vec<usize>>>,
    /// Missing in records of earlier releases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) effect: Option<PlanSummary>,
    /// The command that ran inside Obsidian. What it did is unknown, and cannot be undone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// Set if it was recorded after the fact.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed: Option<Observed>,
    #[serde(flatten)]
    pub(crate) traces: UndoMetadata,
}

/// What reversing an operation restores besides the files' bytes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct UndoMetadata {
    /// The folders that were made for it, which are removed again if they are empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub new_folders: Vec<VaultPath>,
    /// The paths that it moved or trashed whose names the disk spelled in NFD, in that spelling.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spellings: Vec<String>,
    /// The Unix permissions of the files that it trashed.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub modes: BTreeMap<VaultPath, u32>,
    /// The inodes of the files that it trashed, by which they are found in the trash.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub inodes: BTreeMap<VaultPath, u64>,
}

/// What a snapshot knows of an operation besides its steps. These fields are a stored format.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Observed {
    /// What a client's own tool did in spite of the owner's limits, as sentences.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[serde(rename = "passed_limits")]
    pub broken_limits: Vec<String>,
    /// The files that came, went or changed and have no copy, so that this cannot be undone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub uncopied: Vec<VaultPath>,
    /// When each file was written, for changes made outside.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) times: BTreeMap<VaultPath, Timestamp>,
}

impl Operation {
    pub(crate) fn new(op: OpId, author: &Author, changed: Vec<VaultPath>) -> Operation {
        Operation {
            version: FORMAT_VERSION,
            op,
            time: Timestamp::now(),
            author: author.clone(),
            changed,
            approves: None,
            undoes: None,
            also_undoes: Vec::new(),
            shares: BTreeMap::new(),
            includes: Vec::new(),
            skipped: Vec::new(),
            ties: Some(Vec::new()),
            effect: None,
            command: None,
            observed: None,
            traces: UndoMetadata::default(),
        }
    }

    /// The sets of files that go together.
    pub(crate) fn tied_files(&self) -> Vec<Vec<VaultPath>> {
        let Some(ties) = &self.ties else {
            return vec![self.changed.clone()];
        };
        let file = |place: &usize| self.changed.get(*place).cloned();
        let files = |set: &Vec<usize>| set.iter().filter_map(file).collect();
        ties.iter().map(files).collect()
    }

    /// What callers know it by. One that waited keeps the id that it had then.
    pub fn id(&self) -> &OpId {
        self.approves.as_ref().unwrap_or(&self.op)
    }

    /// Whether `id` is either of its ids: the one that callers see, or the one in the journal.
    pub fn is_called(&self, id: &OpId) -> bool {
        self.op == *id || self.id() == id
    }

    pub(crate) fn is_by(&self, client: &str) -> bool {
        fold(&self.author.client) == fold(client.trim())
    }

    /// The operations that it reverses, newest first.
    pub fn undone(&self) -> impl Iterator<Item = &OpId> {
        self.undoes.iter().chain(&self.also_undoes)
    }

    pub(crate) fn set_undone(&mut self, ops: Vec<OpId>) {
        let mut ops = ops.into_iter();
        self.undoes = ops.next();
        self.also_undoes = ops.collect();
    }

    /// Whether no tool and no hook made it.
    pub fn is_outside(&self) -> bool {
        let Author { tool, client, .. } = Author::outside();
        self.observed.is_some() && self.author.tool == tool && self.author.client == client
    }

    /// See [`Observed::uncopied`].
    pub fn uncopied(&self) -> &[VaultPath] {
        self.observed.as_ref().map_or(&[], |it| &it.uncopied)
    }

    /// What was asked, as far as that is known, and else what was done.
    pub fn summary(&self) -> OperationSummary<'_> {
        if let Some(command) = &self.command {
            return OperationSummary::Command(command);
        }
        let clauses = self
            .effect
            .as_ref()
            .map_or(&[][..], |effect| &effect.clauses);

        match (&self.author.asked, clauses) {
            _ if self.undoes.is_some() => {
                OperationSummary::Undo(self.undone().count(), clauses.to_vec())
            }
            (Some(asked), [SummaryClause::Edit(files)]) => OperationSummary::Asked(asked, files),
            _ => OperationSummary::Did(clauses.to_vec()),
        }
    }

    /// How many files it touches. One that moves counts once.
    pub fn file_count(&self) -> usize {
        let new_names = self.effect.as_ref().map_or(0, |effect| effect.new_names);
        self.changed
            .len()
            .saturating_sub(new_names)
            .max(self.changed.len().div_ceil(2))
    }
}

/// The indices in `changed` of the file at `path`, or of the files in the folder there.
pub(crate) fn covered(changed: &[VaultPath], path: &VaultPath) -> std::ops::Range<usize> {
    if let Ok(place) = changed.binary_search(path) {
        return place..place + 1;
    }
    let prefix = format!("{path}/");
    let first = changed.partition_point(|file| **file < *prefix);
    first..first + changed[first..].partition_point(|file| path::is_within(file, path))
}
