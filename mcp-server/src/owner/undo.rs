//! An undo from the page, which does what its preview showed or nothing.

use std::collections::HashSet;

use notes::Result;
use notes::path::VaultPath;
use protocol::Version;
use vault::{
    Asked, Author, Blocker, Choice, Draft, Forecast, History, OpId, Outcome, Refusal, Scope,
    TimeRange, changes,
};

use super::ticks::Ticks;
use super::visit::Visit;

/// The fields that say what to take back.
pub const FIELDS: [&str; 4] = ["op", "client", "since", "restore"];
/// What the history calls the page.
pub const CLIENT: &str = "owner's page";

enum Target<'a> {
    Operation(OpId),
    Run { client: &'a str, time: TimeRange },
    Text { note: &'a str, before: OpId },
}

/// What an undo would do now, without the files that are in its way.
pub struct Preview {
    pub forecast: Forecast,
    pub blockers: Vec<Blocker>,
}

impl<'a> Target<'a> {
    fn of(visit: &Visit<'a>) -> Result<Target<'a>> {
        let field = |name| visit.params.get(name);
        Ok(
            match (field("restore"), field("client").zip(field("since"))) {
                (Some(note), _) => Target::Text {
                    note,
                    before: visit.op()?,
                },
                (None, Some((client, since))) => {
                    let time = TimeRange::parse(Some(since), None)?;
                    Target::Run { client, time }
                }
                (None, None) => Target::Operation(visit.op()?),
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
            true => Choice::All,
            false => Choice::Without(left_out),
        };
        match self {
            Target::Operation(op) => changes::undo_part(draft, history, Some(op), choice),
            Target::Run { client, time } => {
                changes::undo_run(draft, history, client, *time, choice)
            }
            Target::Text { note, before } => changes::restore(draft, history, before, note),
        }
    }

    /// Leaving out one part can put another in the way, so this tries until no more turn up.
    fn preview(&self, history: &History<'_>) -> Result<Preview> {
        let mut blockers: Vec<Blocker> = Vec::new();
        loop {
            let left_out = paths_of(&blockers);
            let cause =
                match changes::forecast(history, |draft| self.plan(history, draft, &left_out)) {
                    Ok(forecast) => return Ok(Preview { forecast, blockers }),
                    Err(cause) => cause,
                };

            match cause.reason() {
                Some(Refusal::Blocked { files, .. }) if !paths_of(files).is_subset(&left_out) => {
                    blockers.extend_from_slice(files);
                }
                Some(Refusal::Blocked { .. } | Refusal::AllSkipped) if !blockers.is_empty() => {
                    return Err(Refusal::Blocked {
                        files: blockers,
                        has_rest: false,
                    }
                    .into());
                }
                _ => return Err(cause),
            }
        }
    }
}

fn paths_of(blockers: &[Blocker]) -> HashSet<VaultPath> {
    blockers.iter().map(|it| it.obstacle.path.clone()).collect()
}

impl Preview {
    /// What tells one preview from another.
    pub fn fingerprint(&self) -> String {
        Version::of(self.forecast.changes.diff()).to_string()
    }

    pub fn ticks(&self) -> Ticks<'_> {
        Ticks {
            key: "undo",
            parts: self.forecast.changes.parts(),
        }
    }
}

pub fn preview(visit: &Visit<'_>) -> Result<Preview> {
    visit.vault.record_outside(Scope::Vault, &visit.budget())?;
    let reader = visit.vault.reader(&visit.budget())?;
    Target::of(visit)?.preview(&visit.history(&reader))
}

/// Undoes what the form has ticked. `None` if its `shown` is no longer the preview's fingerprint.
pub fn apply(visit: &Visit<'_>) -> Result<Option<Outcome>> {
    let target = Target::of(visit)?;
    let is_restore = matches!(target, Target::Text { .. });
    let author = Author {
        tool: if is_restore { "restore" } else { "undo" }.to_owned(),
        client: CLIENT.to_owned(),
        asked: is_restore.then_some(Asked::Restore),
        ..Author::owner()
    };
    let writer = visit.vault.writer(author, &visit.budget())?;
    let history = visit.history(writer.reader());

    let preview = target.preview(&history)?;
    if visit.params.get("shown") != Some(&preview.fingerprint()) {
        return Ok(None);
    }
    let left_out = &paths_of(&preview.blockers) | &preview.ticks().left_out(visit);
    writer
        .write(|draft| target.plan(&history, draft, &left_out))
        .map(Some)
}
