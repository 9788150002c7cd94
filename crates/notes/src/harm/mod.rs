//! Edits that look harmless and are not. Each file of a plan is judged here, before against after,
//! whichever tool made the change.
//!
//! A file that was already broken may stay so. Only what an edit makes worse is refused.

mod data;
mod nested_links;
mod plugins;
mod swallowed;

use std::cell::OnceCell;

use crate::parse::{Frontmatter, Note};
use crate::path::Kind;
use crate::{Result, bail};

/// One text of a file, which is parsed when a check first needs that.
pub struct Version<'a> {
    /// With LF or CRLF.
    pub text: &'a str,
    note: OnceCell<Note>,
}

impl<'a> Version<'a> {
    /// Parses nothing yet.
    pub fn new(text: &'a str) -> Version<'a> {
        Version {
            text,
            note: OnceCell::new(),
        }
    }

    /// The text, read as a note.
    pub fn note(&self) -> &Note {
        self.note.get_or_init(|| Note::parse(self.text))
    }

    /// The same, to keep.
    pub fn into_note(self) -> Note {
        let text = self.text;
        self.note.into_inner().unwrap_or_else(|| Note::parse(text))
    }

    fn body(&self) -> &'a str {
        &self.text[Frontmatter::locate(self.text).body_start..]
    }
}

/// A file on either side of a plan.
pub struct Edited<'a> {
    /// Its path after the plan.
    pub path: &'a str,
    /// Empty if the plan makes the file.
    pub old: Version<'a>,
    /// What the plan leaves.
    pub new: Version<'a>,
    /// Whether the plan makes the file.
    pub is_new: bool,
}

impl<'a> Edited<'a> {
    /// `old` is `None` for a file that the plan makes.
    pub fn new(path: &'a str, old: Option<&'a str>, new: &'a str) -> Edited<'a> {
        Edited {
            path,
            old: Version::new(old.unwrap_or_default()),
            new: Version::new(new),
            is_new: old.is_none(),
        }
    }

    /// Refuses an edit that damages the file. A new file that starts out broken only gets a remark.
    pub fn check(&self) -> Result<Option<String>> {
        self.check_no_nul()?;
        data::check_still_parses(self)?;
        let remark = data::check_yaml(self)?;
        if Kind::of(self.path) != Kind::Note {
            return Ok(remark);
        }

        data::check_frontmatter(self)?;
        plugins::check_nothing_is_dropped(self)?;
        if self.old.body() != self.new.body() {
            nested_links::check(self)?;
            swallowed::check(self)?;
        }
        Ok(remark)
    }

    fn check_no_nul(&self) -> Result<()> {
        let nuls = |text: &str| memchr::memchr_iter(0, text.as_bytes()).count();
        if nuls(self.new.text) > nuls(self.old.text) {
            bail!(
                Invalid,
                "this would write a NUL character into {}, so that programs take it for binary; leave it out",
                self.path
            );
        }
        Ok(())
    }
}
