//! One edit of many files, worked out on all cores and added to one plan.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use notes::path::VaultPath;
use notes::text::listing;
use notes::{Error, Result, bail};
use rayon::prelude::*;

use super::mend::Rewritten;
use crate::draft::{Draft, FileText};
use crate::plan::Via;
use crate::policy::Writable;

/// The new texts are all in memory before the draft counts any of them.
const MAX_NEW_BYTES: usize = 1 << 30;
/// Broken YAML has another message in each note, and the reply must stay short.
const MAX_CAUSES_TOLD: usize = 3;

/// A file's new text, and the kind of write that makes it.
pub(super) struct NewText {
    pub text: String,
    pub via: Via,
}

impl NewText {
    pub fn whole(text: String) -> NewText {
        NewText {
            text,
            via: Via::Whole,
        }
    }
}

/// What came of an edit of many files.
#[derive(Default)]
pub(super) struct Edited {
    /// The files that changed.
    pub written: Vec<Rewritten>,
    /// Whether some file needed no change.
    has_unchanged: bool,
    /// The files that could not take the edit.
    failed: Vec<Failed>,
}

struct Failed {
    path: VaultPath,
    cause: Error,
}

enum Fate {
    Same,
    Changed(Writable, Rewritten, Via),
    Failed(Failed),
}

/// Plans `edit` for each file. A protected file that would change refuses the whole.
pub(super) fn edit_all(
    draft: &mut Draft<'_>,
    files: Vec<FileText>,
    edit: impl Fn(&FileText) -> Result<NewText> + Sync,
) -> Result<Edited> {
    let new_bytes = AtomicUsize::new(0);
    let judge = |file: FileText| {
        draft.reader.budget().check()?;
        let new = edit(&file);
        fate_of(draft, file, new, &new_bytes)
    };
    let fates: Vec<Fate> = files.into_par_iter().map(judge).collect::<Result<_>>()?;

    let mut edited = Edited::default();
    for fate in fates {
        match fate {
            Fate::Same => edited.has_unchanged = true,
            Fate::Changed(place, file, via) => {
                draft.replace(&place, &file.old, &file.new, via)?;
                edited.written.push(file);
            }
            Fate::Failed(failed) => edited.failed.push(failed),
        }
    }
    Ok(edited)
}

fn fate_of(
    draft: &Draft<'_>,
    file: FileText,
    new: Result<NewText>,
    new_bytes: &AtomicUsize,
) -> Result<Fate> {
    let FileText { path, text: old } = file;
    let NewText { text: new, via } = match new {
        Ok(new) if new.text == *old => return Ok(Fate::Same),
        Ok(new) => new,
        Err(cause) => return Ok(Fate::Failed(Failed { path, cause })),
    };

    if !draft.reader.policy.is_writable(&path) {
        bail!(
            Forbidden,
            "{path} would change, and the owner has protected it; leave it out of `where` with -path:"
        );
    }
    if new_bytes.fetch_add(new.len(), Relaxed) > MAX_NEW_BYTES {
        bail!(TooLarge, "the change would write over 1 GB; narrow `where`");
    }

    let place = draft.target(&path)?.path;
    Ok(Fate::Changed(place, Rewritten { path, old, new }, via))
}

impl Edited {
    /// Refuses an edit that no file could take.
    pub fn check_not_all_failed(&self) -> Result<()> {
        let has_success = self.has_unchanged || !self.written.is_empty();
        let Some(first) = self.failed.first().filter(|_| !has_success) else {
            return Ok(());
        };

        let paths = listing(self.failed.iter().map(|failed| &failed.path));
        Err(Error {
            code: first.cause.code,
            message: format!(
                "could not change {paths}. In {}, {}",
                first.path, first.cause.message
            ),
        })
    }

    /// Names the files that could not take the edit, by cause.
    pub fn remark_on_failed(&self, draft: &mut Draft<'_>) {
        let mut by_cause: BTreeMap<&str, Vec<&VaultPath>> = BTreeMap::new();
        for Failed { path, cause } in &self.failed {
            by_cause.entry(&cause.message).or_default().push(path);
        }

        let mut groups = by_cause.into_iter();
        for (cause, paths) in groups.by_ref().take(MAX_CAUSES_TOLD) {
            draft.remark(format!("not changed: {} ({cause})", listing(paths)));
        }

        let others: Vec<&VaultPath> = groups.flat_map(|(_, paths)| paths).collect();
        if !others.is_empty() {
            draft.remark(format!(
                "also not changed: {} (try each by `path` to see why)",
                listing(others)
            ));
        }
    }
}
