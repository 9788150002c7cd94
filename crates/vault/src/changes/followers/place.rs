//! How queries follow a moved file or folder.

use notes::links::Move;
use notes::path::{self, Kind, VaultPath};
use query::bases::{self, Followed};
use query::dataview::{Mention, MentionKind};

use super::{Fate, Renamed, has_word};
use crate::draft::Draft;

/// A move that has been planned.
pub(in crate::changes) struct MovedPlace<'a> {
    moved: &'a Move<'a>,
    /// Whether a folder has the moved note's name. `FROM "Name"` then means the folder.
    is_shadowed: bool,
    /// The same, for its new name.
    will_be_shadowed: bool,
    /// Whether another path starts as the old one does, as `Books` does beside `Book`.
    has_longer_namesake: bool,
}

impl Renamed for MovedPlace<'_> {
    fn old_name(&self) -> String {
        self.moved.from.to_owned()
    }

    fn in_base(&self, file: &VaultPath, yaml: &str) -> Followed {
        let mut followed = bases::follow_move(yaml, self.moved.from, self.moved.to);

        // A prefix that has followed the move no longer fits the other path.
        if self.has_longer_namesake && followed.text != yaml && yaml.contains("startsWith") {
            followed.may_name_old = true;
        }

        // The links of a base that is a file have been mended with all other links.
        if file.kind() != Kind::Base {
            let as_file = format!("{}.base", self.old_path_of(file));
            match self.moved.relink(&as_file, &followed.text) {
                Ok(relinked) => followed.text = relinked.text,
                Err(_) => followed.may_name_old = true,
            }
        }
        followed
    }

    fn in_dataview(&self, file: &VaultPath, mention: &Mention) -> Fate {
        let new = match mention.kind {
            MentionKind::Path | MentionKind::Csv => self.new_source(&mention.name),
            MentionKind::Link => self.moved.new_link(&self.old_path_of(file), &mention.name),
            _ => None,
        };
        let may_be_path = matches!(mention.kind, MentionKind::Text | MentionKind::Csv);

        match new {
            Some(new) => Fate::Becomes(new),
            None if may_be_path && self.may_be_in(&mention.name) => Fate::InDoubt,
            None => Fate::Stays,
        }
    }

    fn may_be_in(&self, code: &str) -> bool {
        let from = path::without_md(self.moved.from);
        let keeps_name = path::name(from) == path::name(path::without_md(self.moved.to));

        has_word(code, if keeps_name { from } else { path::name(from) })
    }
}

impl<'a> MovedPlace<'a> {
    pub fn new(draft: &Draft<'_>, moved: &'a Move<'a>) -> MovedPlace<'a> {
        let names_folder = |note: &str| {
            let namesake = VaultPath::from_listing(path::without_md(note));
            namesake.is_ok_and(|folder| !draft.overlay().files_in(&folder).is_empty())
        };

        MovedPlace {
            moved,
            is_shadowed: names_folder(moved.from),
            will_be_shadowed: names_folder(moved.to),
            has_longer_namesake: has_longer_namesake(draft, moved.from),
        }
    }

    fn old_path_of(&self, file: &VaultPath) -> String {
        path::moved(file, self.moved.to, self.moved.from)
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

fn has_longer_namesake(draft: &Draft<'_>, place: &str) -> bool {
    let files = draft.overlay().on_disk().files();
    let first = files.partition_point(|entry| entry.path.as_str() < place);

    let paths = files[first..].iter().map(|entry| &entry.path);
    paths
        .take_while(|other| other.starts_with(place))
        .any(|other| !path::is_within(other, place) && !draft.reader.policy.is_hidden(other))
}
