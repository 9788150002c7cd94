//! How queries follow headings and blocks, besides their links.

use notes::links::Retarget;
use notes::path;
use notes::text::listing;

use super::{Fate, has_word};
use crate::dataview::{Mention, MentionKind};

/// A query that has one of these may compare a heading's text.
const HEADING_WORDS: [&str; 4] = ["heading", "header", "section", "subpath"];

/// Headings or blocks that have new names or places.
pub struct Heading<'a> {
    /// How the links to them change.
    pub links: &'a dyn Retarget,
    /// What followed the `#` in those links, where that no longer leads to them.
    pub old_names: Vec<String>,
}

impl Heading<'_> {
    pub(super) fn old_name(&self) -> Option<String> {
        let names = self.old_names.iter().map(|name| format!("#{name}"));
        (!self.old_names.is_empty()).then(|| listing(names))
    }

    /// As in `meta(section).subpath = "Goals"`, which may be meant for other notes too.
    pub(super) fn in_dataview(&self, mention: &Mention) -> Fate {
        let is_old = |name: &String| path::key(name) == path::key(&mention.name);
        if mention.kind == MentionKind::Text && self.old_names.iter().any(is_old) {
            Fate::InDoubt
        } else {
            Fate::Stays
        }
    }

    pub(super) fn may_be_in(&self, code: &str) -> bool {
        let code = path::key(code);
        let is_about_headings = HEADING_WORDS.iter().any(|word| code.contains(word));

        self.old_names.iter().any(|name| {
            code.contains(&path::key(&format!("#{name}")))
                || (is_about_headings && has_word(&code, name))
        })
    }
}
