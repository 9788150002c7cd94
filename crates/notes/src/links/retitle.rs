//! How links follow the headings of notes that were edited.

use std::collections::{HashMap, HashSet};

use super::parts::{Fate, Parsed, fate, may_displace};
use super::resolve::Resolver;
use super::rewrite::{Retarget, Spelling};
use crate::link::Link;
use crate::parse::{Frontmatter, Note};
use crate::text::without_bom;
use crate::{Result, bail, headings};

/// The characters of a heading that would end a link to it, or split it.
const UNLINKABLE: [char; 8] = ['#', '|', '^', '\\', '[', ']', '\r', '\n'];

/// Any number of notes whose headings have changed.
pub struct Retitles<'a> {
    /// The vault's files.
    pub files: &'a Resolver,
    /// The changes, by the note's path.
    pub notes: HashMap<&'a str, Retitled<'a>>,
}

impl Retarget for Retitles<'_> {
    fn retarget(&self, source: &str, link: &Link) -> Result<Spelling> {
        if let Some(subpath) = &link.subpath
            && let Some(target) = self.files.resolve(&link.path, source)
            && let Some(change) = self.notes.get(target)
            && !(source == target && change.has_new_link_to(subpath))
            && let Some(new) = change.new_subpath(subpath)?
        {
            return Ok(Spelling::New {
                path: None,
                subpath: Some(new),
            });
        }
        Ok(Spelling::Same)
    }
}

/// One note before and after an edit.
pub struct Retitled<'a> {
    before: Outline<'a>,
    after: Outline<'a>,
    pairing: Pairing,
}

/// How the headings before the edit are matched with those after it.
#[derive(Clone, Copy, PartialEq)]
enum Pairing {
    /// The edit kept every heading in its place.
    ByPlace,
    /// The edit may have added, removed or moved any, so each is known by the text under it.
    ByText,
}

impl<'a> Retitled<'a> {
    /// After an edit that only changes words. `None` if no heading's text changed, or if the number
    /// of headings did.
    pub fn in_place(before: &'a str, after: &'a str) -> Option<Retitled<'a>> {
        if !may_change_heading(before, after) {
            return None;
        }
        let change = Retitled::new(before, after, Pairing::ByPlace);

        let count = change.before.note.headings.len();
        let is_kept_in_place = count == change.after.note.headings.len();
        (is_kept_in_place && (0..count).any(|index| change.is_renamed(index))).then_some(change)
    }

    /// After any edit. `None` unless it may have put a heading above its namesake.
    pub fn displaced(before: &'a str, after: &'a str) -> Option<Retitled<'a>> {
        if !may_repeat_heading(after) {
            return None;
        }

        let change = Retitled::new(before, after, Pairing::ByText);
        may_displace(change.before.parsed(), change.after.parsed()).then_some(change)
    }

    fn new(before: &'a str, after: &'a str, pairing: Pairing) -> Retitled<'a> {
        Retitled {
            before: Outline::new(before),
            after: Outline::new(after),
            pairing,
        }
    }

    /// The titles that headings had before they were renamed.
    pub fn old_titles(&self) -> impl Iterator<Item = &str> {
        let all = 0..self.before.note.headings.len();
        let renamed =
            all.filter(|&index| self.pairing == Pairing::ByPlace && self.is_renamed(index));
        renamed.map(|index| self.before.title(index))
    }

    /// Whether the edit added a link to `subpath`. Such a link is most likely meant for a heading
    /// that was added with it.
    fn has_new_link_to(&self, subpath: &str) -> bool {
        let count = |outline: &Outline<'_>| {
            let links = outline.note.links.iter();
            links
                .filter(|link| link.subpath.as_deref() == Some(subpath))
                .count()
        };
        self.pairing == Pairing::ByText && count(&self.after) > count(&self.before)
    }

    fn is_renamed(&self, index: usize) -> bool {
        self.before.title(index) != self.after.title(index)
    }

    /// `None` if the link can stay.
    fn new_subpath(&self, subpath: &str) -> Result<Option<String>> {
        if self.pairing == Pairing::ByText {
            return match fate(self.before.parsed(), self.after.parsed(), subpath) {
                Fate::Displaced { heading: Some(own) } => {
                    self.after.shortest_subpath(own).map(Some)
                }
                _ => Ok(None),
            };
        }

        let steps = self.before.follow(subpath);
        let Some(&target) = steps.last() else {
            return Ok(None);
        };

        let names_renamed = steps.iter().any(|&step| self.is_renamed(step));
        if !names_renamed && self.after.reaches(subpath, target) {
            return Ok(None);
        }

        let renamed = self.with_new_titles(subpath, &steps);
        if self.after.reaches(&renamed, target) {
            return Ok(Some(renamed));
        }
        self.after.shortest_subpath(target).map(Some)
    }

    /// `subpath`, whose parts reached the headings `steps`, with each renamed part replaced.
    fn with_new_titles(&self, subpath: &str, steps: &[usize]) -> String {
        let mut parts = Vec::new();
        for (written, &step) in headings::subpath_parts(subpath).zip(steps) {
            if self.is_renamed(step) {
                parts.push(self.after.linkable_title(step));
            } else {
                parts.push(written.to_owned());
            }
        }
        parts.join("#")
    }
}

