//! The text of PDFs. The parser can panic, loop, fill the memory or overflow its stack on a broken
//! file, so it runs in a process of its own: [`read`] starts this program again, and there [`serve`]
//! answers.

mod child;
mod content;
mod fonts;
mod letters;
mod lines;
mod parent;
mod reflow;
mod repair;
#[cfg(test)]
mod tests;
mod text;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use child::serve;
pub use parent::read;

const TIME_LIMIT: Duration = Duration::from_secs(15);
const MEMORY_LIMIT: usize = 1 << 30;

/// The exit codes of a child that met a limit.
const OUT_OF_TIME: i32 = 80;
const OUT_OF_MEMORY: i32 = 81;
/// The time ran out, but the child spent much of it waiting for the CPU.
const MACHINE_BUSY: i32 = 82;

/// A line of JSON that the child prints. Pages go one by one, so that a crash loses only the rest.
///
/// An update may replace the program under a running server, which would then start a newer child. So
/// a change to this format needs a new subcommand.
#[derive(Serialize, Deserialize)]
enum Message {
    /// Why the file cannot be opened.
    Refused(String),
    /// How many pages the file has.
    Opened(u32),
    Page(String),
    /// As much of a page as could be read.
    BrokenPage(String),
}
