//! Reads a note as Obsidian's metadata cache does. Parsing never fails.
//!
//! In order: `frontmatter`, `markdown`, `code`, `markup`, `parts`, `markdown_link`, `html`,
//! `structure`, `inline`, `plugin_data`, `note`, `ends`, `pieces`, `plugin_links`, `snippets`.

mod code;
mod ends;
mod frontmatter;
pub(crate) mod html;
mod inline;
mod markdown;
mod markdown_link;
mod markup;
mod note;
mod parts;
mod pieces;
mod plugin_data;
mod plugin_links;
mod snippets;
mod structure;

pub(crate) use code::{Code, CodeForm, MARGIN_MARKS};
pub use frontmatter::Frontmatter;
pub(crate) use inline::{COMMENT_MARK, all_wikilinks};
pub(crate) use markdown::events;
pub use markdown::without_fenced_code;
pub use note::Note;
pub(crate) use note::placed_in_scalar;
pub use parts::{Block, Heading, ListItem};
pub(crate) use parts::{is_id_char, trailing_id};
pub use pieces::{pieces, split_last_piece};
pub use plugin_data::Owner;
pub(crate) use plugin_data::{BOARD_SETTINGS, complete_mark};
pub(crate) use plugin_links::MAX_NESTING;
pub use snippets::{Fencing, Snippet, comments, snippets};