/// Most notes have no two lines that could be equal headings, and this saves parsing them.
fn may_repeat_heading(text: &str) -> bool {
    let mut seen = HashSet::new();
    let mut lines = without_bom(text).lines().map(str::trim);
    let is_repeated = |line: &str| line.starts_with('#') && !seen.insert(headings::link_key(line));

    lines.any(is_repeated) || has_underline(text)
}

/// Whether any line of the body could make a heading of the text above it.
fn has_underline(text: &str) -> bool {
    let body = &text[Frontmatter::locate(text).body_start..];
    let pairs = body.lines().zip(body.lines().skip(1));

    pairs
        .map(|(above, line)| (above.trim(), line.trim()))
        .any(|(above, marks)| {
            !above.is_empty() && !marks.is_empty() && marks.chars().all(|c| c == '=' || c == '-')
        })
}

/// Whether an edit that only changes words may have changed a heading.
fn may_change_heading(before: &str, after: &str) -> bool {
    let with_hash = |text| {
        let lines = without_bom(text).lines();
        lines.filter(|line| line.trim_start_matches(' ').starts_with('#'))
    };
    !with_hash(before).eq(with_hash(after)) || has_underline(after)
}

/// The headings of a note on one side of the edit.
pub(crate) struct Outline<'a> {
    text: &'a str,
    pub note: Note,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Outline<'a> {
        let note = Note::parse(text);
        Outline { text, note }
    }

    fn parsed(&self) -> Parsed<'_> {
        Parsed {
            text: self.text,
            note: &self.note,
        }
    }

    fn title(&self, index: usize) -> &str {
        self.note.headings[index].title(self.text)
    }

    /// The title as a link can hold it.
    pub fn linkable_title(&self, index: usize) -> String {
        let spaced = self
            .title(index)
            .replace(UNLINKABLE, " ")
            .replace("%%", " ");
        let words: Vec<&str> = spaced.split(' ').filter(|word| !word.is_empty()).collect();
        words.join(" ")
    }

    /// The heading that each part of `subpath` reaches, or none if a part reaches nothing.
    pub fn follow(&self, subpath: &str) -> Vec<usize> {
        headings::follow(self.text, &self.note, subpath).unwrap_or_default()
    }

    pub fn reaches(&self, subpath: &str, target: usize) -> bool {
        self.follow(subpath).last() == Some(&target)
    }

    /// The title of `target`, with as many parents as keep a namesake above from capturing it.
    pub fn shortest_subpath(&self, target: usize) -> Result<String> {
        let mut subpath = self.linkable_title(target);
        let mut outermost = target;

        while !self.reaches(&subpath, target) {
            let Some(parent) = headings::parent(&self.note, outermost) else {
                bail!(
                    Invalid,
                    "links could no longer tell {:?} from another heading of that name; choose another name, or put it below",
                    self.title(target)
                );
            };
            subpath = format!("{}#{subpath}", self.linkable_title(parent));
            outermost = parent;
        }
        Ok(subpath)
    }
}
