//! Telling which file has moved where, and which moves are those of a whole folder.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::Hash;

use notes::path::{self, VaultPath};

use super::change::DetectedChange;
use super::file::KnownFile;
use super::scan::PathDiff;
use super::{ScanScope, TrackingSession};

/// The move of a file or folder, which has happened.
#[derive(Clone)]
pub(crate) struct DoneMove {
    pub from: VaultPath,
    pub to: VaultPath,
    /// The old paths of the files that it took along.
    pub files: Vec<VaultPath>,
}

/// Sources and destinations, as positions in `differences`.
struct MoveMatcher<'d> {
    differences: &'d [PathDiff],
    destination_of: BTreeMap<usize, usize>,
    taken: HashSet<usize>,
}

impl TrackingSession<'_> {
    /// The positions of each moved file's old and new path. No move comes before the one that
    /// frees its destination.
    pub(super) fn pair_moves(
        &self,
        differences: &[PathDiff],
        named: &[(VaultPath, VaultPath)],
    ) -> Vec<(usize, usize)> {
        let mut pairing = MoveMatcher {
            differences,
            destination_of: BTreeMap::new(),
            taken: HashSet::new(),
        };
        let is_hidden = |it: &PathDiff| self.copy_policy.is_hidden(&it.path);
        // An editor's backup, such as `Note.md~`, is not the note.
        let kind = |it: &PathDiff| path::extension(&it.path).to_lowercase();
        let gone = |it: &'_ PathDiff| it.old.clone().filter(|_| it.new.is_none());
        let is_new = |it: &PathDiff| it.old.is_none();
        let name = |it: &PathDiff| it.path.name().to_owned();

        pairing.pair(
            |it| gone(it).and(named.iter().position(|(from, _)| *from == it.path)),
            |it| named.iter().position(|(_, to)| *to == it.path),
        );
        pairing.pair(
            |it| Some((identity(it.old.as_ref()?)?, kind(it))),
            |it| Some((identity(&it.new.as_ref()?.file)?, kind(it))),
        );
        pairing.pair(
            |it| identity(it.old.as_ref()?),
            |it| identity(&it.new.as_ref()?.file).filter(|_| is_hidden(it)),
        );

        // A sync tool, and a move across disks, make the file anew.
        let version = |it: &PathDiff| {
            let new = it.new.as_ref().filter(|_| is_new(it))?;
            new.version
                .clone()
                .filter(|_| new.file.size_and_mtime().is_some_and(|it| it.0 > 0))
        };
        pairing.pair(
            |it| Some((gone(it)?.copy?.version, name(it))),
            |it| Some((version(it)?, name(it))),
        );
        pairing.pair(
            |it| Some((gone(it)?.copy?.version, kind(it))),
            |it| Some((version(it)?, kind(it))),
        );
        pairing.pair(
            |it| {
                Some((
                    gone(it)
                        .filter(|old| old.copy.is_none())?
                        .size_and_mtime()?,
                    name(it),
                ))
            },
            |it| {
                Some((
                    it.new
                        .as_ref()
                        .filter(|_| is_new(it))?
                        .file
                        .size_and_mtime()?,
                    name(it),
                ))
            },
        );
        // If in doubt, assume that the file moved to a hidden path, since recording a deletion
        // would put its text into the history.
        pairing.pair(
            |it| gone(it).map(|_| name(it)),
            |it| (is_new(it) && is_hidden(it)).then(|| name(it)),
        );
        pairing.in_order()
    }

    /// The moves among `changes`, with one for all files of a folder that has moved as a whole.
    pub(super) fn group_moves(
        &self,
        changes: &[DetectedChange<'_>],
        scope: ScanScope<'_>,
    ) -> Vec<DoneMove> {
        let single: Vec<_> = changes.iter().filter_map(DetectedChange::moved).collect();
        let mut grouped = match scope {
            ScanScope::Vault if !single.is_empty() => self.folder_moves(&single),
            _ => Vec::new(),
        };

        let carried: HashSet<VaultPath> = grouped.iter().flat_map(|it| it.files.clone()).collect();
        let rest = single
            .into_iter()
            .filter(|(from, _)| !carried.contains(*from));
        grouped.extend(rest.map(|(from, to)| DoneMove {
            from: from.clone(),
            to: to.clone(),
            files: vec![from.clone()],
        }));
        grouped
    }

    fn folder_moves(&self, single: &[(&VaultPath, &VaultPath)]) -> Vec<DoneMove> {
        let mut sorted = single.to_vec();
        sorted.sort_unstable();
        let known = self.store.files().map(|(path, _)| path::parent(path));
        let mut occupied: HashSet<String> = HashSet::new();
        for folder in known.collect::<HashSet<_>>() {
            occupied.extend(path::ancestors(folder).map(str::to_owned));
        }

        let files = &self.reader.parts.files;
        let mut tried = HashSet::new();
        let mut found: Vec<DoneMove> = Vec::new();
        for &(old, new) in &sorted {
            for (from, to) in folders_that_differ(old, new) {
                if found
                    .last()
                    .is_some_and(|it| path::is_within(old, &it.from))
                {
                    break;
                }
                let is_left = || files.exactly(&from).is_some_and(|it| it.exists());
                if !tried.insert(from.clone()) || occupied.contains(to.as_str()) || is_left() {
                    continue;
                }

                let prefix = format!("{from}/");
                let first = sorted.partition_point(|(old, _)| old.as_str() < prefix.as_str());
                let inside = sorted[first..]
                    .iter()
                    .take_while(|it| it.0.starts_with(&prefix));
                if inside
                    .clone()
                    .all(|(old, new)| old.after_move(&from, &to) == **new)
                {
                    occupied.extend(path::ancestors(&to).map(str::to_owned));
                    let files = inside.map(|it| it.0.clone()).collect();
                    found.push(DoneMove { from, to, files });
                }
            }
        }
        found
    }
}

