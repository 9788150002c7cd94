//! The vault's folders, as far as its files show them.

use std::cmp::Reverse;
use std::collections::HashMap;

use notes::path::{self, Kind};
use notes::text::{listing, nearest};
use serde::Serialize;
use vault::{Folder, Reader};

const MAX_NEAR_NAMES: usize = 5;

/// A folder with the number of notes below it, at any depth.
#[derive(Serialize)]
pub struct FolderCount<'a> {
    path: &'a str,
    notes: usize,
}

/// Every folder that holds a file: the shallowest first, and among those the fullest.
pub fn counts<'a>(reader: &'a Reader<'_>) -> Vec<FolderCount<'a>> {
    let mut notes_below: HashMap<&str, usize> = HashMap::new();
    for entry in reader.snapshot().files() {
        for folder in path::ancestors(path::parent(&entry.path)) {
            *notes_below.entry(folder).or_default() += usize::from(entry.kind == Kind::Note);
        }
    }

    let mut folders: Vec<FolderCount<'_>> = notes_below
        .into_iter()
        .map(|(path, notes)| FolderCount { path, notes })
        .collect();
    folders.sort_by_key(|folder| {
        (
            folder.path.matches('/').count(),
            Reverse(folder.notes),
            folder.path,
        )
    });
    folders
}

/// What to tell a caller whose `folder` holds no file, since it may be mistyped.
pub fn remark_if_empty(reader: &Reader<'_>, written: &str) -> Option<String> {
    let folder = Folder::parse(Some(written))
        .ok()
        .filter(|folder| !folder.is_whole_vault())?;
    if reader
        .snapshot()
        .files()
        .iter()
        .any(|entry| folder.holds(&entry.path))
    {
        return None;
    }

    let name = written
        .trim_matches(['/', '\\'])
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default();
    let all = counts(reader).into_iter().map(|folder| folder.path);
    let near = nearest(name, all, |folder| path::name(folder), MAX_NEAR_NAMES);
    Some(format!(
        "there is no folder {written:?} with files in it (near names: {})",
        listing(near)
    ))
}

impl FolderCount<'_> {
    pub(crate) fn notes(&self) -> usize {
        self.notes
    }
}
