//! Links: where they are written, what they reach, and how they follow a move or a new heading.
//!
//! In order: `find`, `broken`, `resolve`, `rewrite`, `relink`, `retitle`.

mod broken;
mod find;
mod relink;
mod resolve;
mod retitle;
mod rewrite;

pub use crate::link::{Link, Style};
pub use broken::{Missing, is_templated, missing_part};
pub use find::{in_file, in_note};
pub use relink::Move;
pub(crate) use relink::Place;
pub(crate) use resolve::NameId;
pub use resolve::Resolver;
pub(crate) use retitle::Outline;
pub use retitle::{Retitled, follow_headings};
pub use rewrite::Relinked;
pub(crate) use rewrite::encode;
