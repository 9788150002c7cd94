//! Lists of files.

use std::collections::HashMap;

use jiff::Timestamp;
use notes::Result;
use notes::path::{self, Kind};
use protocol::FileDetails;
use rayon::prelude::*;
use serde::Serialize;

use crate::reading::{Folder, Reader};

/// Which files are listed.
#[derive(Clone, Copy, PartialEq)]
pub enum Kinds {
    /// Markdown notes.
    Notes,
    /// Canvases, bases and attachments too.
    All,
}

/// A file in a list.
pub struct Listed {
    /// Its path in the vault.
    pub path: String,
    /// When it last changed.
    pub modified: Timestamp,
}

/// A file or folder that could not be read in full.
#[derive(Serialize)]
pub struct Skipped {
    /// Its path in the vault.
    pub path: String,
    /// What is wrong with it.
    pub reason: String,
}

/// The files below `folder`, as Obsidian has them if it is running.
pub fn files(reader: &Reader<'_>, folder: &Folder, kinds: Kinds) -> Result<Vec<Listed>> {
    let is_wanted =
        |path: &str| (kinds == Kinds::All || Kind::of(path) == Kind::Note) && folder.holds(path);

    match reader
        .app
        .ask(|app| app.get::<Vec<FileDetails>>("/notes", &[("details", "true")]))?
    {
        Some(mut from_app) => {
            from_app.retain(|file| is_wanted(&file.path));
            Ok(visible(reader, from_app))
        }
        None => {
            let entries = reader
                .snapshot()
                .par_files()
                .filter(|entry| is_wanted(&entry.path));
            Ok(entries
                .map(|entry| Listed {
                    path: entry.path.to_string(),
                    modified: entry.modified(),
                })
                .collect())
        }
    }
}

/// The plugin knows neither what the server's flags hide, nor which symlinks it refuses.
fn visible(reader: &Reader<'_>, from_app: Vec<FileDetails>) -> Vec<Listed> {
    let mut reachable_folders = HashMap::from([(String::new(), true)]);

    let mut listed = Vec::new();
    for file in from_app {
        let folder = path::parent(&file.path);
        let is_reachable = *reachable_folders
            .entry(folder.to_owned())
            .or_insert_with(|| reader.can_see(folder));

        if is_reachable && !reader.policy.is_hidden(&file.path) {
            let modified = Timestamp::from_millisecond(file.modified as i64).unwrap_or_default();
            listed.push(Listed {
                path: file.path,
                modified,
            });
        }
    }
    listed
}

/// What could not be listed, then the files that could not be read in full.
pub fn skipped(reader: &Reader<'_>) -> Vec<Skipped> {
    let skipped = |path: &str, reason: &str| Skipped {
        path: path.to_owned(),
        reason: reason.to_owned(),
    };

    let unlisted = reader.snapshot().oddities.unlisted();
    let mut found: Vec<Skipped> = unlisted
        .map(|(path, reason)| skipped(path, reason))
        .collect();

    let files = reader.snapshot().par_files();
    found.par_extend(
        files.filter_map(|entry| Some(skipped(&entry.path, entry.summary().problem.as_deref()?))),
    );
    found
}
