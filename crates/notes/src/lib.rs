//! Obsidian's formats as pure functions: no I/O, clock or async.
//!
//! The plugin and the server both build on this crate, so an edit leaves the same bytes with
//! Obsidian open or closed. Edits splice the original text; nothing is rendered again.
//!
//! Each module uses only those above it:
//!
//! | Module | Job |
//! |---|---|
//! | `error` | The one [`Error`] type |
//! | [`fold`] | Text without its width and case, and for search its accents |
//! | [`text`], [`spans`] | Lines, splices and excerpts; sets of places in a text |
//! | [`path`] | Paths in a vault |
//! | [`pdf`] | The text that was read from a PDF |
//! | [`date`] | What a date is |
//! | [`tags`] | What a tag is |
//! | [`yaml`] | YAML with the place of each value |
//! | `link` | One [`Link`](links::Link), wherever it was found |
//! | [`parse`] | A note's structure |
//! | [`alias`] | Whether a note has an alias |
//! | `headings` | The heading that a link or a caller names |
//! | [`board`] | A Kanban board's lanes, cards and dates |
//! | [`fields`] | Dataview's inline fields |
//! | [`task_fields`] | The dates and other fields in a task's text |
//! | [`tasks`] | A note's tasks |
//! | [`regions`] | What each span of a note is |
//! | [`canvas`] | A canvas's structure |
//! | `nested` | The Markdown in admonitions and on cards |
//! | [`links`] | The links of any file, what they reach, and rewriting them |
//! | [`queries`] | The queries of any file, and rewriting them |
//! | [`summary`] | What is kept of each file for vault-wide questions |
//! | [`edit`] | Changes to a file's text |
//! | [`transplant`] | Moving text from one note to another, with all that refers to it |
//! | [`harm`] | The check of a file before and after a change |

#![deny(missing_docs)]

pub mod alias;
pub mod board;
pub mod canvas;
pub mod date;
pub mod edit;
mod error;
pub mod fields;
pub mod fold;
pub mod harm;
mod headings;
mod link;
pub mod links;
mod nested;
pub mod parse;
pub mod path;
pub mod pdf;
pub mod queries;
pub mod regions;
pub mod spans;
pub mod summary;
pub mod tags;
pub mod task_fields;
pub mod tasks;
pub mod text;
pub mod transplant;
pub mod yaml;

pub use error::{Code, Error, Result};

/// A range of bytes in a file's text.
pub type Span = std::ops::Range<usize>;

/// A note's frontmatter, in the order it was written.
pub type Properties = serde_json::Map<String, serde_json::Value>;
