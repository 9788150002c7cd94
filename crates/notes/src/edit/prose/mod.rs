//! Replacing text only where a reader sees it as words, so that nothing stops working.

#[cfg(test)]
mod tests;

use super::body::replacements;
use super::matching::occurrences;
use super::table::with_pipes_escaped;
use crate::parse::Note;
use crate::regions::{Region, Regions};
use crate::text::splice;
use crate::{Result, Span, bail};

/// No match may touch one of these.
const FIXED: [Region; 13] = [
    Region::Properties,
    Region::PluginData,
    Region::Code,
    Region::Maths,
    Region::Html,
    Region::Template,
    Region::LinkTarget,
    Region::Address,
    Region::Tag,
    Region::Id,
    Region::FieldKey,
    Region::TaskField,
    Region::BoardMark,
];
/// A match may hold one of these whole, but no part of one.
const INDIVISIBLE: [Region; 3] = [Region::Checkbox, Region::Token, Region::Marker];

/// A note after a replacement in its prose.
pub struct Replaced {
    /// The whole new text.
    pub text: String,
    /// How many matches were replaced.
    pub replaced: usize,
    /// How many were left, since they are not prose.
    pub left: usize,
}

/// Replaces every `old` in prose and in the labels of links, however the note spells it.
pub fn replace(text: &str, old: &str, new: &str) -> Result<Replaced> {
    if old.is_empty() {
        bail!(Invalid, "`old` is empty; give the exact text to replace");
    }

    let mut found = occurrences(text, old);
    let total = found.len();
    // Most notes have no match, and need not be parsed.
    if total == 0 {
        return Ok(Replaced {
            text: text.to_owned(),
            replaced: 0,
            left: 0,
        });
    }

    let regions = Regions::of(text, &Note::parse(text));
    keep_those_in_prose(&mut found, &regions, new);
    if new.starts_with('[') && !old.starts_with('[') {
        // After `!` a link would be an embed, and after `[` it would name another note.
        found.retain(|span| !text[..span.start].ends_with(['!', '[']));
    }
    let replaced = found.len();

    let mut edits = replacements(text, found, new)?;
    if !old.contains('|') {
        let tables = regions.select(&[Region::Table]);
        for (_, new) in edits.iter_mut().filter(|(span, _)| tables.overlaps(span)) {
            *new = with_pipes_escaped(new);
        }
    }

    Ok(Replaced {
        text: splice(text, edits),
        replaced,
        left: total - replaced,
    })
}

fn keep_those_in_prose(found: &mut Vec<Span>, regions: &Regions, new: &str) {
    let mut fixed = FIXED.to_vec();
    if !Note::parse_fragment(new).markup.links.is_empty() || new.contains("[[") {
        fixed.push(Region::LinkLabel);
    }
    let fixed = regions.select(&fixed);
    let indivisible = regions.select(&INDIVISIBLE);
    let markers = regions.select(&[Region::Marker]);

    found.retain(|span| {
        let splits = |at: usize| indivisible.overlaps(&(at..at));
        // Whoever replaces `-` means the dashes in sentences, and not the bullets.
        let is_only_marker = markers.at(span.start) == Some(span);
        !fixed.overlaps(span) && !splits(span.start) && !splits(span.end) && !is_only_marker
    });
}
