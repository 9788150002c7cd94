//! The record of what was done to the vault, which outlasts restarts and is shared by all servers.
//!
//! This module stores operations and answers questions about them. It makes no plans: an undo is
//! planned in `changes::undo`.

mod details;
mod disk_ids;
mod effect;
mod journal;
mod known;
mod lineage;
#[cfg(test)]
mod lineage_tests;
mod operation;
mod parts;
mod pending;
mod record;
mod retention;
mod rewrite;
mod sight;
mod subject;
mod summary;
#[cfg(test)]
pub(crate) mod tests;
mod texts;
mod touch;
mod view;
mod waiting;

pub use details::{Changes, Detailed, FileGroup};
pub(crate) use disk_ids::DiskIds;
pub(crate) use journal::Journal;
pub(crate) use known::Known;
pub(crate) use lineage::{Fate, Lineage};
pub use operation::{Author, Observed, Operation, Role};
pub(crate) use operation::{Traces, covered};
pub(crate) use parts::Part;
pub(crate) use pending::Pending;
pub(crate) use record::Record;
pub(crate) use subject::Subject;
pub use summary::{Asked, Clause, Files, Summary};
pub(crate) use touch::Touch;
pub use view::{History, HistoryFilter, Logged, State};
pub(crate) use waiting::{Held, LinkId, Terms};
