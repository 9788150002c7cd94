//! Waiting changes, and those that the owner rejected.
//!
//! Each is a file in `waiting/` or `rejected/`: a line of JSON for its [`ReviewTerms`], then a record as
//! the history has them. Only the holder of the write lock changes these folders.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use notes::{Result, bail};
use protocol::Version;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::journal::Journal;
use super::record::Record;
use crate::files::{while_in_use, write_private};
use crate::op_id::{OpId, ids_in};
use crate::options::Limits;
use crate::plan::{Arrival, Step};

const FORMAT_VERSION: u64 = 1;
const MAX_WAITING: usize = 200;
const MAX_WAITING_BYTES: u64 = 200 << 20;
const MAX_REJECTED: usize = 200;

/// The conditions under which a waiting change was planned, and its verdict. These fields are a
/// stored format.
#[derive(Serialize, Deserialize)]
pub(crate) struct ReviewTerms {
    version: u64,
    /// The flags of the server that made it, which still hold when it is approved.
    pub limits: Limits,
    /// The earlier waiting changes that it depends on, and that it includes and replaces.
    pub replaces: Vec<OpId>,
    /// The links that it was known to break.
    pub breaks: Vec<LinkId>,
    /// The files that it moves into a reviewed path.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arrivals: Vec<Arrival>,
    #[serde(default)]
    pub is_rejected: bool,
    /// Whether its own author withdrew it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_withdrawn: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
}

/// Identifies a link even if its line moves: its file's path, and its target.
#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct LinkId(pub String, pub String);

/// A plan that is stored for the owner's approval, or that was rejected or withdrawn.
pub(crate) struct WaitingChange {
    pub terms: ReviewTerms,
    pub record: Record,
}

impl ReviewTerms {
    pub fn new(limits: &Limits, replaces: Vec<OpId>, breaks: Vec<LinkId>) -> ReviewTerms {
        ReviewTerms {
            version: FORMAT_VERSION,
            limits: limits.clone(),
            replaces,
            breaks,
            arrivals: Vec::new(),
            is_rejected: false,
            is_withdrawn: false,
            why: None,
        }
    }
}

impl WaitingChange {
    pub fn op(&self) -> &OpId {
        &self.record.operation.op
    }

    fn to_bytes(&self) -> serde_json::Result<Vec<u8>> {
        Ok([serde_json::to_vec(&self.terms)?, self.record.to_bytes()?].join(&b'\n'))
    }

    fn parse(bytes: &[u8]) -> Result<Option<WaitingChange>> {
        let Some(end) = memchr::memchr(b'\n', bytes) else {
            return Ok(None);
        };
        let Ok(terms) = serde_json::from_slice::<serde_json::Value>(&bytes[..end]) else {
            return Ok(None);
        };
        if terms["version"].as_u64() > Some(FORMAT_VERSION) {
            bail!(
                Invalid,
                "that change was stored by a newer My Bridge; update this server"
            );
        }

        let parts = ReviewTerms::deserialize(terms)
            .ok()
            .zip(Record::parse(&bytes[end + 1..])?);
        Ok(parts.map(|(terms, record)| WaitingChange { terms, record }))
    }
}

impl Journal {
    fn waiting_folder(&self) -> PathBuf {
        self.folder().join("waiting")
    }

    fn rejected_folder(&self) -> PathBuf {
        self.folder().join("rejected")
    }

    /// The waiting changes, newest first.
    ///
    /// A crash can leave the file of one that has been approved, rejected or replaced, so those are left out.
    pub fn waiting(&self) -> Vec<WaitingChange> {
        let mut all = self.changes_in(&self.waiting_folder());
        let Some(oldest) = all.last().map(|change| change.op().clone()) else {
            return all;
        };

        let mut settled = self.approved_after(&oldest);
        settled.extend(ids_in(&self.rejected_folder()));
        settled.extend(all.iter().flat_map(|change| change.terms.replaces.clone()));

        all.retain(|change| !settled.contains(change.op()));
        all
    }

    /// The names of the files in `waiting/`, none of which is read.
    pub fn waiting_files(&self) -> Vec<OpId> {
        ids_in(&self.waiting_folder())
    }

    /// Newest first.
    pub fn rejected(&self) -> Vec<WaitingChange> {
        self.changes_in(&self.rejected_folder())
    }

