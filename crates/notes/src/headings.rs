//! The heading that a link or a caller names. A heading is given by its index in the note.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use crate::fold::fold;
use crate::parse::Note;
use crate::text::listing;
use crate::{Result, bail, path};

pub(crate) const MAX_LEVEL: usize = 6;

/// All that a link needs to know of a heading. There is one in memory for each in the vault.
#[derive(Clone, Copy)]
#[repr(C, packed)]
pub(crate) struct HeadingKey {
    title_hash: u64,
    level: u8,
}

/// The key of each heading, in order.
pub(crate) fn keys(text: &str, note: &Note) -> impl Iterator<Item = HeadingKey> {
    note.headings.iter().map(|heading| HeadingKey {
        title_hash: link_hash(heading.title(text)),
        level: heading.level as u8,
    })
}

/// The heading that each part of a link's subpath, such as `Parent#Child`, reaches.
pub fn follow(text: &str, note: &Note, subpath: &str) -> Option<Vec<usize>> {
    follow_keys(keys(text, note), subpath)
}

/// As [`follow`], among the [`keys`] of a note.
pub(crate) fn follow_keys(
    keys: impl Iterator<Item = HeadingKey>,
    subpath: &str,
) -> Option<Vec<usize>> {
    if subpath.starts_with('^') {
        return None;
    }

    let mut later = keys.enumerate();
    let mut parent_level = 0;
    let mut steps = Vec::new();
    for part in subpath_parts(subpath) {
        let wanted = link_hash(part);
        let mut below = later
            .by_ref()
            .take_while(|(_, key)| key.level > parent_level);
        let (index, key) = below.find(|(_, key)| key.title_hash == wanted)?;

        steps.push(index);
        parent_level = key.level;
    }
    Some(steps)
}

/// The headings that a link's subpath names, the outermost first.
pub(crate) fn subpath_parts(subpath: &str) -> impl Iterator<Item = &str> {
    subpath.split('#').filter(|part| !part.is_empty())
}

/// The form in which a link's subpath equals a heading: no case, no punctuation, single spaces.
pub(crate) fn link_key(heading: &str) -> String {
    let key = path::key(heading);
    Vec::from_iter(link_words(&key)).join(" ")
}

/// Equal where the [`link_key`]s are.
fn link_hash(heading: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    link_words(&path::key(heading)).for_each(|word| word.hash(&mut hasher));
    hasher.finish()
}

fn link_words(key: &str) -> impl Iterator<Item = &str> {
    let is_ignored = |c: char| c.is_ascii_punctuation() && !matches!(c, '\'' | '-' | '_');
    let words = key.split(move |c: char| c.is_whitespace() || is_ignored(c));
    words.filter(|word| !word.is_empty())
}

/// The headings at any depth under heading `index`.
pub(crate) fn subsections(note: &Note, index: usize) -> Range<usize> {
    let level = note.headings[index].level;
    let first = index + 1;
    let later = note.headings[first..].iter();

    first..first + later.take_while(|next| next.level > level).count()
}

/// The heading that heading `index` stands under.
pub(crate) fn parent(note: &Note, index: usize) -> Option<usize> {
    let level = note.headings[index].level;
    let earlier = &note.headings[..index];

    earlier.iter().rposition(|above| above.level < level)
}

/// The index of the heading that a caller names. `occurrence` picks among namesakes, from 1.
pub fn find(text: &str, note: &Note, name: &str, occurrence: Option<usize>) -> Result<usize> {
    let found = candidates(text, note, name);
    let count = found.len();
    if count == 0 {
        let titles = note.headings.iter().map(|heading| heading.title(text));
        let real = listing(titles.map(|title| format!("{title:?}")));
        bail!(
            NotFound,
            "there is no heading {name:?}; the note has {real}"
        );
    }

    match occurrence {
        None if count == 1 => Ok(found[0]),
        None => bail!(
            Ambiguous,
            "{count} headings are named {name:?}; give `occurrence` or Parent#Child"
        ),
        Some(nth) if (1..=count).contains(&nth) => Ok(found[nth - 1]),
        Some(nth) => bail!(
            NotFound,
            "{name:?} has no occurrence {nth}; give 1 to {count}"
        ),
    }
}

/// The headings that a caller's `name` can mean: those of that very name, or else those that it
/// reaches as a chain.
pub(crate) fn candidates(text: &str, note: &Note, name: &str) -> Vec<usize> {
    let all = 0..note.headings.len();
    let whole = named(text, note, all.clone(), name);
    if !whole.is_empty() || !is_chain(name) {
        return whole;
    }

    let mut parts = chain_parts(name);
    let mut found = named(text, note, all, parts.next().unwrap_or(name));
    for part in parts {
        let mut children = Vec::new();
        for parent in found {
            children.extend(named(text, note, subsections(note, parent), part));
        }
        children.sort_unstable();
        children.dedup();
        found = children;
    }
    found
}

/// The headings in `scope` that are `Title` or `## Title`. An exact spelling wins over a folded one.
fn named(text: &str, note: &Note, scope: Range<usize>, name: &str) -> Vec<usize> {
    let (level, wanted) = split_level(name);
    let title = |index: usize| note.headings[index].title(text);
    let at_level =
        scope.filter(|&index| level.is_none() || level == Some(note.headings[index].level));

    let exact: Vec<usize> = at_level
        .clone()
        .filter(|&index| title(index) == wanted)
        .collect();
    if !exact.is_empty() {
        return exact;
    }

    let folded = fold(wanted);
    at_level
        .filter(|&index| fold(title(index)) == folded)
        .collect()
}

/// Splits `## Title` into its level and its text.
pub(crate) fn split_level(name: &str) -> (Option<usize>, &str) {
    let name = name.trim();
    let title = name.trim_start_matches('#');
    let level = name.len() - title.len();

    if (1..=MAX_LEVEL).contains(&level) && title.starts_with(' ') {
        (Some(level), title.trim())
    } else {
        (None, name)
    }
}

/// Whether `name` can be read as `Parent#Child` or `#Title`, unlike `C#` and `Issue #42`.
pub(crate) fn is_chain(name: &str) -> bool {
    chain_parts(name).all(|part| !part.is_empty() && part.trim() == part)
}

fn chain_parts(name: &str) -> impl Iterator<Item = &str> {
    name.trim().trim_start_matches('#').split('#')
}
