//! Tests of the crate's public interface, on small vaults in memory.

#![allow(clippy::panic, clippy::unwrap_used)]

mod bases;
mod budget;
mod dates;
mod exercise;
mod filter;
mod mending;
mod properties;
mod search;
mod syntax;
mod tasks;
mod tasks_exercise;
mod template;
mod world;
