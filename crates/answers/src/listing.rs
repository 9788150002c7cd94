//! Lists of files.

use jiff::Timestamp;
use notes::Result;
use notes::path::Kind;
use rayon::prelude::*;
use serde::Serialize;
use vault::{Folder, Reader};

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

    if let Some(from_app) = reader.files_from_app(is_wanted)? {
        let listed = from_app.into_iter().map(|file| Listed {
            modified: Timestamp::from_millisecond(file.modified as i64).unwrap_or_default(),
            path: file.path,
        });
        return Ok(listed.collect());
    }

    let entries = reader.snapshot().par_files();
    let listed = entries
        .filter(|entry| is_wanted(&entry.path))
        .map(|entry| Listed {
            path: entry.path.to_string(),
            modified: entry.modified(),
        });
    Ok(listed.collect())
}

/// What could not be listed, then the files that could not be read in full.
pub fn skipped(reader: &Reader<'_>) -> Vec<Skipped> {
    let skipped = |path: &str, reason: &str| Skipped {
        path: path.to_owned(),
        reason: reason.to_owned(),
    };

    let unlisted = reader.snapshot().unlisted();
    let mut found: Vec<Skipped> = unlisted
        .map(|(path, reason)| skipped(path, reason))
        .collect();

    let files = reader.snapshot().par_files();
    found.par_extend(
        files.filter_map(|entry| Some(skipped(&entry.path, entry.summary().problem.as_deref()?))),
    );
    found
}
