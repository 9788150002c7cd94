//! An operation with its plan, as a file.
//!
//! The file is a line of JSON for the [`Operation`], a line for the plan's batches, and a `.` for
//! each batch that is known to have ended.

use notes::{Result, bail};
use serde::Deserialize;

use super::effect::effect_of;
use super::operation::{FORMAT_VERSION, Operation};
use super::touch::{Touch, touches};
use crate::plan::{Plan, Step};

pub(super) const END_OF_BATCH: &[u8] = b".";

pub(crate) struct Record {
    pub operation: Operation,
    /// Steps in one batch touch different files, so they can be applied in any order.
    pub batches: Vec<Vec<Step>>,
    pub finished_batches: usize,
}

/// The one field that every version of the format has.
#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

impl Record {
    pub fn new(operation: Operation, plan: Plan) -> Record {
        let record = Record {
            operation,
            batches: plan.into_batches(),
            finished_batches: 0,
        };
        record.with_effect()
    }

    /// Fills in the summary, which earlier releases did not store.
    fn with_effect(mut self) -> Record {
        if self.operation.effect.is_none() {
            self.operation.effect = Some(effect_of(&self.operation, &self.batches));
        }
        self
    }

    pub fn plan(&self) -> Plan {
        self.steps().cloned().collect()
    }

    pub fn steps(&self) -> impl DoubleEndedIterator<Item = &Step> {
        self.batches.iter().flatten()
    }

    /// What each step did to each file, in the order of the steps.
    pub fn touches(&self) -> Vec<Touch> {
        touches(&self.operation, &self.batches)
    }

    pub(super) fn to_bytes(&self) -> serde_json::Result<Vec<u8>> {
        let mut bytes = serde_json::to_vec(&self.operation)?;
        bytes.push(b'\n');
        serde_json::to_writer(&mut bytes, &self.batches)?;
        bytes.push(b'\n');
        Ok(bytes)
    }

    /// `None` if the file is torn.
    pub(super) fn parse(bytes: &[u8]) -> Result<Option<Record>> {
        let lines: Vec<&[u8]> = bytes.splitn(3, |&byte| byte == b'\n').collect();
        let [operation, batches, marks] = lines[..] else {
            return Ok(None);
        };

        if serde_json::from_slice(operation)
            .is_ok_and(|Versioned { version }| version > FORMAT_VERSION)
        {
            bail!(
                Invalid,
                "that operation was recorded by a newer My Bridge; update this server"
            );
        }

        let (Ok(operation), Ok(batches)) = (
            serde_json::from_slice(operation),
            serde_json::from_slice(batches),
        ) else {
            return Ok(None);
        };
        let record = Record {
            operation,
            batches,
            finished_batches: marks.len(),
        };
        Ok(Some(record.with_effect()))
    }
}
