//! Tests of the crate's public interface, on small vaults in memory.

#![allow(clippy::panic, clippy::unwrap_used)]

mod bases;
mod budget;
mod dates;
mod exercise;
mod properties;
mod tasks;
mod tasks_exercise;
mod template;
mod world;
