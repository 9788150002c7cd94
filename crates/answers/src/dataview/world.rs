//! The reader's snapshot, as a Dataview query sees it.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use jiff::ZonedDateTime;
use notes::path::{self, Kind, VaultPath};
use notes::{Code, Result, error, text};
use query::dataview::{Facts, NoteFile, Settings, World};
use rayon::prelude::*;
use serde_json::Value;
use vault::{Entry, Reader};

/// Past this many files, finding every file's backlinks at once is cheaper than a pass for each.
const MAX_BACKLINK_PASSES: usize = 8;

/// The owner's settings of the Dataview plugin, or its defaults.
pub fn settings(reader: &Reader<'_>) -> Result<Settings> {
    let json = reader.config().plugin_settings("dataview")?;
    if json.is_null() {
        return Ok(Settings::default());
    }

    serde_json::from_value(json).map_err(|cause| {
        error!(
            Invalid,
            "the settings file plugins/dataview/data.json is not as Dataview saves it ({cause}); repair it"
        )
    })
}

/// Reads the notes that no query has read yet, so that a slow disk does not use up a query's time limit.
pub fn read_all_facts(reader: &Reader<'_>) -> Result<()> {
    reader.snapshot().par_files().try_for_each(|entry| {
        if entry.kind == Kind::Note && !entry.has_facts() {
            reader.budget().check()?;
            entry.facts();
        }
        Ok(())
    })
}

/// Like the plugin, it covers Obsidian's "Excluded files" too.
pub struct VaultWorld<'a> {
    reader: &'a Reader<'a>,
    notes: Vec<&'a Entry>,
    settings: Settings,
    now: ZonedDateTime,
    bookmarks: OnceLock<HashSet<String>>,
    backlink_passes: AtomicUsize,
    all_backlinks: OnceLock<HashMap<&'a str, Vec<&'a str>>>,
}

impl<'a> VaultWorld<'a> {
    pub fn new(reader: &'a Reader<'a>, settings: Settings) -> VaultWorld<'a> {
        let files = reader.snapshot().par_files();

        VaultWorld {
            reader,
            notes: files.filter(|entry| entry.kind == Kind::Note).collect(),
            settings,
            now: ZonedDateTime::now(),
            bookmarks: OnceLock::new(),
            backlink_passes: AtomicUsize::new(0),
            all_backlinks: OnceLock::new(),
        }
    }

    fn read_bookmarks(&self) -> HashSet<String> {
        let mut paths = HashSet::new();
        match self.reader.config().json("bookmarks.json") {
            Ok(root) => add_bookmarks(&root, &mut paths),
            Err(cause) => tracing::warn!("no note counts as bookmarked: {cause}"),
        }
        paths
    }
}

/// Groups nest no deeper than the JSON parser allows.
fn add_bookmarks(group: &Value, paths: &mut HashSet<String>) {
    for item in group["items"].as_array().into_iter().flatten() {
        match item["path"].as_str() {
            Some(file) if item["type"] == "file" => {
                paths.insert(path::nfc(file));
            }
            _ => add_bookmarks(item, paths),
        }
    }
}

impl World for VaultWorld<'_> {
    fn note_count(&self) -> usize {
        self.notes.len()
    }

    fn note(&self, index: usize) -> NoteFile<'_> {
        let entry = self.notes[index];

        NoteFile {
            path: &entry.path,
            size: entry.size(),
            created: entry.created(),
            modified: entry.modified(),
        }
    }

    fn facts(&self, index: usize) -> &Facts {
        self.notes[index].facts()
    }

    fn text(&self, index: usize) -> Result<String> {
        self.notes[index].text()
    }

    fn resolve<'a>(&'a self, link: &str, source: &'a str) -> Option<&'a str> {
        self.reader.snapshot().resolver().resolve(link, source)
    }

    fn backlinks(&self, path: &str) -> Vec<&str> {
        let snapshot = self.reader.snapshot();
        if self.backlink_passes.fetch_add(1, Relaxed) < MAX_BACKLINK_PASSES {
            return snapshot.sources_of(path);
        }

        let all = self
            .all_backlinks
            .get_or_init(|| snapshot.sources_by_target());
        all.get(path).cloned().unwrap_or_default()
    }

    fn csv(&self, path: &VaultPath) -> Result<Option<String>> {
        let file = match self.reader.file_at(path) {
            Ok(Some(file)) => file,
            Ok(None) => return Ok(None),
            // A symlink that leads out of the vault.
            Err(cause) if cause.code == Code::Forbidden => return Ok(None),
            Err(cause) => return Err(cause),
        };

        let bytes = self.reader.read_bytes(&file)?;
        Ok(Some(text::decode(file.path(), &bytes)?))
    }

    fn is_bookmarked(&self, path: &str) -> bool {
        let bookmarks = self.bookmarks.get_or_init(|| self.read_bookmarks());
        bookmarks.contains(path)
    }

    fn now(&self) -> &ZonedDateTime {
        &self.now
    }

    fn settings(&self) -> &Settings {
        &self.settings
    }
}