    /// The change `op`, if it waits or was rejected.
    pub fn waiting_or_rejected(&self, op: &OpId) -> Result<Option<WaitingChange>> {
        // Read by itself first, so that one from a newer release is an error and not just missing.
        self.read_change(&self.waiting_folder(), op)?;

        match self.waiting().into_iter().find(|change| change.op() == op) {
            Some(change) => Ok(Some(change)),
            None => self.read_change(&self.rejected_folder(), op),
        }
    }

    /// The change or operation that has absorbed the waiting change `op`, whatever its state is
    /// now.
    pub fn successor_of(&self, op: &OpId) -> Option<OpId> {
        let mut changes = self.waiting().into_iter().chain(self.rejected());
        let includes_it = |change: &WaitingChange| {
            change.terms.replaces.contains(op) || change.record.operation.includes.contains(op)
        };
        if let Some(change) = changes.find(includes_it) {
            return Some(change.op().clone());
        }

        let mut later = self.operations().take_while(|later| later.op > *op);
        Some(
            later
                .find(|later| later.includes.contains(op))?
                .id()
                .clone(),
        )
    }

    /// Stores a waiting change, and removes those that it replaces.
    pub fn add_waiting(&self, change: &WaitingChange) -> Result<()> {
        self.drop_decided();
        let folder = self.waiting_folder();
        let others: Vec<OpId> = ids_in(&folder)
            .into_iter()
            .filter(|op| !change.terms.replaces.contains(op))
            .collect();

        let bytes: u64 = others
            .iter()
            .filter_map(|op| folder.join(op.as_str()).metadata().ok())
            .map(|file| file.len())
            .sum();
        if others.len() >= MAX_WAITING || bytes > MAX_WAITING_BYTES {
            bail!(
                TooLarge,
                "{} changes are waiting already; ask the owner to review them first",
                others.len()
            );
        }

        self.write_change(&folder, change)?;
        self.drop_decided();
        Ok(())
    }

    pub fn reject(&self, mut change: WaitingChange, why: Option<String>) -> Result<()> {
        self.drop_decided();
        change.terms.is_rejected = true;
        change.terms.why = why;

        let folder = self.rejected_folder();
        self.write_change(&folder, &change)?;
        self.drop_decided();

        for op in ids_in(&folder)
            .iter()
            .filter(|op| *op != change.op())
            .skip(MAX_REJECTED)
        {
            _ = fs::remove_file(folder.join(op.as_str()));
        }
        Ok(())
    }

    /// Drops the cached texts that an applied plan started from, unless that plan or a waiting
    /// change results in them.
    pub fn drop_replaced_texts(&self, applied: &Record, left: &[String]) {
        let mut needed: HashSet<Version> = left.par_iter().map(Version::of).collect();
        for change in self.waiting() {
            needed.extend(change.record.steps().filter_map(Step::edited_to).cloned());
        }
        self.texts().drop_replaced(applied.steps(), &needed);
    }

    /// Removes the files of the changes that no longer wait.
    pub fn drop_decided(&self) {
        let waiting: HashSet<OpId> = self
            .waiting()
            .iter()
            .map(|change| change.op().clone())
            .collect();
        let folder = self.waiting_folder();

        for change in self
            .changes_in(&folder)
            .iter()
            .rev()
            .filter(|change| !waiting.contains(change.op()))
        {
            _ = while_in_use(|| fs::remove_file(folder.join(change.op().as_str())));
        }
    }

    fn changes_in(&self, folder: &Path) -> Vec<WaitingChange> {
        ids_in(folder)
            .iter()
            .filter_map(|op| self.read_change(folder, op).ok()?)
            .collect()
    }

    fn read_change(&self, folder: &Path, op: &OpId) -> Result<Option<WaitingChange>> {
        match while_in_use(|| fs::read(folder.join(op.as_str()))) {
            Ok(bytes) => WaitingChange::parse(&bytes),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(self.failed(cause)),
        }
    }

    fn write_change(&self, folder: &Path, change: &WaitingChange) -> Result<()> {
        let write = || write_private(&folder.join(change.op().as_str()), &change.to_bytes()?);
        write().map_err(|cause| self.failed(cause))
    }
}
