//! What a caller is told of a write.

use notes::path::VaultPath;
use serde::Serialize;

use crate::history::LinkId;
use crate::op_id::OpId;
use crate::refusal::Leftover;

/// What a write did, or would do.
#[derive(Default)]
pub struct Outcome {
    /// `None` for a dry run, and where nothing had to change.
    pub op: Option<OpId>,
    /// Whether nothing has changed yet, because the owner is to review it first.
    pub is_waiting: bool,
    /// Every file that came, went or changed.
    pub changed: Vec<VaultPath>,
    /// Only for a dry run.
    pub diff: Option<String>,
    /// How many links were changed to follow what they reach.
    pub links_rewritten: usize,
    /// The links that no longer reach what they did.
    pub broken: Vec<BrokenLink>,
    /// The targets of the links that the write itself added, and that lead nowhere.
    pub unresolved: Vec<String>,
    /// The notes that an edit had to make.
    pub created: Vec<VaultPath>,
    /// The ids of what was added to a canvas.
    pub ids: Vec<String>,
    /// What the caller should know besides.
    pub remarks: Vec<String>,
    /// What an undo leaves as it is. Each is among the remarks too.
    pub leftovers: Vec<Leftover>,
    /// The files that the owner left out of an approval.
    pub skipped: Vec<VaultPath>,
}

/// A link that a write broke.
#[derive(Clone, Serialize)]
pub struct BrokenLink {
    /// The file that holds it.
    pub path: VaultPath,
    /// Its line there, after the write.
    pub line: usize,
    /// What it names.
    pub target: String,
}

impl BrokenLink {
    pub(crate) fn id(&self) -> LinkId {
        LinkId(self.path.to_string(), self.target.clone())
    }
}

impl Outcome {
    /// Adds the notes that Templater created for this write to the outcome.
    pub(crate) fn after(mut self, templated: Vec<Outcome>) -> Outcome {
        for made in templated {
            self.created.extend(made.changed);
            self.remarks.extend(made.remarks);
        }
        self
    }
}
