//! An undo from the page, which does what its preview showed or nothing.

use std::collections::HashSet;

use notes::Result;
use notes::path::VaultPath;
use protocol::Version;
use vault::{
    Author, BlockedFile, Draft, DryRun, FileChoice, History, Intent, OpId, Outcome, Refusal,
    ScanScope, TimeRange, changes,
};

use super::ticks::Ticks;
use super::visit::Visit;

/// The fields that say what to take back.
pub const FIELDS: [&str; 4] = ["op", "client", "since", "restore"];
/// What the history calls the page.
pub const CLIENT: &str = "owner's page";

enum UndoRequest<'a> {
    Operation(OpId),
    Run { client: &'a str, time: TimeRange },
    Text { note: &'a str, before: OpId },
}

/// What an undo would do now, leaving out the files that block it.
pub struct Preview {
    pub dry_run: DryRun,
    pub blocked_files: Vec<BlockedFile>,
}

impl<'a> UndoRequest<'a> {
    fn of(visit: &Visit<'a>) -> Result<UndoRequest<'a>> {
        let field = |name| visit.params.get(name);
        Ok(
            match (field("restore"), field("client").zip(field("since"))) {
                (Some(note), _) => UndoRequest::Text {
                    note,
                    before: visit.op()?,
                },
                (None, Some((client, since))) => {
                    let time = TimeRange::parse(Some(since), None)?;
                    UndoRequest::Run { client, time }
                }
                (None, None) => UndoRequest::Operation(visit.op()?),
            },
        )
    }

    fn plan(
        &self,
        history: &History<'_>,
        draft: &mut Draft<'_>,
        left_out: &HashSet<VaultPath>,
    ) -> Result<()> {
        let choice = match left_out.is_empty() {
            true => FileChoice::All,
            false => FileChoice::Without(left_out),
        };
        match self {
            UndoRequest::Operation(op) => changes::undo_part(draft, history, Some(op), choice),
            UndoRequest::Run { client, time } => {
                changes::undo_run(draft, history, client, *time, choice)
            }
            UndoRequest::Text { note, before } => changes::restore(draft, history, before, note),
        }
    }

    /// Leaving out one part can block another, so this repeats until no more files are blocked.
    fn preview(&self, history: &History<'_>) -> Result<Preview> {
        let mut blocked_files: Vec<BlockedFile> = Vec::new();
        loop {
            let left_out = paths_of(&blocked_files);
            let cause =
                match changes::dry_run(history, |draft| self.plan(history, draft, &left_out)) {
                    Ok(dry_run) => {
                        return Ok(Preview {
                            dry_run,
                            blocked_files,
                        });
                    }
                    Err(cause) => cause,
                };

            match cause.reason() {
                Some(Refusal::Blocked { files, .. }) if !paths_of(files).is_subset(&left_out) => {
                    blocked_files.extend_from_slice(files);
                }
                Some(Refusal::Blocked { .. } | Refusal::AllSkipped)
                    if !blocked_files.is_empty() =>
                {
                    return Err(Refusal::Blocked {
                        files: blocked_files,
                        has_rest: false,
                    }
                    .into());
                }
                _ => return Err(cause),
            }
        }
    }
}

fn paths_of(blocked_files: &[BlockedFile]) -> HashSet<VaultPath> {
    blocked_files
        .iter()
        .map(|it| it.conflict.path.clone())
        .collect()
}

impl Preview {
    /// What tells one preview from another.
    pub fn fingerprint(&self) -> String {
        Version::of(self.dry_run.changes.diff()).to_string()
    }

    pub fn ticks(&self) -> Ticks<'_> {
        Ticks {
            key: "undo",
            parts: self.dry_run.changes.parts(),
        }
    }
}

pub fn preview(visit: &Visit<'_>) -> Result<Preview> {
    visit
        .vault
        .record_outside(ScanScope::Vault, &visit.budget())?;
    let reader = visit.vault.reader(&visit.budget())?;
    UndoRequest::of(visit)?.preview(&visit.history(&reader))
}

/// Undoes what the form has ticked. `None` if its `shown` is no longer the preview's fingerprint.
pub fn apply(visit: &Visit<'_>) -> Result<Option<Outcome>> {
    let target = UndoRequest::of(visit)?;
    let is_restore = matches!(target, UndoRequest::Text { .. });
    let author = Author {
        tool: if is_restore { "restore" } else { "undo" }.to_owned(),
        client: CLIENT.to_owned(),
        asked: is_restore.then_some(Intent::Restore),
        ..Author::owner()
    };
    let writer = visit.vault.writer(author, &visit.budget())?;
    let history = visit.history(writer.reader());

    let preview = target.preview(&history)?;
    if visit.params.get("shown") != Some(&preview.fingerprint()) {
        return Ok(None);
    }
    let left_out = &paths_of(&preview.blocked_files) | &preview.ticks().left_out(visit);
    writer
        .write(|draft| target.plan(&history, draft, &left_out))
        .map(Some)
}
