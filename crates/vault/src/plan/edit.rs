//! A change to the text of one file.

use std::collections::HashSet;

use notes::path::VaultPath;
use notes::{Result, bail, error};
use protocol::Version;
use serde::{Deserialize, Serialize};

use super::hunk::{self, Hunk};

/// Each try hashes the whole text.
const MAX_STARTS_TRIED: usize = 8;

/// Only the changed lines are kept, with the file's versions before and after.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Edit {
    pub path: VaultPath,
    pub before: Version,
    pub after: Version,
    pub(super) hunks: Vec<Hunk>,
    /// The line that the caller named, which tells which of several equal lines was meant.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub named_line: Option<usize>,
}

impl Edit {
    pub fn new(path: &VaultPath, old: &str, new: &str) -> Edit {
        Edit {
            path: path.clone(),
            before: Version::of(old),
            after: Version::of(new),
            hunks: hunk::between(old, new),
            named_line: None,
        }
    }

    /// What happened to a file whose new text broke off, perhaps inside a character.
    pub fn cut_short(path: &VaultPath, old: &str, left: &[u8]) -> Edit {
        Edit {
            after: Version::of(left),
            ..Edit::new(path, old, whole_characters(left))
        }
    }

    pub fn inverse(&self) -> Edit {
        Edit {
            path: self.path.clone(),
            before: self.after.clone(),
            after: self.before.clone(),
            hunks: hunk::inverse(&self.hunks),
            named_line: None,
        }
    }

    /// The file's new text, given the bytes that it has now. Both are checked against the versions.
    pub fn apply(&self, current: Option<&[u8]>) -> Result<String> {
        let path = &self.path;
        let Some(current) = current.filter(|bytes| Version::of(bytes) == self.before) else {
            bail!(
                Conflict,
                "{path} changed while this was being planned; try again"
            );
        };

        let new = hunk::apply(&self.hunks, whole_characters(current));
        new.filter(|new| Version::of(new) == self.after)
            .ok_or_else(|| {
                error!(
                    Internal,
                    "the history of {path} is damaged; edit it by hand"
                )
            })
    }

    /// The text that the edit was made for, if `current` is that text with lines added above or below.
    pub(super) fn base_within<'t>(&self, current: &'t str) -> Option<&'t str> {
        let hunks = hunk::inverse(&self.hunks);
        let landmark = hunks.iter().find(|hunk| !hunk.new.is_empty());
        let shifted = landmark.into_iter().flat_map(|hunk| {
            let places = current.match_indices(&hunk.new);
            places.filter_map(|(at, _)| at.checked_sub(hunk.at))
        });

        let mut starts = [0].into_iter().chain(shifted.take(MAX_STARTS_TRIED));
        starts.find_map(|start| self.before.first_lines_of(current.get(start..)?))
    }

    /// Whether both edits put the same lines in the place of the same lines.
    pub fn does_the_same_as(&self, other: &Edit) -> bool {
        let is_same = |(one, other): (&Hunk, &Hunk)| one.old == other.old && one.new == other.new;
        self.hunks.len() == other.hunks.len() && self.hunks.iter().zip(&other.hunks).all(is_same)
    }

    /// Whether the edit would write lines that `text` does not have anywhere.
    pub fn has_lines_missing_from(&self, text: &str) -> bool {
        let present: HashSet<&str> = text.lines().collect();
        let mut written = self.hunks.iter().flat_map(|hunk| hunk.new.lines());
        written.any(|line| !present.contains(line))
    }
}

/// All of `bytes`, unless a write broke off inside a character.
fn whole_characters(bytes: &[u8]) -> &str {
    bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid())
}
