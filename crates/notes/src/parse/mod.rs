//! Reads a note as Obsidian's metadata cache does. Parsing never fails.
//!
//! In order: `frontmatter`, `markdown`, `code`, `parts`, `markdown_link`, `structure`, `inline`,
//! `plugin_data`, `note`, `ends`, `plugin_links`, `snippets`.

mod code;
mod ends;
mod frontmatter;
mod inline;
mod markdown;
mod markdown_link;
mod note;
mod parts;
mod plugin_data;
mod plugin_links;
mod snippets;
mod structure;

pub use code::code_spans;
pub(crate) use code::may_have_queries;
pub use frontmatter::Frontmatter;
pub(crate) use markdown::events;
pub use markdown::without_fenced_code;
pub use note::Note;
pub use parts::{Block, Heading, ListItem};
pub(crate) use parts::{is_id_char, trailing_id};
pub use plugin_data::Owner;
pub use snippets::{Fencing, Snippet, comments, snippets};
