//! Updates a base when something that it names is renamed. Only the bytes of the name change.
//!
//! In order: `role`, `scalar`, `document`, `tokens`, `access`, `property`, `literal`, `follow`.

mod access;
mod document;
mod follow;
mod literal;
mod property;
mod role;
mod scalar;
mod tokens;

use notes::Span;

pub use follow::{Followed, follow_move, follow_tag};
pub use property::rename_property;

/// A span of a string, and the text to put there.
type Edit = (Span, String);
