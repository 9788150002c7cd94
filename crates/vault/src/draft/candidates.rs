//! The files that a change may affect indirectly, through their links, tags or queries.
//!
//! Hidden files are never among them. Their links are looked at only by the check of the plan.

use std::collections::BTreeSet;
use std::time::SystemTime;

use notes::canvas::Canvas;
use notes::path::{Kind, VaultPath};
use notes::summary::Summary;
use notes::text::{Text, listing};
use notes::{Code, Result};
use rayon::prelude::*;

use super::Draft;
use crate::index::Entry;

/// A file with its text after the changes so far.
pub(crate) struct FileText {
    pub path: VaultPath,
    pub text: Text,
}

impl Draft<'_> {
    /// The visible files whose summaries `is_wanted` picks, and those in `also`, in order of path.
    pub(crate) fn texts_where(
        &mut self,
        also: BTreeSet<VaultPath>,
        is_wanted: impl Fn(&VaultPath, &Summary) -> bool + Sync,
    ) -> Result<Vec<FileText>> {
        let on_disk = self
            .untouched()
            .filter(|entry| is_wanted(&entry.path, entry.summary()) || self.is_in_doubt(entry));

        let planned: Vec<&VaultPath> = self.overlay.planned().collect();
        let planned = planned.into_par_iter().filter(|path| {
            let is_picked = |it: &Summary| is_wanted(path, it) || it.problem.is_some();
            !also.contains(*path) && self.overlay.summary(path).is_some_and(is_picked)
        });

        let picked = on_disk.map(|entry| &entry.path).chain(planned);
        let mut paths: BTreeSet<VaultPath> = picked.cloned().collect();
        paths.extend(also);
        paths.retain(|path| !self.reader.policy.is_hidden(path));

        self.remark_on_unlisted();
        self.texts_of(paths)
    }

    /// Those of `paths` that are text. The caller is told of any that cannot be read.
    pub(crate) fn texts_of(&mut self, paths: BTreeSet<VaultPath>) -> Result<Vec<FileText>> {
        let read = |path: VaultPath| {
            let text = self
                .reader
                .budget()
                .check()
                .and_then(|()| self.text_without_download(&path));
            (path, text)
        };
        let outcomes: Vec<_> = paths
            .into_par_iter()
            .filter(|path| path.kind() != Kind::Attachment)
            .map(read)
            .collect();
        self.reader.budget().check()?;

        let mut texts = Vec::new();
        let mut unreadable = Vec::new();
        for (path, text) in outcomes {
            match text {
                Ok(text) if path.kind() == Kind::Canvas && Canvas::parse(&text).is_err() => {
                    unreadable.push(path)
                }
                Ok(text) => texts.push(FileText { path, text }),
                // It has gone since the index saw it.
                Err(cause) if cause.code == Code::NotFound => {}
                Err(_) => unreadable.push(path),
            }
        }

        self.remark_on_unreadable(unreadable.iter().map(VaultPath::as_str));
        Ok(texts)
    }

    pub(crate) fn untouched(&self) -> impl ParallelIterator<Item = &Entry> {
        let on_disk = self.overlay.on_disk();
        let files = on_disk.files();

        // Looking up each touched file is much quicker than testing every file of the vault.
        let mut is_touched = vec![false; files.len()];
        for path in self.overlay.touched() {
            if let Ok(position) = files.binary_search_by(|entry| entry.path.cmp(path)) {
                is_touched[position] = true;
            }
        }

        let flagged = on_disk.par_files().zip(is_touched);
        flagged.filter_map(|(entry, is_touched)| (!is_touched).then_some(entry))
    }

    /// Whether the index may have missed some of the file: it could not read it, or found it half saved.
    pub(crate) fn is_in_doubt(&self, entry: &Entry) -> bool {
        let change = entry.last_change();
        let is_newer_than_draft = change
            .time
            .is_some_and(|time| time > self.began && time <= SystemTime::now());
        let was_being_saved = self
            .reader
            .parts
            .files
            .time_until_still(&entry.path, change, self.began)
            .is_some();

        entry.summary().problem.is_some() || was_being_saved || is_newer_than_draft
    }

    fn text_without_download(&self, path: &VaultPath) -> Result<Text> {
        match self.overlay.on_disk().get(path) {
            Some(entry) if entry.is_evicted() && !self.overlay.has_touched(path) => {
                entry.text().map(Text::new)
            }
            _ => self.text_even_if_hidden(path),
        }
    }

    pub(crate) fn remark_on_unlisted(&mut self) {
        let unlisted = self.overlay.on_disk().oddities.unlisted();
        let folders: Vec<String> = unlisted.map(|(path, _)| path.to_owned()).collect();
        self.remark_on_unreadable(folders.iter().map(String::as_str));
    }

    fn remark_on_unreadable<'p>(&mut self, paths: impl Iterator<Item = &'p str>) {
        let visible: Vec<&str> = paths
            .filter(|path| !self.reader.policy.is_hidden(path))
            .collect();
        if !visible.is_empty() {
            self.remark(format!(
                "these could not be read, so were not checked: {}",
                listing(visible)
            ));
        }
    }
}
