//! Tests of the crate's public interface, on small vaults in memory.

#![allow(clippy::panic, clippy::unwrap_used)]

mod exercise;
mod filter;
mod lines;
mod properties;
mod ranking;
mod syntax;
mod typos;
mod world;
