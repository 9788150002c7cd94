//! The note or folder that a caller asks the history about, under all the names that it has had.

use std::collections::{HashMap, HashSet};

use notes::path::{self, VaultPath};
use notes::{Code, Result};

use super::lineage::{FileFate, Lineage};
use super::operation::Operation;
use super::record::Record;
use super::text_history::TextHistory;
use super::view::{History, HistoryEntry, OperationState};
use crate::op_id::OpId;
use crate::plan::{PastTexts, Step};
use crate::reading::{Literal, Reader};

/// The paths that a name stands for. A note that is gone cannot be looked up, but has a history.
pub(crate) struct PathFilter {
    /// The path that the name spells, in the form of [`path::key`]. A note may lack its `.md`.
    written: String,
    /// The file that it names today.
    found: Option<String>,
    /// Whether a file or folder has that name today.
    is_there: bool,
}

/// The operations that match a [`PathFilter`], and the paths that its files had in them.
#[derive(Default)]
pub(super) struct PathHistory {
    pub ops: HashSet<OpId>,
    keys: HashSet<String>,
}

/// One file, through the moves that the operations made.
#[derive(Default)]
struct RenameChain<'a> {
    /// Oldest first.
    names: Vec<&'a VaultPath>,
    ops: Vec<&'a OpId>,
}

impl PathFilter {
    pub fn new(reader: &Reader<'_>, name: &str) -> Result<PathFilter> {
        let written = path::key(&Literal::parse(reader, name)?.path);
        let found = reader.find(name).ok().map(|file| path::key(file.path()));
        let mut files = reader.snapshot().files().iter();
        let is_there =
            found.is_some() || files.any(|file| path::is_within(&path::key(&file.path), &written));

        Ok(PathFilter {
            written,
            found,
            is_there,
        })
    }

    /// As [`PathFilter::new`], for a write, which must not guess between namesakes.
    pub fn only(reader: &Reader<'_>, name: &str) -> Result<PathFilter> {
        let filter = PathFilter::new(reader, name)?;
        match reader.find(name) {
            Err(cause) if cause.code == Code::Ambiguous && !filter.is_there => Err(cause),
            _ => Ok(filter),
        }
    }

    pub fn covers(&self, file: &VaultPath) -> bool {
        let key = path::key(file);
        let is_called = |name: &str| name == self.written || path::without_md(name) == self.written;

        path::is_within(&key, &self.written)
            || is_called(&key)
            || self.found.as_ref() == Some(&key)
            || (!self.is_there && is_called(path::name(&key)))
    }
}

impl PathHistory {
    /// The move of a folder names none of the files in it.
    pub fn is_touched_by(&self, step: &Step) -> bool {
        step.paths().into_iter().any(|named| {
            let named = path::key(named);
            let holds_one = || self.keys.iter().any(|key| path::is_within(key, &named));
            self.keys.contains(&named) || (step.is_move() && holds_one())
        })
    }

    fn add(&mut self, op: &OpId, file: &VaultPath) {
        self.ops.insert(op.clone());
        self.keys.insert(path::key(file));
    }

    fn add_all(&mut self, chain: &RenameChain<'_>) {
        self.ops.extend(chain.ops.iter().copied().cloned());
        self.keys
            .extend(chain.names.iter().map(|name| path::key(name)));
    }
}

