//! The text that the newest operation on each note left, which a three-way merge needs as its base.
//!
//! A file here is named by its version. An older text is dropped, since the edits in the history
//! lead back to it. These files are a cache: without one, some merges are refused.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use protocol::Version;
use rayon::prelude::*;

use crate::files::create_private_dir;
use crate::plan::Step;

const MAX_TOTAL_BYTES: u64 = 200 << 20;

pub(crate) struct TextCache {
    pub(super) folder: PathBuf,
}

impl TextCache {
    pub fn keep(&self, texts: &[String]) {
        if texts.is_empty() || create_private_dir(&self.folder).is_err() {
            return;
        }

        texts
            .par_iter()
            .for_each(|text| _ = fs::write(self.file_of(&Version::of(text)), text));
    }

    /// Drops the texts that `steps` started from, but for those that are `needed`.
    pub(super) fn drop_replaced<'a>(
        &self,
        steps: impl Iterator<Item = &'a Step>,
        needed: &HashSet<Version>,
    ) {
        for step in steps {
            if let Step::Edit { edit, .. } = step
                && !needed.contains(&edit.before)
            {
                _ = fs::remove_file(self.file_of(&edit.before));
            }
        }
    }

    /// `None` if it is missing or torn.
    pub fn get(&self, version: &Version) -> Option<String> {
        fs::read_to_string(self.file_of(version))
            .ok()
            .filter(|text| Version::of(text) == *version)
    }

    /// Forgets those that were written before `start`, and the oldest of too many.
    pub(super) fn prune(&self, start: Option<SystemTime>) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries
            .filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)))
            .collect();
        files.sort_by_key(|(_, metadata)| Reverse(metadata.modified().ok()));

        let mut bytes = 0;
        for (file, metadata) in files {
            bytes += metadata.len();
            if metadata.modified().ok() < start || bytes > MAX_TOTAL_BYTES {
                _ = fs::remove_file(file);
            }
        }
    }

    /// A version in a damaged record could be any text, so only its hexadecimal digits count.
    fn file_of(&self, version: &Version) -> PathBuf {
        self.folder.join(
            version
                .to_string()
                .replace(|c: char| !c.is_ascii_hexdigit(), ""),
        )
    }
}
