//! The vault's files as they would be after the changes planned so far.
//!
//! An overlay shows hidden files too, since a move must know of their links. It stays in this
//! crate, and what a draft gives out of it has passed the policy.

mod external;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

pub(crate) use external::ExternalChange;
use notes::Result;
use notes::links::Resolver;
use notes::path::{self, Kind, VaultPath};
use notes::summary::Summary;

use super::reader::Parts;
use crate::index::Snapshot;
use crate::policy::{Locate, Located};

/// What the plan has made of one path.
enum PlannedFile {
    Gone,
    /// The unchanged file that is still at this other path on disk.
    MovedFrom(VaultPath),
    Written {
        bytes: Arc<[u8]>,
        /// `None` if the plan makes the file.
        original: Option<Original>,
    },
}

/// A file that the plan edits, as it is on disk.
struct Original {
    path: VaultPath,
    text: String,
}

/// The text of a file that the plan edits or makes, on either side of the plan.
#[derive(Clone, Copy)]
pub(crate) struct Rewrite<'a> {
    /// After the plan.
    pub path: &'a VaultPath,
    /// `None` if the plan makes the file.
    pub old: Option<&'a str>,
    pub new: &'a str,
}

pub(crate) struct Overlay<'a> {
    parts: &'a Parts,
    slots: BTreeMap<VaultPath, PlannedFile>,
    /// The files that the plan leaves, by [`path::key`], so that any spelling finds them at once.
    by_key: BTreeMap<String, VaultPath>,
    vacated: BTreeSet<VaultPath>,
    /// Kept, or each step of a long transaction would parse the files of all earlier ones again.
    summaries: HashMap<VaultPath, OnceLock<Summary>>,
    /// Made when it is first needed, and then kept in step with the plan.
    resolver: OnceLock<Resolver>,
    verified: OnceLock<Arc<Snapshot>>,
    /// Set if the overlay describes changes that another program has already made.
    past: Option<external::ChangesByOldPath>,
}

