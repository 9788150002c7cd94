//! The part of the vault that a client is kept within.
//!
//! The other lists cover whatever an entry may mean. Here that would give too much away, so an
//! entry has one reading: `Work` is the folder if there is one, and only otherwise the note.

use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use notes::{Result, bail, path};
use protocol::settings::PathList;

use super::paths::bad_glob;

pub(super) struct Area {
    /// In the form of [`path::key`]. The vault's root is empty.
    places: Vec<String>,
    globs: GlobSet,
}

impl Area {
    pub fn new(entries: &[String], root: &Path) -> Result<Area> {
        let mut places = Vec::new();
        let mut globs = GlobSetBuilder::new();

        for entry in entries {
            let key = PathList::normalize(entry);
            if key
                .split('/')
                .any(|name| name == ".." || name.ends_with(':'))
            {
                bail!(
                    Invalid,
                    "{entry:?} would match nothing; give a path inside the vault"
                );
            }

            let written = entry.trim().trim_start_matches(['/', '\\']);
            if !root.join(written).is_dir() && !written.ends_with(['/', '\\']) {
                places.push(format!("{key}.md"));
                if key.contains(['*', '?', '[', '{']) {
                    let glob = GlobBuilder::new(&key).literal_separator(true).build();
                    globs.add(glob.map_err(bad_glob)?);
                }
            }
            places.push(key);
        }

        let globs = globs.build().map_err(bad_glob)?;
        Ok(Area { places, globs })
    }

    pub fn holds(&self, path: &str) -> bool {
        let key = path::key(path);
        let is_in = |place: &String| place.is_empty() || path::is_within(&key, place);
        self.places.iter().any(is_in) || path::ancestors(&key).any(|name| self.globs.is_match(name))
    }
}
