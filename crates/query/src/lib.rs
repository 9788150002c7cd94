//! The plugins' languages, as pure functions over what the caller gives them: Bases, Dataview,
//! Tasks and date formats. The plugin does not link this crate.
//!
//! The languages share [`js`] and [`meter`], which know none of them.

#![deny(missing_docs)]

pub mod bases;
mod budget;
pub mod dataview;
pub mod dates;
pub mod follow;
pub mod js;
pub mod json;
pub mod meter;
pub mod tasks;
pub mod template;
pub mod templater;

pub use budget::Budget;
