//! What agents have done to the vault, across restarts and across servers.

mod details;
mod division;
mod footprint;
mod journal;
mod known;
mod lineage;
#[cfg(test)]
mod lineage_tests;
mod observed;
mod operation;
mod pending;
mod record;
mod retention;
mod sight;
mod subject;
mod summary;
#[cfg(test)]
mod tests;
mod texts;
mod view;
mod waiting;

pub use details::{Changes, Detailed, FileGroup, Forecast};
pub use division::Choice;
pub(crate) use division::{Part, Skips};
pub(crate) use footprint::{DiskIds, Touch, touches};
pub(crate) use journal::Journal;
pub(crate) use known::Known;
pub(crate) use lineage::{Fate, Lineage};
pub use observed::Observed;
pub(crate) use operation::Traces;
pub use operation::{Author, Operation, Role};
pub(crate) use pending::Pending;
pub(crate) use record::Record;
pub(crate) use subject::Subject;
pub use summary::{Asked, Clause, Files, Summary};
pub use view::{History, HistoryFilter, Logged, State};
pub(crate) use waiting::{Held, LinkId, Terms};
