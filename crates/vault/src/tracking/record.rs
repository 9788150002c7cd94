//! Turning what a scan has found into operations, and bringing the copies up to them.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use notes::Result;
use notes::path::{self, VaultPath};
use notes::text::listing;

use super::change::{DetectedChange, changes};
use super::file::{CopyStatus, KnownFile};
use super::moves::DoneMove;
use super::scan::{PathDiff, Patience};
use super::{ClientCall, IfMissing, ScanScope, TrackingSession};
use crate::history::{Author, DiskIds, Observed, Operation, Record, UndoMetadata};
use crate::op_id::OpId;
use crate::plan::{Content, DiskId, Edit, FileFingerprint, Step, Via};
use crate::reading::ExternalChange;

/// If more than half of the vault vanishes at once, and at least this many files, they are not yet
/// recorded as deleted.
const MIN_FILES_AWAITED: usize = 20;
/// Beyond this, an operation only names new files, or it would push all others out of the history.
const MAX_NEW_BYTES: usize = 64 << 20;
/// A file's times come from a clock that may be this far behind.
pub(super) const CLOCK_LAG: SignedDuration = SignedDuration::from_millis(20);

/// What a snapshot has put into the history, without what is hidden.
#[derive(Default)]
pub(crate) struct Recorded {
    pub op: Option<OpId>,
    pub changed: Vec<VaultPath>,
    pub observed: Observed,
    pub moves: Vec<DoneMove>,
    pub happened: Vec<ExternalChange>,
}

