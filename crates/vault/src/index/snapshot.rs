//! The vault's files at one moment.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use notes::alias::Alias;
use notes::links::Resolver;
use notes::path::{Kind, VaultPath};
use notes::summary::{LinkSummary, name_hash};
use parking_lot::Mutex;
use rayon::prelude::*;
use search::{FileId, WordIndex};

use super::catalog::Cataloguer;
use super::entry::Entry;
use super::next_resolver::next_resolver;
use super::oddity::Oddities;
use crate::policy::Policy;

/// Clients with limits of their own take turns, and each sees other files.
const MAX_POLICIES: usize = 4;

/// The vault's files at one moment.
#[derive(Default)]
pub struct Snapshot {
    files: Vec<Arc<Entry>>,
    pub(crate) oddities: Oddities,
    /// Shared with later snapshots until a file comes or goes.
    resolver: Arc<OnceLock<Resolver>>,
    /// Shared by all snapshots of a vault. Its catalog has the hidden files too.
    pub(crate) cataloguer: Arc<Cataloguer>,
    /// In one array, so that a search can rule a file out without a cache miss on its entry.
    ids: OnceLock<Vec<FileId>>,
    /// The positions in `files`, in order of id.
    by_id: OnceLock<Vec<usize>>,
    /// Tag counts, which hold while no file is excluded.
    pub tags: OnceLock<Vec<(String, usize)>>,
    pub(super) pdfs: OnceLock<Vec<Arc<Entry>>>,
    /// The notes and canvases that could not be read.
    pub(super) unreadable: OnceLock<Vec<VaultPath>>,
    was_asked_for_alias: AtomicBool,
    visible: Mutex<Vec<Visible>>,
}

/// What is left of a snapshot under a policy.
struct Visible {
    policy: Arc<Policy>,
    snapshot: Arc<Snapshot>,
}

/// A link, with the file that holds it.
#[derive(Clone, Copy)]
pub struct SourcedLink<'a> {
    /// The file that holds it.
    pub source: &'a Entry,
    /// The link itself.
    pub link: &'a LinkSummary,
}

/// A link, with the files at both of its ends.
pub struct Backlink<'a> {
    /// The file that holds it.
    pub source: &'a Entry,
    /// The link itself.
    pub link: &'a LinkSummary,
    /// The path of the file that it reaches.
    pub target: &'a str,
}

impl Snapshot {
    /// The next snapshot. `files` are in order of path.
    pub(super) fn followed_by(&self, files: Vec<Arc<Entry>>, oddities: Oddities) -> Snapshot {
        let has_same_paths = files.len() == self.files.len()
            && files
                .iter()
                .zip(&self.files)
                .all(|(a, b)| Arc::ptr_eq(a, b) || a.path == b.path);
        let resolver = if has_same_paths {
            Arc::clone(&self.resolver)
        } else {
            Arc::new(next_resolver(&self.resolver, &self.files, &files))
        };

        Snapshot {
            files,
            oddities,
            resolver,
            cataloguer: Arc::clone(&self.cataloguer),
            ..Snapshot::default()
        }
    }

    /// The snapshot in which what `policy` hides does not exist.
    pub(crate) fn visible(self: Arc<Self>, policy: &Arc<Policy>) -> Arc<Snapshot> {
        if !policy.hides_anything() {
            return self;
        }

        let mut cached = self.visible.lock();
        if let Some(visible) = cached.iter().find(|it| Arc::ptr_eq(&it.policy, policy)) {
            return Arc::clone(&visible.snapshot);
        }

        let files = self
            .files
            .iter()
            .filter(|entry| !policy.is_hidden(&entry.path));
        let snapshot = Arc::new(Snapshot {
            files: files.cloned().collect(),
            oddities: self.oddities.only(|path| !policy.is_hidden(path)),
            cataloguer: Arc::clone(&self.cataloguer),
            ..Snapshot::default()
        });
        cached.truncate(MAX_POLICIES - 1);
        cached.insert(
            0,
            Visible {
                policy: Arc::clone(policy),
                snapshot: Arc::clone(&snapshot),
            },
        );
        snapshot
    }

    /// Every file, in order of path.
    pub fn files(&self) -> &[Arc<Entry>] {
        &self.files
    }

    /// Every file, for work on all cores.
    pub fn par_files(&self) -> impl IndexedParallelIterator<Item = &Entry> {
        self.files.par_iter().map(|entry| &**entry)
    }

    /// The file at exactly `path`.
    pub fn get(&self, path: &str) -> Option<&Arc<Entry>> {
        let index = self
            .files
            .binary_search_by(|entry| entry.path.as_str().cmp(path))
            .ok()?;
        Some(&self.files[index])
    }

    /// The id of each file, in the order of [`Self::files`].
    pub fn ids(&self) -> &[FileId] {
        self.ids
            .get_or_init(|| self.files.iter().map(|entry| entry.id).collect())
    }

    /// The positions of the files that `words` does not cover, in order.
    pub(super) fn positions_outside(&self, words: &WordIndex) -> Vec<usize> {
        let with_ids = self.ids().iter().enumerate();
        let outside = with_ids.filter(|&(_, &id)| !words.covers(id));
        outside.map(|(position, _)| position).collect()
    }

