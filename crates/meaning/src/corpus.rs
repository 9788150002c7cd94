//! All that search by meaning asks of a vault. No other module calls the reader.

use std::collections::HashMap;
use std::sync::Arc;

use answers::ranked;
use notes::Result;
use search::{Search, Source};
use vault::{Entry, Folder, Reader};

use crate::passage::{self, Key, Passage};

/// The notes of one vault, as one caller may see them.
#[derive(Clone, Copy)]
pub struct Corpus<'a> {
    reader: &'a Reader<'a>,
}

impl<'a> Corpus<'a> {
    pub fn new(reader: &'a Reader<'a>) -> Corpus<'a> {
        Corpus { reader }
    }

    /// Tells this vault's files from those of others in the state folder.
    pub fn vault_id(self) -> String {
        self.reader.vault_id()
    }

    /// The name by which the owner knows the vault.
    pub fn vault_name(self) -> String {
        self.reader.vault_name()
    }

    /// The notes that a search covers.
    pub fn notes(self, folder: &Folder) -> Result<Vec<&'a Entry>> {
        ranked::searchable(self.reader, folder)
    }

    /// The score of each note that `search` finds, by its path.
    pub fn scores(self, mut search: Search, folder: &Folder) -> Result<HashMap<&'a str, f32>> {
        let found = ranked::run(self.reader, &mut search, folder)?;
        let by_path = found.iter().map(|hit| (path(hit.entry), hit.score));
        Ok(by_path.collect())
    }

    /// The same note, in a form that can outlive the call.
    pub fn share(self, note: &Entry) -> Option<Arc<Entry>> {
        self.reader.snapshot().get(&note.path).cloned()
    }
}

/// Where the note is in its vault.
pub fn path(note: &Entry) -> &str {
    &note.path
}

/// The note's passages, cut anew from its text.
pub fn passages(note: &Entry) -> Vec<Passage> {
    passage::split(path(note), &text(note))
}

/// What is searched of the note.
pub fn text(note: &Entry) -> String {
    note.prose().unwrap_or_default()
}

/// The keys of the note's passages, which the index keeps until the note changes.
pub fn keys(note: &Entry) -> &[Key] {
    let work_out = || passages(note).iter().map(Passage::key).collect();
    note.passages.get_or_init(work_out)
}

/// When the note last changed, in a form that sorts.
pub fn modified(note: &Entry) -> impl Ord + use<> {
    note.modified()
}
