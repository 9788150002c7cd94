//! Moving a section, a block, a task or a whole note into a note, with all that refers to it.
//!
//! The part is cut out as a *piece*: a small note of its own, with the definitions that it uses.
//! The piece gives up the names that the target has already. Joining the two once shows where each
//! heading lands. With that every link is redirected, and the relinked texts are joined for good.
//!
//! In order: `lines`, `item`, `labels`, `cut`, `landing`, `fit`, `properties`, `doubled`, `moved`,
//! `redirect`.

mod cut;
mod doubled;
mod fit;
mod item;
mod labels;
mod landing;
mod lines;
mod moved;
mod properties;
mod redirect;

pub use cut::Part;
pub use moved::{NoteText, Transplant};
pub use redirect::{Files, Finished, Redirect};
