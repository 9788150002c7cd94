//! What agents have done to the vault, across restarts and across servers.

mod details;
mod journal;
mod known;
mod operation;
mod pending;
mod record;
mod reversal;
#[cfg(test)]
mod tests;
mod texts;
mod undo;
mod view;
mod waiting;
mod whereabouts;

pub use details::{Changes, Detailed, Forecast};
pub(crate) use journal::Journal;
pub(crate) use known::Known;
pub(crate) use operation::Traces;
pub use operation::{Author, Operation, Role};
pub(crate) use pending::Pending;
pub(crate) use record::Record;
pub use view::{History, HistoryFilter, Logged, State};
pub(crate) use waiting::{Held, LinkId, Terms};
