//! An operation in one line: what was asked, and of which files.
//!
//! It is kept as types, so that the owner's page can say it in any of its languages. The files come
//! from the plan and not from the arguments, which may be aliases or name what is hidden.

use std::fmt;

use notes::path::VaultPath;
use serde::{Deserialize, Serialize};

/// What an edit was for. This is a stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Intent {
    /// The first text is replaced with the second.
    Replace(String, String),
    /// This text is added.
    Add(String),
    /// The first tag becomes the second.
    RenameTag(String, String),
    /// This property is changed, with this value if one was given.
    Property(String, Option<String>),
    /// The section under this heading is changed.
    Section(String),
    /// A task is changed.
    Task,
    /// The owner brings back an earlier text.
    Restore,
}

/// Some files, by the first of them. This is a stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SummaryFiles {
    /// The first that the plan comes to.
    pub first: VaultPath,
    /// How many there are besides.
    pub more: usize,
}

/// One thing that a plan does. This is a stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SummaryClause {
    /// These files or folders move, the first to this path.
    Move(SummaryFiles, VaultPath),
    /// These files go to the trash, or these empty folders are removed.
    Trash(SummaryFiles),
    /// These are made.
    Create(SummaryFiles),
    /// These were there before, and their text changes.
    Edit(SummaryFiles),
}

/// What a plan does as a whole, with each file counted once.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PlanSummary {
    pub clauses: Vec<SummaryClause>,
    /// How many of the operation's changed paths are only the new names of files that move.
    pub new_names: usize,
}

/// An operation in one line.
pub enum OperationSummary<'a> {
    /// This command ran.
    Command(&'a str),
    /// This was asked, and these files were edited for it.
    Asked(&'a Intent, &'a SummaryFiles),
    /// So many operations were reversed, by doing this.
    Undo(usize, Vec<SummaryClause>),
    /// This was done.
    Did(Vec<SummaryClause>),
}

impl SummaryFiles {
    pub(super) fn of(paths: &[&VaultPath]) -> Option<SummaryFiles> {
        let (first, rest) = paths.split_first()?;
        Some(SummaryFiles {
            first: (*first).clone(),
            more: rest.len(),
        })
    }
}

impl fmt::Display for SummaryFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.more {
            0 => write!(f, "{}", self.first),
            1 => write!(f, "{} and 1 more", self.first),
            more => write!(f, "{} files", more + 1),
        }
    }
}

impl fmt::Display for SummaryClause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SummaryClause::Move(SummaryFiles { first, more: 0 }, to) => {
                write!(f, "Move {first} to {to}")
            }
            SummaryClause::Move(SummaryFiles { first, more }, to) => {
                write!(f, "Move {first} to {to}, and {more} more")
            }
            SummaryClause::Trash(files) => write!(f, "Trash {files}"),
            SummaryClause::Create(files) => write!(f, "Create {files}"),
            SummaryClause::Edit(files) => write!(f, "Edit {files}"),
        }
    }
}

impl fmt::Display for OperationSummary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |clauses: &[SummaryClause]| {
            Vec::from_iter(clauses.iter().map(SummaryClause::to_string)).join(". ")
        };
        match self {
            OperationSummary::Command(command) => write!(f, "Run {command}"),
            OperationSummary::Did(clauses) => write!(f, "{}", joined(clauses)),
            OperationSummary::Undo(1, clauses) => {
                write!(f, "Undo an operation. {}", joined(clauses))
            }
            OperationSummary::Undo(count, clauses) => {
                write!(f, "Undo {count} operations. {}", joined(clauses))
            }
            OperationSummary::Asked(asked, files) => match asked {
                Intent::Replace(old, new) if new.is_empty() => {
                    write!(f, "Remove “{old}” from {files}")
                }
                Intent::Replace(old, new) => write!(f, "Replace “{old}” with “{new}” in {files}"),
                Intent::Add(text) => write!(f, "Add “{text}” to {files}"),
                Intent::RenameTag(from, to) => {
                    write!(f, "Rename the tag {from} to {to} in {files}")
                }
                Intent::Property(key, Some(value)) => {
                    write!(f, "Set {key} to “{value}” in {files}")
                }
                Intent::Property(key, None) => write!(f, "Change the property {key} in {files}"),
                Intent::Section(heading) => write!(f, "Edit the section “{heading}” in {files}"),
                Intent::Restore => write!(f, "Restore an earlier text of {files}"),
                Intent::Task => write!(f, "Update a task in {files}"),
            },
        }
    }
}
