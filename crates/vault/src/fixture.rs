//! Small vaults for the tests, written inline.

#![allow(missing_docs, clippy::expect_used, clippy::unwrap_used)]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use notes::Result;
use notes::path::VaultPath;
use query::Budget;

use crate::{Author, Backend, Draft, Limits, OpId, Options, Outcome, Reader, Vault};

pub const DATA_JSON: &str = ".obsidian/plugins/my-bridge/data.json";

/// A vault in a temporary folder, with Obsidian closed.
pub struct Fixture {
    folder: tempfile::TempDir,
    pub vault: Vault,
    before: BTreeMap<String, String>,
}

pub fn path(text: &str) -> VaultPath {
    VaultPath::parse(text).unwrap()
}

pub fn hiding(glob: &str) -> Limits {
    Limits {
        hide: vec![glob.to_owned()],
        ..Limits::default()
    }
}

pub fn protecting(glob: &str) -> Limits {
    Limits {
        protect: vec![glob.to_owned()],
        ..Limits::default()
    }
}

pub fn reviewing(glob: &str) -> Limits {
    Limits {
        review: vec![glob.to_owned()],
        ..Limits::default()
    }
}

pub fn within(entry: &str) -> Limits {
    Limits {
        within: vec![vec![entry.to_owned()]],
        ..Limits::default()
    }
}

/// The error of what must fail, as an agent reads it.
#[track_caller]
pub fn refusal<T>(outcome: Result<T>) -> String {
    outcome
        .err()
        .expect("this should have been refused")
        .to_string()
}

#[track_caller]
pub fn assert_refused<T>(outcome: Result<T>, start: &str) {
    let refusal = refusal(outcome);
    assert!(refusal.starts_with(start), "{refusal}");
}

impl Fixture {
    pub fn new(files: &[(&str, &str)]) -> Fixture {
        Fixture::limited(files, Limits::default())
    }

    pub fn limited(files: &[(&str, &str)], limits: Limits) -> Fixture {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("vault");
        fs::create_dir(&root).unwrap();
        for (name, text) in files {
            put(&root.join(name), text);
        }

        let vault = Vault::open(&root, options(folder.path(), limits)).unwrap();
        Fixture {
            before: contents(&root),
            folder,
            vault,
        }
    }

    /// The same vault and history, as another server has them.
    pub fn other_server(&self, limits: Limits) -> Vault {
        self.other_server_with(|options| options.limits = limits)
    }

    pub fn other_server_with(&self, change: impl FnOnce(&mut Options)) -> Vault {
        let mut options = options(self.folder.path(), Limits::default());
        change(&mut options);
        Vault::open(self.vault.root(), options).unwrap()
    }

    pub fn state_dir(&self) -> PathBuf {
        self.folder.path().join("state")
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.vault.root().join(name)
    }

    /// Changes a file as another program would.
    pub fn put(&self, name: &str, text: &str) {
        put(&self.file(name), text);
    }

    pub fn text(&self, name: &str) -> String {
        fs::read_to_string(self.file(name)).unwrap()
    }

    /// Tells the index of a change, as the system's event would.
    pub fn mark_stale(&self, name: &str) {
        self.reader().parts.index.mark_stale(&path(name));
    }

    /// Makes the word index, as a server does in the background.
    pub fn catalogue(&self) {
        self.reader().parts.index.catalogue();
    }

    pub fn reader(&self) -> Reader<'_> {
        reader_of(&self.vault)
    }

    pub fn write(&self, plan: impl Fn(&mut Draft<'_>) -> Result<()>) -> Result<Outcome> {
        write_to(&self.vault, plan)
    }

    pub fn preview(&self, plan: impl Fn(&mut Draft<'_>) -> Result<()>) -> Result<Outcome> {
        self.vault.preview(&self.reader(), &Author::default(), plan)
    }

    pub fn undo(&self, op: Option<&OpId>) -> Result<Outcome> {
        undo_in(&self.vault, op)
    }

    /// Every file and folder but the trash and the lock. A folder's name ends in `/`.
    pub fn contents(&self) -> BTreeMap<String, String> {
        contents(self.vault.root())
    }

    /// A line for each file or folder that differs from the start.
    pub fn changes(&self) -> String {
        let now = self.contents();
        let gone = self.before.keys().filter(|name| !now.contains_key(*name));
        let differing = now
            .iter()
            .filter(|(name, text)| self.before.get(*name) != Some(text));

        let gone = gone.map(|name| format!("{name} is gone\n"));
        gone.chain(differing.map(|(name, text)| format!("{name}: {text:?}\n")))
            .collect()
    }
}

pub fn reader_of(vault: &Vault) -> Reader<'_> {
    vault.reader(&Budget::unlimited()).unwrap()
}

pub fn write_to(vault: &Vault, plan: impl Fn(&mut Draft<'_>) -> Result<()>) -> Result<Outcome> {
    vault
        .writer(Author::default(), &Budget::unlimited())?
        .write(plan)
}

pub fn undo_in(vault: &Vault, op: Option<&OpId>) -> Result<Outcome> {
    let writer = vault.writer(Author::default(), &Budget::unlimited())?;
    writer.write(|draft| crate::changes::undo(draft, &vault.history(writer.reader()), op))
}

fn options(folder: &Path, limits: Limits) -> Options {
    Options {
        backend: Backend::Disk,
        limits,
        state_dir: folder.join("state"),
        cache_bytes: 1 << 20,
        ..Options::default()
    }
}

fn put(file: &Path, text: &str) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, text).unwrap();

    // A file that has only just changed would be waited for.
    let a_while_ago = SystemTime::now() - Duration::from_secs(60);
    fs::File::options()
        .write(true)
        .open(file)
        .unwrap()
        .set_modified(a_while_ago)
        .unwrap();
}

fn contents(root: &Path) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    let mut folders = vec![String::new()];

    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root.join(&folder)).unwrap().flatten() {
            let name = format!("{folder}{}", entry.file_name().display());
            if name == ".trash" || name == ".my-bridge.lock" {
                continue;
            }

            if entry.file_type().unwrap().is_dir() {
                found.insert(format!("{name}/"), String::new());
                folders.push(format!("{name}/"));
            } else {
                found.insert(name, fs::read_to_string(entry.path()).unwrap_or_default());
            }
        }
    }
    found
}
