//! How links follow a moved file or folder, in the style that each was written.

use super::resolve::{Resolver, is_relative};
use super::rewrite::{Retarget, Spelling};
use crate::link::{Link, Style};
use crate::{Result, path};

/// A file or folder changing its path, with the vault's files before and after.
///
/// A new file is modelled as a move from and to its own path, since it too can capture the links to
/// another file of its name.
pub struct Move<'a> {
    /// The old path.
    pub from: &'a str,
    /// The new path.
    pub to: &'a str,
    /// The vault's files before the move.
    pub before: &'a Resolver,
    /// The vault's files after it.
    pub after: &'a Resolver,
    /// Whether a file's path must not be written into a link.
    pub is_secret: &'a (dyn Fn(&str) -> bool + Sync),
}

/// A file's path before and after the move. For most files the two are the same.
#[derive(Clone, Copy)]
pub(crate) struct PathChange<'a> {
    pub old: &'a str,
    pub new: &'a str,
}

impl Retarget for Move<'_> {
    fn retarget(&self, source: &str, link: &Link) -> Result<Spelling> {
        let source = PathChange {
            old: &path::moved(source, self.to, self.from),
            new: source,
        };
        let Some(path) = self.new_path(link, source) else {
            return Ok(Spelling::Same);
        };

        let old_target = self.before.resolve(&link.path, source.old);
        if old_target.is_some_and(self.is_secret) {
            return Ok(Spelling::Withheld);
        }
        Ok(Spelling::New {
            path: Some(path),
            subpath: None,
        })
    }
}

/// Points the links to a missing file at one that exists. No file moves.
pub struct Redirected<'a>(pub &'a Move<'a>);

impl Retarget for Redirected<'_> {
    fn retarget(&self, source: &str, link: &Link) -> Result<Spelling> {
        let Redirected(moved) = self;
        if moved.before.resolve(&link.path, source) != Some(moved.from) {
            return Ok(Spelling::Same);
        }

        Ok(match moved.after.resolve(&link.path, source) {
            // The link reaches a hidden file, and only looks broken to the caller.
            Some(namesake) if (moved.is_secret)(namesake) => Spelling::Withheld,
            Some(_) => Spelling::Same,
            None => Spelling::New {
                path: moved.new_path(
                    link,
                    PathChange {
                        old: source,
                        new: source,
                    },
                ),
                subpath: None,
            },
        })
    }
}

