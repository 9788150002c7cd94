//! Edits. Each takes a file's text and gives the new text, the same outside its target.

pub mod block;
pub mod body;
pub mod canvas;
mod join;
pub mod property;
pub mod property_type;
pub mod section;
pub mod tag;
pub mod task;

use crate::Span;

/// What to cut to remove item `index` from a list separated by commas, with one of its commas.
fn item_with_comma(items: &[Span], index: usize) -> Span {
    match (items[..index].last(), items.get(index + 1)) {
        (_, Some(next)) => items[index].start..next.start,
        (Some(previous), None) => previous.end..items[index].end,
        (None, None) => items[index].clone(),
    }
}
