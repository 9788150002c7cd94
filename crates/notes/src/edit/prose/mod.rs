//! Replacing text only where a reader sees it as words, so that nothing stops working.

#[cfg(test)]
mod tests;

use super::body::replacements;
use super::matching::occurrences;
use super::table::with_pipes_escaped;
use crate::links::Link;
use crate::parse::Note;
use crate::regions::{Region, Regions};
use crate::spans::Spans;
use crate::text::{Edit, cuts_word, splice};
use crate::{Result, bail, path};

/// No match may touch one of these regions.
const FIXED: [(Left, &[Region]); 6] = [
    (Left::Properties, &[Region::Properties]),
    (Left::Code, &[Region::Code, Region::Maths, Region::Html]),
    (Left::Link, &[Region::LinkTarget]),
    (Left::Address, &[Region::Address]),
    (Left::Tag, &[Region::Tag]),
    (
        Left::Syntax,
        &[
            Region::PluginData,
            Region::Template,
            Region::Id,
            Region::FieldKey,
            Region::TaskField,
            Region::BoardMark,
        ],
    ),
];
/// A match may hold one of these whole, but no part of one.
const INDIVISIBLE: [Region; 3] = [Region::Checkbox, Region::Token, Region::Marker];

/// Why a match stays as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Left {
    /// It is in the frontmatter.
    Properties,
    /// It is in code, a formula or HTML.
    Code,
    /// It is in a link's target, or would put a link into a label.
    Link,
    /// It is in a web or mail address.
    Address,
    /// It is in a tag.
    Tag,
    /// It is in another mark that Obsidian or a plugin reads.
    Syntax,
    /// It would make a link of a part of a word.
    PartOfWord,
    /// It would link the note to itself.
    OwnNote,
}

/// A note after a replacement in its prose.
pub struct Replaced {
    /// The whole new text.
    pub text: String,
    /// How many matches were replaced.
    pub replaced: usize,
    /// How many of those were inside longer words.
    pub in_words: usize,
    /// The cause for each match that was left.
    pub left: Vec<Left>,
}

/// Replaces every `old` in prose and in the labels of links, however the note at `file` spells it.
pub fn replace(file: &str, text: &str, old: &str, new: &str) -> Result<Replaced> {
    if old.is_empty() {
        bail!(Invalid, "`old` is empty; give the exact text to replace");
    }

    let matches = replacements(text, occurrences(text, old), new)?;
    Ok(replace_matches(file, text, matches))
}

/// Makes those of the `matches` that are in prose or in the labels of links.
pub fn replace_matches(file: &str, text: &str, mut matches: Vec<Edit>) -> Replaced {
    let mut left = Vec::new();

    // Most notes have no match, and need not be parsed.
    if !matches.is_empty() {
        let regions = Regions::of(text, &Note::parse(text));
        let prose = Prose::new(file, text, &regions);
        matches.retain(|edit| {
            let cause = prose.why_left(edit);
            left.extend(cause);
            cause.is_none()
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
        in_words: matches
            .iter()
            .filter(|(span, _)| cuts_word(text, span))
            .count(),
        left,
        text: splice(text, matches),
    }
}

/// A note, with the regions that limit a replacement.
struct Prose<'a> {
    file: &'a str,
    text: &'a str,
    fixed: [(Left, Spans); FIXED.len()],
    labels: Spans,
    indivisible: Spans,
    markers: Spans,
}

impl<'a> Prose<'a> {
    fn new(file: &'a str, text: &'a str, regions: &Regions) -> Prose<'a> {
        Prose {
            file,
            text,
            fixed: FIXED.map(|(cause, wanted)| (cause, regions.select(wanted))),
            labels: regions.select(&[Region::LinkLabel]),
            indivisible: regions.select(&INDIVISIBLE),
            markers: regions.select(&[Region::Marker]),
        }
    }

    fn why_left(&self, edit: &Edit) -> Option<Left> {
        let (span, new) = edit;
        if let Some((cause, _)) = self.fixed.iter().find(|(_, spans)| spans.overlaps(span)) {
            return Some(*cause);
        }
        if self.labels.overlaps(span) && has_link(new) {
            return Some(Left::Link);
        }
        if self.breaks_syntax(edit) {
            return Some(Left::Syntax);
        }

        let link = Link::parse_whole(new)?;
        if cuts_word(self.text, span) {
            return Some(Left::PartOfWord);
        }
        self.is_own_name(&link).then_some(Left::OwnNote)
    }

    fn breaks_syntax(&self, (span, new): &Edit) -> bool {
        let splits = |at: usize| self.indivisible.overlaps(&(at..at));
        // Whoever replaces `-` means the dashes in sentences, and not the bullets.
        let is_only_marker = self.markers.at(span.start) == Some(span);

        // After `!` a link would be an embed, and after `[` it would name another note.
        let (before, old) = self.text.split_at(span.start);
        let joins_bracket =
            new.starts_with('[') && !old.starts_with('[') && before.ends_with(['!', '[']);

        splits(span.start) || splits(span.end) || is_only_marker || joins_bracket
    }

    /// A link to one of the note's own headings or blocks still leads somewhere.
    fn is_own_name(&self, link: &Link) -> bool {
        let names = |file: &str| format!("/{}", path::key(path::without_md(file)));
        link.subpath.is_none() && names(self.file).ends_with(&names(&link.path))
    }
}

fn has_link(text: &str) -> bool {
    text.contains("[[") || !Note::parse_fragment(text).markup.links.is_empty()
}