impl Move<'_> {
    /// Whether Obsidian may now resolve `link`, in a file that has not moved, to the file at `to`.
    pub fn may_catch(&self, source: &str, link: &Link) -> bool {
        let Some(old_target) = self.before.resolve(&link.path, source) else {
            return false;
        };

        // Resolve between just these two files, so that any tie is with the new one.
        let pair = Resolver::new([old_target, self.to].map(Into::into));
        link.style != Style::ExactPath
            && pair.resolve_surely(&link.path, source) != Some(old_target)
    }

    /// `None` if the link can stay.
    pub(crate) fn new_path(&self, link: &Link, source: PathChange<'_>) -> Option<String> {
        match link.style {
            Style::ExactPath => self
                .new_exact_path(&link.path)
                .filter(|new| *new != link.path),
            _ => self.new_link_path(&link.path, source),
        }
    }

    fn new_link_path(&self, written: &str, source: PathChange<'_>) -> Option<String> {
        let old_target = self.before.resolve(written, source.old)?;
        let target = PathChange {
            old: old_target,
            new: &path::moved(old_target, self.from, self.to),
        };
        if self.is_untouched(written, source, target) || self.still_fits(written, source, target) {
            return None;
        }

        let new = self.respell(written, source, target);
        if new == written { None } else { Some(new) }
    }

    /// Where a path from the root, in any case, leads after the move. `None` if it is not moved.
    pub fn new_exact_path(&self, written: &str) -> Option<String> {
        let depth = self.from.split('/').count();
        let slash = written.match_indices('/').nth(depth - 1);
        let (head, rest) = written.split_at(slash.map_or(written.len(), |(at, _)| at));

        if self.from == self.to || path::key(head) != path::key(self.from) {
            return None;
        }
        Some(format!("{}{rest}", self.to))
    }

    /// Whether the move has nothing to do with the link, which then stays even if it is ambiguous.
    fn is_untouched(&self, written: &str, source: PathChange<'_>, target: PathChange<'_>) -> bool {
        // A moved file of the same name may now be just as near as the target.
        let is_newly_tied = || {
            self.before.resolve_surely(written, source.old).is_some()
                && !self.reaches(written, source, target)
        };

        target.old == target.new
            && source.old == source.new
            && self.before.namesakes(written).len() == self.after.namesakes(written).len()
            && self.after.resolve(written, source.old) == Some(target.new)
            && !is_newly_tied()
    }

    /// Whether the link can stay as it is. After a change of case alone it would still resolve, but
    /// is rewritten to show the new spelling.
    fn still_fits(&self, written: &str, source: PathChange<'_>, target: PathChange<'_>) -> bool {
        let shows_old_name =
            !written.is_empty() && path::name(target.old) != path::name(target.new);
        !shows_old_name && self.reaches(written, source, target)
    }

    fn reaches(&self, link: &str, source: PathChange<'_>, target: PathChange<'_>) -> bool {
        self.after.resolve_surely(link, source.new) == Some(target.new)
    }

    /// The spelling nearest to `written` that is sure to reach the target.
    fn respell(&self, written: &str, source: PathChange<'_>, target: PathChange<'_>) -> String {
        let omits_md = path::without_md(written) == written;
        let full = if omits_md {
            path::without_md(target.new)
        } else {
            target.new
        };

        let relative = || relative_path(path::parent(source.new), full);
        let name = path::name(full);
        let preferred = match Form::of(written, source.old, target.old) {
            Form::Dotted => with_leading_dot(relative()),
            Form::Slashed => format!("/{full}"),
            Form::Name if self.after.namesakes(name).len() == 1 => name.to_owned(),
            Form::FromFolder => relative(),
            Form::Name | Form::FromRoot => full.to_owned(),
        };

        if self.reaches(&preferred, source, target) {
            preferred
        } else if self.reaches(full, source, target) {
            full.to_owned()
        } else {
            target.new.to_owned()
        }
    }
}

/// The ways in which a link can spell the path of its target.
enum Form {
    /// `./Note` or `../Folder/Note`
    Dotted,
    /// `/Folder/Note`
    Slashed,
    /// `Note`
    Name,
    /// `Below/Note.md`, from the folder of the file that holds the link.
    FromFolder,
    /// `Folder/Below/Note`, or the end of that.
    FromRoot,
}

impl Form {
    fn of(written: &str, source: &str, target: &str) -> Form {
        if is_relative(written) {
            return Form::Dotted;
        }
        if written.starts_with('/') {
            return Form::Slashed;
        }
        if !written.contains('/') {
            return Form::Name;
        }

        let in_folder = path::join(path::parent(source), written);
        let is_from_folder = path::key(&in_folder) == path::key(target);
        let is_from_root =
            path::key(path::without_md(written)) == path::key(path::without_md(target));
        if is_from_folder && !is_from_root {
            Form::FromFolder
        } else {
            Form::FromRoot
        }
    }
}

/// The way from `folder` to `target`.
fn relative_path(folder: &str, target: &str) -> String {
    let holds_target = |above: &&str| path::is_within(path::parent(target), above);
    let shared = path::ancestors(folder).find(holds_target).unwrap_or("");

    let steps_up = path::ancestors(folder).count() - path::ancestors(shared).count();
    let way_down = target[shared.len()..].trim_start_matches('/');
    "../".repeat(steps_up) + way_down
}

fn with_leading_dot(relative: String) -> String {
    if is_relative(&relative) {
        relative
    } else {
        format!("./{relative}")
    }
}
