//! The single path of every write: take the lock, plan on a draft, journal the plan, apply it.

mod apply;
mod batch;
mod call_report;
mod commands;
mod hard_links;
mod lists;
mod lock;
mod metadata;
mod planner;
mod recover;
mod review;
mod rollback;
#[cfg(test)]
mod tests;
mod writer;

pub use call_report::CallReport;
pub(crate) use lock::Lock;
pub use review::Reviewer;
pub use writer::Writer;
pub(crate) use writer::preview;