    /// Where in [`Self::files`] this file is, if it is one of them.
    pub(crate) fn position_of(&self, id: FileId) -> Option<usize> {
        let ids = self.ids();
        let by_id = self.by_id();

        let found = by_id.binary_search_by_key(&id, |&position| ids[position]);
        Some(by_id[found.ok()?])
    }

    fn by_id(&self) -> &[usize] {
        self.by_id.get_or_init(|| {
            let ids = self.ids();
            let mut positions: Vec<usize> = (0..ids.len()).collect();
            positions.sort_by_key(|&position| ids[position]);
            positions
        })
    }

    /// Works out in advance what questions about links need.
    pub(super) fn prepare(&self) {
        self.resolver();
        self.by_id();
    }

    /// Pauses background indexing until the result is dropped.
    pub fn pause_indexing(&self) -> impl Drop {
        self.cataloguer.pause()
    }

    /// The words of most of these files, and perhaps of others.
    pub fn words(&self) -> Arc<WordIndex> {
        Arc::clone(&self.cataloguer.newest().words)
    }

    /// The paths of the notes that have `alias`.
    ///
    /// The first such question only scans the notes that have no summary. A second one makes the
    /// summaries, which takes longer but serves all later ones.
    pub(crate) fn with_alias(&self, alias: &Alias) -> Vec<&str> {
        let is_first = !self.was_asked_for_alias.swap(true, Relaxed);
        let has_alias = |note: &&Entry| {
            if is_first && !note.has_summary() {
                note.text().is_ok_and(|text| alias.is_in(&text))
            } else {
                alias.is_among(&note.summary().aliases)
            }
        };

        let _pause = self.pause_indexing();
        let notes = self.par_files().filter(|entry| entry.kind == Kind::Note);
        notes
            .filter(has_alias)
            .map(|note| note.path.as_str())
            .collect()
    }

    /// The words of all these files, as far as they bear on the typos in `query`.
    ///
    /// Files that the catalog lacks are read, which is much quicker than waiting for it.
    pub(crate) fn words_near(&self, query: &str) -> [Arc<WordIndex>; 2] {
        let _pause = self.pause_indexing();
        let catalog = self.cataloguer.newest();
        let others = search::index_words_near(query, &catalog.uncovered(self));

        [Arc::clone(&catalog.words), Arc::new(others)]
    }

    /// What tells where links lead among these files.
    pub fn resolver(&self) -> &Resolver {
        let paths = self.files.iter().map(|entry| entry.path.shared());
        self.resolver.get_or_init(|| Resolver::new(paths))
    }

    /// The file that a link reaches.
    pub fn target_of<'a>(&'a self, link: SourcedLink<'a>) -> Option<&'a str> {
        self.resolver().resolve(link.link.path(), &link.source.path)
    }

    /// The links that reach any of `targets` from notes and canvases.
    pub fn backlinks<'a>(&'a self, targets: &[&str]) -> Vec<Backlink<'a>> {
        let mut names: Vec<u32> = targets.iter().map(|target| name_hash(target)).collect();
        names.sort_unstable();
        let targets: HashSet<&str> = targets.iter().copied().collect();

        // Built before the threads start, so that none of them waits for it.
        self.resolver();

        self.possible_linkers(&names)
            .into_par_iter()
            .map(|position| &*self.files[position])
            .filter(|entry| entry.kind.is_page())
            .flat_map_iter(links_in)
            .filter(|found| names.binary_search(&found.link.name).is_ok())
            .filter_map(|found| {
                Some(Backlink {
                    source: found.source,
                    link: found.link,
                    target: self.target_of(found).filter(|to| targets.contains(to))?,
                })
            })
            .collect()
    }

    /// The positions of the files that may have a link with one of these name hashes, in order.
    fn possible_linkers(&self, names: &[u32]) -> Vec<usize> {
        let catalog = self.cataloguer.newest();
        let linkers = catalog.linkers_to(names);

        let mut positions = self.positions_outside(&catalog.words);
        positions.extend(linkers.filter_map(|id| self.position_of(id)));
        positions.sort_unstable();
        positions.dedup();
        positions
    }

    /// The notes and canvases that link to `target`, each once. It uses no other thread.
    pub fn sources_of(&self, target: &str) -> Vec<&str> {
        let name = name_hash(target);

        let mut sources = Vec::new();
        for found in self.links() {
            if found.link.name == name && self.target_of(found) == Some(target) {
                sources.push(found.source.path.as_str());
            }
        }
        sources.dedup();
        sources
    }

    /// [`Self::sources_of`] for every file at once.
    pub fn sources_by_target(&self) -> HashMap<&str, Vec<&str>> {
        let mut by_target: HashMap<&str, Vec<&str>> = HashMap::new();
        for found in self.links() {
            let Some(target) = self.target_of(found) else {
                continue;
            };
            let source = found.source.path.as_str();

            let sources = by_target.entry(target).or_default();
            if sources.last() != Some(&source) {
                sources.push(source);
            }
        }
        by_target
    }

    fn links(&self) -> impl Iterator<Item = SourcedLink<'_>> {
        let pages = self.files.iter().filter(|entry| entry.kind.is_page());
        pages.flat_map(|entry| links_in(entry))
    }
}

/// The links and embeds of `source` that Obsidian counts.
pub fn links_in(source: &Entry) -> impl Iterator<Item = SourcedLink<'_>> {
    source
        .summary()
        .links
        .iter()
        .map(move |link| SourcedLink { source, link })
}
