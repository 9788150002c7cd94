//! JavaScript's `slice`, which both text and lists have.

use crate::bases::value::Value;
use crate::js::number::position;

/// The items from the first bound up to the second, or to the end.
pub(super) fn slice<'a, T>(items: &'a [T], bounds: &[Value]) -> Option<&'a [T]> {
    let start = position(bounds.first()?.as_number()?, items.len());
    let end = match bounds.get(1) {
        Some(bound) => position(bound.as_number()?, items.len()),
        None => items.len(),
    };

    Some(&items[start..end.max(start)])
}
