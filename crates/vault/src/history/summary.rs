//! An operation in one line: what was asked, and of which files.
//!
//! It is kept as types, so that the owner's page can say it in any of its languages. The files come
//! from the plan and not from the arguments, which may be aliases or name what is hidden.

use std::collections::HashSet;
use std::fmt;

use notes::path::VaultPath;
use serde::{Deserialize, Serialize};

use super::footprint::touches;
use super::operation::Operation;
use super::record::Record;
use crate::plan::Step;

/// What an edit was for. This is a stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Asked {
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
pub struct Files {
    /// The first that the plan comes to.
    pub first: VaultPath,
    /// How many there are besides.
    pub more: usize,
}

/// One thing that a plan does. This is a stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Clause {
    /// These files or folders move, the first to this path.
    Move(Files, VaultPath),
    /// These files go to the trash, or these empty folders are removed.
    Trash(Files),
    /// These are made.
    Create(Files),
    /// These were there before, and their text changes.
    Edit(Files),
}

/// What a plan does as a whole, with each file counted once.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Effect {
    clauses: Vec<Clause>,
    /// How many of the operation's changed paths are only the new names of files that move.
    pub new_names: usize,
}

/// An operation in one line.
pub enum Summary<'a> {
    /// This command ran.
    Command(&'a str),
    /// This was asked, and these files were edited for it.
    Asked(&'a Asked, &'a Files),
    /// So many operations were reversed, by doing this.
    Undo(usize, Vec<Clause>),
    /// This was done.
    Did(Vec<Clause>),
}

impl Files {
    fn of(paths: &[&VaultPath]) -> Option<Files> {
        let (first, rest) = paths.split_first()?;
        Some(Files {
            first: (*first).clone(),
            more: rest.len(),
        })
    }
}

impl Effect {
    pub fn of(record: &Record) -> Effect {
        let [
            mut moved,
            mut trashed,
            mut created,
            mut edited,
            mut made,
            mut removed,
        ] = [const { Vec::new() }; 6];
        let mut destination = None;
        let mut counted = HashSet::new();

        for step in record.steps() {
            let path = step.path();
            let is_new = counted.insert(path);
            match step {
                Step::Move { to, .. } => {
                    counted.insert(to);
                    destination.get_or_insert(to);
                    moved.push(path);
                }
                Step::Trash { .. } => trashed.push(path),
                Step::Create { .. } => created.push(path),
                Step::Edit { .. } if is_new => edited.push(path),
                Step::Edit { .. } => {}
                Step::MakeFolder { .. } => made.push(path),
                Step::RemoveFolder { .. } => removed.push(path),
            }
        }

        edited.extend(
            record
                .operation
                .uncopied()
                .iter()
                .filter(|it| !counted.contains(it)),
        );

        let moves = Files::of(&moved).zip(destination);
        let clauses = [
            moves.map(|(files, to)| Clause::Move(files, to.clone())),
            Files::of(&trashed)
                .or(Files::of(&removed))
                .map(Clause::Trash),
            Files::of(&created).or(Files::of(&made)).map(Clause::Create),
            Files::of(&edited).map(Clause::Edit),
        ];
        Effect {
            clauses: clauses.into_iter().flatten().collect(),
            new_names: new_names(record),
        }
    }
}

fn new_names(record: &Record) -> usize {
    if !record.steps().any(Step::is_move) {
        return 0;
    }
    let files = touches(record).into_iter().filter(|touch| !touch.is_folder);
    let moves = files.filter_map(|touch| touch.before.zip(touch.after));
    let moves = moves.filter(|(before, after)| before.path != after.path);
    HashSet::<VaultPath>::from_iter(moves.map(|(_, after)| after.path)).len()
}

impl Operation {
    /// What was asked, as far as that is known, and else what was done.
    pub fn summary(&self) -> Summary<'_> {
        if let Some(command) = &self.command {
            return Summary::Command(command);
        }
        let clauses = self
            .effect
            .as_ref()
            .map_or(&[][..], |effect| &effect.clauses);

        match (&self.author.asked, clauses) {
            _ if self.undoes.is_some() => Summary::Undo(self.undone().count(), clauses.to_vec()),
            (Some(asked), [Clause::Edit(files)]) => Summary::Asked(asked, files),
            _ => Summary::Did(clauses.to_vec()),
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

impl fmt::Display for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.more {
            0 => write!(f, "{}", self.first),
            1 => write!(f, "{} and 1 more", self.first),
            more => write!(f, "{} files", more + 1),
        }
    }
}

impl fmt::Display for Clause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Clause::Move(Files { first, more: 0 }, to) => write!(f, "Move {first} to {to}"),
            Clause::Move(Files { first, more }, to) => {
                write!(f, "Move {first} to {to}, and {more} more")
            }
            Clause::Trash(files) => write!(f, "Trash {files}"),
            Clause::Create(files) => write!(f, "Create {files}"),
            Clause::Edit(files) => write!(f, "Edit {files}"),
        }
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined =
            |clauses: &[Clause]| Vec::from_iter(clauses.iter().map(Clause::to_string)).join(". ");
        match self {
            Summary::Command(command) => write!(f, "Run {command}"),
            Summary::Did(clauses) => write!(f, "{}", joined(clauses)),
            Summary::Undo(1, clauses) => write!(f, "Undo an operation. {}", joined(clauses)),
            Summary::Undo(count, clauses) => {
                write!(f, "Undo {count} operations. {}", joined(clauses))
            }
            Summary::Asked(asked, files) => match asked {
                Asked::Replace(old, new) if new.is_empty() => {
                    write!(f, "Remove “{old}” from {files}")
                }
                Asked::Replace(old, new) => write!(f, "Replace “{old}” with “{new}” in {files}"),
                Asked::Add(text) => write!(f, "Add “{text}” to {files}"),
                Asked::RenameTag(from, to) => write!(f, "Rename the tag {from} to {to} in {files}"),
                Asked::Property(key, Some(value)) => write!(f, "Set {key} to “{value}” in {files}"),
                Asked::Property(key, None) => write!(f, "Change the property {key} in {files}"),
                Asked::Section(heading) => write!(f, "Edit the section “{heading}” in {files}"),
                Asked::Restore => write!(f, "Restore an earlier text of {files}"),
                Asked::Task => write!(f, "Update a task in {files}"),
            },
        }
    }
}
