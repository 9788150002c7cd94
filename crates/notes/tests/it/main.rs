//! Tests of the crate through its public interface.

#![allow(clippy::panic, clippy::unwrap_used)]

mod edits;
mod exercise;
mod formats;
mod harm;
mod links;
mod parse;
mod paths;
mod properties;
mod recordings;
