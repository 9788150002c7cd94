//! Making a plan on top of the same client's waiting changes to the same files.

use std::collections::{BTreeSet, HashSet};
use std::mem;

use notes::path::{self, VaultPath};
use notes::text::listing;
use notes::{Code, Error, Result, bail};
use protocol::Version;

use crate::changes::{Replayed, queries_left_behind, replay_step};
use crate::draft::{BrokenLink, CheckedPlan, Draft, Grouping};
use crate::history::{Author, Journal, Role, TextHistory, WaitingChange};
use crate::op_id::OpId;
use crate::plan::{Arrival, DiskId, IfPresent};
use crate::policy::Policy;
use crate::reading::Reader;
use crate::refusal::{OutdatedCause, Refusal};

/// A plan, with the waiting changes that it depends on.
pub(super) struct PlannedWrite {
    pub checked: CheckedPlan,
    pub replaces: Vec<OpId>,
    /// The changes in `replaces`, and those that they had replaced.
    pub includes: Vec<OpId>,
    pub arrivals: Vec<Arrival>,
    /// The queries that name a moved path and are not updated. Computed only if the plan may have
    /// to wait.
    pub stale_queries: Vec<BrokenLink>,
}

pub(super) struct WritePlanner<'a> {
    pub reader: &'a Reader<'a>,
    pub journal: &'a Journal,
    pub author: &'a Author,
}

impl WritePlanner<'_> {
    /// Runs `plan` on a draft that starts with the waiting changes it depends on. These are known
    /// only from the files that it touches, so a first run starts with all of the client's waiting
    /// changes.
    pub fn make_plan(&self, plan: &impl Fn(&mut Draft<'_>) -> Result<()>) -> Result<PlannedWrite> {
        let mut unrelated = self.own_waiting();
        let mut included = Vec::new();

        if !unrelated.is_empty() {
            let mut draft = self.draft_on(&unrelated)?;
            draft.forget_changed();
            plan(&mut draft).map_err(mention_waiting)?;
            included = take_touching(&mut unrelated, draft.changed());
        }

        loop {
            let mut draft = self.draft_on(&included)?;
            // An undo is not checked for harm, but a write that builds on one must be.
            let undone_before = mem::take(&mut draft.undoes);
            plan(&mut draft)?;

            let more = take_touching(&mut unrelated, draft.changed());
            if more.is_empty() {
                let arrivals = arrivals(&draft)?;
                let is_reviewed = |path| self.reader.policy.is_reviewed(path);
                let may_wait =
                    !included.is_empty() || draft.changed().any(|path| is_reviewed(path));
                let stale_queries = if may_wait {
                    queries_left_behind(&mut draft)?
                } else {
                    Vec::new()
                };
                let mut checked = draft.finish()?;
                self.check_guarded_links(&checked, &included)?;
                checked.undoes = [undone_before, checked.undoes].concat();

                let replaces = included.iter().map(|change| change.op().clone()).collect();
                let earlier = included.iter().map(|change| &change.record.operation);
                let includes = earlier.flat_map(|it| it.includes.iter().chain([&it.op]));
                return Ok(PlannedWrite {
                    includes: includes.cloned().collect(),
                    checked,
                    replaces,
                    arrivals,
                    stale_queries,
                });
            }
            included.extend(more);
        }
    }

    /// Whether `planned` needs the owner's approval.
    pub fn must_wait(&self, planned: &PlannedWrite) -> bool {
        self.author.role == Role::Agent
            && (self.reaches_reviewed(&planned.checked) || !planned.replaces.is_empty())
    }

    fn reaches_reviewed(&self, checked: &CheckedPlan) -> bool {
        let named = checked.plan.steps().iter().flat_map(|step| step.paths());
        named
            .chain(&checked.outcome.changed)
            .any(|path| self.reader.policy.is_reviewed(path))
    }

    /// Refuses an agent's undo or waiting change that would break a newer link in a file that is
    /// off limits. A stored plan knows nothing of such links, so its `force` does not cover them.
    fn check_guarded_links(&self, checked: &CheckedPlan, included: &[WaitingChange]) -> Result<()> {
        let policy = &self.reader.policy;
        let will_wait = !included.is_empty() || self.reaches_reviewed(checked);
        let is_new = |link: &&BrokenLink| {
            let id = link.id();
            let is_shown_to_owner = will_wait && policy.is_writable(&link.path);
            !is_shown_to_owner
                && !included
                    .iter()
                    .any(|change| change.terms.breaks.contains(&id))
        };

        let new: Vec<&BrokenLink> = checked.guarded.iter().filter(is_new).collect();
        if new.is_empty() || self.author.role == Role::Owner {
            return Ok(());
        }
        if !checked.undoes.is_empty() {
            bail!(
                Linked,
                "undoing this would break a newer link in {}; use rename_note or delete_note, or ask the owner to undo it",
                sources(policy, new)
            );
        }
        if included.is_empty() {
            return Ok(());
        }

        let by_waiting = self.draft_on(included)?.finish()?.guarded;
        let by_waiting: Vec<&BrokenLink> = by_waiting.iter().filter(is_new).collect();
        if !by_waiting.is_empty() {
            bail!(
                Linked,
                "your change that waits would now break a newer link in {}; withdraw it with undo, and ask again",
                sources(policy, by_waiting)
            );
        }
        Ok(())
    }

    /// The caller's waiting changes, oldest first, except those that no longer apply.
    fn own_waiting(&self) -> Vec<WaitingChange> {
        if self.author.role == Role::Owner {
            return Vec::new();
        }

        let all = self.journal.waiting().into_iter().rev();
        let own = all.filter(|change| change.record.operation.author.client == self.author.client);
        own.filter(|change| self.draft_on(std::slice::from_ref(change)).is_ok())
            .collect()
    }

    fn draft_on(&self, waiting: &[WaitingChange]) -> Result<Draft<'_>> {
        let mut draft = Draft::new(self.reader)?;
        for change in waiting {
            replay_waiting(&mut draft, self.journal, change, &HashSet::new())?;
            draft.depends_on_waiting = true;
        }
        Ok(draft)
    }
}

