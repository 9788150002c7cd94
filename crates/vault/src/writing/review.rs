//! Changes that wait: storing one, and the owner's verdict on it. No tool reaches the verdicts.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use notes::text::{head, listing};
use notes::{Result, bail, links};

use super::apply::apply;
use super::batch::store_for;
use super::proposal::{Stacked, arrivals, replay_held, sources};
use super::writer::Writer;
use crate::app::App;
use crate::changes::{meant_by_undo, queries_left_behind};
use crate::draft::{Draft, Outcome, Proposal};
use crate::history::{DiskIds, Held, History, LinkId, Operation, Record, State, Terms};
use crate::op_id::{OpId, no_such_operation};
use crate::plan::Arrival;
use crate::policy::Policy;
use crate::reading::Reader;

/// The owner's say over waiting changes, under the write lock. Tools get a [`Writer`] at most.
pub struct Reviewer<'a>(pub(crate) Writer<'a>);

impl Writer<'_> {
    /// Takes back the caller's own waiting change, if that is what an undo of `op` is about.
    pub fn withdraw(&self, op: Option<&OpId>) -> Result<Option<Outcome>> {
        let history = History::new(self.journal, &self.reader).asked_by(&self.author);
        if !self
            .journal
            .waiting()
            .iter()
            .any(|held| history.is_own(&held.record.operation))
        {
            return Ok(None);
        }
        let meant = meant_by_undo(&history, op)?;
        let is_own = meant.state == State::Waiting && history.is_own(&meant.operation);
        let Some(mut held) = self.journal.held(meant.operation.id())?.filter(|_| is_own) else {
            return Ok(None);
        };

        let mut remark = format!("{} was waiting, and is withdrawn", held.op());
        if !held.terms.replaces.is_empty() {
            remark += &format!(", with {} that it included", listing(&held.terms.replaces));
        }
        held.terms.is_withdrawn = true;
        self.journal.reject(held, None)?;

        Ok(Some(Outcome {
            remarks: vec![remark],
            ..Outcome::default()
        }))
    }

    /// Stores a plan in place of applying it, and has `app` tell the owner.
    pub(super) fn hold(&self, stacked: Stacked, app: Option<&App>) -> Result<Outcome> {
        let Stacked {
            proposal,
            replaces,
            arrivals,
            stale_queries,
        } = stacked;
        let mut outcome = proposal.outcome;

        let op = self.journal.next_id()?;
        let mut operation = Operation::new(op.clone(), &self.author, outcome.changed.clone());
        operation.set_undone(proposal.undoes);

        let mut remark = "nothing has changed yet: this waits for the owner's approval, and history will show the verdict".to_owned();
        if !replaces.is_empty() {
            remark += &format!(". It includes and replaces {}", listing(&replaces));
        }

        let mut terms = Terms::new(
            &self.reader.parts.options.limits,
            replaces,
            outcome
                .broken
                .iter()
                .chain(
                    proposal
                        .guarded
                        .iter()
                        .filter(|link| self.reader.policy.is_hidden(&link.path)),
                )
                .chain(&stale_queries)
                .map(LinkId::of)
                .collect(),
        );
        terms.arrivals = arrivals;
        let record = Record::new(operation, proposal.plan);
        let ids = DiskIds::before(&self.reader.parts.files, &record);

        self.journal.texts().keep(&proposal.texts);
        self.journal.hold(&Held { terms, record })?;
        self.journal.disk_ids().keep(&op, &ids);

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
        check_empties_no_newer_query(&mut draft, &held)?;
        let arrivals = arrivals(&draft)?;
        let mut proposal = draft.finish()?;
        check_does_no_more(&reader.policy, &proposal, &held)?;
        check_arrive_as_shown(&arrivals, &held)?;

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
            Some(held) if held.terms.is_withdrawn => {
                bail!(Conflict, "the agent has withdrawn {op}")
            }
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

fn check_empties_no_newer_query(draft: &mut Draft<'_>, held: &Held) -> Result<()> {
    let stale = queries_left_behind(draft)?;
    let newer = stale
        .iter()
        .filter(|query| !held.terms.breaks.contains(&LinkId::of(query)));

    let files: BTreeSet<_> = newer.map(|query| &query.path).collect();
    if !files.is_empty() {
        bail!(
            Conflict,
            "{} would leave newer queries in {} with the old path; reject it, and have the agent ask again",
            held.op(),
            listing(files)
        );
    }
    Ok(())
}

fn check_arrive_as_shown(arrivals: &[Arrival], held: &Held) -> Result<()> {
    let shown = held.terms.arrivals.iter();
    let shown: HashSet<_> = shown.map(|file| (&file.path, &file.version)).collect();

    let is_unseen = |file: &&Arrival| !shown.contains(&(&file.path, &file.version));
    let unseen: Vec<_> = arrivals
        .iter()
        .filter(is_unseen)
        .map(|file| &file.path)
        .collect();
    if !unseen.is_empty() {
        bail!(
            Conflict,
            "{} would bring {} under review with other content than was shown; reject it, and have the agent ask again",
            held.op(),
            listing(unseen)
        );
    }
    Ok(())
}

/// A folder may have gained files, and a note links, since the owner was shown the plan.
fn check_does_no_more(policy: &Policy, proposal: &Proposal, held: &Held) -> Result<()> {
    let outcome = &proposal.outcome;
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

    let broken = outcome.broken.iter().chain(&proposal.guarded);
    let newer: Vec<_> = broken
        .filter(|link| !held.terms.breaks.contains(&LinkId::of(link)))
        .collect();
    if !newer.is_empty() {
        bail!(
            Conflict,
            "{op} would now break newer links in {}; reject it, and have the agent ask again",
            sources(policy, newer)
        );
    }
    Ok(())
}

#[cfg(test)]
mod stacking_tests;
#[cfg(test)]
mod tests;
