//! Which file a link reaches, in the order that Obsidian has been seen to use.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use crate::path;

/// The vault's files by name. A clone is cheap, and changing it leaves the original alone.
#[derive(Clone, Default)]
pub struct Resolver {
    shared: Arc<Table>,
    /// For each name in it, this takes the place of `shared`.
    changed: HashMap<NameId, Arc<[File]>>,
}

/// Files in order of [`NameId`], so that those of one name lie side by side.
#[derive(Default)]
struct Table {
    /// That of each file, apart from it so that a search touches little memory.
    names: Vec<NameId>,
    files: Vec<File>,
}

/// A hash of a [`name_key`]. It only narrows the choice, since the paths are compared too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NameId(pub u64);

#[derive(Clone)]
struct File {
    path: Arc<str>,
    /// The [`path::key`] of the path, once a link has asked for its name.
    key: OnceLock<Box<str>>,
}

/// The file that a link reaches.
struct Winner<'a> {
    path: &'a str,
    /// Whether another file ranks as high.
    is_tied: bool,
}

impl Resolver {
    /// Takes the path of every file in the vault.
    pub fn new(paths: impl IntoIterator<Item = Arc<str>>) -> Resolver {
        let with_name = |path: Arc<str>| (NameId::of(&path), path);
        let mut named: Vec<_> = paths.into_iter().map(with_name).collect();
        named.sort_by_key(|(name, _)| *name);

        let table = Table {
            names: named.iter().map(|(name, _)| *name).collect(),
            files: named.into_iter().map(|(_, path)| File::new(path)).collect(),
        };
        Resolver {
            shared: Arc::new(table),
            changed: HashMap::new(),
        }
    }

    /// Adds the file at `path`, unless it is there already.
    pub fn insert(&mut self, path: &str) {
        let namesakes = self.files(path);
        if namesakes.iter().any(|file| &*file.path == path) {
            return;
        }

        let mut files = namesakes.to_vec();
        let place = files.partition_point(|file| &*file.path < path);
        files.insert(place, File::new(path.into()));
        self.changed.insert(NameId::of(path), files.into());
    }

    /// Forgets the file at `path`.
    pub fn remove(&mut self, path: &str) {
        let others = self.files(path).iter().filter(|file| &*file.path != path);
        let others = others.cloned().collect();
        self.changed.insert(NameId::of(path), others);
    }

    /// How many names have had a file added or removed. Each makes a clone cost more.
    pub fn changed_names(&self) -> usize {
        self.changed.len()
    }

    /// The files that have the name that `link` ends with.
    fn files(&self, link: &str) -> &[File] {
        let name = NameId::of(link);
        match self.changed.get(&name) {
            Some(files) => files,
            None => self.shared.files_named(name),
        }
    }

    /// Every file whose path ends with `link`, with or without `.md`.
    pub fn namesakes(&self, link: &str) -> Vec<&str> {
        let wanted = path::key(link);
        let matching = self
            .files(link)
            .iter()
            .filter(|file| file.ends_with(&wanted));
        matching.map(|file| &*file.path).collect()
    }

    /// The file that `link`, without its subpath, reaches from the note `source`.
    pub fn resolve<'a>(&'a self, link: &str, source: &'a str) -> Option<&'a str> {
        Some(self.contest(link, source)?.path)
    }

    /// As [`Self::resolve`], but `None` where namesakes tie, since Obsidian may pick either.
    pub fn resolve_surely<'a>(&'a self, link: &str, source: &'a str) -> Option<&'a str> {
        let winner = self.contest(link, source)?;
        if winner.is_tied {
            None
        } else {
            Some(winner.path)
        }
    }

    fn contest<'a>(&'a self, link: &str, source: &'a str) -> Option<Winner<'a>> {
        let sure = |path| Winner {
            path,
            is_tied: false,
        };
        if link.is_empty() {
            return Some(sure(source));
        }

        let files = self.files(link);
        let folder = path::parent(source);
        if let Some(anchored) = anchor(link, folder) {
            return at_path(files, &anchored, &path::key(&anchored)).map(sure);
        }

        let wanted = path::key(link);
        match at_path(files, link, &wanted) {
            Some(path) => Some(sure(path)),
            None => nearest(files, &wanted, folder),
        }
    }
}

