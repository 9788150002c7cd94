//! The owner's lists of paths, read as people type them.
//!
//! Where an entry can be read in several ways, it covers what any of them does. The owner notices
//! at once if it covers too much, but may never notice that it covers too little.

mod conflict;
mod entry;
mod glob;
mod key;
mod reading;
#[cfg(test)]
mod tests;

use notes::path;

pub use entry::Entry;
pub use key::Key;

/// Files and folders that the owner has listed, matched in any case or normal form.
#[derive(Clone, Debug, Default)]
pub struct PathList(Vec<Entry>);

impl PathList {
    /// Reads entries as the owner wrote them, for the vault that is at `vault_folder`.
    pub fn new<'a>(entries: impl IntoIterator<Item = &'a String>, vault_folder: &str) -> PathList {
        let read = |written: &String| Entry::read(written, vault_folder);
        entries.into_iter().map(read).collect()
    }

    /// An entry without outer slashes, in the form of [`path::key`]. The vault's root is empty.
    pub fn normalize(entry: &str) -> String {
        path::key(&reading::tidy(entry))
    }

    /// Whether nothing is listed.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `path` is listed, with or without its `.md`, or lies in a listed folder.
    pub fn covers(&self, path: &str) -> bool {
        // Whole vaults pass through here, and most owners list nothing.
        if self.is_empty() {
            return false;
        }

        let key = Key::of(path);
        self.0.iter().any(|entry| entry.covers(&key))
    }

    /// Whether an entry names a place inside `folder`, which moving it would carry off.
    pub fn reaches_into(&self, folder: &str) -> bool {
        let key = Key::of(folder);
        self.0.iter().any(|entry| entry.reaches_into(&key))
    }
}

/// Blank entries are skipped.
impl FromIterator<Entry> for PathList {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> PathList {
        let entries = entries.into_iter().filter(|entry| !entry.is_blank());
        PathList(entries.collect())
    }
}

/// A move that the owner made or approved.
pub struct Move<'a> {
    from: &'a str,
    to: &'a str,
    is_folder: bool,
    /// The files that stay, and that the old path still stands for. `Plan` names a folder, `Plan.md`
    /// and their conflict copies.
    namesakes: Vec<Key>,
}

impl<'a> Move<'a> {
    /// The move of a file or folder. `staying` are the vault's files after it.
    pub fn new(
        from: &'a str,
        to: &'a str,
        is_folder: bool,
        staying: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Move<'a> {
        let (name, arrived) = (Key::of(path::without_md(from)), Key::of(to));
        let is_named = |key: &Key| key.is_within(&name) || key.is_note_named(&name);

        let files = staying.into_iter().map(|path| Key::of(path.as_ref()));
        let namesakes =
            files.filter(|key| !key.is_within(&arrived) && key.and_originals().any(is_named));
        Move {
            from,
            to,
            is_folder,
            namesakes: namesakes.collect(),
        }
    }

    /// The entries that cover, after this move, what `entries` covered before it.
    pub fn applied_to(&self, entries: &[String], vault_folder: &str) -> Vec<String> {
        let mut followed = Vec::new();

        for written in entries {
            let entry = Entry::read(written, vault_folder);
            let new_paths = entry.paths_after(self);

            if new_paths.is_empty() || entry.outlives(self) {
                followed.push(written.clone());
            }
            for path in new_paths {
                if !followed.contains(&path) {
                    followed.push(path);
                }
            }
        }
        followed
    }
}
