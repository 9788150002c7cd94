//! The note, and the heading in it, that a caller names as `Note` or `Note#Heading`.

use notes::links::Link;
use notes::path;
use notes::{Result, bail};

use crate::changes::find::{find_or_create, require_note};
use crate::changes::source::names_folder;
use crate::draft::Draft;
use crate::policy::Writable;
use crate::reading::Named;

pub(in crate::changes) struct Destination {
    pub note: Writable,
    pub heading: Option<String>,
}

impl Destination {
    /// A missing note is made. `#Heading` alone is a heading of `source`.
    pub fn find(draft: &mut Draft<'_>, source: &Writable, to: &str) -> Result<Destination> {
        let (name, heading) = split(draft, to.trim());
        let heading = heading.filter(|heading| !heading.trim().is_empty());
        if heading.as_ref().is_some_and(|it| it.starts_with('^')) {
            bail!(
                Invalid,
                "text cannot be moved into a block; give Note or Note#Heading"
            );
        }

        if names_folder(draft, &name) && !exists(draft, &name) {
            bail!(
                Invalid,
                "{name} is a folder; give a note in it, or write {name}.md for a new one"
            );
        }

        let note = if name.is_empty() && heading.is_some() {
            source.clone()
        } else {
            find_or_create(draft, &name)?
        };
        require_note(note.path())?;
        Ok(Destination { note, heading })
    }
}

fn exists(draft: &Draft<'_>, name: &str) -> bool {
    matches!(draft.names().look_up(name), Ok(Named::File(_)))
}

/// A file whose name has a `#` comes first.
fn split(draft: &Draft<'_>, to: &str) -> (String, Option<String>) {
    if to.starts_with("[[")
        && let Some(link) = Link::parse_whole(to)
    {
        let name = match link.path.as_str() {
            "" => String::new(),
            path => format!("[[{path}]]"),
        };
        return (name, link.subpath);
    }

    let names_only_a_file = path::without_md(to) != to || exists(draft, to);
    let mut hashes = to.match_indices('#').map(|(at, _)| at);
    let after_file = hashes.clone().find(|&at| exists(draft, &to[..at]));

    match after_file.or(hashes.next()) {
        Some(at) if !names_only_a_file => (to[..at].to_owned(), Some(to[at + 1..].to_owned())),
        _ => (to.to_owned(), None),
    }
}
