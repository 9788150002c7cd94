//! Questions about a whole vault.
//!
//! Each is answered from a [`vault::Reader`] and its snapshot, in which hidden files do not exist.
//! This crate has no other way to the vault, so it cannot show a hidden file or change any.

#![deny(missing_docs)]

pub mod bases;
pub mod checks;
pub mod dataview;
mod evaluation;
pub mod expand;
mod fields;
pub mod folders;
mod included;
pub mod lines;
pub mod links;
pub mod listing;
pub mod mentions;
pub mod metadata;
mod named_in_code;
pub mod outline;
pub mod overview;
pub mod pdfs;
#[cfg(test)]
mod pdfs_tests;
pub mod properties;
pub mod ranked;
#[cfg(test)]
mod ranked_tests;
pub mod related;
pub mod tags;
pub mod tasks;
#[cfg(test)]
mod tests;
pub mod unreadable;
#[cfg(test)]
mod upkeep_tests;

/// One page of an answer that is too large to build whole.
pub struct Part<T> {
    /// How many items there are in all.
    pub total: usize,
    /// Those that were asked for.
    pub items: Vec<T>,
}
