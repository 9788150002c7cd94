//! One step of a plan. Its fields are the stored format of the history.

use notes::edit::property::Action;
use notes::path::VaultPath;
use protocol::{Switch, Version};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::content::Content;
use super::edit::Edit;
use super::fingerprint::FileFingerprint;

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "step", rename_all = "snake_case")]
pub(crate) enum Step {
    Create {
        path: VaultPath,
        content: Content,
        #[serde(default, skip_serializing_if = "Via::is_whole")]
        via: Via,
    },
    Edit {
        #[serde(flatten)]
        edit: Edit,
        #[serde(default, skip_serializing_if = "Via::is_whole")]
        via: Via,
    },
    /// Moves a file, or a folder with all that is in it.
    Move {
        from: VaultPath,
        to: VaultPath,
        #[serde(default, skip_serializing_if = "FileFingerprint::is_unknown")]
        file: FileFingerprint,
    },
    Trash {
        path: VaultPath,
        content: Content,
    },
    /// Brings back an empty folder. One that files need is made with them.
    MakeFolder {
        path: VaultPath,
    },
    /// Removes a folder that holds nothing.
    RemoveFolder {
        path: VaultPath,
    },
}

/// The kind of write, which decides its switch and its endpoint. All leave the same bytes on disk.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Via {
    /// `/create` or `/rewrite`, with the whole content.
    #[default]
    Whole,
    /// `/append`, with what follows the old content, or `/rewrite` if the text goes higher up.
    Append,
    /// `/frontmatter`.
    Property(PropertyChange),
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct PropertyChange {
    pub key: String,
    pub action: Action,
    pub value: Value,
}

impl Via {
    fn is_whole(&self) -> bool {
        matches!(self, Via::Whole)
    }
}

impl Step {
    /// The path that it changes, or moves from.
    pub fn path(&self) -> &VaultPath {
        match self {
            Step::Create { path, .. } | Step::Trash { path, .. } => path,
            Step::MakeFolder { path } | Step::RemoveFolder { path } => path,
            Step::Edit { edit, .. } => &edit.path,
            Step::Move { from, .. } => from,
        }
    }

    pub fn paths(&self) -> Vec<&VaultPath> {
        match self {
            Step::Move { from, to, .. } => vec![from, to],
            other => vec![other.path()],
        }
    }

    /// The version that the step leaves its file at. A move does not say, and a folder has none.
    pub fn version_after(&self) -> Option<Version> {
        match self {
            Step::Create { content, .. } => Some(content.version()),
            Step::Edit { edit, .. } => Some(edit.after.clone()),
            Step::Move { .. } | Step::MakeFolder { .. } | Step::RemoveFolder { .. } => None,
            Step::Trash { .. } => Some(Version::absent()),
        }
    }

    /// The version that an edit leaves.
    pub fn edited_to(&self) -> Option<&Version> {
        match self {
            Step::Edit { edit, .. } => Some(&edit.after),
            _ => None,
        }
    }

    pub fn is_edit(&self) -> bool {
        matches!(self, Step::Edit { .. })
    }

    pub fn is_move(&self) -> bool {
        matches!(self, Step::Move { .. })
    }

    /// Whether the step can affect other paths than its own, and so needs its own batch.
    pub fn stands_alone(&self) -> bool {
        self.is_move() || matches!(self, Step::MakeFolder { .. } | Step::RemoveFolder { .. })
    }

    /// The owner's switch that governs the step, which also names its endpoint.
    pub fn switch(&self) -> Switch {
        match self {
            Step::Create {
                via: Via::Append, ..
            }
            | Step::Edit {
                via: Via::Append, ..
            } => Switch::Append,
            Step::Create { .. } | Step::MakeFolder { .. } => Switch::Create,
            Step::Edit {
                via: Via::Property(_),
                ..
            } => Switch::Frontmatter,
            Step::Edit { .. } => Switch::Rewrite,
            Step::Move { .. } => Switch::Rename,
            Step::Trash { .. } | Step::RemoveFolder { .. } => Switch::Delete,
        }
    }

    pub fn inverse(&self) -> Step {
        match self {
            Step::Create { path, content, .. } => Step::Trash {
                path: path.clone(),
                content: content.clone(),
            },
            Step::Edit { edit, .. } => Step::Edit {
                edit: edit.inverse(),
                via: Via::Whole,
            },
            Step::Move { from, to, file } => Step::Move {
                from: to.clone(),
                to: from.clone(),
                file: file.clone(),
            },
            Step::MakeFolder { path } => Step::RemoveFolder { path: path.clone() },
            Step::RemoveFolder { path } => Step::MakeFolder { path: path.clone() },
            Step::Trash { path, content } => Step::Create {
                path: path.clone(),
                content: content.clone(),
                via: Via::Whole,
            },
        }
    }
}
