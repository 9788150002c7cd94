//! How queries follow a moved file or folder, besides their links.

use notes::links::{Move, Retarget};
use notes::path;

use super::{Fate, has_word};
use crate::bases::{self, Followed};
use crate::dataview::{Mention, MentionKind};

/// A move, with the facts about the vault's other paths that decide how a query is rewritten.
pub struct MovedPath<'a> {
    /// The old and the new path.
    pub moved: &'a Move<'a>,
    /// How links are rewritten. For a merge, that differs from a plain move.
    pub links: &'a dyn Retarget,
    /// Whether a folder has the moved note's name. `FROM "Name"` then means the folder.
    pub is_shadowed: bool,
    /// The same, for its new name.
    pub will_be_shadowed: bool,
    /// Whether another path starts as the old one does, as `Books` does beside `Book`.
    pub has_longer_namesake: bool,
    /// Whether a text is in the path of a note that has not moved, in any case.
    pub is_in_other_path: Box<dyn Fn(&str) -> bool + Sync + 'a>,
}

impl MovedPath<'_> {
    pub(super) fn in_base(&self, yaml: &str) -> Followed {
        let mut followed = bases::follow_move(yaml, self.moved.from, self.moved.to);

        // A rewritten `startsWith` prefix no longer matches the longer path that it also matched.
        if self.has_longer_namesake && followed.text != yaml && yaml.contains("startsWith") {
            followed.may_name_old = true;
        }
        followed
    }

    pub(super) fn in_dataview(&self, mention: &Mention) -> Fate {
        let new = match mention.kind {
            MentionKind::Path | MentionKind::Csv => self.new_source(&mention.name),
            _ => None,
        };
        let may_be_path = matches!(mention.kind, MentionKind::Text | MentionKind::Csv);

        match new {
            Some(new) => Fate::Becomes(new),
            None if may_be_path && self.may_be_in(&mention.name) => Fate::InDoubt,
            None => Fate::Stays,
        }
    }

    pub(super) fn may_be_in(&self, code: &str) -> bool {
        let from = path::without_md(self.moved.from);
        let keeps_name = path::name(from) == path::name(path::without_md(self.moved.to));

        // `dv.view("a/b")` runs `a/b.js` or `a/b/view.js`, and `tp.user.b` a `b.js`.
        let script = from.strip_suffix("/view.js").or(from.strip_suffix(".js"));
        match script {
            Some(script) => has_word(code, path::name(script)),
            None => has_word(code, if keeps_name { from } else { path::name(from) }),
        }
    }

    /// What `FROM "written"` must say now. A note may be named without its `.md`.
    fn new_source(&self, written: &str) -> Option<String> {
        let Move { from, to, .. } = self.moved;
        let names_note = path::key(&format!("{written}.md")) == path::key(from);

        if names_note && !self.is_shadowed {
            let source = if self.will_be_shadowed {
                to
            } else {
                path::without_md(to)
            };
            return Some(source.to_owned());
        }
        self.moved.new_exact_path(written)
    }
}
