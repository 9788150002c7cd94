//! The history as one caller may know it.

use std::cmp::Reverse;
use std::collections::HashSet;

use notes::Result;
use notes::path::{self, VaultPath};
use serde::Serialize;

use super::journal::Journal;
use super::operation::{Author, Operation, Role};
use super::record::Record;
use super::waiting::Held;
use crate::moment::TimeRange;
use crate::op_id::{OpId, no_such_operation};
use crate::plan::{Plan, Step};
use crate::reading::{Literal, Reader};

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
pub enum State {
    /// It was applied, and stands.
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
pub struct Logged {
    /// The operation.
    pub operation: Operation,
    /// What has become of it.
    pub state: State,
    /// The owner's reason for turning it down.
    pub why: Option<String>,
}

/// Which operations are wanted. The default is all.
#[derive(Default)]
pub struct HistoryFilter<'a> {
    /// Those that touched this file or folder.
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
        own.retain(|held| self.is_own(&held.record.operation));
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

        let mut operations = own.into_iter().map(|held| held.record.operation);
        let found = operations.find(|operation| operation.changed.iter().any(is_wanted))?;
        let is_shown = self.sight(Some(&found.op)).ok()?.shows(&found);
        is_shown.then_some(found.op)
    }

    /// Whether the caller is the agent that asked for `operation`.
    pub(crate) fn is_own(&self, operation: &Operation) -> bool {
        self.caller.role == Role::Agent && operation.author.client == self.caller.client
    }

    /// The operations that pass `filter`, newest first, those that were never applied too.
    pub fn operations(&self, filter: &HistoryFilter<'_>) -> Result<Vec<Logged>> {
        let wanted = self.wanted_path(filter.path)?;
        let sight = self.sight(None)?;
        let passes = |operation: &Operation| {
            sight.shows(operation)
                && filter.time.contains(operation.time)
                && filter.client.is_none_or(|client| operation.is_by(client))
                && wanted
                    .as_ref()
                    .is_none_or(|wanted| wanted.is_changed_by(operation))
        };

        let held = self
            .journal
            .waiting()
            .into_iter()
            .chain(self.journal.rejected())
            .map(|held| held.logged());
        let mut all: Vec<Logged> = self
            .applied()
            .chain(held)
            .filter(|logged| passes(&logged.operation))
            .collect();
        all.sort_by_cached_key(|logged| Reverse(logged.operation.op.clone()));
        Ok(all)
    }

    /// One operation, with its diff: all of it, or the part on the file or folder `path`.
    pub fn with_diff(&self, op: &OpId, path: Option<&str>) -> Result<(Logged, String)> {
        let (logged, record) = self.logged_record(op)?;
        let wanted = self.wanted_path(path)?;
        let is_shown = |step: &&Step| {
            wanted
                .as_ref()
                .is_none_or(|wanted| wanted.is_touched_by(step))
        };
        let shown: Plan = record.steps().filter(is_shown).cloned().collect();
        Ok((logged, shown.diff()))
    }

    /// One operation, with what has become of it.
    pub(crate) fn logged(&self, op: &OpId) -> Result<Logged> {
        let found = match self.applied().find(|logged| logged.operation.is_called(op)) {
            Some(logged) => Some(logged),
            None => self.journal.held(op)?.map(|held| held.logged()),
        };

        match found {
            Some(logged)
                if self
                    .sight(Some(&logged.operation.op))?
                    .shows(&logged.operation) =>
            {
                Ok(logged)
            }
            _ => Err(no_such_operation(op.as_str())),
        }
    }

    pub(super) fn logged_record(&self, op: &OpId) -> Result<(Logged, Record)> {
        let logged = self.logged(op)?;
        let record = match logged.state {
            State::Done | State::Undone => self.journal.record(&logged.operation.op)?,
            _ => self.journal.held(op)?.map(|held| held.record),
        };
        Ok((
            logged,
            record.ok_or_else(|| no_such_operation(op.as_str()))?,
        ))
    }

    /// A note that has been deleted can no longer be found, but still has a history.
    fn wanted_path(&self, name: Option<&str>) -> Result<Option<WantedPath>> {
        let Some(name) = name else {
            return Ok(None);
        };

        let path = match self.reader.find(name) {
            Ok(file) => file.path().clone(),
            Err(_) => Literal::parse(self.reader, name)?.path,
        };
        Ok(Some(WantedPath {
            key: path::key(&path),
        }))
    }

    /// Hidden operations too, newest first. Undoing an undo brings back what that had undone.
    pub(crate) fn applied(&self) -> impl Iterator<Item = Logged> {
        let mut undone = HashSet::new();
        self.journal.operations().map(move |operation| {
            let state = if undone.contains(&operation.op) {
                State::Undone
            } else {
                State::Done
            };
            if state == State::Done {
                undone.extend(operation.undone().cloned());
            }
            Logged {
                operation,
                state,
                why: None,
            }
        })
    }

    /// The operations that have not been undone, hidden ones too, newest first.
    pub(crate) fn standing(&self) -> impl Iterator<Item = Operation> {
        self.applied()
            .filter(|logged| logged.state == State::Done)
            .map(|logged| logged.operation)
    }
}

/// The file or folder that a caller asks about. A note may lack its `.md`.
struct WantedPath {
    key: String,
}

impl WantedPath {
    fn covers(&self, file: &VaultPath) -> bool {
        let key = path::key(file);
        path::is_within(&key, &self.key) || path::without_md(&key) == self.key
    }

    fn is_changed_by(&self, operation: &Operation) -> bool {
        operation.changed.iter().any(|file| self.covers(file))
    }

    /// The move of a folder names none of the files in it.
    fn is_touched_by(&self, step: &Step) -> bool {
        let lies_in = |folder: &VaultPath| path::is_within(&self.key, &path::key(folder));
        step.paths()
            .into_iter()
            .any(|named| self.covers(named) || lies_in(named))
    }
}

impl Held {
    pub fn logged(&self) -> Logged {
        let state = if self.terms.is_withdrawn {
            State::Withdrawn
        } else if self.terms.is_rejected {
            State::Rejected
        } else {
            State::Waiting
        };
        Logged {
            operation: self.record.operation.clone(),
            state,
            why: self.terms.why.clone(),
        }
    }
}