impl<'a> Overlay<'a> {
    pub fn new(parts: &'a Parts) -> Overlay<'a> {
        Overlay {
            parts,
            slots: BTreeMap::new(),
            by_key: BTreeMap::new(),
            vacated: BTreeSet::new(),
            summaries: HashMap::new(),
            resolver: OnceLock::new(),
            verified: OnceLock::new(),
            past: None,
        }
    }

    /// Every file before the plan, checked against the disk.
    pub fn on_disk(&self) -> &Arc<Snapshot> {
        self.verified
            .get_or_init(|| self.parts.index.verified_snapshot())
    }

    /// Whether the plan has written, moved or removed the file at `path`.
    pub fn has_touched(&self, path: &VaultPath) -> bool {
        self.slots.contains_key(path)
    }

    /// The paths whose files the plan has written, moved or removed.
    pub fn touched(&self) -> impl Iterator<Item = &VaultPath> {
        self.slots.keys()
    }

    /// Whether the plan has touched anything in `folder`.
    pub fn has_touched_within(&self, folder: &VaultPath) -> bool {
        self.slots.keys().any(|path| path::is_within(path, folder))
    }

    /// The files that the plan has written or moved into place.
    pub fn planned(&self) -> impl Iterator<Item = &VaultPath> {
        self.slots
            .iter()
            .filter(|(_, slot)| !matches!(slot, PlannedFile::Gone))
            .map(|(path, _)| path)
    }

    /// The paths whose files the plan has trashed or moved away. It may have put others there.
    pub fn vacated(&self) -> impl Iterator<Item = &VaultPath> {
        self.vacated.iter()
    }

    fn is_planned(&self, path: &VaultPath) -> bool {
        self.slots
            .get(path)
            .is_some_and(|slot| !matches!(slot, PlannedFile::Gone))
    }

    pub fn has_file(&self, path: &VaultPath) -> Result<bool> {
        Ok(self.locate(path)?.is_file)
    }

    /// Whether the disk has a folder there, which the plan may have emptied.
    pub fn is_folder_on_disk(&self, path: &VaultPath) -> bool {
        self.parts.files.is_folder(path)
    }

    pub fn read(&self, path: &VaultPath) -> Result<Option<Arc<[u8]>>> {
        let on_disk = match self.slots.get(path) {
            None => path,
            Some(PlannedFile::MovedFrom(_)) if self.past.is_some() => path,
            Some(PlannedFile::MovedFrom(original)) => original,
            Some(PlannedFile::Written { bytes, .. }) => return Ok(Some(Arc::clone(bytes))),
            Some(PlannedFile::Gone) => return Ok(None),
        };
        Ok(self.parts.files.read_when_still(on_disk)?.map(Arc::from))
    }

    /// The files below `folder`.
    pub fn files_in(&self, folder: &VaultPath) -> Vec<VaultPath> {
        let prefix = format!("{folder}/");
        let is_below = |path: &&VaultPath| path.starts_with(&prefix);

        let files = self.on_disk().files();
        let first = files.partition_point(|entry| *entry.path < *prefix);
        let on_disk = files[first..].iter().map(|entry| &entry.path);
        let untouched = on_disk
            .take_while(is_below)
            .filter(|path| !self.has_touched(path));

        let from_folder_on = self
            .slots
            .range::<VaultPath, _>(folder..)
            .map(|(path, _)| path);
        let planned = from_folder_on
            .take_while(|path| path.starts_with(folder.as_str()))
            .filter(|path| is_below(path) && self.is_planned(path));
        untouched.chain(planned).cloned().collect()
    }

    /// The file at `path`, or the files in that folder.
    pub fn carried_by(&self, path: &VaultPath) -> Result<Vec<VaultPath>> {
        Ok(if self.has_file(path)? {
            vec![path.clone()]
        } else {
            self.files_in(path)
        })
    }

    /// Resolves links among `snapshot`'s files as the plan leaves them.
    pub fn resolver_over(&self, snapshot: &Snapshot) -> Resolver {
        let mut resolver = snapshot.resolver().clone();
        for (path, slot) in &self.slots {
            match slot {
                PlannedFile::Gone => resolver.remove(path),
                PlannedFile::MovedFrom(_) | PlannedFile::Written { .. } => resolver.insert(path),
            }
        }
        resolver
    }

    /// Resolves links among all files as the plan leaves them.
    pub fn resolver(&self) -> Resolver {
        let make = || self.resolver_over(self.on_disk());
        self.resolver.get_or_init(make).clone()
    }

    /// Whether another file has the name of `path`. The index may be a moment old for this.
    pub fn has_namesake(&self, path: &VaultPath) -> bool {
        let has_other = |files: &Resolver| {
            files
                .namesakes(path.name())
                .iter()
                .any(|it| *it != path.as_str())
        };
        match self.resolver.get() {
            Some(files) => has_other(files),
            None => has_other(&self.resolver_over(&self.parts.index.snapshot())),
        }
    }

    /// The links, tags and queries of one of the [`Self::planned`] files.
    pub fn summary(&self, path: &VaultPath) -> Option<&Summary> {
        let summarize = || match self.text(path) {
            Some(text) => Summary::new(path, &text),
            None if path.kind() == Kind::Attachment => Summary::default(),
            None => Summary::unreadable(String::new()),
        };
        Some(self.summaries.get(path)?.get_or_init(summarize))
    }

    /// Where the file that the plan leaves at `path` is on disk. `None` if it makes or removes that.
    pub fn origin<'p>(&'p self, path: &'p VaultPath) -> Option<&'p VaultPath> {
        match self.slots.get(path) {
            None => Some(path),
            Some(PlannedFile::MovedFrom(origin)) => Some(origin),
            Some(PlannedFile::Written { original, .. }) => {
                original.as_ref().map(|original| &original.path)
            }
            Some(PlannedFile::Gone) => None,
        }
    }

    /// The old and the new path of each file that the plan moves.
    pub fn moves(&self) -> impl Iterator<Item = (&VaultPath, &VaultPath)> {
        let from_to = self
            .slots
            .keys()
            .filter_map(|path| Some((self.origin(path)?, path)));
        from_to.filter(|(from, to)| from != to)
    }

    /// The text files that the plan edits or makes.
    pub fn rewrites(&self) -> Vec<Rewrite<'_>> {
        let mut rewrites = Vec::new();
        for (path, slot) in &self.slots {
            if let PlannedFile::Written { bytes, original } = slot
                && !path::is_media(path)
                && let Ok(new) = str::from_utf8(bytes)
            {
                rewrites.push(Rewrite {
                    path,
                    old: original.as_ref().map(|original| original.text.as_str()),
                    new,
                });
            }
        }
        rewrites
    }

