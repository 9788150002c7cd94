//! Lists, a page at a time.

use std::ops::Range;

use answers::Part;
use serde::Serialize;
use serde_json::{Value, json};

use super::reply::Reply;
use super::room::{fitting, shrunk, size};

/// Room for the fields around a reply's items.
const ENVELOPE: usize = 300;
/// No item is shorter, which bounds the work for any `limit`.
const MIN_ITEM_CHARS: usize = 10;
/// A field beside the items gets at most the room divided by this.
const SHARES_OF_ROOM: usize = 4;

/// The part of a list that a caller asked for.
#[derive(Clone, Copy)]
pub struct Page {
    /// How many items to pass over.
    pub offset: usize,
    pub(super) limit: usize,
    pub(super) room: usize,
}

impl Page {
    /// The items that may be shown.
    pub fn range(&self) -> Range<usize> {
        let most = self.limit.min(self.room / MIN_ITEM_CHARS);
        self.offset..self.offset.saturating_add(most)
    }

    /// Leaves room for a field that will be added to the reply.
    pub fn beside(self, field: &Value) -> Page {
        Page {
            room: self.room.saturating_sub(size(field)),
            ..self
        }
    }

    /// A field of the reply, cut so that it leaves room for the items.
    pub fn within_share(&self, field: Value) -> Value {
        shrunk(field, self.item_room() / SHARES_OF_ROOM)
    }

    /// The most characters that one item can have.
    pub fn item_room(&self) -> usize {
        self.room.saturating_sub(ENVELOPE)
    }

    /// Pages a whole list.
    pub fn of<T: Serialize>(&self, all: &[T]) -> Reply {
        self.describing(all, |item| item)
    }

    /// Pages a whole list, and describes only the items that are shown.
    pub fn describing<'a, T, S: Serialize>(
        &self,
        all: &'a [T],
        describe: impl Fn(&'a T) -> S,
    ) -> Reply {
        let wanted = all.iter().skip(self.offset).take(self.range().len());
        self.reply(all.len(), wanted.map(describe))
    }

    /// Pages a list of which only the items in [`Self::range`] were built.
    pub fn of_part<T: Serialize>(&self, part: Part<T>) -> Reply {
        self.reply(part.total, part.items.into_iter())
    }

    /// Pages a list of `total` items, from those in [`Self::range`]. It takes no more than fit.
    pub fn reply(&self, total: usize, wanted: impl Iterator<Item = impl Serialize>) -> Reply {
        let items = fitting(wanted.map(|item| json!(item)), self.item_room());
        let next = self.offset.saturating_add(items.len());

        Reply::fitted(json!({ "total": total, "items": items }))
            .with("next_offset", (next < total).then_some(next))
    }
}
