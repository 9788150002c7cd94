//! How each kind of tool is run.

use notes::{Properties, Result, bail};
use vault::{Draft, Outcome, Reader};

use super::{Body, Planner, Tool, waiting};
use crate::framework::arguments::Arguments;
use crate::framework::call::{Call, OperationContext};
use crate::framework::intent::grouping;
use crate::framework::invocation::Invocation;
use crate::framework::reply::Reply;
use crate::framework::report::report;

impl Tool {
    pub(in crate::framework) fn run(
        &self,
        invocation: &Invocation<'_>,
        given: Properties,
    ) -> Result<Reply> {
        let vault = invocation.vault;
        let mut given = Arguments::read(&self.schema, given)?;
        let is_dry_run = given.take("dry_run")?.unwrap_or(false);
        let room = invocation.max_reply;

        let outcome = match &self.body {
            Body::Read(run) => {
                let reader = invocation.reader()?;
                let history = vault.history(&reader).asked_by(&invocation.author);
                let note = given.text("path").filter(|_| self.reads_one_note);
                let waiting = note.and_then(|name| history.waiting_for(&name));

                let call = Call {
                    reader: &reader,
                    history,
                    room: room - waiting.as_ref().map_or(0, |_| waiting::ROOM),
                    invocation,
                };
                return match waiting {
                    Some(op) => waiting::noted(run(&call, given), &op),
                    None => run(&call, given),
                };
            }
            Body::Plan(planner) if is_dry_run => {
                let reader = invocation.reader()?;
                vault.preview(&reader, &invocation.author, |draft| {
                    draft.begin_request(grouping(self.name));
                    planner.plan(draft, invocation, &reader, given.clone())
                })?
            }
            Body::Plan(planner) => self.write(planner, invocation, &given)?,
            Body::Act(act) => act(&invocation.writer()?, given)?,
        };
        Ok(report(outcome, room))
    }

    fn write(
        &self,
        planner: &Planner,
        invocation: &Invocation<'_>,
        given: &Arguments,
    ) -> Result<Outcome> {
        let writer = invocation.writer()?;
        if let Some(attempt) = &self.without_plan
            && let Some(outcome) = attempt(&writer, given.clone())?
        {
            return Ok(outcome);
        }

        writer.write(|draft| {
            draft.begin_request(grouping(self.name));
            planner.plan(draft, invocation, writer.reader(), given.clone())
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
        draft.begin_request(grouping(self.name));
        plan(draft, given)
    }
}

impl Planner {
    fn plan(
        &self,
        draft: &mut Draft<'_>,
        invocation: &Invocation<'_>,
        reader: &Reader<'_>,
        given: Arguments,
    ) -> Result<()> {
        match self {
            Planner::Step(plan) => plan(draft, given),
            Planner::Whole(plan) => {
                let operation = OperationContext {
                    history: invocation
                        .vault
                        .history(reader)
                        .asked_by(&invocation.author),
                    plan_step: invocation.plan_step,
                };
                plan(draft, &operation, given)
            }
        }
    }
}
