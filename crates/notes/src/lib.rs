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
//! | [`text`] | Lines, splices and excerpts |
//! | [`path`] | Paths in a vault |
//! | [`pdf`] | The text that was read from a PDF |
//! | [`tags`] | What a tag is |
//! | [`yaml`] | YAML with the place of each value |
//! | `link` | One [`Link`](links::Link), wherever it was found |
//! | [`parse`] | A note's structure |
//! | `headings` | The heading that a link or a caller names |
//! | [`task_fields`] | The dates and other fields in a task's text |
//! | [`tasks`] | A note's tasks |
//! | [`canvas`] | A canvas's structure |
//! | [`links`] | The links of any file, what they reach, and mending them |
//! | [`code_blocks`] | The queries in a note, and changes to them |
//! | [`summary`] | What is kept of each file for vault-wide questions |
//! | [`edit`] | Changes to a file's text |
//! | [`fields`] | Dataview's inline fields, and changes to them |
//! | [`transplant`] | Moving text from one note to another, with all that refers to it |

#![deny(missing_docs)]

pub mod canvas;
pub mod code_blocks;
pub mod edit;
mod error;
pub mod fields;
pub mod fold;
mod headings;
mod link;
pub mod links;
pub mod parse;
pub mod path;
pub mod pdf;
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
