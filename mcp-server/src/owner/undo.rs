//! An undo from the page, which does what its preview showed or nothing.

use notes::{Result, bail};
use protocol::Version;
use vault::{Author, Draft, Forecast, History, OpId, Outcome, TimeRange, changes};

use super::visit::Visit;

/// The fields that say what to take back.
pub const FIELDS: [&str; 3] = ["op", "client", "since"];

enum Target<'a> {
    Operation(OpId),
    Run { client: &'a str, time: TimeRange },
}

impl<'a> Target<'a> {
    fn of(visit: &Visit<'a>) -> Result<Target<'a>> {
        let Some((client, since)) = visit.params.get("client").zip(visit.params.get("since"))
        else {
            return Ok(Target::Operation(visit.op()?));
        };

        let time = TimeRange::parse(Some(since), None)?;
        Ok(Target::Run { client, time })
    }

    fn plan(&self, history: &History<'_>, draft: &mut Draft<'_>) -> Result<()> {
        match self {
            Target::Operation(op) => changes::undo(draft, history, Some(op)),
            Target::Run { client, time } => {
                changes::undo_run(draft, history, client, *time, vault::Choice::All)
            }
        }
    }
}

/// What the undo would do now.
pub fn preview(visit: &Visit<'_>) -> Result<Forecast> {
    let target = Target::of(visit)?;
    let reader = visit.vault.reader(&visit.budget())?;
    let history = visit.history(&reader);

    history.forecast(|draft| target.plan(&history, draft))
}

/// What tells one preview from another.
pub fn fingerprint(forecast: &Forecast) -> String {
    Version::of(forecast.changes.diff()).to_string()
}

/// Undoes, if the form's `shown` is still the preview's fingerprint.
pub fn apply(visit: &Visit<'_>) -> Result<Outcome> {
    let target = Target::of(visit)?;
    let author = Author {
        tool: "undo".to_owned(),
        client: "owner's page".to_owned(),
        ..Author::owner()
    };
    let writer = visit.vault.writer(author, &visit.budget())?;
    let history = visit.history(writer.reader());
    let plan = |draft: &mut Draft<'_>| target.plan(&history, draft);

    let current = fingerprint(&history.forecast(plan)?);
    if visit.params.get("shown") != Some(&current) {
        bail!(
            Conflict,
            "this would no longer do just what the preview showed; look at it again"
        );
    }
    writer.write(plan)
}
