//! What a walk meets besides files and folders.

use std::collections::BTreeMap;
use std::path::PathBuf;

use notes::path::{self, Kind, VaultPath};

use crate::files::FolderLink;

#[derive(Clone, PartialEq)]
pub(super) enum Oddity {
    /// A symlink to this folder outside the vault, which the owner allows.
    FollowedLink(PathBuf),
    /// A symlink behind which Obsidian may see notes that we must not.
    SkippedLink,
    /// A folder that could not be listed, or a file that could not be looked at, with the cause.
    Unlisted(String),
    /// This many files that have no vault path of their own. They are listed under the nearest one.
    Misnamed(Misnaming, usize),
}

/// Why no path reaches a file.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Misnaming {
    /// Its path is given with U+FFFD for the bytes that could not be decoded.
    NotUtf8,
    /// Its path reaches another file, whose name differs only in normal form.
    Twin,
}

impl Misnaming {
    fn cause(self) -> &'static str {
        match self {
            Misnaming::NotUtf8 => {
                "its name or its folder's is not UTF-8; rename it in a file manager"
            }
            Misnaming::Twin => {
                "a second file has this name in another Unicode form, and cannot be reached; \
                 rename one of the two in a file manager"
            }
        }
    }
}

/// By path. That of the vault's root is empty.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Oddities(BTreeMap<String, Oddity>);

impl Oddities {
    pub(super) fn add(&mut self, path: &str, oddity: Oddity) {
        let total = match (self.0.get(path), oddity) {
            (Some(Oddity::Misnamed(_, known)), Oddity::Misnamed(cause, more)) => {
                Oddity::Misnamed(cause, known + more)
            }
            (_, oddity) => oddity,
        };
        self.0.insert(path.to_owned(), total);
    }

    pub(super) fn extend(&mut self, more: Oddities) {
        for (path, oddity) in more.0 {
            self.add(&path, oddity);
        }
    }

    /// Those whose paths `is_wanted` accepts.
    pub(super) fn only(&self, is_wanted: impl Fn(&str) -> bool) -> Oddities {
        let mut wanted = self.clone();
        wanted.0.retain(|path, _| is_wanted(path));
        wanted
    }

    /// Whether a file at or below `path` has a twin.
    pub(super) fn has_twin_within(&self, path: &str) -> bool {
        let mut within = self.0.iter().filter(|(odd, _)| path::is_within(odd, path));
        within.any(|(_, oddity)| matches!(oddity, Oddity::Misnamed(Misnaming::Twin, _)))
    }

    /// How many notes and canvases are missing from the index, at paths that `is_wanted` accepts.
    /// A folder that could not be listed counts as one.
    pub fn missing_pages(&self, is_wanted: impl Fn(&str) -> bool) -> usize {
        let counts = self.0.iter().map(|(path, oddity)| match oddity {
            Oddity::Misnamed(_, count) if Kind::of(path).is_page() && is_wanted(path) => *count,
            Oddity::Unlisted(_) if !path::is_media(path) && is_wanted(path) => 1,
            _ => 0,
        });
        counts.sum()
    }

    pub(super) fn forget_within(&mut self, folder: &VaultPath) {
        self.0.retain(|path, _| !path::is_within(path, folder));
    }

    /// Whether `path` lies behind a symlink, or where the walk could not look.
    pub fn covers(&self, path: &str) -> bool {
        let is_odd = |place: &str| {
            let oddity = self.0.get(place);
            oddity.is_some_and(|it| !matches!(it, Oddity::Misnamed(..)))
        };
        !self.0.is_empty() && path::ancestors(path).chain([""]).any(is_odd)
    }

    pub fn has_skipped_link(&self) -> bool {
        self.0.values().any(|oddity| *oddity == Oddity::SkippedLink)
    }

    pub fn followed_links(&self) -> Vec<FolderLink> {
        let link = |(path, oddity): (&String, &Oddity)| match oddity {
            Oddity::FollowedLink(target) => Some(FolderLink {
                path: VaultPath::from_listing(path).ok()?,
                target: target.clone(),
            }),
            _ => None,
        };
        self.0.iter().filter_map(link).collect()
    }

    /// The paths whose files are missing from the index, each with the cause.
    pub fn unlisted(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|(path, oddity)| match oddity {
            Oddity::Unlisted(cause) => Some((path.as_str(), cause.as_str())),
            Oddity::Misnamed(misnaming, _) if Kind::of(path) != Kind::Attachment => {
                Some((path.as_str(), misnaming.cause()))
            }
            _ => None,
        })
    }
}
