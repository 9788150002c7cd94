//! The one road for writes: take the lock, plan on a draft, journal the plan, apply it.

mod aftermath;
mod apply;
mod batch;
mod commands;
mod hard_links;
mod lists;
mod lock;
mod proposal;
mod recover;
mod review;
mod rollback;
#[cfg(test)]
mod tests;
mod traces;
mod writer;

pub use aftermath::Aftermath;
pub(crate) use lock::Lock;
pub use review::Reviewer;
pub use writer::Writer;
pub(crate) use writer::preview;
