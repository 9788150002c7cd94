//! How each kind of tool is run.

use notes::{Properties, Result, bail};
use vault::{Draft, Outcome, Reader};

use super::{Body, Planner, Tool, waiting};
use crate::framework::arguments::Arguments;
use crate::framework::asked::bond;
use crate::framework::call::{Call, Operation};
use crate::framework::reply::Reply;
use crate::framework::report::report;
use crate::framework::server::Target;

impl Tool {
    pub(in crate::framework) fn run(
        &self,
        target: &Target<'_>,
        given: Properties,
    ) -> Result<Reply> {
        let Target { server, vault, .. } = *target;
        let mut given = Arguments::read(&self.schema, given)?;
        let is_dry_run = given.take("dry_run")?.unwrap_or(false);
        let room = server.max_reply;

        let outcome = match &self.body {
            Body::Read(run) => {
                let reader = target.reader()?;
                let history = vault.history(&reader).asked_by(&target.author);
                let note = given.text("path").filter(|_| self.reads_one_note);
                let waiting = note.and_then(|name| history.waiting_for(&name));

                let call = Call {
                    reader: &reader,
                    history,
                    room: room - waiting.as_ref().map_or(0, |_| waiting::ROOM),
                    server,
                    vault,
                };
                return match waiting {
                    Some(op) => waiting::noted(run(&call, given), &op),
                    None => run(&call, given),
                };
            }
            Body::Plan(planner) if is_dry_run => {
                let reader = target.reader()?;
                vault.preview(&reader, &target.author, |draft| {
                    draft.begin_request(bond(self.name));
                    planner.plan(draft, target, &reader, given.clone())
                })?
            }
            Body::Plan(planner) => self.write(planner, target, &given)?,
            Body::Act(act) => act(&target.writer()?, given)?,
        };
        Ok(report(outcome, room))
    }

    fn write(&self, planner: &Planner, target: &Target<'_>, given: &Arguments) -> Result<Outcome> {
        let writer = target.writer()?;
        if let Some(attempt) = &self.without_plan
            && let Some(outcome) = attempt(&writer, given.clone())?
        {
            return Ok(outcome);
        }

        writer.write(|draft| {
            draft.begin_request(bond(self.name));
            planner.plan(draft, target, writer.reader(), given.clone())
        })
    }

    /// Adds this tool's changes to a transaction's plan.
    pub(in crate::framework) fn plan_step(
        &self,
        draft: &mut Draft<'_>,
        given: Properties,
    ) -> Result<()> {
        let Body::Plan(Planner::Step(plan)) = &self.body else {
            bail!(
                Invalid,
                "{} cannot be part of a transaction; call it by itself",
                self.name
            );
        };

        let mut given = Arguments::read(&self.schema, given)?;
        if given.take("dry_run")?.unwrap_or(false) {
            bail!(
                Invalid,
                "one step cannot be a dry run; set `dry_run` on the transaction"
            );
        }
        draft.begin_request(bond(self.name));
        plan(draft, given)
    }
}

impl Planner {
    fn plan(
        &self,
        draft: &mut Draft<'_>,
        target: &Target<'_>,
        reader: &Reader<'_>,
        given: Arguments,
    ) -> Result<()> {
        match self {
            Planner::Step(plan) => plan(draft, given),
            Planner::Whole(plan) => {
                let operation = Operation {
                    history: target.vault.history(reader).asked_by(&target.author),
                    server: target.server,
                };
                plan(draft, &operation, given)
            }
        }
    }
}
