//! Keeping hidden files out of the record.
//!
//! Servers on one vault can have different `--hide` flags. If each went by its own, one would copy
//! what another has just dropped. So a flag holds for the copies from its first use until tracking ends.

use std::collections::HashSet;

use notes::Result;
use notes::path::{self, Kind, VaultPath};

use super::Session;
use super::file::KnownFile;
use super::store::Store;
use crate::history::{Journal, Record};
use crate::options::Limits;
use crate::plan::Step;
use crate::policy::Policy;
use crate::reading::Reader;

impl<'a> Session<'a> {
    pub(super) fn new(
        reader: &'a Reader<'a>,
        journal: &'a Journal,
        mut store: Store,
    ) -> Result<Session<'a>> {
        let settings = reader.policy.settings();
        let head = &mut store.head;

        let mut has_new_secrecy = head.hidden != settings.hidden;
        head.hidden.clone_from(&settings.hidden);
        for flag in &reader.parts.options.limits.hide {
            if !head.hide_flags.contains(flag) {
                head.hide_flags.push(flag.clone());
                has_new_secrecy = true;
            }
        }

        let limits = Limits {
            hide: head.hide_flags.clone(),
            ..Limits::default()
        };
        Ok(Session {
            secrecy: Policy::new(&limits, settings.clone(), reader.parts.files.root())?,
            reader,
            journal,
            store,
            has_new_secrecy,
        })
    }

    pub(super) fn is_to_copy(&self, path: &VaultPath) -> bool {
        is_text(path) && !self.secrecy.is_hidden(path)
    }

    /// After the lists have changed, drops the copies that they now hide, and asks for those that
    /// they no longer do.
    pub(super) fn drop_hidden_copies(&mut self) -> Result<()> {
        if !self.has_new_secrecy {
            return Ok(());
        }

        let is_wrong =
            |(path, file): &(&VaultPath, &KnownFile)| file.copy.is_some() != self.is_to_copy(path);
        let wrong = self.store.files().filter(is_wrong);
        let wrong: Vec<_> = wrong.map(|(path, it)| (path.clone(), it.clone())).collect();
        for (path, file) in wrong {
            self.store.put(&path, file.without_copy());
        }
        self.clear_history()
    }

    /// Takes the text of what is hidden today out of the operations that snapshots have recorded.
    pub(super) fn clear_history(&self) -> Result<()> {
        // Where the files and folders that later became hidden were at this point of the history.
        let mut earlier_paths: HashSet<VaultPath> = HashSet::new();

        for operation in self.journal.operations() {
            let Some(mut record) = self.journal.record(&operation.op)? else {
                continue;
            };

            let mut cleared = HashSet::new();
            for batch in record.batches.iter_mut().rev() {
                batch.retain(|step| {
                    let is_secret = |path: &VaultPath| {
                        self.secrecy.is_hidden(path) || earlier_paths.contains(path)
                    };
                    match step {
                        Step::Move { from, to, .. } => {
                            let changed = operation.changed.iter();
                            let arrived = changed.filter(|it| path::is_within(it, to));
                            let secret: Vec<_> = arrived.filter(|it| is_secret(it)).collect();
                            for path in secret {
                                earlier_paths.remove(path);
                                earlier_paths.insert(path.after_move(to, from));
                            }
                            true
                        }
                        _ if is_secret(step.path()) => {
                            if let Step::Create { path, .. } = step {
                                earlier_paths.remove(path);
                            }
                            cleared.insert(step.path().clone());
                            false
                        }
                        _ => true,
                    }
                });
            }

            if operation.observed.is_some() && !cleared.is_empty() {
                self.save_cleared(record, &cleared)?;
            }
        }
        Ok(())
    }

    fn save_cleared(&self, mut record: Record, cleared: &HashSet<VaultPath>) -> Result<()> {
        record.batches.retain(|batch| !batch.is_empty());
        let moves: Vec<&Step> = record
            .batches
            .iter()
            .flatten()
            .filter(|it| it.is_move())
            .collect();
        let is_moved = |file: &VaultPath| {
            let mut named = moves.iter().flat_map(|step| step.paths());
            named.any(|place| path::is_within(file, place))
        };

        let changed = &mut record.operation.changed;
        changed.retain(|path| !cleared.contains(path) || is_moved(path));
        if changed.is_empty() {
            self.journal.remove(&record.operation.op)
        } else {
            self.journal.add(&record)
        }
    }
}

pub(super) fn is_text(path: &VaultPath) -> bool {
    path.kind() != Kind::Attachment || path::is_text_file(path)
}
