//! The record of what was done to the vault, which outlasts restarts and is shared by all servers.
//!
//! This module stores operations and answers questions about them. It makes no plans: an undo is
//! planned in `changes::undo`.

mod details;
mod disk_ids;
mod effect;
mod journal;
mod lineage;
#[cfg(test)]
mod lineage_tests;
mod operation;
mod parts;
mod path_filter;
mod pending;
mod record;
mod retention;
mod rewrite;
mod summary;
#[cfg(test)]
pub(crate) mod tests;
mod text_history;
mod texts;
mod touch;
mod view;
mod visibility;
mod waiting;

pub use details::{ChangeSet, FileGroup, OperationDetails};
pub(crate) use disk_ids::DiskIds;
pub(crate) use journal::Journal;
pub(crate) use lineage::{FileFate, Lineage};
pub use operation::{Author, Observed, Operation, Role};
pub(crate) use operation::{UndoMetadata, covered};
pub(crate) use parts::PlanPart;
pub(crate) use path_filter::PathFilter;
pub(crate) use pending::Pending;
pub(crate) use record::Record;
pub use summary::{Intent, OperationSummary, SummaryClause, SummaryFiles};
pub(crate) use text_history::TextHistory;
pub(crate) use touch::Touch;
pub use view::{History, HistoryEntry, HistoryFilter, OperationState};
pub(crate) use waiting::{LinkId, ReviewTerms, WaitingChange};
