//! The ways in which a step enters a plan.

use std::sync::Arc;

use notes::edit::conform;
use notes::harm::Edited;
use notes::path::{Kind, VaultPath};
use notes::text::Text;
use notes::{Result, bail};
use protocol::Switch;

use super::Draft;
use crate::files::MAX_FILE_BYTES;
use crate::plan::{Content, Edit, Step, Via};
use crate::policy::Writable;

/// A draft holds each new content in memory.
const MAX_DRAFT_BYTES: usize = 1 << 30;

impl Draft<'_> {
    /// `old` must be the file's text after the changes so far, and `new` is made from it.
    pub(crate) fn replace(
        &mut self,
        file: &Writable,
        old: &Text,
        new: &str,
        via: Via,
    ) -> Result<()> {
        let via = match via {
            // The plugin refuses to change a property in a note whose lines end in a bare CR.
            Via::Property(_) if old.has_cr_endings() => Via::Whole,
            via => via,
        };
        let new = match file.kind() {
            Kind::Note => conform(old, new),
            _ => new.into(),
        };
        // The final check has no earlier text for a file that this plan creates, so check each edit
        // to such a file here.
        if self.overlay.origin(file.path()).is_none() {
            Edited::new(file.path(), Some(old), &new).check()?;
        }
        self.replace_raw(file, &old.raw(), &old.raw_of(&new), via)
    }

    /// As [`Self::replace`], with both texts just as the file holds them.
    pub(crate) fn replace_raw(
        &mut self,
        file: &Writable,
        old: &str,
        new: &str,
        via: Via,
    ) -> Result<()> {
        if old == new {
            return Ok(());
        }

        let step = self.allowed(Step::Edit {
            edit: Edit::new(file.path(), old, new),
            via,
        })?;
        self.scripts.trust(file.path(), old);
        self.scripts.check(file.path(), new)?;
        if self.overlay.origin(file.path()).is_none() {
            self.scripts.check_new_note(self.reader, new)?;
        }
        self.make_room(file, new.len())?;

        self.plan.push(step);
        self.overlay.edit(file.path(), old, new);
        self.changed.insert(file.path().clone());
        Ok(())
    }

    pub(crate) fn add_file(&mut self, file: &Writable, bytes: Arc<[u8]>, via: Via) -> Result<()> {
        let content = Content(Arc::clone(&bytes));
        let step = self.allowed(Step::Create {
            path: file.path().clone(),
            content,
            via,
        })?;

        // An append that creates its note needs the create switch as well as its own.
        self.reader.policy.check_switch(Switch::Create)?;
        if let Ok(text) = str::from_utf8(&bytes) {
            self.scripts.check(file.path(), text)?;
            self.scripts.check_new_note(self.reader, text)?;
        }
        self.make_room(file, bytes.len())?;

        self.plan.push(step);
        self.overlay.create(file.path(), bytes);
        self.changed.insert(file.path().clone());
        Ok(())
    }

    pub(crate) fn trash(&mut self, file: &Writable) -> Result<()> {
        let path = file.path();
        let bytes = self
            .overlay
            .read(path)?
            .ok_or_else(|| self.names().not_found(path))?;
        let step = self.allowed(Step::Trash {
            path: path.clone(),
            content: Content(bytes),
        })?;

        self.plan.push(step);
        self.overlay.remove(path);
        self.changed.insert(path.clone());
        Ok(())
    }

    /// Moves a file or folder, and leaves links as they are.
    pub(crate) fn move_path(&mut self, from: &Writable, to: &Writable) -> Result<()> {
        let (from, to) = (from.path(), to.path());
        let step = self.allowed(Step::Move {
            from: from.clone(),
            to: to.clone(),
            file: self.fingerprint_of(from)?,
        })?;

        let policy = &self.policy;
        let carried = self.overlay.carried_by(from)?;
        let may_move = |old: &VaultPath| {
            policy.is_writable(old) && policy.is_writable(&old.after_move(from, to))
        };
        if policy.guards_inside(from) || policy.guards_inside(to) || !carried.iter().all(may_move) {
            bail!(
                Forbidden,
                "moving {from} to {to} would touch what the owner has put off limits; move notes one by one"
            );
        }

        self.plan.push(step);
        if carried.is_empty() {
            self.changed.extend([from.clone(), to.clone()]);
        }
        for old in carried {
            let new = old.after_move(from, to);
            self.overlay.move_file(&old, new.clone());
            self.changed.extend([old, new]);
        }
        Ok(())
    }

    pub(crate) fn make_folder(&mut self, folder: &Writable) -> Result<()> {
        let path = folder.path().clone();
        self.add_folder_step(Step::MakeFolder { path })
    }

    /// The plan's earlier steps must have emptied `folder`.
    pub(crate) fn remove_folder(&mut self, folder: &Writable) -> Result<()> {
        let path = folder.path().clone();
        self.add_folder_step(Step::RemoveFolder { path })
    }

    fn add_folder_step(&mut self, step: Step) -> Result<()> {
        let step = self.allowed(step)?;
        self.changed.insert(step.path().clone());
        self.plan.push(step);
        Ok(())
    }

    /// The checks that all steps share. A step is added only after its last check, so a caller that
    /// ignores an error has still planned nothing forbidden.
    fn allowed(&self, step: Step) -> Result<Step> {
        self.reader.budget().check()?;
        self.reader.policy.check_switch(step.switch())?;
        Ok(step)
    }

    /// Adds a file's new content to the draft's memory use, and refuses if either is too large.
    fn make_room(&mut self, file: &Writable, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        if bytes as u64 > MAX_FILE_BYTES || self.bytes > MAX_DRAFT_BYTES {
            bail!(
                TooLarge,
                "{file} would pass 45 MB, or the plan 1 GB; write less at a time"
            );
        }
        Ok(())
    }
}
