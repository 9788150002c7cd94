//! Links: where they are written, what they reach, and how they follow a move or a new heading.
//!
//! In order: `find`, `broken`, `parts`, `resolve`, `rewrite`, `moved`, `retitle`.

mod broken;
mod find;
mod moved;
mod parts;
mod resolve;
mod retitle;
mod rewrite;

pub use crate::link::{Link, Style};
pub use broken::{LinkableParts, Missing, is_templated, missing_part};
pub use find::{comparable, in_file, in_note};
pub(crate) use moved::PathChange;
pub use moved::{Move, Redirected};
pub use parts::{Fate, Parsed, fate, may_displace};
pub(crate) use resolve::NameId;
pub use resolve::Resolver;
pub(crate) use retitle::Outline;
pub use retitle::{Retitled, Retitles};
pub use rewrite::{Relinked, Retarget, Spelling, relink, relink_code};
