//! Planning a step of a stored plan again, within today's limits.

use std::sync::Arc;

use notes::Result;
use notes::path::{self, VaultPath};

use crate::draft::Draft;
use crate::plan::{CurrentFiles, DiskId, IfPresent, PastTexts, RebaseContext, Rebased, Step};
use crate::policy::Locate;
use crate::refusal::FileConflict;

pub(crate) enum Replayed {
    /// The draft now has the change.
    Planned,
    Blocked(FileConflict),
}

/// Adds `step` to the draft, merged with what has been written since it was stored.
pub(crate) fn replay_step(
    draft: &mut Draft<'_>,
    step: &Step,
    past: &impl PastTexts,
    if_present: IfPresent,
) -> Result<Replayed> {
    // A stored plan may capture links, that is, make them resolve to another file of the same name.
    // They are reported as broken, and an approval compares them with those that the owner was
    // shown.
    draft.allow_captured_links();

    // Check the limits before reading any file, so that a refusal reveals nothing of its content.
    for path in step.paths() {
        draft.target(path)?;
    }

    let context = RebaseContext {
        past,
        if_present,
        budget: draft.reader.budget(),
    };
    match step.rebased_on(draft, context)? {
        Rebased::Fits(step) => add_step(draft, step)?,
        Rebased::Done => {}
        Rebased::Blocked(conflict) => return Ok(Replayed::Blocked(conflict)),
    }
    Ok(Replayed::Planned)
}

/// Trusts any script in the step: it was the owner's own, or passed `ScriptGuard` when the step was
/// first planned.
fn add_step(draft: &mut Draft<'_>, step: Step) -> Result<()> {
    // Restore exactly the old name, even if another file's name differs only in case or normal
    // form.
    let exactly = |path: &VaultPath| {
        draft
            .policy
            .writable_beside(&draft.target(path)?.path, path)
    };
    let file = exactly(step.path())?;

    match step {
        Step::Create { content, via, .. } => {
            draft.trust_scripts(file.path(), content.text().unwrap_or_default());
            draft.add_file(&file, content.0, via)
        }
        Step::Edit { edit, via } => {
            let old = draft.text(&file)?.raw().into_owned();
            let new = edit.apply(Some(old.as_bytes()))?;
            draft.name_line(&file, edit.named_line);
            draft.trust_scripts(file.path(), &new);
            draft.replace_raw(&file, &old, &new, via)
        }
        Step::Move { to, .. } => draft.move_path(&file, &exactly(&to)?),
        Step::Trash { .. } => draft.trash(&file),
        Step::MakeFolder { .. } => draft.make_folder(&file),
        Step::RemoveFolder { .. } => draft.remove_folder(&file),
    }
}

impl CurrentFiles for Draft<'_> {
    fn bytes(&self, path: &VaultPath) -> Result<Option<Arc<[u8]>>> {
        self.overlay().read(path)
    }

    fn is_taken(&self, path: &VaultPath) -> Result<bool> {
        self.overlay().has_file(path)
    }

    fn holds_files(&self, folder: &VaultPath) -> bool {
        !self.overlay().files_in(folder).is_empty()
    }

    fn disk_id(&self, path: &VaultPath) -> Option<DiskId> {
        DiskId::at(&self.reader.parts.files, self.overlay().origin(path)?)
    }

    fn conflict<'p>(
        &self,
        from: &'p VaultPath,
        to: &'p VaultPath,
    ) -> Result<Option<&'p VaultPath>> {
        let overlay = self.overlay();
        if overlay.carried_by(from)?.is_empty() && !overlay.is_folder_on_disk(from) {
            return Ok(Some(from));
        }

        let occupant = overlay.locate(to)?.path;
        let only_case_changes = occupant == *from && path::key(from) == path::key(to);
        if !only_case_changes && !overlay.carried_by(&occupant)?.is_empty() {
            return Ok(Some(to));
        }
        Ok(None)
    }
}
