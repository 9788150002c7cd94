//! Whether a link that reaches no file, heading or block is really broken.

use serde::Serialize;

use crate::headings::{self, HeadingKey};
use crate::parse::{Note, Owner};

/// What stands before an element's id in a link to a part of a drawing.
const DRAWING_PARTS: [&str; 5] = ["group=", "area=", "frame=", "clippedframe=", "taskbone="];
const COMPRESSED_DRAWING: &str = "```compressed-json";

/// What a broken link fails to reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Missing {
    /// The file itself.
    File,
    /// A heading in it.
    Heading,
    /// A block in it, or an element of its drawing.
    Block,
    /// There is no telling, since the file that holds the links cannot be parsed.
    Unknown,
}

/// What `note`, which was parsed from `text`, lacks for a link with this `subpath`.
pub fn missing_part(text: &str, note: &Note, subpath: &str) -> Option<Missing> {
    if may_be_in_drawing(text, note, subpath) {
        return None;
    }

    let has_block = |id: &str| note.block(text, id).is_some();
    missing_among(headings::keys(text, note), has_block, subpath)
}

fn missing_among(
    headings: impl Iterator<Item = HeadingKey>,
    has_block: impl Fn(&str) -> bool,
    subpath: &str,
) -> Option<Missing> {
    let is_footnote = subpath.starts_with("[^");
    match subpath.strip_prefix('^') {
        _ if is_footnote => None,
        Some(id) if !has_block(id) => Some(Missing::Block),
        None if headings::follow_keys(headings, subpath).is_none() => Some(Missing::Heading),
        _ => None,
    }
}

/// A note's headings and block ids, so that links into it can be checked without reading it.
#[derive(Default)]
pub struct LinkableParts {
    headings: Vec<HeadingKey>,
    /// Separated by spaces, which no id has.
    block_ids: String,
    is_drawing: bool,
}

impl LinkableParts {
    /// Adds those of a note, or of the next piece of a long one.
    pub(crate) fn add(&mut self, text: &str, note: &Note) {
        self.headings.reserve_exact(note.headings.len());
        self.headings.extend(headings::keys(text, note));
        for block in &note.blocks {
            self.block_ids.extend([&text[block.id.clone()], " "]);
        }
        self.is_drawing |= note.owner == Some(Owner::Excalidraw);
    }

    /// As [`missing_part`], but it knows nothing of the elements of a drawing.
    pub fn missing(&self, subpath: &str) -> Option<Missing> {
        let has_block = |id: &str| {
            let mut known = self.block_ids.split_terminator(' ');
            known.any(|known| known.eq_ignore_ascii_case(id))
        };
        missing_among(self.headings.iter().copied(), has_block, subpath)
    }

    /// Whether the note is an Excalidraw drawing, whose elements only its text shows.
    pub fn is_drawing(&self) -> bool {
        self.is_drawing
    }
}

/// The elements of a compressed drawing cannot be seen, so any of them may be there.
fn may_be_in_drawing(text: &str, note: &Note, subpath: &str) -> bool {
    if note.owner != Some(Owner::Excalidraw) {
        return false;
    }

    let block = subpath.strip_prefix('^');
    let name = block.unwrap_or(subpath);
    let part = DRAWING_PARTS
        .iter()
        .find_map(|kind| name.strip_prefix(kind));

    let data = &text[note.data_start(text)..];
    part.or(block)
        .is_some_and(|id| data.contains(id) || data.contains(COMPRESSED_DRAWING))
}

/// Whether a template fills in some of a link's `target`, which then names nothing yet.
pub fn is_templated(target: &str) -> bool {
    // In `[label](<% url %>)`, Markdown takes the angle brackets for its own.
    let is_templater = target.contains("<%") || (target.starts_with('%') && target.ends_with('%'));
    let encloses = |open: &str, close: &str| {
        target
            .split_once(open)
            .is_some_and(|(_, rest)| rest.contains(close))
    };

    is_templater || encloses("{{", "}}") || encloses("${", "}")
}
