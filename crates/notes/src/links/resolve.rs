//! Which file a link reaches, in the order that Obsidian has been seen to use.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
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
    by_name: HashMap<NameId, Range<usize>>,
    files: Vec<File>,
}

/// A hash of what a file and every link that could reach it have in common: the name, in any case,
/// without `.md`. It only narrows the choice, since the paths are compared too.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NameId(pub u64);

#[derive(Clone)]
struct File {
    path: Arc<str>,
    /// Worked out when a link first has this file's name.
    facts: OnceLock<PathFacts>,
}

/// What each link to a file compares. A vault has a million links, so none of it is done twice.
#[derive(Clone)]
struct PathFacts {
    /// The [`path::key`] of the path.
    key: Box<str>,
    key_bytes_without_md: u32,
    folder_bytes: u32,
    /// The path's length as JavaScript counts it.
    utf16_units: u32,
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

        let mut by_name = HashMap::new();
        for (index, (name, _)) in named.iter().enumerate() {
            by_name.entry(*name).or_insert(index..index).end += 1;
        }

        let table = Table {
            by_name,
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
        self.files_named(NameId::of(link))
    }

    fn files_named(&self, name: NameId) -> &[File] {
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

        let wanted = path::key(link);
        let files = self.files_named(NameId::of_key(&wanted));
        let folder = path::parent(source);
        if let Some(anchored) = anchor(link, folder) {
            return at_path(files, &anchored, &path::key(&anchored)).map(sure);
        }

        match at_path(files, link, &wanted) {
            Some(path) => Some(sure(path)),
            None => nearest(files, &wanted, folder),
        }
    }
}

impl Table {
    fn files_named(&self, wanted: NameId) -> &[File] {
        let range = self.by_name.get(&wanted);
        range.map_or(&[], |range| &self.files[range.clone()])
    }
}

impl NameId {
    pub fn of(path_or_link: &str) -> NameId {
        NameId::of_key(&path::key(path::name(path_or_link)))
    }

    fn of_key(key: &str) -> NameId {
        let mut name = path::name(key);
        while let Some(stem) = name.strip_suffix(".md") {
            name = stem;
        }

        let mut hasher = DefaultHasher::new();
        name.hash(&mut hasher);
        NameId(hasher.finish())
    }
}

impl File {
    fn new(path: Arc<str>) -> File {
        File {
            path,
            facts: OnceLock::new(),
        }
    }

    #[inline]
    fn facts(&self) -> &PathFacts {
        self.facts.get_or_init(|| {
            let key = path::key(&self.path);
            PathFacts {
                key_bytes_without_md: path::without_md(&key).len() as u32,
                folder_bytes: path::parent(&self.path).len() as u32,
                utf16_units: self.path.encode_utf16().count() as u32,
                key: key.into(),
            }
        })
    }

    /// The [`path::key`] of the path, with `.md` and without. Bytes are sliced without being read.
    #[inline]
    fn keys(&self) -> [&[u8]; 2] {
        let facts = self.facts();
        let key = facts.key.as_bytes();
        [key, &key[..facts.key_bytes_without_md as usize]]
    }

    /// Whether the key `wanted` is the whole path, with or without `.md`.
    fn is_at(&self, wanted: &str) -> bool {
        self.keys().contains(&wanted.as_bytes())
    }

    /// Whether the key `wanted` is the last parts of the path, with or without `.md`.
    fn ends_with(&self, wanted: &str) -> bool {
        let [key, without_md] = self.keys();
        ends_with_parts(without_md, wanted) || ends_with_parts(key, wanted)
    }

    /// The lowest wins: the nearest to `folder`, then the shortest.
    fn rank(&self, folder: &str) -> (Distance, u32) {
        let facts = self.facts();
        let path = self.path.as_bytes();
        let is_in_folder = || path[folder.len()] == b'/' && path.starts_with(folder.as_bytes());

        let distance = match (facts.folder_bytes as usize).cmp(&folder.len()) {
            Ordering::Equal if folder.is_empty() || is_in_folder() => Distance::SameFolder,
            Ordering::Greater if !folder.is_empty() && is_in_folder() => Distance::Below,
            _ => Distance::Elsewhere,
        };
        (distance, facts.utf16_units)
    }
}

/// Where a file lies, seen from the note that links to it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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
        (file.facts().key.len(), is_misspelled, &file.path)
    };

    let matching = files.iter().filter(|file| file.is_at(wanted));
    Some(&matching.min_by_key(rank)?.path)
}

/// Of the files whose paths end with the key `wanted`, the one nearest to `folder`.
fn nearest<'a>(files: &'a [File], wanted: &str, folder: &str) -> Option<Winner<'a>> {
    let mut best: Option<((Distance, u32), Winner<'a>)> = None;
    for file in files {
        let rank = file.rank(folder);
        let is_worse = best.as_ref().is_some_and(|(best, _)| rank > *best);
        if is_worse || !file.ends_with(wanted) {
            continue;
        }

        let tied = best.filter(|(best, _)| rank == *best);
        let winner = Winner {
            is_tied: tied.is_some(),
            path: tied.map_or(&*file.path, |(_, other)| other.path.min(&file.path)),
        };
        best = Some((rank, winner));
    }
    best.map(|(_, winner)| winner)
}

fn ends_with_parts(path: &[u8], parts: &str) -> bool {
    path.strip_suffix(parts.as_bytes())
        .is_some_and(|rest| rest.is_empty() || rest.ends_with(b"/"))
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
