//! The links and queries that name the headings of rewritten notes.

use std::collections::{BTreeMap, HashMap};

use notes::Result;
use notes::links::{Retitled, Retitles};
use notes::path::{Kind, VaultPath};
use query::follow::{Heading, Renamed};
use rayon::prelude::*;

use super::{Job, OffLimits, remark_on_settings};
use crate::changes::many::Rewritten;
use crate::config::named::Name;
use crate::draft::Draft;

/// Follows each heading whose text changed, or that a namesake displaced, when only words in
/// `files` were rewritten.
pub(in crate::changes) fn follow_headings(
    draft: &mut Draft<'_>,
    files: &[Rewritten],
    off_limits: OffLimits<'_>,
) -> Result<()> {
    let notes = files
        .par_iter()
        .filter(|file| file.path.kind() == Kind::Note);
    let changes = notes.filter_map(|Rewritten { path, old, new }| {
        let has_new_lines = || new.lines().count() > old.lines().count();
        let change = match Retitled::in_place(old, new) {
            None if has_new_lines() => Retitled::displaced(old, new)?,
            change => change?,
        };
        Some((path, change))
    });
    follow_retitled(draft, changes.collect(), off_limits)
}

/// One pass over the linking files serves all the notes, however many there are.
pub(in crate::changes) fn follow_retitled(
    draft: &mut Draft<'_>,
    changes: Vec<(&VaultPath, Retitled<'_>)>,
    off_limits: OffLimits<'_>,
) -> Result<()> {
    if changes.is_empty() {
        return Ok(());
    }

    let mut old_names = Vec::new();
    for (note, change) in &changes {
        for title in change.old_titles() {
            remark_on_settings(draft, Name::Part(note, title), &format!("{note}#{title}"));
            old_names.push(title.to_owned());
        }
    }
    old_names.sort_unstable();
    old_names.dedup();

    let targets: Vec<VaultPath> = changes.iter().map(|(note, _)| (*note).clone()).collect();
    let by_path = changes
        .into_iter()
        .map(|(note, change)| (note.as_str(), change));
    let links = Retitles {
        files: &draft.overlay().resolver(),
        notes: HashMap::from_iter(by_path),
    };

    let job = Job {
        renamed: Renamed::Heading(Heading {
            links: &links,
            old_names,
        }),
        targets: &targets,
        also: BTreeMap::new(),
        off_limits,
    };
    job.plan(draft).map(drop)
}
