//! Changes that wait: storing one, and the owner's verdict on it. No tool reaches the verdicts.

use std::collections::HashSet;
use std::sync::Arc;

use notes::text::{head, listing};
use notes::{Result, bail, links};

use super::apply::apply;
use super::batch::store_for;
use super::proposal::{Stacked, replay_held};
use super::writer::Writer;
use crate::app::App;
use crate::draft::{Draft, Outcome};
use crate::history::{Held, LinkId, Operation, Record, Terms};
use crate::op_id::{OpId, no_such_operation};
use crate::reading::Reader;

/// The owner's say over waiting changes, under the write lock. Tools get a [`Writer`] at most.
pub struct Reviewer<'a>(pub(crate) Writer<'a>);

impl Writer<'_> {
    /// Stores a plan in place of applying it, and has `app` tell the owner.
    pub(super) fn hold(&self, stacked: Stacked, app: Option<&App>) -> Result<Outcome> {
        let Stacked { proposal, replaces } = stacked;
        let mut outcome = proposal.outcome;

        let op = self.journal.next_id()?;
        let mut operation = Operation::new(op.clone(), &self.author, outcome.changed.clone());
        operation.set_undone(proposal.undoes);

        let mut remark = "nothing has changed yet: this waits for the owner's approval, and history will show the verdict".to_owned();
        if !replaces.is_empty() {
            remark += &format!(". It includes and replaces {}", listing(&replaces));
        }

        let terms = Terms::new(
            &self.reader.parts.options.limits,
            replaces,
            outcome.broken.iter().map(LinkId::of).collect(),
        );
        self.journal.texts().keep(&proposal.texts);
        self.journal.hold(&Held {
            terms,
            record: Record::new(operation, proposal.plan),
        })?;

        if let Some(app) = app {
            app.tell("/waiting");
        }

        outcome.remarks.insert(0, remark);
        Ok(Outcome {
            op: Some(op),
            is_waiting: true,
            ..outcome
        })
    }
}

impl Reviewer<'_> {
    /// How much of a reason for a rejection is kept.
    pub const MAX_REASON_CHARS: usize = 2000;

    /// Applies a waiting change, merged with what has been written since, if it still does just what was shown.
    pub fn approve(&self, op: &OpId) -> Result<Outcome> {
        let writer = &self.0;
        let held = self.waiting(op)?;

        let policy = writer.reader.policy.narrowed_by(&held.terms.limits)?;
        let reader = Reader::new(
            writer.reader.parts,
            Arc::new(policy),
            writer.reader.budget().clone(),
        );
        let app = reader.app.renew_and_save_typing()?;

        let mut draft = Draft::new(&reader)?;
        replay_held(&mut draft, writer.journal, &held)?;
        check_links_reach_moved_files(&draft, op)?;
        let mut proposal = draft.finish()?;
        check_does_no_more(&proposal.outcome, &held)?;

        proposal.approves = Some(op.clone());
        let author = &held.record.operation.author;
        let outcome = apply(
            &reader,
            writer.journal,
            &*store_for(&reader, app),
            author,
            proposal,
        )
        .map_err(|failure| failure.cause)?;

        writer.journal.drop_settled();
        Ok(outcome)
    }

    /// Turns a waiting change down. The agent reads `why` in the history.
    pub fn reject(&self, op: &OpId, why: Option<&str>) -> Result<()> {
        let why = why.map(str::trim).filter(|why| !why.is_empty());
        let why = why.map(|why| head(why, Self::MAX_REASON_CHARS).to_owned());

        self.0.journal.reject(self.waiting(op)?, why)
    }

    fn waiting(&self, op: &OpId) -> Result<Held> {
        let journal = self.0.journal;
        match journal.held(op)? {
            Some(held) if held.terms.is_rejected => {
                bail!(Conflict, "{op} has been rejected already")
            }
            Some(held) => return Ok(held),
            None => {}
        }

        if journal
            .operations()
            .any(|operation| operation.is_called(op))
        {
            bail!(Conflict, "{op} has been applied already");
        }
        match journal
            .waiting()
            .iter()
            .find(|held| held.terms.replaces.contains(op))
        {
            Some(newer) => bail!(
                Conflict,
                "the agent has added to {op} since; review {} in its place",
                newer.op()
            ),
            None => Err(no_such_operation(op.as_str())),
        }
    }
}

/// A file made since may have the new name too, and would catch the links that the plan rewrites.
fn check_links_reach_moved_files(draft: &Draft<'_>, op: &OpId) -> Result<()> {
    let overlay = draft.overlay();
    let destinations: HashSet<&str> = overlay.moves().map(|(_, to)| to.as_str()).collect();
    if destinations.is_empty() {
        return Ok(());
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
                bail!(
                    Conflict,
                    "{op} would now point a link in {} at another {}; reject it, and have the agent ask again",
                    file.path,
                    link.path
                );
            }
        }
    }
    Ok(())
}

/// A folder may have gained files, and a note links, since the owner was shown the plan.
fn check_does_no_more(outcome: &Outcome, held: &Held) -> Result<()> {
    let op = held.op();
    let shown = &held.record.operation.changed;

    let unshown: Vec<_> = outcome
        .changed
        .iter()
        .filter(|path| shown.binary_search(path).is_err())
        .collect();
    if !unshown.is_empty() {
        bail!(
            Conflict,
            "{op} would now also change {}; reject it, and have the agent ask again",
            listing(unshown)
        );
    }

    let mut sources: Vec<_> = outcome
        .broken
        .iter()
        .filter(|link| !held.terms.breaks.contains(&LinkId::of(link)))
        .map(|link| &link.path)
        .collect();
    sources.dedup();
    if !sources.is_empty() {
        bail!(
            Conflict,
            "{op} would now break newer links in {}; reject it, and have the agent ask again",
            listing(sources)
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests;
