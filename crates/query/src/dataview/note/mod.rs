//! What Dataview reads from one note's text. Nothing here depends on other files or on the zone.

mod facts;
mod field;
mod lists;

pub use facts::Facts;
pub use field::{Field, Notation};
pub use lists::{ListItem, TextPosition, list_items};
