//! The controls by which the owner decides on a waiting change.
//!
//! All approvals on a page share one form, so that "Approve all" sees every box without a script.
//! Each rejection has its own, so that Enter in a reason can only reject that change.

use std::collections::HashSet;

use maud::{Markup, html};
use notes::Error;
use notes::path::VaultPath;
use vault::{FileChoice, OperationDetails, OutdatedCause, Refusal, Reviewer};

use super::{parts, refusal};
use crate::owner::ticks::Ticks;
use crate::owner::visit::Visit;

pub const APPROVAL_FORM: &str = "approve";
/// The most problems that are looked for. Each costs a dry run of the whole change.
const MAX_PROBLEMS: usize = 5;

/// A waiting change, with the result of a dry run of its approval.
pub struct Verdict<'a> {
    visit: &'a Visit<'a>,
    waiting: &'a OperationDetails,
    problems: Vec<Error>,
    /// The files to which the change no longer applies.
    blocked: HashSet<VaultPath>,
    /// Whether it can be approved without those.
    is_open: bool,
}

/// It must come before any other button of the form.
pub fn approval_form(visit: &Visit<'_>) -> Markup {
    html! {
        form id=(APPROVAL_FORM) method="post" hidden {
            (visit.hidden_fields(&[("action", "approve")]))
            (parts::idle_button())
        }
    }
}

pub fn reason_field(visit: &Visit<'_>) -> Markup {
    let label = visit.pick("Reason to reject", "却下の理由");
    html! {
        input name="why" aria-label=(label) placeholder=(label) autocomplete="off"
            maxlength=(Reviewer::MAX_REASON_CHARS);
    }
}

impl<'a> Verdict<'a> {
    pub fn on(visit: &'a Visit<'a>, waiting: &'a OperationDetails) -> Verdict<'a> {
        let mut verdict = Verdict {
            visit,
            waiting,
            problems: Vec::new(),
            blocked: HashSet::new(),
            is_open: true,
        };
        while verdict.problems.len() < MAX_PROBLEMS
            && let Err(cause) = verdict.trial()
        {
            let (is_news, can_go_on) = match cause.reason() {
                Some(Refusal::AllSkipped) => (false, false),
                Some(Refusal::OffLimits(path)) => (true, verdict.blocked.insert(path.clone())),
                Some(Refusal::Outdated(_, OutdatedCause::Changed(it))) => {
                    (true, verdict.blocked.insert(it.path.clone()))
                }
                _ => (true, false),
            };
            verdict.problems.extend(is_news.then_some(cause));
            if !can_go_on {
                // Unticking the part that is at fault may still get the rest through.
                verdict.is_open = is_news && waiting.changes.parts().len() > 1;
                break;
            }
        }
        verdict
    }

    fn trial(&self) -> notes::Result<()> {
        let reader = self.visit.vault.reader(&self.visit.budget())?;
        let op = self.waiting.entry.operation.id();
        self.visit
            .history(&reader)
            .check_approvable(op, FileChoice::Without(&self.blocked))
    }

    fn op(&self) -> &str {
        self.waiting.entry.operation.id().as_str()
    }

    /// Why it cannot be approved as it is, and the list of its files.
    pub fn above_diff(&self) -> Markup {
        let visit = self.visit;
        let ticks = Ticks {
            key: self.op(),
            parts: self.waiting.changes.parts(),
        };
        let advice = match self.is_open {
            true => visit.pick(
                "This can no longer be approved whole. Leave out what is named here, or reject it.",
                "このままでは承認できません。次のファイルを除いて承認するか、却下してください。",
            ),
            false => visit.pick(
                "This can no longer be approved. Reject it, and have the agent ask again.",
                "この変更はもう承認できません。却下して、エージェントに依頼し直してください。",
            ),
        };

        html! {
            @if !self.problems.is_empty() {
                .problem.outdated {
                    (advice)
                    @for cause in &self.problems { (refusal::why(visit, cause)) }
                }
            }
            (ticks.list(visit, APPROVAL_FORM, &self.blocked))
        }
    }

    /// What it would break, and the buttons.
    pub fn below_diff(&self) -> Markup {
        let visit = self.visit;
        html! {
            (parts::broken_links(visit, &self.waiting.broken_links))
            (parts::leaves_review(visit, &self.waiting.leaves_review))
            .verdict {
                button.primary form=(APPROVAL_FORM) name="op" value=(self.op()) disabled[!self.is_open] {
                    (visit.pick("Approve", "承認"))
                }
                form.reject method="post" {
                    (visit.hidden_fields(&[("action", "reject"), ("op", self.op())]))
                    (reason_field(visit))
                    button { (visit.pick("Reject", "却下")) }
                }
            }
        }
    }
}