/// Each folder whose move would take `old` to `new`, with its new path. The outermost is first.
fn folders_that_differ(old: &VaultPath, new: &VaultPath) -> Vec<(VaultPath, VaultPath)> {
    let above = |(old, new): &(VaultPath, VaultPath)| {
        let parents = old.parent().zip(new.parent());
        parents.filter(|_| old.name() == new.name())
    };
    let innermost = above(&(old.clone(), new.clone()));

    let mut folders: Vec<_> = std::iter::successors(innermost, above).collect();
    folders.reverse();
    folders
}

/// Without a creation time, a new file may just have got a deleted one's number.
fn identity(file: &KnownFile) -> Option<impl Eq + Hash + use<>> {
    let id = file.id?;
    Some((id, file.size_and_mtime().filter(|_| id.created().is_none())))
}

impl MoveMatcher<'_> {
    /// Pairs the files that are left with the same key, where each side has only one with that key.
    fn pair<K: Eq + Hash>(
        &mut self,
        source_key: impl Fn(&PathDiff) -> Option<K>,
        destination_key: impl Fn(&PathDiff) -> Option<K>,
    ) {
        let mut by_key: HashMap<K, [Vec<usize>; 2]> = HashMap::new();
        for (position, it) in self.differences.iter().enumerate() {
            let (old, new) = (it.old.as_ref(), it.new.as_ref().map(|new| &new.file));
            if old.zip(new).is_some_and(|(old, new)| old.id == new.id) {
                continue;
            }

            let is_source = old.is_some() && !self.destination_of.contains_key(&position);
            if let Some(key) = is_source.then(|| source_key(it)).flatten() {
                by_key.entry(key).or_default()[0].push(position);
            }
            let is_destination = new.is_some() && !self.taken.contains(&position);
            if let Some(key) = is_destination.then(|| destination_key(it)).flatten() {
                by_key.entry(key).or_default()[1].push(position);
            }
        }

        for [sources, destinations] in by_key.into_values() {
            if let (&[from], &[to]) = (&sources[..], &destinations[..])
                && from != to
            {
                self.destination_of.insert(from, to);
                self.taken.insert(to);
            }
        }
    }

    /// Files that have swapped their names are left out, and so count as edited.
    fn in_order(self) -> Vec<(usize, usize)> {
        let starts = self.destination_of.keys();
        let mut ordered = Vec::new();

        for &start in starts.filter(|it| !self.taken.contains(it)) {
            let step = |from: usize| Some((from, *self.destination_of.get(&from)?));
            let chain: Vec<_> = std::iter::successors(step(start), |it| step(it.1)).collect();
            ordered.extend(chain.into_iter().rev());
        }
        ordered
    }
}
