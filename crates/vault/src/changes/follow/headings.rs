//! The links and queries that name the headings of rewritten notes.

use std::collections::{BTreeMap, HashMap, HashSet};

use notes::Result;
use notes::links::{Link, Resolver, Retarget, Retitled, Retitles, Spelling, missing_part};
use notes::parse::Note;
use notes::path::{Kind, VaultPath};
use notes::text::listing;
use query::follow::{Heading, Renamed};
use rayon::prelude::*;

use super::{Job, OffLimits, remark_on_settings};
use crate::changes::many::Rewritten;
use crate::config::named::Name;
use crate::draft::Draft;

/// Updates the links to each heading whose text changed, or that another heading of the same name
/// now shadows. The edits of `files` must have changed only words.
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
    let first_update = draft.steps_so_far();
    job.plan(draft)?;
    draft.tie_to_linked_headings(first_update, &targets)
}

/// Reports the queries that link to a heading or block which `note` has lost. Broken links outside
/// queries are found by the check of the plan.
pub(in crate::changes) fn remark_on_lost_parts(
    draft: &mut Draft<'_>,
    note: &VaultPath,
    old: &str,
    new: &str,
) -> Result<()> {
    // Most edits remove no heading or block id, and need neither parsing nor the index.
    let may_be_part = |line: &&str| line.starts_with(['#', '=']) || line.contains('^');
    let kept: HashSet<&str> = new.lines().filter(may_be_part).collect();
    if old
        .lines()
        .filter(may_be_part)
        .all(|line| kept.contains(line))
    {
        return Ok(());
    }

    let links = LostParts {
        files: draft.overlay().resolver(),
        note,
        versions: [old, new].map(|text| (text, Note::parse(text))),
    };
    let heading = Heading {
        links: &links,
        old_names: Vec::new(),
    };

    let users = Job::new(Renamed::Heading(heading), OffLimits::Leave).users(draft)?;
    if !users.is_empty() {
        let users = listing(users);
        draft.remark(format!(
            "queries in {users} link to a part of {note} that is gone; check them"
        ));
    }
    Ok(())
}

/// Marks each link to a removed heading or block as one that would have to change.
struct LostParts<'a> {
    files: Resolver,
    note: &'a str,
    /// Before and after.
    versions: [(&'a str, Note); 2],
}

impl Retarget for LostParts<'_> {
    fn retarget(&self, source: &str, link: &Link) -> Result<Spelling> {
        let is_lost = |subpath: &str| {
            let has_part =
                |(text, note): &(&str, Note)| missing_part(text, note, subpath).is_none();
            has_part(&self.versions[0]) && !has_part(&self.versions[1])
        };

        let reaches_note = self.files.resolve(&link.path, source) == Some(self.note);
        Ok(match link.subpath.as_deref() {
            Some(subpath) if reaches_note && is_lost(subpath) => Spelling::New {
                path: None,
                subpath: Some(String::new()),
            },
            _ => Spelling::Same,
        })
    }
}
