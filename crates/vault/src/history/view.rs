//! The history as one caller may know it.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use notes::Result;
use notes::path::{self, VaultPath};
use serde::Serialize;

use super::journal::Journal;
use super::operation::{Author, Operation, Role};
use super::record::Record;
use super::waiting::WaitingChange;
use crate::moment::TimeRange;
use crate::op_id::OpId;
use crate::plan::{Plan, Step};
use crate::reading::Reader;
use crate::refusal::{Refusal, no_such_operation};

/// What agents have done to the vault. An operation that touched any file that is hidden today is
/// itself hidden.
pub struct History<'a> {
    pub(crate) journal: &'a Journal,
    pub(crate) reader: &'a Reader<'a>,
    pub(crate) caller: Author,
}

/// What has become of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OperationState {
    /// It was applied, and has not been undone.
    Done,
    /// It was applied, and taken back.
    Undone,
    /// The owner has not decided.
    Waiting,
    /// The owner turned it down.
    Rejected,
    /// The agent took it back while it waited.
    Withdrawn,
}

/// An operation with what has become of it.
pub struct HistoryEntry {
    /// The operation.
    pub operation: Operation,
    /// What has become of it.
    pub state: OperationState,
    /// The owner's reason for turning it down.
    pub why: Option<String>,
    /// The undos that have taken it back, or a part of it, newest first.
    pub undone_by: Vec<OpId>,
    /// The indices of the steps that partial undos have reversed.
    pub(crate) undone_steps: HashSet<usize>,
}

/// What has been reversed of one operation, by undos that were not undone themselves.
#[derive(Default)]
struct Reversed {
    by: Vec<OpId>,
    steps: HashSet<usize>,
    is_whole: bool,
}

impl Reversed {
    fn add(&mut self, undo: &Operation, undone: &OpId) {
        let share = undo.shares.get(undone);
        self.by.push(undo.id().clone());
        self.steps
            .extend(share.iter().flat_map(|share| &share.steps));
        self.is_whole |= share.is_none_or(|share| self.steps.len() >= share.of);
    }
}

/// Which operations are wanted. The default is all.
#[derive(Default)]
pub struct HistoryFilter<'a> {
    /// Those that touched this file or folder, under this name or another.
    pub path: Option<&'a str>,
    /// Those of this client.
    pub client: Option<&'a str>,
    /// Those that began in this time.
    pub time: TimeRange,
}

impl<'a> History<'a> {
    pub(crate) fn new(journal: &'a Journal, reader: &'a Reader<'a>) -> History<'a> {
        History {
            journal,
            reader,
            caller: Author::default(),
        }
    }

    /// The history for `caller`, in place of a nameless agent.
    pub fn asked_by(self, caller: &Author) -> History<'a> {
        History {
            caller: caller.clone(),
            ..self
        }
    }

    /// The caller's change that waits for the file `name`, which may not exist until it is approved.
    pub fn waiting_for(&self, name: &str) -> Option<OpId> {
        let mut own = self.journal.waiting();
        own.retain(|change| self.is_own(&change.record.operation));
        if own.is_empty() {
            return None;
        }

        let is_there = self.reader.find_part(name).is_ok();
        let wanted = path::key(&self.reader.path_of(name).ok()?);
        // A bare name means a note in any folder.
        let is_wanted = |file: &VaultPath| {
            let key = path::key(file);
            key == wanted || (!is_there && path::name(&key) == wanted)
        };

        let mut operations = own.into_iter().map(|change| change.record.operation);
        let found = operations.find(|operation| operation.changed.iter().any(is_wanted))?;
        let is_shown = self.visibility(Some(&found.op)).ok()?.shows(&found);
        is_shown.then_some(found.op)
    }

    /// Whether the caller is the agent that asked for `operation`.
    pub(crate) fn is_own(&self, operation: &Operation) -> bool {
        self.caller.role == Role::Agent && operation.author.client == self.caller.client
    }

    /// The operations that pass `filter`, newest first, those that were never applied too.
    pub fn operations(&self, filter: &HistoryFilter<'_>) -> Result<Vec<HistoryEntry>> {
        let mut all = self.visible()?;
        let trail = filter.path.map(|name| self.trail(name, &all)).transpose()?;

        all.retain(|HistoryEntry { operation, .. }| {
            filter.time.contains(operation.time)
                && filter.client.is_none_or(|client| operation.is_by(client))
                && trail
                    .as_ref()
                    .is_none_or(|it| it.ops.contains(&operation.op))
        });
        Ok(all)
    }

