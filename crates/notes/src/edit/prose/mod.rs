//! Replacing text only where a reader sees it as words, so that nothing stops working.

mod syntax;
#[cfg(test)]
mod tests;

use super::body::{occurrences, replace_spans};
use crate::{Result, bail};
use syntax::Syntax;

/// A note after a replacement in its prose.
pub struct Replaced {
    /// The whole new text.
    pub text: String,
    /// How many matches were replaced.
    pub replaced: usize,
    /// How many were left, since they are not prose.
    pub left: usize,
}

/// Replaces every `old` in prose and in the labels of links, whichever line endings it uses.
///
/// A match is left if any of it lies in a link's target, a URL, code, maths, a tag, a block id, a
/// footnote's name, an HTML tag, a template's code, the properties or a plugin's data.
pub fn replace(text: &str, old: &str, new: &str) -> Result<Replaced> {
    if old.is_empty() {
        bail!(Invalid, "`old` is empty; give the exact text to replace");
    }

    let mut found = occurrences(text, old);
    let total = found.len();

    // Most notes have no match, and need not be parsed.
    if total > 0 {
        let syntax = Syntax::of(text);
        found.retain(|span| !syntax.is_touched_by(span));
    }

    let replaced = found.len();
    Ok(Replaced {
        text: replace_spans(text, found, new)?,
        replaced,
        left: total - replaced,
    })
}
