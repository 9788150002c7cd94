//! Keeping hidden files out of the record.
//!
//! Servers on one vault can have different `--hide` flags. If each went by its own, one would copy
//! what another has just dropped. So a flag holds for the copies from its first use until tracking ends.

use std::collections::BTreeSet;

use notes::Result;
use notes::path::{self, Kind, VaultPath};

use super::TrackingSession;
use super::file::KnownFile;
use super::store::{CopyStore, Head};
use crate::history::Journal;
use crate::options::Limits;
use crate::policy::Policy;
use crate::reading::Reader;

impl<'a> TrackingSession<'a> {
    pub(super) fn new(
        reader: &'a Reader<'a>,
        journal: &'a Journal,
        mut store: CopyStore,
    ) -> Result<TrackingSession<'a>> {
        let settings = reader.policy.settings();
        let head = &mut store.head;

        let mut has_new_copy_policy = head.hidden != settings.hidden;
        head.hidden.clone_from(&settings.hidden);
        for flag in &reader.parts.options.limits.hide {
            if !head.hide_flags.contains(flag) {
                head.hide_flags.push(flag.clone());
                has_new_copy_policy = true;
            }
        }

        Ok(TrackingSession {
            copy_policy: copy_policy(reader, head)?,
            reader,
            journal,
            store,
            has_new_copy_policy,
        })
    }

    /// Has what lies `within` copied too. One client's `--within` must not take the copies from another.
    pub(super) fn widen_to(&mut self, within: &[Vec<String>]) -> Result<()> {
        let copied = &mut self.store.head.within;
        if copied.is_empty() || copied == within {
            return Ok(());
        }

        let globs: BTreeSet<String> = copied.iter().chain(within).flatten().cloned().collect();
        *copied = Vec::from_iter((!within.is_empty()).then(|| Vec::from_iter(globs)));
        self.copy_policy = copy_policy(self.reader, &self.store.head)?;
        self.has_new_copy_policy = true;
        self.drop_hidden_copies()
    }

    pub(super) fn is_to_copy(&self, path: &VaultPath) -> bool {
        is_text(path) && !self.copy_policy.is_hidden(path)
    }

    /// After the lists have changed, drops the copies that they now hide, and asks for those that
    /// they no longer do.
    pub(super) fn drop_hidden_copies(&mut self) -> Result<()> {
        if !self.has_new_copy_policy {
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
}

fn copy_policy(reader: &Reader<'_>, head: &Head) -> Result<Policy> {
    let limits = Limits {
        hide: head.hide_flags.clone(),
        within: head.within.clone(),
        ..Limits::default()
    };
    Policy::new(
        &limits,
        reader.policy.settings().clone(),
        reader.parts.files.root(),
    )
}

pub(super) fn is_text(path: &VaultPath) -> bool {
    path.kind() != Kind::Attachment || path::is_text_file(path)
}
