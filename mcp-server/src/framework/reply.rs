//! Replies, which never pass the size that the owner set.

use serde::Serialize;
use serde_json::{Value, json};

use super::room::{TextPage, shrunk, size};

/// Room for a field such as `next_offset`.
pub(super) const SMALL_FIELD: usize = 40;

/// What a tool answers.
pub struct Reply {
    pub(crate) lead: Option<Lead>,
    pub(crate) json: Value,
}

/// A note's own text or picture, which goes before the JSON.
pub(crate) enum Lead {
    Text(String),
    Image {
        bytes: Vec<u8>,
        mime_type: &'static str,
    },
}

impl Reply {
    /// JSON alone, cut to `room` characters if need be.
    pub fn json(json: Value, room: usize) -> Reply {
        Reply::fitted(shrunk(json, room))
    }

    /// JSON that is known to fit.
    pub(super) fn fitted(json: Value) -> Reply {
        Reply { lead: None, json }
    }

    /// The part of `text` from character `offset` that fits, then `about` with the offset of the rest.
    pub fn text(text: &str, offset: usize, about: Value, room: usize) -> Reply {
        let room = room.saturating_sub(size(&about) + SMALL_FIELD).max(1);
        let page = TextPage::plain(text, offset, room);

        Reply {
            lead: Some(Lead::Text(page.text.to_owned())),
            json: about,
        }
        .with("next_offset", page.next_offset)
    }

    /// A picture, then `about`.
    pub fn image(bytes: Vec<u8>, mime_type: &'static str, about: Value) -> Reply {
        Reply {
            lead: Some(Lead::Image { bytes, mime_type }),
            json: about,
        }
    }

    /// Adds a small field, unless it is `null`, `false` or an empty list.
    pub fn with(mut self, name: &str, value: impl Serialize) -> Reply {
        let value = json!(value);
        if !value.is_null() && value != false && value != json!([]) {
            self.json[name] = value;
        }
        self
    }

    /// Adds a count, unless it is 0.
    pub fn with_count(self, name: &str, count: usize) -> Reply {
        self.with(name, (count > 0).then_some(count))
    }
}
