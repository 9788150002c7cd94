//! What the history says of an operation besides its plan. These fields are a stored format.

use std::collections::BTreeMap;

use jiff::Timestamp;
use notes::fold::fold;
use notes::path::VaultPath;
use serde::{Deserialize, Serialize};

use super::division::covered;
use super::observed::Observed;
use super::summary::{Asked, Effect};
use crate::draft::Proposal;
use crate::op_id::OpId;
use crate::options::Limits;
use crate::plan::Share;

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
    pub asked: Option<Asked>,
    /// The client's own limits, which add to the server's.
    #[serde(skip)]
    pub limits: Limits,
}

impl Author {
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
    /// Its place in the history. Callers know it by [`Operation::id`].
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
    pub(crate) shares: BTreeMap<OpId, Share>,
    /// The waiting operations that it has taken in, and those that they had.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) includes: Vec<OpId>,
    /// The files that the owner left out when they approved it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<VaultPath>,
    /// The sets of files that go together, by their places in `changed`. Without it, all do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) ties: Option<Vec<Vec<usize>>>,
    /// The releases did not store it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) effect: Option<Effect>,
    /// The command that ran inside Obsidian. What it did is unknown, and cannot be undone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// Set if it was recorded after the fact.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observed: Option<Observed>,
    #[serde(flatten)]
    pub(crate) traces: Traces,
}

/// What reversing an operation restores besides the files' bytes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Traces {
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
            traces: Traces::default(),
        }
    }

    /// The operation that would carry out `proposal`.
    pub(crate) fn planned(op: OpId, author: &Author, proposal: &Proposal) -> Operation {
        let changed = &proposal.outcome.changed;
        let places = |set: &Vec<VaultPath>| -> Vec<usize> {
            let first = |path: &VaultPath| covered(changed, path).next();
            set.iter().filter_map(first).collect()
        };
        let ties = proposal.ties.iter().map(places).filter(|set| set.len() > 1);

        let mut operation = Operation::new(op, author, changed.clone());
        operation.set_undone(proposal.undoes.clone());
        operation.shares = proposal.shares.clone();
        operation.ties = Some(ties.collect());
        if let Some(approval) = &proposal.approves {
            operation.approves = Some(approval.op.clone());
            operation.includes = approval.includes.clone();
            operation.skipped = approval.skipped.clone();
        }
        operation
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

    /// Whether `id` is its id, or the one under which an undo knows it.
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
}
