//! Bringing the copies up to date, by replaying the journal's newer steps on them.

use notes::Result;
use notes::path::{self, VaultPath};

use super::TrackingSession;
use super::file::{CopyStatus, KnownFile, StoredCopy};
use crate::plan::{DiskId, Edit, Step};

impl TrackingSession<'_> {
    pub(super) fn replay_journal(&mut self) -> Result<()> {
        let (journal, newest) = (self.journal, self.journal.last_id());
        let last = self.store.head.last_op.clone();
        if newest == last {
            return Ok(());
        }

        let newer = journal.operations().map(|operation| operation.op);
        let newer: Vec<_> = newer.take_while(|op| Some(op) > last.as_ref()).collect();
        let mut has_hidden_a_copy = false;
        for op in newer.iter().rev() {
            self.store.head.first_op.get_or_insert_with(|| op.clone());
            for step in journal.record(op)?.iter().flat_map(|record| record.steps()) {
                has_hidden_a_copy |= self.replay(step);
            }
        }

        self.store.head.last_op = newest.max(last).max(newer.first().cloned());
        if has_hidden_a_copy {
            self.clear_history()?;
        }
        Ok(())
    }

    /// Returns whether the step moved a file that has a copy to a hidden path.
    fn replay(&mut self, step: &Step) -> bool {
        match step {
            Step::Create { path, content, .. } => self.put_written(path, Some(&content.0)),
            Step::Edit { edit, .. } => self.replay_edit(edit),
            Step::Trash { path, .. } => self.store.remove(path),
            Step::Move { from, to, .. } => return self.replay_move(from, to),
            Step::MakeFolder { .. } | Step::RemoveFolder { .. } => {}
        }
        false
    }

    /// If a save slipped in before the edit, the copy stays, and the next snapshot records both.
    fn replay_edit(&mut self, edit: &Edit) {
        match self.store.bytes_of(&edit.path) {
            Some(old) => {
                if let Ok(new) = edit.apply(Some(&old)) {
                    self.put_written(&edit.path, Some(new.as_bytes()));
                }
            }
            None => self.put_written(&edit.path, None),
        }
    }

    fn put_written(&mut self, path: &VaultPath, bytes: Option<&[u8]>) {
        let old = self.store.get(path).cloned().unwrap_or_default();
        let is_copied = self.is_to_copy(path) && (old.copy.is_some() || self.store.has_room());

        let file = KnownFile {
            stamp: None,
            id: old
                .id
                .or_else(|| DiskId::at(&self.reader.parts.files, path)),
            copy: bytes.filter(|_| is_copied).map(StoredCopy::of),
            status: CopyStatus::Unsure,
            ..old
        };
        self.store.put(path, file);
    }

    fn replay_move(&mut self, from: &VaultPath, to: &VaultPath) -> bool {
        let carried: Vec<VaultPath> = match self.store.get(from) {
            Some(_) => vec![from.clone()],
            None => {
                let known = self.store.files().map(|(path, _)| path);
                known
                    .filter(|it| path::is_within(it, from))
                    .cloned()
                    .collect()
            }
        };

        let mut has_hidden_a_copy = false;
        for old in carried {
            let new = old.after_move(from, to);
            let Some(mut file) = self.store.take(&old) else {
                continue;
            };
            if file.copy.is_some() != self.is_to_copy(&new) {
                has_hidden_a_copy |= self.copy_policy.is_hidden(&new);
                file = file.without_copy();
            }
            self.store.put(&new, file);
        }
        has_hidden_a_copy
    }
}