impl Table {
    fn files_named(&self, wanted: NameId) -> &[File] {
        let start = self.names.partition_point(|name| *name < wanted);
        let same = self.names[start..]
            .iter()
            .take_while(|name| **name == wanted);
        &self.files[start..start + same.count()]
    }
}

impl NameId {
    pub fn of(path_or_link: &str) -> NameId {
        let mut hasher = DefaultHasher::new();
        name_key(path_or_link).hash(&mut hasher);
        NameId(hasher.finish())
    }
}

impl File {
    fn new(path: Arc<str>) -> File {
        File {
            path,
            key: OnceLock::new(),
        }
    }

    fn key(&self) -> &str {
        self.key.get_or_init(|| path::key(&self.path).into())
    }

    /// Whether the key `wanted` is the whole path, with or without `.md`.
    fn is_at(&self, wanted: &str) -> bool {
        self.key() == wanted || path::without_md(self.key()) == wanted
    }

    /// Whether the key `wanted` is the last parts of the path, with or without `.md`.
    fn ends_with(&self, wanted: &str) -> bool {
        ends_with_parts(self.key(), wanted) || ends_with_parts(path::without_md(self.key()), wanted)
    }

    /// The lowest wins: the nearest to `folder`, then the shortest as JavaScript counts.
    fn rank(&self, folder: &str) -> (Distance, usize) {
        let own = path::parent(&self.path);
        let distance = if own == folder {
            Distance::SameFolder
        } else if !folder.is_empty() && path::is_within(own, folder) {
            Distance::Below
        } else {
            Distance::Elsewhere
        };

        (distance, self.path.encode_utf16().count())
    }
}

/// Where a file lies, seen from the note that links to it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Distance {
    SameFolder,
    Below,
    Elsewhere,
}

/// The file whose whole path is `spelled`, which has the key `wanted`.
fn at_path<'a>(files: &'a [File], spelled: &str, wanted: &str) -> Option<&'a str> {
    // Two files can differ as `a.png` and `a.png.md`, or by case alone.
    let rank = |file: &&'a File| {
        let is_misspelled = !file.path.starts_with(spelled);
        (file.key().len(), is_misspelled, &file.path)
    };

    let matching = files.iter().filter(|file| file.is_at(wanted));
    Some(&matching.min_by_key(rank)?.path)
}

/// Of the files whose paths end with the key `wanted`, the one nearest to `folder`.
fn nearest<'a>(files: &'a [File], wanted: &str, folder: &str) -> Option<Winner<'a>> {
    let matching = files.iter().filter(|file| file.ends_with(wanted));
    let ranked = matching.map(|file| (file.rank(folder), &*file.path));

    let (best, path) = ranked.clone().min()?;
    let is_tied = ranked.filter(|(rank, _)| *rank == best).count() > 1;
    Some(Winner { path, is_tied })
}

fn ends_with_parts(path: &str, parts: &str) -> bool {
    path.strip_suffix(parts)
        .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
}

/// What a file and every link that could reach it have in common: the name, in any case, without
/// `.md`.
fn name_key(path_or_link: &str) -> String {
    let mut name = path::name(path_or_link);
    while path::without_md(name) != name {
        name = path::without_md(name);
    }
    path::key(name)
}

pub(super) fn is_relative(link: &str) -> bool {
    link.starts_with("./") || link.starts_with("../")
}

/// The one path that a link starting with `/`, `./` or `../` can mean.
fn anchor(link: &str, folder: &str) -> Option<String> {
    if !is_relative(link) {
        return link.strip_prefix('/').map(str::to_owned);
    }

    let mut parts: Vec<&str> = folder.split('/').filter(|part| !part.is_empty()).collect();
    for part in link.split('/') {
        match part {
            "." | "" => {}
            ".." => {
                parts.pop();
            }
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}
