//! What Obsidian's own index says, within the owner's limits.
//!
//! Each answer is `None` where our index or the disk is to answer instead.

use std::collections::HashMap;

use notes::{Properties, Result, path};
use protocol::{CachedHeading, FileDetails};

use super::Reader;
use crate::policy::Readable;

impl Reader<'_> {
    /// The headings of `note`.
    pub fn headings_from_app(&self, note: &Readable) -> Result<Option<Vec<CachedHeading>>> {
        let parameters = [("path", note.path().as_str()), self.app.wait_for_index()];
        self.app.ask(|app| app.get("/headings", &parameters))
    }

    /// Each tag with its count, most used first.
    pub fn tags_from_app(&self) -> Result<Option<Vec<(String, usize)>>> {
        // The plugin does not know what the server's flags hide.
        let answer = self.app.ask(|app| {
            if self.policy.hides_anything() {
                return Ok(None);
            }
            let parameters = [self.app.wait_for_index()];
            app.get::<Properties>("/tags", &parameters).map(Some)
        })?;
        let Some(counts) = answer.flatten() else {
            return Ok(None);
        };

        // The plugin also does not know which symlinks the server refuses. The snapshot is taken
        // only now, after open editors were saved.
        if self.snapshot().oddities.has_skipped_link() {
            return Ok(None);
        }

        let counts = counts
            .into_iter()
            .map(|(tag, count)| (tag, count.as_u64().unwrap_or(0) as usize));
        Ok(Some(counts.collect()))
    }

    /// The files whose paths `is_wanted` accepts.
    pub fn files_from_app(
        &self,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Option<Vec<FileDetails>>> {
        let parameters = [("details", "true")];
        let Some(mut files) = self
            .app
            .ask(|app| app.get::<Vec<FileDetails>>("/notes", &parameters))?
        else {
            return Ok(None);
        };

        // The plugin knows neither what the server's flags hide, nor which symlinks it refuses.
        let mut reachable_folders = HashMap::from([(String::new(), true)]);
        let mut is_reachable = |folder: &str| {
            *reachable_folders
                .entry(folder.to_owned())
                .or_insert_with(|| self.can_see(folder))
        };
        files.retain(|file| {
            is_wanted(&file.path)
                && is_reachable(path::parent(&file.path))
                && !self.policy.is_hidden(&file.path)
        });
        Ok(Some(files))
    }
}
