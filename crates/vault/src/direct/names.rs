//! From a path on disk to the names that the vault has for it.

use std::path::{Component, Path, PathBuf};

use notes::path::{self, VaultPath};
use notes::{Code, Result};

use super::AccessChecker;
use crate::files::Identity;

/// As many as Linux follows.
const MAX_SYMLINKS: usize = 40;

/// Where a path lies, seen from a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// It is the folder, or is in it.
    Inside,
    /// It holds the folder.
    Above,
    /// Neither.
    Apart,
}

/// Where `path` lies from `folder`. Neither has its symlinks resolved here.
pub fn relation(path: &Path, folder: &Path) -> Relation {
    if name_in(folder, path).is_some() {
        Relation::Inside
    } else if name_in(path, folder).is_some() {
        Relation::Above
    } else {
        Relation::Apart
    }
}

/// `path` with the symlinks resolved in as much of it as exists. A symlink to nothing is followed
/// too, since a write through it makes its target.
pub fn resolved(path: &Path) -> PathBuf {
    let mut path = path.to_owned();

    for _ in 0..MAX_SYMLINKS {
        let split = path.ancestors().find_map(|existing| {
            let real = dunce::canonicalize(existing).ok()?;
            Some((real, path.strip_prefix(existing).ok()?.to_owned()))
        });
        let Some((real, rest)) = split else { break };

        let mut missing = rest.components();
        let first = missing.next().map(|first| real.join(first));
        path = match first.and_then(|first| first.read_link().ok()) {
            Some(target) => real.join(target).components().chain(missing).collect(),
            None => return without_dots(&real.join(rest)),
        };
    }
    without_dots(&path)
}

/// `path` with each `..` taken as text, as Node's `path.resolve` takes it.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

/// The name of `path` in `folder`, which is empty for the folder itself.
fn name_in(folder: &Path, path: &Path) -> Option<String> {
    let text = |part: Component<'_>| part.as_os_str().to_string_lossy().into_owned();
    let mut parts = path.components();
    let start: PathBuf = parts.by_ref().take(folder.components().count()).collect();

    // A disk that ignores letter case has many spellings of one folder.
    let is_respelled = || {
        let key = |path: &Path| path::key(&path.to_string_lossy());
        let identities = || Identity::of(&start).ok().zip(Identity::of(folder).ok());
        key(&start) == key(folder) && identities().is_some_and(|(a, b)| a.is_same_as(&b))
    };
    (start == folder || is_respelled()).then(|| parts.map(text).collect::<Vec<_>>().join("/"))
}

impl AccessChecker<'_> {
    /// The vault's own path for a place on disk, if it is one that Obsidian shows.
    pub fn vault_path(&self, path: &Path) -> Option<VaultPath> {
        VaultPath::from_listing(self.names_of(&resolved(path)).first()?).ok()
    }

    /// Every name that `path` may have in the vault: as typed, and wherever symlinks lead.
    pub(super) fn names(&self, path: &Path) -> Result<Vec<String>> {
        let typed = without_dots(path);
        let mut places = vec![resolved(path)];
        if typed != path {
            places.push(resolved(&typed));
        }
        places.push(typed);

        let mut names = Vec::new();
        for place in &places {
            for name in self.names_of(place) {
                if !names.contains(&name) {
                    names.extend(self.as_listed(&name)?.filter(|listed| *listed != name));
                    names.push(name);
                }
            }
        }
        Ok(names)
    }

    /// The names of what a search reaches by following `symlink`.
    pub(super) fn names_behind(&self, symlink: &Path) -> Vec<String> {
        let target = resolved(symlink);
        match relation(&target, self.root()) {
            Relation::Above => vec![String::new()],
            _ => self.names_of(&target),
        }
    }

    fn names_of(&self, place: &Path) -> Vec<String> {
        let links = self.policy().links().iter();
        let through_links = links.filter_map(|link| {
            let name = path::join(&link.path, &name_in(&link.target, place)?);
            Some(name.trim_end_matches('/').to_owned())
        });

        let own = name_in(self.root(), place);
        own.into_iter().chain(through_links).collect()
    }

    /// The name as its folder lists it. A short name or a trailing dot is refused.
    fn as_listed(&self, name: &str) -> Result<Option<String>> {
        let wanted = VaultPath::from_listing(name).ok();
        let Some(wanted) = wanted.filter(|_| self.policy().limits_paths()) else {
            return Ok(None);
        };

        match self.reader.parts.files.locate(&wanted) {
            Ok(place) => Ok(Some(place.path.to_string())),
            // A symlink that leaves the vault leads to no note.
            Err(cause) if cause.code == Code::Forbidden => Ok(None),
            Err(cause) => Err(cause),
        }
    }
}
