//! Vault-wide questions. Each is answered from the reader's snapshot, where nothing hidden exists.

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
pub mod properties;
pub mod related;
pub mod search;
#[cfg(test)]
mod search_tests;
pub mod tags;
pub mod tasks;
#[cfg(test)]
mod tests;
pub mod unreadable;

/// One page of an answer that is too large to build whole.
pub struct Part<T> {
    /// How many items there are in all.
    pub total: usize,
    /// Those that were asked for.
    pub items: Vec<T>,
}