    /// The text of a note, canvas or base after the plan, if it can be read.
    pub fn text(&self, path: &VaultPath) -> Option<String> {
        if path.kind() == Kind::Attachment {
            return None;
        }
        String::from_utf8(self.read(path).ok()??.to_vec()).ok()
    }

    pub fn create(&mut self, path: &VaultPath, bytes: Arc<[u8]>) {
        self.fill(
            path.clone(),
            PlannedFile::Written {
                bytes,
                original: None,
            },
        );
    }

    /// `old` is the file's text after the changes so far.
    pub fn edit(&mut self, path: &VaultPath, old: &str, new: &str) {
        let on_disk_at = |path| {
            Some(Original {
                path,
                text: old.to_owned(),
            })
        };
        let original = match self.slots.remove(path) {
            Some(PlannedFile::Written { original, .. }) => original,
            Some(PlannedFile::MovedFrom(origin)) => on_disk_at(origin),
            Some(PlannedFile::Gone) | None => on_disk_at(path.clone()),
        };
        self.fill(
            path.clone(),
            PlannedFile::Written {
                bytes: new.as_bytes().into(),
                original,
            },
        );
    }

    pub fn remove(&mut self, path: &VaultPath) {
        self.take(path);
    }

    pub fn move_file(&mut self, from: &VaultPath, to: VaultPath) {
        let slot = self
            .take(from)
            .unwrap_or_else(|| PlannedFile::MovedFrom(from.clone()));
        self.fill(to, slot);
    }

    fn fill(&mut self, path: VaultPath, slot: PlannedFile) {
        if let Some(resolver) = self.resolver.get_mut() {
            resolver.insert(&path);
        }
        self.summaries.insert(path.clone(), OnceLock::new());
        self.by_key.insert(path::key(&path), path.clone());
        self.slots.insert(path, slot);
    }

    fn take(&mut self, path: &VaultPath) -> Option<PlannedFile> {
        let key = path::key(path);
        if self.by_key.get(&key) == Some(path) {
            self.by_key.remove(&key);
        }
        if let Some(resolver) = self.resolver.get_mut() {
            resolver.remove(path);
        }
        self.summaries.remove(path);
        self.vacated.insert(path.clone());
        self.slots.insert(path.clone(), PlannedFile::Gone)
    }

    /// Respells `path` where it runs through a folder that only the plan has so far.
    fn in_planned_folder(&self, path: VaultPath) -> Result<VaultPath> {
        for folder in path::ancestors(&path) {
            let prefix = format!("{}/", path::key(folder));
            let first_below = self.by_key.range(prefix.clone()..).next();
            let Some((_, planned)) = first_below.filter(|(key, _)| key.starts_with(&prefix)) else {
                continue;
            };

            let depth = folder.split('/').count();
            let names = planned
                .split('/')
                .take(depth)
                .chain(path.split('/').skip(depth));
            return VaultPath::from_listing(&names.collect::<Vec<_>>().join("/"));
        }
        Ok(path)
    }
}

impl Locate for Overlay<'_> {
    fn locate(&self, wanted: &VaultPath) -> Result<Located> {
        let file = |path| {
            Ok(Located {
                path,
                is_file: true,
            })
        };
        if self.is_planned(wanted) {
            return file(wanted.clone());
        }

        let place = self.parts.files.locate(wanted)?;
        let is_untouched_file = !self.has_touched(&place.path) && place.disk.is_file();
        if is_untouched_file || self.is_planned(&place.path) {
            return file(place.path);
        }

        match self.by_key.get(&path::key(wanted)) {
            Some(planned) => file(planned.clone()),
            None => Ok(Located {
                path: self.in_planned_folder(place.path)?,
                is_file: false,
            }),
        }
    }
}
