//! Links as values.

use std::sync::Arc;

use notes::fields::is_name_char;
use notes::path;

/// What part of a file a link points at. Links to one file sort in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Block,
    File,
    Header,
}

/// What a link says.
#[derive(Clone, Copy)]
pub struct Parts<'a> {
    pub path: &'a str,
    pub kind: Kind,
    /// The heading or block id; empty for a whole file.
    pub subpath: &'a str,
    /// Empty if the link has none.
    pub display: &'a str,
    pub embed: bool,
}

impl<'a> Parts<'a> {
    pub fn file(path: &'a str) -> Parts<'a> {
        Parts {
            path,
            kind: Kind::File,
            subpath: "",
            display: "",
            embed: false,
        }
    }

    /// The text that a reader sees.
    pub fn shown(&self) -> String {
        let name = path::without_md(path::name(self.path));

        if !self.display.is_empty() {
            self.display.to_owned()
        } else if self.kind == Kind::File {
            name.to_owned()
        } else {
            format!("{name} > {}", self.subpath)
        }
    }

    pub fn wikilink(&self) -> String {
        let bang = if self.embed { "!" } else { "" };
        let pipe = if self.display.is_empty() { "" } else { "|" };
        let hash = match self.kind {
            Kind::Block => "#^",
            Kind::File => "",
            Kind::Header => "#",
        };

        format!(
            "{bang}[[{}{hash}{}{pipe}{}]]",
            self.path, self.subpath, self.display
        )
    }
}

/// [`Parts`] in one allocation, since every link of a vault may be kept.
#[derive(Debug)]
pub struct PackedLink {
    text: Box<str>,
    path_end: usize,
    subpath_end: usize,
    kind: Kind,
    embed: bool,
}

impl PackedLink {
    pub fn new(parts: Parts<'_>) -> PackedLink {
        PackedLink {
            text: [parts.path, parts.subpath, parts.display].concat().into(),
            path_end: parts.path.len(),
            subpath_end: parts.path.len() + parts.subpath.len(),
            kind: parts.kind,
            embed: parts.embed,
        }
    }

    /// A link that Obsidian has found in a note.
    pub fn in_note(link: &notes::links::Link) -> PackedLink {
        let target = link.target();
        let display = match &link.label {
            Some(label) => label.clone(),
            None => target.trim_start_matches('#').replace('#', " > "),
        };

        PackedLink {
            embed: link.embed,
            ..PackedLink::split(&target, &display)
        }
    }

    /// `[[path#heading|display]]` or an embed.
    pub fn scan(rest: &mut &str) -> Option<PackedLink> {
        let embed = rest.starts_with('!');
        let opened = rest[usize::from(embed)..].strip_prefix("[[")?;
        let (inside, after) = opened.split_at(opened.find(['[', ']'])?);
        *rest = after.strip_prefix("]]")?;

        let (target, display) = inside.split_once('|').unwrap_or((inside, ""));
        // In a table the pipe is escaped.
        let target = target.trim_end_matches('\\');

        Some(PackedLink {
            embed,
            ..PackedLink::split(target, display)
        })
    }

    fn split(target: &str, display: &str) -> PackedLink {
        let mut parts = Parts {
            display,
            ..Parts::file(target)
        };
        let heading;

        if let Some((path, id)) = target.split_once("#^") {
            parts.path = path;
            parts.kind = Kind::Block;
            parts.subpath = id;
        } else if let Some((path, written)) = target.split_once('#') {
            heading = plain_heading(written);
            parts.path = path;
            parts.kind = Kind::Header;
            parts.subpath = &heading;
        }
        PackedLink::new(parts)
    }

    pub fn parts(&self) -> Parts<'_> {
        Parts {
            path: &self.text[..self.path_end],
            kind: self.kind,
            subpath: &self.text[self.path_end..self.subpath_end],
            display: &self.text[self.subpath_end..],
            embed: self.embed,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<PackedLink>() + self.text.len()
    }
}

/// A heading as a link names it, with a space for each run of punctuation.
pub fn plain_heading(heading: &str) -> String {
    let words = heading.split(|c| !is_name_char(c));

    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// Where a link's path is resolved from. That waits until the path is needed, since most never are.
#[derive(Clone, Copy)]
pub enum Origin {
    /// From the query's note. The link itself keeps the path as it was typed.
    Query,
    /// From the note with this index. The link has the full path.
    Note(usize),
    /// It has been resolved already.
    Resolved,
}

#[derive(Clone)]
pub struct Link {
    pub target: Arc<PackedLink>,
    pub origin: Origin,
}

impl Link {
    pub fn new(parts: Parts<'_>, origin: Origin) -> Link {
        Link {
            target: Arc::new(PackedLink::new(parts)),
            origin,
        }
    }
}
