//! What the history says of an operation besides its plan. These fields are a stored format.

use std::collections::BTreeMap;

use jiff::Timestamp;
use notes::fold::fold;
use notes::path::VaultPath;
use serde::{Deserialize, Serialize};

use super::observed::Observed;
use crate::op_id::OpId;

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
            command: None,
            observed: None,
            traces: Traces::default(),
        }
    }

    /// What callers know it by. One that waited keeps the id that it had then.
    pub fn id(&self) -> &OpId {
        self.approves.as_ref().unwrap_or(&self.op)
    }

    pub(crate) fn is_called(&self, id: &OpId) -> bool {
        self.op == *id || self.id() == id
    }

    pub(crate) fn is_by(&self, client: &str) -> bool {
        fold(&self.author.client) == fold(client.trim())
    }

    /// The operations that it reverses, newest first.
    pub(crate) fn undone(&self) -> impl Iterator<Item = &OpId> {
        self.undoes.iter().chain(&self.also_undoes)
    }

    pub(crate) fn set_undone(&mut self, ops: Vec<OpId>) {
        let mut ops = ops.into_iter();
        self.undoes = ops.next();
        self.also_undoes = ops.collect();
    }
}
