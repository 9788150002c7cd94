//! The form in which limits compare paths.

use notes::path;

use super::conflict;

/// A path under full Unicode case folding, in NFC. Some disks take `ſ` for `s` and `ß` for `ss`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    text: String,
    /// What the path is a sync tool's conflict copy of.
    original: Option<Box<Key>>,
}

/// A copy can be in conflict itself, but no real name has this many marks.
const MAX_COPIES_OF_COPIES: usize = 8;

impl Key {
    /// The key that all spellings of `path` share.
    pub fn of(path: &str) -> Key {
        let mut text = path::key(path);
        if text.chars().any(|c| !c.is_ascii() && c.is_lowercase()) {
            // Letters that fold alike but differ in lower case have the same capitals.
            text = path::key(&text.to_uppercase());
        }
        Key::with_originals(text, MAX_COPIES_OF_COPIES)
    }

    fn with_originals(text: String, most: usize) -> Key {
        let original = conflict::original_of(&text).filter(|_| most > 0);
        Key {
            original: original.map(|text| Box::new(Key::with_originals(text, most - 1))),
            text,
        }
    }

    /// The folded path.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// This key, and then those of what it is a conflict copy of.
    pub(super) fn and_originals(&self) -> impl Iterator<Item = &Key> {
        std::iter::successors(Some(self), |key| key.original.as_deref())
    }

    /// Whether this is `place`, or lies below it. Everything lies below the root.
    pub(super) fn is_within(&self, place: &Key) -> bool {
        place.text.is_empty() || path::is_within(&self.text, &place.text)
    }

    /// Whether this is the note that `name` stands for without its `.md`.
    pub(super) fn is_note_named(&self, name: &Key) -> bool {
        path::without_md(&self.text) == name.text
    }
}
