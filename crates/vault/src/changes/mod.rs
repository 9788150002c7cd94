//! The changes that tools ask for, each planned on a [`Draft`](crate::Draft).

mod append;
mod attachment;
mod create;
mod delete;
mod field;
mod find;
mod followers;
mod habit;
mod headings;
mod key_users;
mod many;
#[cfg(test)]
mod many_tests;
mod mend;
mod property;
mod prose;
mod rekey;
mod rename;
mod replay;
mod retag;
mod selection;
mod source;
mod task;
#[cfg(test)]
pub(crate) mod tests;
mod transplant;
mod undo;

pub use append::append;
pub use attachment::save_bytes;
pub use create::{IfExists, NewNote, create};
pub use delete::delete;
pub use field::set_field;
pub use find::{find, find_note, find_or_create};
pub use headings::rename_heading;
pub use mend::Force;
pub use property::{PropertyEdit, set_property, set_property_where};
pub use prose::replace_where;
pub use rekey::{rename_property, rename_property_where};
pub use rename::{Links, Rename, rename};
pub(crate) use replay::{Replayed, replay_step};
pub use retag::rename_tag;
pub use selection::{Scope, Selection};
pub use task::{TaskEdit, update_task};
pub use transplant::{merge, move_part};
pub(crate) use undo::meant_by_undo;
pub use undo::{undo, undo_run};
