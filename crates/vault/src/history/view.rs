//! The history as one caller may know it.

use std::cmp::Reverse;
use std::collections::HashSet;

use notes::path::{self, VaultPath};
use notes::{Result, bail};
use protocol::Version;
use serde::Serialize;

use super::journal::Journal;
use super::operation::Operation;
use super::record::Record;
use super::waiting::Held;
use crate::moment::TimeRange;
use crate::op_id::{OpId, no_such_operation};
use crate::plan::{Plan, Step};
use crate::reading::{Literal, Reader};

/// What agents have done to the vault. An operation that touched any hidden file is itself hidden.
pub struct History<'a> {
    pub(super) journal: &'a Journal,
    pub(super) reader: &'a Reader<'a>,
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
        History { journal, reader }
    }

    /// The operations that pass `filter`, newest first, those that were never applied too.
    pub fn operations(&self, filter: &HistoryFilter<'_>) -> Result<Vec<Logged>> {
        let wanted = self.wanted_path(filter.path)?;
        let passes = |operation: &Operation| {
            self.may_know(operation)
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
            .applied_operations()
            .chain(held)
            .filter(|logged| passes(&logged.operation))
            .collect();
        all.sort_by_cached_key(|logged| Reverse(logged.operation.op.clone()));
        Ok(all)
    }

    /// One operation, with its diff: all of it, or the part on the file or folder `path`.
    pub fn with_diff(&self, op: &OpId, path: Option<&str>) -> Result<(Logged, String)> {
        let (logged, record) = self.logged_record(op)?;
        if self.has_gone_out_of_sight(&logged.operation) {
            return Err(no_such_operation(op.as_str()));
        }

        let wanted = self.wanted_path(path)?;
        let is_shown = |step: &&Step| {
            wanted
                .as_ref()
                .is_none_or(|wanted| wanted.is_touched_by(step))
        };
        let shown: Plan = record.steps().filter(is_shown).cloned().collect();
        Ok((logged, shown.diff()))
    }

    /// Whether a later operation took one of the files away, perhaps to a hidden place.
    fn has_gone_out_of_sight(&self, operation: &Operation) -> bool {
        if !self.reader.policy.hides_anything() {
            return false;
        }

        let files = &self.reader.parts.files;
        let took_away = |later: &Operation, path: &VaultPath| {
            later.changed.binary_search(path).is_ok()
                && files
                    .version(path)
                    .is_ok_and(|version| version == Version::absent())
        };

        let later = self
            .journal
            .operations()
            .take_while(|later| later.op > operation.op);
        later
            .filter(|later| !self.may_know(later))
            .any(|later| operation.changed.iter().any(|path| took_away(&later, path)))
    }

    pub(super) fn logged_record(&self, op: &OpId) -> Result<(Logged, Record)> {
        let found = match self
            .applied_operations()
            .find(|logged| logged.operation.is_called(op))
        {
            Some(logged) => self
                .journal
                .record(&logged.operation.op)?
                .map(|record| (logged, record)),
            None => self
                .journal
                .held(op)?
                .map(|held| (held.logged(), held.record)),
        };
        found
            .filter(|(logged, _)| self.may_know(&logged.operation))
            .ok_or_else(|| no_such_operation(op.as_str()))
    }

    /// An operation that has been applied.
    pub(super) fn applied(&self, op: &OpId) -> Result<Operation> {
        let (logged, _) = self.logged_record(op)?;
        match logged.state {
            State::Done | State::Undone => Ok(logged.operation),
            State::Waiting => bail!(
                Invalid,
                "{op} is waiting and has changed nothing; the owner can reject it"
            ),
            State::Rejected => bail!(
                Invalid,
                "{op} was rejected and has changed nothing; see history"
            ),
        }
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
    fn applied_operations(&self) -> impl Iterator<Item = Logged> {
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
    pub(super) fn standing(&self) -> impl Iterator<Item = Operation> {
        self.applied_operations()
            .filter(|logged| logged.state == State::Done)
            .map(|logged| logged.operation)
    }

    pub(super) fn may_know(&self, operation: &Operation) -> bool {
        !operation
            .changed
            .iter()
            .any(|path| self.reader.policy.is_hidden(path))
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
    pub(super) fn logged(&self) -> Logged {
        let state = if self.terms.is_rejected {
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
