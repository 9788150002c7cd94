//! The one loop that rewrites many files, on all cores and in one plan.
//!
//! A protected file is never written. If one needs the change, the whole call is refused. If the
//! change is optional, the file is reported in [`Tally::left`].

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use notes::harm::Edited;
use notes::path::VaultPath;
use notes::text::{Text, listing};
use notes::{Error, Result, bail};
use rayon::prelude::*;

use crate::draft::{Draft, FileText};
use crate::plan::Via;
use crate::policy::Writable;

/// The new texts are all in memory before the draft counts any of them.
const MAX_NEW_BYTES: usize = 1 << 30;
/// Broken YAML has another message in each note, and the reply must stay short.
const MAX_CAUSES_TOLD: usize = 3;
const LEAVE_OUT: &str = "leave it out of `where` with -path:";

/// A file's new text, and the kind of write that makes it.
pub(super) struct NewText<'a> {
    pub text: String,
    pub via: Via,
    /// How many links it rewrites.
    pub links: usize,
    /// What a refusal advises if the file is protected. `None` if the file may then stay as it is.
    pub if_protected: Option<&'a str>,
}

impl NewText<'static> {
    /// For a note that `where` has picked.
    pub fn whole(text: String) -> NewText<'static> {
        NewText {
            text,
            via: Via::Whole,
            links: 0,
            if_protected: Some(LEAVE_OUT),
        }
    }
}

/// A file's text before and after a change.
pub(super) struct Rewritten {
    pub path: VaultPath,
    pub old: Text,
    pub new: String,
}

/// What came of an edit of many files.
#[derive(Default)]
pub(super) struct Tally {
    /// The files that changed.
    pub written: Vec<Rewritten>,
    /// The protected files that stay as they are.
    pub left: Vec<VaultPath>,
    /// Whether some file needed no change.
    has_unchanged: bool,
    /// The files that could not take the edit.
    failed: Vec<Failed>,
}

struct Failed {
    path: VaultPath,
    cause: Error,
}

enum Fate<'a> {
    Same,
    Changed(Writable, Text, NewText<'a>),
    Left(VaultPath),
    Failed(Failed),
}

/// Plans `edit` for each file.
pub(super) fn edit_all<'a>(
    draft: &mut Draft<'_>,
    files: Vec<FileText>,
    edit: impl Fn(&FileText) -> Result<NewText<'a>> + Sync,
) -> Result<Tally> {
    let new_bytes = AtomicUsize::new(0);
    let judge = |file: FileText| {
        draft.reader.budget().check()?;
        let new = edit(&file).and_then(|new| harmless(&file, new));
        fate_of(draft, file, new, &new_bytes)
    };
    let fates: Vec<Fate> = files.into_par_iter().map(judge).collect::<Result<_>>()?;

    let mut tally = Tally::default();
    for fate in fates {
        match fate {
            Fate::Same => tally.has_unchanged = true,
            Fate::Changed(place, old, new) => {
                draft.replace(&place, &old, &new.text, new.via)?;
                draft.outcome.links_rewritten += new.links;
                tally.written.push(Rewritten {
                    path: place.path().clone(),
                    old,
                    new: new.text,
                });
            }
            Fate::Left(path) => tally.left.push(path),
            Fate::Failed(failed) => tally.failed.push(failed),
        }
    }
    Ok(tally)
}

/// Checks one file for harm early. Otherwise the check of the plan would refuse the edit of all
/// files because of this one.
fn harmless<'a>(file: &FileText, new: NewText<'a>) -> Result<NewText<'a>> {
    if new.text != *file.text {
        Edited::new(&file.path, Some(&file.text), &new.text).check()?;
    }
    Ok(new)
}

fn fate_of<'a>(
    draft: &Draft<'_>,
    file: FileText,
    new: Result<NewText<'a>>,
    new_bytes: &AtomicUsize,
) -> Result<Fate<'a>> {
    let FileText { path, text: old } = file;
    let new = match new {
        Ok(new) if new.text == *old => return Ok(Fate::Same),
        Ok(new) => new,
        Err(cause) => return Ok(Fate::Failed(Failed { path, cause })),
    };

    if !draft.reader.policy.is_writable(&path) {
        let Some(advice) = new.if_protected else {
            return Ok(Fate::Left(path));
        };
        bail!(
            Forbidden,
            "{path} would change, and the owner has protected it; {advice}"
        );
    }
    if new_bytes.fetch_add(new.text.len(), Relaxed) > MAX_NEW_BYTES {
        bail!(TooLarge, "the change would write over 1 GB; do it in parts");
    }

    Ok(Fate::Changed(draft.target(&path)?.path, old, new))
}

impl Tally {
    /// Refuses an edit that some file could not take, unless `may_fail` says so of that file.
    pub fn check_none_failed(&self, may_fail: impl Fn(&VaultPath) -> bool) -> Result<()> {
        let first = self.failed.iter().find(|failed| !may_fail(&failed.path));
        first.map_or(Ok(()), |failed| Err(failed.cause.clone()))
    }

    /// Refuses an edit that no file could take.
    pub fn check_not_all_failed(&self) -> Result<()> {
        let has_success = self.has_unchanged || !self.written.is_empty();
        let Some(first) = self.failed.first().filter(|_| !has_success) else {
            return Ok(());
        };

        let paths = listing(self.failed.iter().map(|failed| &failed.path));
        Err(Error {
            code: first.cause.code,
            reason: None,
            message: format!(
                "could not change {paths}. In {}, {}",
                first.path, first.cause.message
            ),
        })
    }

    /// Names the files that could not take the edit, by cause.
    pub fn remark_on_failed(&self, draft: &mut Draft<'_>) {
        let mut by_cause: BTreeMap<String, Vec<&VaultPath>> = BTreeMap::new();
        for Failed { path, cause } in &self.failed {
            let cause = cause.message.replace(path.as_str(), "the note");
            by_cause.entry(cause).or_default().push(path);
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
