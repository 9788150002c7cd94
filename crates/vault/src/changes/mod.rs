//! The changes that tools ask for, each planned on a [`Draft`](crate::Draft).

mod append;
mod attachment;
mod create;
mod delete;
mod delete_folder;
mod edit;
mod field;
mod file_choice;
mod find;
mod follow;
mod force;
mod habit;
mod many;
#[cfg(test)]
mod many_tests;
mod match_counts;
mod move_part;
mod moved_already;
mod property;
mod redirect;
mod rekey;
#[cfg(test)]
mod remark_tests;
mod rename;
mod replace;
mod replay;
mod retag;
mod revalue;
mod selection;
mod source;
mod spellings;
mod task;
#[cfg(test)]
pub(crate) mod tests;
mod transplant;
mod undo;
#[cfg(test)]
mod upkeep_tests;

pub use append::append;
pub use attachment::save_bytes;
pub use create::{IfExists, NewNote, create};
pub use delete::delete;
pub use edit::{edit, rename_heading};
pub use field::set_field;
pub use file_choice::FileChoice;
pub(crate) use file_choice::Skips;
pub use find::{find, find_note, find_or_create};
pub(crate) use follow::queries_left_behind;
pub use force::Force;
pub use move_part::{move_part, update_task};
pub(crate) use moved_already::follow_done_moves;
pub use property::{PropertyEdit, set_property, set_property_where};
pub use rekey::{rename_property, rename_property_where};
pub use rename::{Links, Rename, move_where, rename};
pub use replace::{Replacement, replace_in, replace_where};
pub(crate) use replay::{Replayed, replay_step};
pub use retag::{remove_tag, rename_tag};
pub use revalue::replace_value;
pub use selection::{Scope, Selection};
pub use task::TaskEdit;
pub use transplant::merge;
pub(crate) use undo::operation_to_undo;
pub use undo::{DryRun, dry_run, restore, undo, undo_part, undo_run};
