//! An overlay of changes that the disk has already, so that they can be checked like a plan.

use std::collections::HashMap;

use notes::links::Resolver;
use notes::path::VaultPath;

use super::{Original, Overlay, PlannedFile};
use crate::reading::Parts;

/// What another program has done to one file.
pub(crate) struct ExternalChange {
    /// `None` if it made the file.
    pub from: Option<VaultPath>,
    /// `None` if it deleted the file.
    pub to: Option<VaultPath>,
    /// The file's text before, if it has changed and is known.
    pub old_text: Option<String>,
}

/// The files that have changed, by their old paths.
pub(super) type ChangesByOldPath = HashMap<VaultPath, ExternalChange>;

impl<'a> Overlay<'a> {
    pub fn after_the_fact(parts: &'a Parts, mut changes: Vec<ExternalChange>) -> Overlay<'a> {
        treat_backups_as_edits(parts, &mut changes);
        let mut overlay = Overlay::new(parts);
        for change in changes.iter().filter(|change| change.from != change.to) {
            change.from.iter().for_each(|from| overlay.remove(from));
        }

        for ExternalChange { from, to, old_text } in &changes {
            let Some(to) = to else { continue };
            let original = from.clone().zip(old_text.clone());
            let slot = match from {
                Some(from) if original.is_none() => PlannedFile::MovedFrom(from.clone()),
                _ => PlannedFile::Written {
                    bytes: text_on_disk(parts, to)
                        .unwrap_or_default()
                        .into_bytes()
                        .into(),
                    original: original.map(|(path, text)| Original { path, text }),
                },
            };
            overlay.fill(to.clone(), slot);
        }

        let by_old_path = |change: ExternalChange| Some((change.from.clone()?, change));
        overlay.past = Some(changes.into_iter().filter_map(by_old_path).collect());
        overlay
    }

    /// Resolves links among all files before the plan.
    pub fn resolver_before(&self) -> Resolver {
        let mut resolver = self.on_disk().resolver().clone();
        if let Some(past) = &self.past {
            self.planned().for_each(|path| resolver.remove(path));
            past.keys().for_each(|path| resolver.insert(path));
        }
        resolver
    }

    /// As [`Self::text`], before the plan.
    pub fn text_before(&self, path: &VaultPath) -> Option<String> {
        match self.past.as_ref().and_then(|past| past.get(path)) {
            Some(ExternalChange { old_text, to, .. }) => old_text
                .clone()
                .or_else(|| text_on_disk(self.parts, to.as_ref()?)),
            None => self.parts.files.text(path),
        }
    }
}

/// If a file was moved away and a new one has its name, links see an edit and a copy.
fn treat_backups_as_edits(parts: &Parts, changes: &mut [ExternalChange]) {
    let made = changes
        .iter()
        .enumerate()
        .filter(|(_, it)| it.from.is_none());
    let made: HashMap<_, _> = made
        .map(|(position, it)| (it.to.clone(), position))
        .collect();

    for position in 0..changes.len() {
        let backup = &mut changes[position];
        if let (Some(&successor), Some(to)) = (made.get(&backup.from), &backup.to) {
            let old_text = backup.old_text.take().or_else(|| text_on_disk(parts, to));
            changes[successor].from = backup.from.take();
            changes[successor].old_text = old_text;
        }
    }
}

fn text_on_disk(parts: &Parts, path: &VaultPath) -> Option<String> {
    (!notes::path::is_media(path)).then(|| parts.files.text(path))?
}
