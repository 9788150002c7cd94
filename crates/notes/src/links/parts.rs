//! What an edit does to the heading or block that a link names.
//!
//! Of two headings or blocks with one name, a link reaches the first. So an edit can redirect a
//! link without touching the link or its target. The two are told apart by the text that belongs to
//! each.

use std::collections::HashMap;

use super::broken::missing_part;
use crate::headings::{self, link_key};
use crate::parse::Note;

/// A note, with the text that it was parsed from.
#[derive(Clone, Copy)]
pub struct Parsed<'a> {
    /// The whole text.
    pub text: &'a str,
    /// What was parsed from it.
    pub note: &'a Note,
}

/// What has become of the part that a link reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fate {
    /// The link still reaches it, edited or not.
    Reached,
    /// It is gone. The link reaches nothing, or a namesake that was there before.
    Gone,
    /// It is still there, and the link reaches a namesake.
    Displaced {
        /// Its new index, if it is a heading.
        heading: Option<usize>,
    },
}

/// A heading or a block.
struct Part<'a> {
    /// Normalised for comparison with a link's subpath.
    name: String,
    text: &'a str,
}

/// The fate of what `subpath` reached in `before`.
pub fn fate(before: Parsed<'_>, after: Parsed<'_>, subpath: &str) -> Fate {
    if missing_part(after.text, after.note, subpath).is_some() {
        return Fate::Gone;
    }
    let (Some(old), Some(new)) = (before.reached_by(subpath), after.reached_by(subpath)) else {
        return Fate::Reached;
    };
    if old.text == new.text {
        return Fate::Reached;
    }

    let is_block = subpath.starts_with('^');
    let (old_parts, new_parts) = (before.parts(is_block), after.parts(is_block));
    let count = |parts: &[Part<'_>], text: Option<&str>| {
        let namesakes = parts.iter().filter(|part| part.name == old.name);
        namesakes
            .filter(|part| text.is_none_or(|text| part.text == text))
            .count()
    };

    if count(&new_parts, Some(old.text)) >= count(&old_parts, Some(old.text)) {
        let is_old = |part: &Part<'_>| part.name == old.name && part.text == old.text;
        let heading = new_parts.iter().position(is_old).filter(|_| !is_block);
        return Fate::Displaced { heading };
    }

    let is_one_fewer = count(&new_parts, None) < count(&old_parts, None);
    if is_one_fewer && count(&old_parts, Some(new.text)) > 0 {
        Fate::Gone
    } else {
        Fate::Reached
    }
}

/// Whether a heading or block may now shadow an older one of the same name.
pub fn may_displace(before: Parsed<'_>, after: Parsed<'_>) -> bool {
    [false, true].into_iter().any(|is_block| {
        let mut new_texts = by_name(after.parts(is_block));
        new_texts.retain(|_, texts| texts.len() > 1);

        !new_texts.is_empty()
            && by_name(before.parts(is_block)).iter().any(|(name, old)| {
                let new = new_texts.get(name).map_or(&[][..], Vec::as_slice);
                let mut differing = old.iter().zip(new).filter(|(old, new)| old != new);
                differing.next().is_some_and(|(old, _)| new.contains(old))
            })
    })
}

fn by_name(parts: Vec<Part<'_>>) -> HashMap<String, Vec<&str>> {
    let mut texts: HashMap<String, Vec<&str>> = HashMap::new();
    for part in parts {
        texts.entry(part.name).or_default().push(part.text);
    }
    texts
}

impl<'a> Parsed<'a> {
    fn reached_by(self, subpath: &str) -> Option<Part<'a>> {
        let Some(id) = subpath.strip_prefix('^') else {
            let steps = headings::follow(self.text, self.note, subpath)?;
            return Some(self.heading(*steps.last()?));
        };

        let mut blocks = self.note.blocks.iter();
        let index = blocks.position(|it| self.text[it.id.clone()].eq_ignore_ascii_case(id))?;
        Some(self.block(index))
    }

    fn parts(self, is_block: bool) -> Vec<Part<'a>> {
        if is_block {
            (0..self.note.blocks.len())
                .map(|index| self.block(index))
                .collect()
        } else {
            (0..self.note.headings.len())
                .map(|index| self.heading(index))
                .collect()
        }
    }

    /// With the text above its first subsection.
    fn heading(self, index: usize) -> Part<'a> {
        let heading = &self.note.headings[index];
        let next = self.note.headings.get(index + 1);
        let end = next.map_or(self.text.len(), |next| next.span.start);

        Part {
            name: link_key(heading.title(self.text)),
            text: self.text[heading.span.end..end].trim(),
        }
    }

    fn block(self, index: usize) -> Part<'a> {
        let block = &self.note.blocks[index];
        Part {
            name: self.text[block.id.clone()].to_ascii_lowercase(),
            text: &self.text[block.content.clone()],
        }
    }
}
