//! Edits. Each takes a file's text and gives the new text, the same outside its target.
//!
//! Lines end in LF or CRLF; see [`Text`](crate::text::Text).
//!
//! In order: `commas`, `join`, `seam`, `table`, `definitions`, `matching`, [`body`], [`section`],
//! [`block`], [`property`], [`property_type`], [`field`], [`prose`], [`tag`], [`untag`], [`task`],
//! [`canvas`], `conform`.

pub mod block;
pub mod body;
pub mod canvas;
mod commas;
mod conform;
pub(crate) mod definitions;
pub mod field;
pub(crate) mod join;
mod matching;
pub mod property;
pub mod property_type;
pub mod prose;
pub(crate) mod seam;
pub mod section;
mod table;
pub mod tag;
pub mod task;
pub mod untag;

pub use conform::conform;
pub use matching::edits_in_clean_form;
