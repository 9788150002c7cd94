//! Planning the approval of a waiting change against today's files. It is refused if it would do
//! more than the owner was shown.

use std::collections::{BTreeSet, HashSet};

use notes::path::{self, VaultPath};
use notes::{Result, links};

use crate::changes::{FileChoice, Skips, queries_left_behind};
use crate::draft::{Approval, CheckedPlan, Draft};
use crate::history::{Journal, PathFilter, WaitingChange};
use crate::plan::{Arrival, Step};
use crate::policy::Policy;
use crate::reading::Reader;
use crate::refusal::{OutdatedCause, Refusal};
use crate::writing::planner::{arrivals, replay_waiting};

/// What the owner leaves out.
#[derive(Default)]
struct Skipped {
    steps: HashSet<usize>,
    files: BTreeSet<VaultPath>,
}

/// `reader` must have the limits that `change` was made under.
pub(super) fn plan(
    reader: &Reader<'_>,
    journal: &Journal,
    change: &WaitingChange,
    choice: FileChoice<'_>,
) -> Result<CheckedPlan> {
    let skipped = skipped_by(choice, reader, change)?;
    let check = |cause: Option<OutdatedCause>| match cause {
        Some(cause) => Err(Refusal::Outdated(change.op().clone(), cause)),
        None => Ok(()),
    };

    let mut draft = Draft::new(reader)?;
    replay_waiting(&mut draft, journal, change, &skipped.steps)?;
    check(captured_link(&draft))?;
    check(newer_queries(&mut draft, change)?)?;
    let arrivals = arrivals(&draft)?;

    let mut checked = draft.finish()?;
    check(more_files(&checked, change))?;
    check(newer_links(&reader.policy, &checked, change))?;
    check(unseen_arrivals(&arrivals, change))?;

    checked.outcome.skipped = Vec::from_iter(skipped.files);
    checked.approves = Some(Approval {
        op: change.op().clone(),
        includes: change.record.operation.includes.clone(),
        skipped: checked.outcome.skipped.clone(),
    });
    Ok(checked)
}

fn skipped_by(
    choice: FileChoice<'_>,
    reader: &Reader<'_>,
    change: &WaitingChange,
) -> Result<Skipped> {
    let steps: Vec<&Step> = change.record.steps().collect();
    let mut parts = change.record.parts();
    match choice {
        FileChoice::All => parts.clear(),
        FileChoice::Without(files) => {
            parts.retain(|it| it.files.iter().any(|file| files.contains(file)))
        }
        FileChoice::Only(name) => {
            let filter = PathFilter::only(reader, name)?;
            parts.retain(|part| !part.files.iter().any(|file| filter.covers(file)));
        }
        FileChoice::Skip(globs) => {
            let skips = Skips::new(globs, reader.parts.files.root())?;
            skips.check_each_covers_one_of(&change.record.operation.changed)?;
            let is_named = |at: usize| steps[at].paths().into_iter().any(|path| skips.cover(path));

            for part in std::mem::take(&mut parts) {
                if part.is_meant(&steps, is_named)? {
                    parts.push(part);
                } else if let Some(carried) = part.files.iter().find(|file| skips.cover(file)) {
                    let folder = part
                        .steps
                        .iter()
                        .take(1)
                        .map(|at| steps[*at].path().clone());
                    return Err(
                        Refusal::Inseparable(vec![carried.clone()], folder.collect()).into(),
                    );
                }
            }
        }
    }

    let mut skipped = Skipped::default();
    for part in parts {
        skipped.steps.extend(part.steps);
        skipped.files.extend(part.files);
    }
    // A folder stays if a file in it does.
    for (index, step) in steps.iter().enumerate() {
        if let Step::RemoveFolder { path } = step
            && skipped.files.iter().any(|file| path::is_within(file, path))
        {
            skipped.steps.insert(index);
        }
    }

    if skipped.steps.len() == steps.len() {
        return Err(Refusal::AllSkipped.into());
    }
    Ok(skipped)
}

/// Finds a rewritten link that is captured: it would resolve to another file of the same name,
/// which was created while the change waited.
fn captured_link(draft: &Draft<'_>) -> Option<OutdatedCause> {
    let overlay = draft.overlay();
    let destinations: HashSet<&str> = overlay.moves().map(|(_, to)| to.as_str()).collect();
    if destinations.is_empty() {
        return None;
    }

    let resolver = overlay.resolver();
    for file in overlay.rewrites() {
        let old_links = links::in_file(file.path, file.old.unwrap_or_default());
        let old_paths: HashSet<&str> = old_links.iter().map(|link| link.path.as_str()).collect();

        for link in links::in_file(file.path, file.new) {
            let is_moved = |path: &str| destinations.contains(path);
            let is_meant = resolver.namesakes(&link.path).into_iter().any(is_moved);
            let arrives = resolver
                .resolve(&link.path, file.path)
                .is_some_and(is_moved);

            // Only a bare name can be captured. A full path is right even if another path ends with
            // it.
            let is_bare = !link.path.contains('/');
            if is_bare && is_meant && !arrives && !old_paths.contains(link.path.as_str()) {
                return Some(OutdatedCause::CapturedLink(file.path.clone(), link.path));
            }
        }
    }
    None
}

/// `paths` sorted and without duplicates, or `None` if there are none.
fn any_of<'p>(paths: impl Iterator<Item = &'p VaultPath>) -> Option<Vec<VaultPath>> {
    let paths = BTreeSet::from_iter(paths.cloned());
    (!paths.is_empty()).then(|| Vec::from_iter(paths))
}

fn newer_queries(draft: &mut Draft<'_>, change: &WaitingChange) -> Result<Option<OutdatedCause>> {
    let mut stale = queries_left_behind(draft)?;
    stale.retain(|query| !change.terms.breaks.contains(&query.id()));
    Ok(any_of(stale.iter().map(|query| &query.path)).map(OutdatedCause::Queries))
}

fn unseen_arrivals(arrivals: &[Arrival], change: &WaitingChange) -> Option<OutdatedCause> {
    let shown = change.terms.arrivals.iter();
    let shown: HashSet<_> = shown.map(|file| (&file.path, &file.version)).collect();

    let is_unseen = |file: &&Arrival| !shown.contains(&(&file.path, &file.version));
    any_of(arrivals.iter().filter(is_unseen).map(|file| &file.path)).map(OutdatedCause::Arrivals)
}

/// Finds files that the owner was not shown, such as those added to a folder that the plan moves.
fn more_files(checked: &CheckedPlan, change: &WaitingChange) -> Option<OutdatedCause> {
    let shown = &change.record.operation.changed;
    let changed = checked.outcome.changed.iter();
    any_of(changed.filter(|path| shown.binary_search(path).is_err())).map(OutdatedCause::MoreFiles)
}

fn newer_links(
    policy: &Policy,
    checked: &CheckedPlan,
    change: &WaitingChange,
) -> Option<OutdatedCause> {
    let broken = checked.outcome.broken.iter().chain(&checked.guarded);
    let newer = broken.filter(|link| !change.terms.breaks.contains(&link.id()));

    let files = any_of(newer.map(|link| &link.path))?.into_iter();
    let (hidden, visible): (Vec<_>, Vec<_>) = files.partition(|file| policy.is_hidden(file));
    Some(OutdatedCause::Links(visible, !hidden.is_empty()))
}