impl History<'_> {
    /// The operations in `visible` (newest first) on the file or folder `name`. A substring matches
    /// if nothing else does. Hidden operations are not followed, since that would reveal where a
    /// note came from.
    pub(super) fn trail(&self, name: &str, visible: &[HistoryEntry]) -> Result<PathHistory> {
        let filter = PathFilter::new(self.reader, name)?;
        let rename_chains = self.rename_chains(visible)?;
        let moved_outside = self.moved_outside(visible)?;

        let follow = |covers: &dyn Fn(&VaultPath) -> bool| {
            let mut trail = PathHistory::default();
            for HistoryEntry { operation, .. } in visible {
                for file in operation.changed.iter().filter(|file| covers(file)) {
                    trail.add(&operation.op, file);
                }
            }

            for chain in &rename_chains {
                let last = chain.names.last().copied();
                let today = last.map(|last| moved_outside.get(last).unwrap_or(last));
                // A name that is in use means the file that has it now, and not every file that
                // once had it.
                let once_had_it = !filter.is_there && chain.names.iter().any(|name| covers(name));
                if once_had_it || today.is_some_and(covers) {
                    trail.add_all(chain);
                }
            }
            trail
        };

        let trail = follow(&|file| filter.covers(file));
        if filter.is_there || !trail.ops.is_empty() {
            return Ok(trail);
        }
        Ok(follow(&|file| path::key(file).contains(&filter.written)))
    }

    /// The text that the note `name`, which holds `current`, had before `op` changed it.
    pub(crate) fn earlier_text(
        &self,
        op: &OpId,
        name: &str,
        current: &str,
    ) -> Result<Option<String>> {
        let op = self.entry(op)?.operation.op;
        let trail = self.trail(name, &self.visible()?)?;
        let records = self.journal.records_from(&op, self.reader.budget())?;
        let past = TextHistory {
            texts: self.journal.texts(),
            steps: records.iter().flat_map(Record::steps).collect(),
        };

        let own = records.iter().take(1).filter(|it| it.operation.op == op);
        let mut steps = own.flat_map(Record::steps).filter(|step| !step.is_move());
        Ok(match steps.find(|step| trail.is_touched_by(step)) {
            Some(Step::Edit { edit, .. }) => past.text_at(&edit.before, current),
            Some(Step::Trash { content, .. }) => content.text().map(str::to_owned),
            _ => None,
        })
    }

    fn rename_chains<'l>(&self, visible: &'l [HistoryEntry]) -> Result<Vec<RenameChain<'l>>> {
        let mut ended = Vec::new();
        let mut at: HashMap<&VaultPath, RenameChain<'l>> = HashMap::new();

        for entry in visible.iter().rev() {
            self.reader.budget().check()?;
            let operation = &entry.operation;
            for file in &operation.changed {
                let chain = at.entry(file).or_default();
                chain.ops.push(&operation.op);
                if chain.names.is_empty() {
                    chain.names.push(file);
                }
            }

            if matches!(entry.state, OperationState::Done | OperationState::Undone) {
                for (from, to) in self.moves_of(operation) {
                    let mut chain = at.remove(from).unwrap_or_default();
                    chain.names.push(to);
                    ended.extend(at.insert(to, chain));
                }
            }
        }
        Ok(ended.into_iter().chain(at.into_values()).collect())
    }

    fn moves_of<'o>(&self, operation: &'o Operation) -> Vec<(&'o VaultPath, &'o VaultPath)> {
        if operation.file_count() == operation.changed.len() {
            return Vec::new();
        }
        let changed = &operation.changed;
        let own = |path: &VaultPath| changed.binary_search(path).ok().map(|at| &changed[at]);

        let touches = self.journal.touches(&operation.op).unwrap_or_default();
        let ends = touches.iter().filter_map(|touch| {
            own(&touch.before.as_ref()?.path).zip(own(&touch.after.as_ref()?.path))
        });
        ends.filter(|(from, to)| from != to).collect()
    }

    /// Where the owner has moved files since the last operation on them.
    fn moved_outside(&self, visible: &[HistoryEntry]) -> Result<HashMap<VaultPath, VaultPath>> {
        let visible: HashSet<&OpId> = visible.iter().map(|it| &it.operation.op).collect();
        let mut lineage = Lineage::new(self.reader.parts);
        let mut seen = HashSet::new();
        let mut moved = HashMap::new();

        for operation in self.journal.operations() {
            self.reader.budget().check()?;
            let touches = self.journal.touches(&operation.op).unwrap_or_default();
            let ids = self.journal.disk_ids().get(&operation.op);
            let fates = lineage.pass(&operation, &touches, ids.as_ref());

            for (touch, fate) in touches.iter().zip(fates) {
                if let Some(left) = &touch.after
                    && seen.insert(left.path.clone())
                    && visible.contains(&operation.op)
                    && let FileFate::MovedOutside(today) = fate
                {
                    moved.insert(left.path.clone(), today);
                }
            }
        }
        Ok(moved)
    }
}
