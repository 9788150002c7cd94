//! Names that pick a part of a file: `Note#Heading`, `Note#^block` and `Paper.pdf#page=2`.

use notes::edit::{block, section};
use notes::links::Link;
use notes::parse::Note;
use notes::{Code, Result};

use super::reader::Reader;
use crate::policy::Readable;

/// The part of a file that a name picks.
#[derive(Clone, Debug, PartialEq)]
pub enum Fragment {
    /// A heading's text, or `Parent#Child`.
    Heading(String),
    /// A block's id.
    Block(String),
    /// A page of a PDF, from 1.
    Page(u32),
}

impl Reader<'_> {
    /// The file that `name` means, and the part after its `#`. A file whose name has a `#` comes first.
    pub fn find_part(&self, name: &str) -> Result<(Readable, Option<Fragment>)> {
        if let Some(link) = Link::parse_whole(name.trim().trim_start_matches('!')) {
            return Ok((
                self.find(name)?,
                link.subpath.as_deref().and_then(Fragment::parse),
            ));
        }

        let mut outcome = self.find(name).map(|file| (file, None));
        for (at, _) in name.rmatch_indices('#').take(MAX_SPLITS) {
            if !outcome
                .as_ref()
                .is_err_and(|cause| matches!(cause.code, Code::NotFound | Code::Invalid))
            {
                break;
            }
            outcome = self
                .find(&name[..at])
                .map(|file| (file, Fragment::parse(&name[at + 1..])));
        }
        outcome
    }
}

/// A heading has at most five above it, and each try that fails looks through the whole vault.
const MAX_SPLITS: usize = 8;

impl Fragment {
    /// The heading or block that a link names after its `#`.
    pub fn parse(subpath: &str) -> Option<Fragment> {
        if let Some(page) = subpath
            .strip_prefix("page=")
            .and_then(|rest| rest.split('&').next()?.parse().ok())
        {
            return Some(Fragment::Page(page));
        }

        match subpath.strip_prefix('^') {
            Some(id) => Some(Fragment::Block(id.to_owned())),
            None if subpath.trim().is_empty() => None,
            None => Some(Fragment::Heading(subpath.to_owned())),
        }
    }

    /// This part of a note. As in a link, the first of several equal headings is meant.
    pub fn of<'a>(&self, text: &'a str) -> Result<&'a str> {
        let note = Note::parse(text);
        let heading = match self {
            Fragment::Block(id) => return Ok(&text[block::find(text, &note, id)?.content.clone()]),
            Fragment::Heading(heading) => heading.clone(),
            Fragment::Page(page) => format!("page={page}"),
        };

        let index = section::find(text, &note, &heading, Some(1))?;
        Ok(&text[section::body(text, &note, index)])
    }
}
