//! Replacing text only where a reader sees it as words, so that nothing stops working.

#[cfg(test)]
mod tests;

use super::body::replacements;
use super::matching::occurrences;
use super::table::with_pipes_escaped;
use crate::parse::Note;
use crate::regions::{Region, Regions};
use crate::text::{Edit, splice};
use crate::{Result, bail};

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

    let matches = replacements(text, occurrences(text, old), new)?;
    Ok(replace_matches(text, matches))
}

/// Makes those of the `matches` that are in prose or in the labels of links.
pub fn replace_matches(text: &str, mut matches: Vec<Edit>) -> Replaced {
    let total = matches.len();

    // Most notes have no match, and need not be parsed.
    if total > 0 {
        let regions = Regions::of(text, &Note::parse(text));
        keep_those_in_prose(&mut matches, &regions);

        // After `!` a link would be an embed, and after `[` it would name another note.
        matches.retain(|(span, new)| {
            let (before, old) = text.split_at(span.start);
            !new.starts_with('[') || old.starts_with('[') || !before.ends_with(['!', '['])
        });

        let tables = regions.select(&[Region::Table]);
        for (span, new) in &mut matches {
            if tables.overlaps(span) && !text[span.clone()].contains('|') {
                *new = with_pipes_escaped(new);
            }
        }
    }

    Replaced {
        replaced: matches.len(),
        left: total - matches.len(),
        text: splice(text, matches),
    }
}

fn keep_those_in_prose(matches: &mut Vec<Edit>, regions: &Regions) {
    let fixed = regions.select(&FIXED);
    let labels = regions.select(&[Region::LinkLabel]);
    let indivisible = regions.select(&INDIVISIBLE);
    let markers = regions.select(&[Region::Marker]);
    let has_link =
        |new: &str| new.contains("[[") || !Note::parse_fragment(new).markup.links.is_empty();

    matches.retain(|(span, new)| {
        let splits = |at: usize| indivisible.overlaps(&(at..at));
        // Whoever replaces `-` means the dashes in sentences, and not the bullets.
        let is_only_marker = markers.at(span.start) == Some(span);
        let nests_link = labels.overlaps(span) && has_link(new);
        !(fixed.overlaps(span)
            || splits(span.start)
            || splits(span.end)
            || is_only_marker
            || nests_link)
    });
}
