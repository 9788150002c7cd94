//! The plan that approving a waiting change would apply today, if it still does just what was shown.

use std::collections::{BTreeSet, HashSet};

use notes::path::{self, VaultPath};
use notes::{Result, links};

use crate::changes::{Choice, Skips, queries_left_behind};
use crate::draft::{Approval, Draft, Proposal};
use crate::history::{Held, Journal, Subject};
use crate::plan::{Arrival, Step};
use crate::policy::Policy;
use crate::reading::Reader;
use crate::refusal::{Drift, Refusal};
use crate::writing::proposal::{arrivals, replay_held};

/// What the owner leaves out.
#[derive(Default)]
struct Skipped {
    steps: HashSet<usize>,
    files: BTreeSet<VaultPath>,
}

/// `reader` must have the limits that `held` was made under.
pub(super) fn plan(
    reader: &Reader<'_>,
    journal: &Journal,
    held: &Held,
    choice: Choice<'_>,
) -> Result<Proposal> {
    let skipped = skipped_by(choice, reader, held)?;
    let check = |drift: Option<Drift>| match drift {
        Some(drift) => Err(Refusal::Outdated(held.op().clone(), drift)),
        None => Ok(()),
    };

    let mut draft = Draft::new(reader)?;
    replay_held(&mut draft, journal, held, &skipped.steps)?;
    check(caught_link(&draft))?;
    check(newer_queries(&mut draft, held)?)?;
    let arrivals = arrivals(&draft)?;

    let mut proposal = draft.finish()?;
    check(more_files(&proposal, held))?;
    check(newer_links(&reader.policy, &proposal, held))?;
    check(unseen_arrivals(&arrivals, held))?;

    proposal.outcome.skipped = Vec::from_iter(skipped.files);
    proposal.approves = Some(Approval {
        op: held.op().clone(),
        includes: held.record.operation.includes.clone(),
        skipped: proposal.outcome.skipped.clone(),
    });
    Ok(proposal)
}

fn skipped_by(choice: Choice<'_>, reader: &Reader<'_>, held: &Held) -> Result<Skipped> {
    let steps: Vec<&Step> = held.record.steps().collect();
    let mut parts = held.record.parts();
    match choice {
        Choice::All => parts.clear(),
        Choice::Without(files) => {
            parts.retain(|it| it.files.iter().any(|file| files.contains(file)))
        }
        Choice::Only(name) => {
            let subject = Subject::only(reader, name)?;
            parts.retain(|part| !part.files.iter().any(|file| subject.covers(file)));
        }
        Choice::Skip(globs) => {
            let skips = Skips::new(globs, reader.parts.files.root())?;
            skips.check_each_covers_one_of(&held.record.operation.changed)?;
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

/// A file made since may have the new name too, and would catch the links that the plan rewrites.
fn caught_link(draft: &Draft<'_>) -> Option<Drift> {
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

            // A path from the root may end another's, and is then right as it is.
            let is_bare = !link.path.contains('/');
            if is_bare && is_meant && !arrives && !old_paths.contains(link.path.as_str()) {
                return Some(Drift::CaughtLink(file.path.clone(), link.path));
            }
        }
    }
    None
}

/// Each of `paths` once, unless there is none.
fn any_of<'p>(paths: impl Iterator<Item = &'p VaultPath>) -> Option<Vec<VaultPath>> {
    let paths = BTreeSet::from_iter(paths.cloned());
    (!paths.is_empty()).then(|| Vec::from_iter(paths))
}

fn newer_queries(draft: &mut Draft<'_>, held: &Held) -> Result<Option<Drift>> {
    let mut stale = queries_left_behind(draft)?;
    stale.retain(|query| !held.terms.breaks.contains(&query.id()));
    Ok(any_of(stale.iter().map(|query| &query.path)).map(Drift::Queries))
}

fn unseen_arrivals(arrivals: &[Arrival], held: &Held) -> Option<Drift> {
    let shown = held.terms.arrivals.iter();
    let shown: HashSet<_> = shown.map(|file| (&file.path, &file.version)).collect();

    let is_unseen = |file: &&Arrival| !shown.contains(&(&file.path, &file.version));
    any_of(arrivals.iter().filter(is_unseen).map(|file| &file.path)).map(Drift::Arrivals)
}

/// A folder may have gained files since the owner was shown the plan.
fn more_files(proposal: &Proposal, held: &Held) -> Option<Drift> {
    let shown = &held.record.operation.changed;
    let changed = proposal.outcome.changed.iter();
    any_of(changed.filter(|path| shown.binary_search(path).is_err())).map(Drift::MoreFiles)
}

fn newer_links(policy: &Policy, proposal: &Proposal, held: &Held) -> Option<Drift> {
    let broken = proposal.outcome.broken.iter().chain(&proposal.guarded);
    let newer = broken.filter(|link| !held.terms.breaks.contains(&link.id()));

    let files = any_of(newer.map(|link| &link.path))?.into_iter();
    let (hidden, visible): (Vec<_>, Vec<_>) = files.partition(|file| policy.is_hidden(file));
    Some(Drift::Links(visible, !hidden.is_empty()))
}