impl TrackingSession<'_> {
    /// Gives the number of files that came, went or changed.
    pub(super) fn record_outside(
        &mut self,
        scope: ScanScope<'_>,
        missing: IfMissing,
    ) -> Result<usize> {
        let mut differences = self.scan(scope, Patience::UntilStill)?;
        let has_come_or_gone = |it: &PathDiff| it.old.is_none() || it.new.is_none();
        let scope = match scope {
            // The other end of a move can be anywhere.
            ScanScope::Files(_) if differences.iter().any(has_come_or_gone) => {
                differences = self.scan(ScanScope::Vault, Patience::UntilStill)?;
                ScanScope::Vault
            }
            scope => scope,
        };

        let mut changes = changes(&differences, &self.pair_moves(&differences, &[]));
        if missing == IfMissing::Await {
            changes.retain(|change| !is_awaited(change));
            self.await_if_most_are_gone(&mut changes);
        }
        Ok(self.record(&changes, scope, None)?.changed.len())
    }

    pub(super) fn record_call(&mut self, call: &ClientCall<'_>) -> Result<Recorded> {
        let differences = self.scan(call.scope, Patience::None)?;
        let mut changes = changes(&differences, &self.pair_moves(&differences, call.moves));
        changes.retain(|change| !is_awaited(change));
        self.record(&changes, call.scope, Some(&call.author))
    }

    fn await_if_most_are_gone(&mut self, changes: &mut Vec<DetectedChange<'_>>) {
        let gone = changes.iter().filter(|change| change.new.is_none()).count();
        let is_present = |(_, file): &(_, &KnownFile)| file.status != CopyStatus::Missing;
        if gone < MIN_FILES_AWAITED || gone * 2 <= self.store.files().filter(is_present).count() {
            return;
        }

        let gone = changes.extract_if(.., |change| change.new.is_none());
        for (path, file) in gone.filter_map(|change| change.old) {
            let status = CopyStatus::Missing;
            self.store.put(
                path,
                KnownFile {
                    status,
                    ..file.clone()
                },
            );
        }
    }

    /// Without a `client`, the changes were made outside.
    fn record(
        &mut self,
        changes: &[DetectedChange<'_>],
        scope: ScanScope<'_>,
        client: Option<&Author>,
    ) -> Result<Recorded> {
        let is_lost = |it: &DetectedChange<'_>| {
            it.old.is_none() && it.paths().any(|it| self.store.has_lost(it))
        };
        let real = changes.iter().copied();
        let real: Vec<DetectedChange<'_>> = real
            .filter(|it| (it.moved().is_some() || it.alters_content()) && !is_lost(it))
            .collect();
        let is_hidden = |path: &VaultPath| self.copy_policy.is_hidden(path);
        let (hidden, visible): (Vec<DetectedChange<'_>>, Vec<DetectedChange<'_>>) = real
            .iter()
            .partition(|change| change.paths().any(is_hidden));

        let (mut crossing, moves): (Vec<DoneMove>, Vec<DoneMove>) = self
            .group_moves(&real, scope)
            .into_iter()
            .partition(|it| is_hidden(&it.from) || is_hidden(&it.to));
        crossing.retain(|it| !(is_hidden(&it.from) && is_hidden(&it.to)));

        let mut recorded = Recorded {
            moves,
            ..Recorded::default()
        };
        let steps = self.steps(&visible, &mut recorded);
        match client {
            Some(_) => recorded.observed.broken_limits = self.broken_limits(&real, &steps),
            None => recorded.observed.times = times(&visible),
        }
        self.store.check()?;

        // An operation that names a hidden file is hidden, so these get one of their own.
        let author = client.cloned().unwrap_or_else(Author::outside);
        if !crossing.is_empty() {
            let moved: Vec<_> = hidden
                .iter()
                .copied()
                .filter(|it| it.moved().is_some())
                .collect();
            let steps = move_steps(&crossing, &moved);
            self.add_operation(&author, &moved, steps, Observed::default())?;
        }
        if !visible.is_empty() || !recorded.observed.broken_limits.is_empty() {
            let operation =
                self.add_operation(&author, &visible, steps, recorded.observed.clone())?;
            recorded.op = Some(operation.op);
            recorded.changed = operation.changed;
        }

        if hidden
            .iter()
            .any(|it| it.new.is_some() && it.old.is_some_and(|old| old.1.copy.is_some()))
        {
            self.clear_history()?;
        }
        self.update_copies(changes);
        Ok(recorded)
    }

    fn steps(&self, changes: &[DetectedChange<'_>], recorded: &mut Recorded) -> Vec<Step> {
        let (mut steps, mut later) = (Vec::new(), Vec::new());
        let mut room = MAX_NEW_BYTES;

        for change in changes {
            let mut happened = ExternalChange {
                from: change.old.map(|old| old.0.clone()),
                to: change.new.map(|new| new.0.clone()),
                old_text: None,
            };
            if change.alters_content() {
                let old = change.old.and_then(|(path, _)| self.store.bytes_of(path));
                let new = change.new.and_then(|(_, seen)| seen.bytes.as_deref());
                let new = new.filter(|new| change.old.is_some() || take(&mut room, new.len()));
                happened.old_text = old.clone().and_then(|old| String::from_utf8(old).ok());

                let path = change.paths().last().into_iter();
                let is_whole =
                    old.is_some() == change.old.is_some() && new.is_some() == change.new.is_some();
                if !is_whole {
                    recorded.observed.uncopied.extend(path.clone().cloned());
                }
                // Without the old bytes, an undo must not take the new ones away.
                let new = new.filter(|_| is_whole);
                let list = if change.new.is_none() {
                    &mut steps
                } else {
                    &mut later
                };
                list.extend(path.flat_map(|path| content_steps(path, old.as_deref(), new)));
            }
            recorded.happened.push(happened);
        }

        steps.extend(move_steps(&recorded.moves, changes));
        steps.extend(later);
        steps
    }

    /// What the client's limits would have refused, or made wait for approval.
    fn broken_limits(&self, changes: &[DetectedChange<'_>], steps: &[Step]) -> Vec<String> {
        let policy = &self.reader.policy;
        let paths: BTreeSet<&VaultPath> = changes.iter().flat_map(DetectedChange::paths).collect();
        let (hidden, visible): (Vec<&VaultPath>, Vec<&VaultPath>) =
            paths.into_iter().partition(|path| policy.is_hidden(path));

        let mut passed = Vec::new();
        if !hidden.is_empty() {
            passed.push("a file that is off limits was changed".to_owned());
        }
        let mut name = |what: &str, is_limited: &dyn Fn(&str) -> bool| {
            let limited: Vec<_> = visible.iter().filter(|path| is_limited(path)).collect();
            if !limited.is_empty() {
                passed.push(format!("{what}: {}", listing(limited)));
            }
        };
        name("changed although protected", &|it| !policy.is_writable(it));
        name("changed without review", &|it| policy.is_reviewed(it));

        let switches = steps.iter().map(Step::switch);
        let off = switches.filter(|&switch| policy.check_switch(switch).is_err());
        let off: BTreeSet<&str> = off.map(|switch| switch.name()).collect();
        if !off.is_empty() {
            passed.push(format!("done although turned off: {}", listing(off)));
        }
        passed
    }

    fn add_operation(
        &mut self,
        author: &Author,
        changes: &[DetectedChange<'_>],
        steps: Vec<Step>,
        observed: Observed,
    ) -> Result<Operation> {
        let changed: BTreeSet<&VaultPath> =
            changes.iter().flat_map(DetectedChange::paths).collect();
        let op = self.journal.next_id()?;
        let mut operation =
            Operation::new(op.clone(), author, changed.into_iter().cloned().collect());
        operation.observed = Some(observed);
        operation.traces = self.traces(changes);
        let record = Record::new(operation, steps.into_iter().collect());

        let old = changes.iter().filter_map(|change| change.old);
        let old_ids = old.filter_map(|(path, file)| Some((path.clone(), file.id?)));
        let ids = DiskIds::afterwards(&self.reader.parts.files, &record, old_ids);
        self.journal.disk_ids().keep(&op, &ids);
        self.journal
            .add_observed(&record, self.store.head.generation)?;

        self.store.head.first_op.get_or_insert_with(|| op.clone());
        self.store.head.last_op = Some(op);
        Ok(record.operation)
    }

    fn traces(&self, changes: &[DetectedChange<'_>]) -> UndoMetadata {
        let last_snapshot = self.store.head.saved.checked_sub(CLOCK_LAG).ok();
        let is_new = |folder: &VaultPath| {
            DiskId::at(&self.reader.parts.files, folder).and_then(|id| id.created()) > last_snapshot
        };
        let come_or_gone = || {
            changes
                .iter()
                .filter(|it| it.paths().count() == 1 || it.moved().is_some())
        };

        let folders: BTreeSet<_> = come_or_gone().filter_map(|it| it.new?.0.parent()).collect();
        let outermost = |folder| {
            std::iter::successors(Some(folder), VaultPath::parent)
                .filter(is_new)
                .last()
        };
        let new_folders: BTreeSet<_> = folders.into_iter().filter_map(outermost).collect();

        let spelled = |(path, file): (&VaultPath, &KnownFile)| {
            Some(path::join(path::parent(path), file.spelling.as_ref()?))
        };
        UndoMetadata {
            new_folders: Vec::from_iter(new_folders),
            spellings: come_or_gone().filter_map(|it| spelled(it.old?)).collect(),
            ..UndoMetadata::default()
        }
    }

    fn update_copies(&mut self, changes: &[DetectedChange<'_>]) {
        let mut arrived = Vec::new();
        for change in changes {
            let Some((path, seen)) = change.new else {
                continue;
            };
            let mut file = seen.file.clone();
            let is_first_copy = match change.old {
                Some((_, old)) => old.copy.is_none(),
                None => self.store.has_lost(path),
            };
            file.copied_since = match change.old {
                _ if is_first_copy => file.copy.as_ref().map(|_| Timestamp::now()),
                old => old.and_then(|(_, old)| old.copied_since),
            };
            arrived.push((path, file));
        }

        let refilled: BTreeSet<&VaultPath> = arrived.iter().map(|it| it.0).collect();
        for (path, _) in changes.iter().filter_map(|change| change.old) {
            if !refilled.contains(path) {
                self.store.remove(path);
            }
        }
        for (path, file) in arrived {
            self.store.put(path, file);
        }
    }
}

fn is_awaited(change: &DetectedChange<'_>) -> bool {
    change.new.is_none()
        && change
            .old
            .is_some_and(|old| old.1.status == CopyStatus::Missing)
}

fn take(room: &mut usize, bytes: usize) -> bool {
    room.checked_sub(bytes).map(|left| *room = left).is_some()
}

/// When each file got its content, which can be long before the snapshot.
fn times(changes: &[DetectedChange<'_>]) -> BTreeMap<VaultPath, Timestamp> {
    let written = changes.iter().filter(|change| change.alters_content());
    let new = written.filter_map(|change| change.new);
    new.filter_map(|(path, seen)| Some((path.clone(), seen.file.stamp?.time())))
        .collect()
}

fn content_steps(path: &VaultPath, old: Option<&[u8]>, new: Option<&[u8]>) -> Vec<Step> {
    let via = Via::Whole;
    if let (Some(Ok(old)), Some(Ok(new))) = (old.map(str::from_utf8), new.map(str::from_utf8)) {
        let edit = Edit::new(path, old, new);
        return vec![Step::Edit { edit, via }];
    }

    let trash = old.map(|old| Step::Trash {
        path: path.clone(),
        content: Content(old.into()),
    });
    let create = new.map(|new| Step::Create {
        path: path.clone(),
        content: Content(new.into()),
        via,
    });
    trash.into_iter().chain(create).collect()
}

fn move_steps(moves: &[DoneMove], changes: &[DetectedChange<'_>]) -> Vec<Step> {
    let files: BTreeMap<&VaultPath, &KnownFile> = changes.iter().filter_map(|it| it.old).collect();
    let fingerprint = |file: &&KnownFile| FileFingerprint {
        disk: file.id,
        version: file.version().cloned(),
    };

    let step = |DoneMove { from, to, .. }: &DoneMove| Step::Move {
        from: from.clone(),
        to: to.clone(),
        file: files.get(from).map(fingerprint).unwrap_or_default(),
    };
    moves.iter().map(step).collect()
}