/// Adds a waiting change to a draft, merged with later edits. The steps at the indices `skipped`
/// are left out.
pub(super) fn replay_waiting(
    draft: &mut Draft<'_>,
    journal: &Journal,
    change: &WaitingChange,
    skipped: &HashSet<usize>,
) -> Result<()> {
    check_not_undone_since(journal, change)?;

    // The resulting texts were stored with the change, so reversing its steps gives the base texts
    // for the merge.
    let past = TextHistory {
        texts: journal.texts(),
        steps: change.record.steps().collect(),
    };

    let if_present = match change.record.operation.undoes {
        Some(_) => IfPresent::Skip,
        None => IfPresent::Add,
    };

    draft.begin_request(Grouping::Separate);
    for (index, step) in change.record.steps().enumerate() {
        if !skipped.contains(&index)
            && let Replayed::Blocked(conflict) = replay_step(draft, step, &past, if_present)?
        {
            return Err(
                Refusal::Outdated(change.op().clone(), OutdatedCause::Changed(conflict)).into(),
            );
        }
    }
    draft.begin_request(Grouping::Together);

    let operation = &change.record.operation;
    draft.tie(operation.tied_files());
    draft.undoes.extend(operation.undone().cloned());
    draft.shares.extend(operation.shares.clone());
    Ok(())
}

/// The files that `draft` moves into a reviewed path. Their content is recorded, since anybody may
/// change them before the approval.
pub(super) fn arrivals(draft: &Draft<'_>) -> Result<Vec<Arrival>> {
    let Reader { policy, parts, .. } = draft.reader;
    let moves = draft.overlay().moves();

    let mut arrivals = Vec::new();
    for (from, to) in moves.filter(|(from, to)| policy.is_reviewed(to) && !policy.is_reviewed(from))
    {
        draft.reader.budget().check()?;
        let (version, size, text) = match draft.overlay().read(to) {
            Ok(bytes) => {
                let bytes = bytes.unwrap_or_default();
                let text = str::from_utf8(&bytes).ok().filter(|_| !path::is_media(to));
                (Version::of(&bytes), bytes.len(), text.map(str::to_owned))
            }
            // No tool can edit so large a file, so it is enough to detect that it was replaced.
            Err(cause) if cause.code == Code::TooLarge => {
                let size = draft
                    .overlay()
                    .on_disk()
                    .get(from)
                    .map_or(0, |entry| entry.size());
                let mark = serde_json::json!([size, DiskId::at(&parts.files, from)]);
                (Version::of(mark.to_string()), size as usize, None)
            }
            Err(cause) => return Err(cause),
        };
        arrivals.push(Arrival {
            path: to.clone(),
            version,
            size,
            text,
        });
    }
    Ok(arrivals)
}

/// The files that hold `links`, without the names of hidden ones.
fn sources(policy: &Policy, links: Vec<&BrokenLink>) -> String {
    let name = |link: &BrokenLink| match policy.is_hidden(&link.path) {
        true => "a note that is off limits".to_owned(),
        false => link.path.to_string(),
    };
    listing(links.into_iter().map(name).collect::<BTreeSet<_>>())
}

/// A waiting undo must not take an operation back twice.
fn check_not_undone_since(journal: &Journal, change: &WaitingChange) -> Result<()> {
    let operation = &change.record.operation;
    if operation.undoes.is_none() {
        return Ok(());
    }

    let is_its_target = |op: &OpId| operation.undone().any(|own| own == op);
    let mut since = journal
        .operations()
        .take_while(|later| later.op > operation.op);
    if since.any(|later| later.undone().any(is_its_target)) {
        return Err(Refusal::Outdated(change.op().clone(), OutdatedCause::Undone).into());
    }
    Ok(())
}

/// Removes from `waiting` the changes that touch any of `paths`, and returns them.
fn take_touching<'p>(
    waiting: &mut Vec<WaitingChange>,
    paths: impl Iterator<Item = &'p VaultPath>,
) -> Vec<WaitingChange> {
    if waiting.is_empty() {
        return Vec::new();
    }

    let keys: HashSet<String> = paths.map(|path| path::key(path)).collect();
    let touches = |change: &mut WaitingChange| {
        change
            .record
            .operation
            .changed
            .iter()
            .any(|path| keys.contains(&path::key(path)))
    };
    waiting.extract_if(.., touches).collect()
}

fn mention_waiting(cause: Error) -> Error {
    Error {
        message: format!(
            "{} (a write builds on your changes that are waiting; see history)",
            cause.message
        ),
        ..cause
    }
}