    /// Newest first.
    pub(super) fn visible(&self) -> Result<Vec<HistoryEntry>> {
        let visibility = self.visibility(None)?;
        let unapplied = self
            .journal
            .waiting()
            .into_iter()
            .chain(self.journal.rejected());

        let mut all: Vec<HistoryEntry> = self
            .applied()
            .chain(unapplied.map(|change| change.entry()))
            .filter(|entry| visibility.shows(&entry.operation))
            .collect();
        all.sort_by_cached_key(|entry| Reverse(entry.operation.op.clone()));

        // Records of earlier releases have no stored summary, so it is computed from their steps.
        for entry in all.iter_mut().filter(|it| it.operation.effect.is_none()) {
            if let Ok(Some(record)) = self.journal.record(&entry.operation.op) {
                entry.operation.effect = record.operation.effect;
            }
        }
        Ok(all)
    }

    /// One operation, with its diff: all of it, or the part on the file or folder `path`.
    pub fn with_diff(&self, op: &OpId, path: Option<&str>) -> Result<(HistoryEntry, String)> {
        let (entry, record) = self.entry_with_record(op)?;
        let trail = path
            .map(|name| self.trail(name, &self.visible()?))
            .transpose()?;

        let is_shown = |step: &&Step| trail.as_ref().is_none_or(|it| it.is_touched_by(step));
        let shown: Plan = record.steps().filter(is_shown).cloned().collect();
        Ok((entry, shown.diff()))
    }

    /// One operation, with what has become of it.
    pub(crate) fn entry(&self, op: &OpId) -> Result<HistoryEntry> {
        let found = match self.applied().find(|entry| entry.operation.is_called(op)) {
            Some(entry) => Some(entry),
            None => self
                .journal
                .waiting_or_rejected(op)?
                .map(|change| change.entry()),
        };

        match found {
            Some(entry)
                if self
                    .visibility(Some(&entry.operation.op))?
                    .shows(&entry.operation) =>
            {
                Ok(entry)
            }
            Some(_) => Err(no_such_operation(op.as_str())),
            None => match self.journal.successor_of(op) {
                Some(newer) if self.entry(&newer).is_ok() => {
                    Err(Refusal::Replaced(op.clone(), newer).into())
                }
                _ => Err(no_such_operation(op.as_str())),
            },
        }
    }

    /// For display only: the id of a replaced waiting change resolves to its successor, which
    /// contains more changes.
    pub(super) fn entry_with_record(&self, op: &OpId) -> Result<(HistoryEntry, Record)> {
        let mut entry = self.entry(op).or_else(|cause| match cause.reason() {
            Some(Refusal::Replaced(_, newer)) => self.entry(newer),
            _ => Err(cause),
        })?;
        let record = match entry.state {
            OperationState::Done | OperationState::Undone => {
                self.journal.record(&entry.operation.op)?
            }
            _ => self
                .journal
                .waiting_or_rejected(&entry.operation.op)?
                .map(|change| change.record),
        };

        let record = record.ok_or_else(|| no_such_operation(op.as_str()))?;
        entry.operation.effect = record.operation.effect.clone();
        Ok((entry, record))
    }

    /// Hidden operations too, newest first. Undoing an undo brings back what that had undone.
    pub(crate) fn applied(&self) -> impl Iterator<Item = HistoryEntry> {
        let mut reversed: HashMap<OpId, Reversed> = HashMap::new();
        self.journal.operations().map(move |mut operation| {
            let own = reversed.remove(&operation.op).unwrap_or_default();
            if !own.is_whole {
                for undone in operation.undone() {
                    reversed
                        .entry(undone.clone())
                        .or_default()
                        .add(&operation, undone);
                }
            }

            operation
                .skipped
                .retain(|path| !self.reader.policy.is_hidden(path));
            HistoryEntry {
                operation,
                state: if own.is_whole {
                    OperationState::Undone
                } else {
                    OperationState::Done
                },
                why: None,
                undone_by: own.by,
                undone_steps: own.steps,
            }
        })
    }

    /// The operations that have not been wholly undone, hidden ones too, newest first.
    pub(crate) fn not_undone(&self) -> impl Iterator<Item = HistoryEntry> {
        self.applied()
            .filter(|entry| entry.state == OperationState::Done)
    }
}

impl WaitingChange {
    pub fn entry(&self) -> HistoryEntry {
        let state = if self.terms.is_withdrawn {
            OperationState::Withdrawn
        } else if self.terms.is_rejected {
            OperationState::Rejected
        } else {
            OperationState::Waiting
        };
        HistoryEntry {
            operation: self.record.operation.clone(),
            state,
            why: self.terms.why.clone(),
            undone_by: Vec::new(),
            undone_steps: HashSet::new(),
        }
    }
}
