//! One operation in full, and what can still be done about it.

use maud::{Markup, html};
use notes::Result;
use vault::{Detailed, Operation, State};

use super::diff::Diff;
use super::parts;
use crate::owner::visit::{View, Visit};

pub fn view(visit: &Visit<'_>) -> Result<Markup> {
    let detailed = find(visit)?;
    let logged = &detailed.logged;
    let operation = &logged.operation;
    let diff = Diff {
        visit,
        files: detailed.changes.by_file(),
        view: View::Operation,
        fields: &[("op", operation.id().as_str())],
    };

    Ok(html! {
        div {
            .spread {
                h1 { (parts::name(&operation.author.client)) }
                (parts::state(visit, logged.state))
            }
            (parts::facts(visit, operation))
        }
        (parts::reason(visit, logged.why.as_deref()))
        @if logged.state == State::Done {
            (ways_back(visit, operation))
        }
        (diff.paged())
        @if logged.state == State::Waiting {
            (parts::broken_links(visit, detailed.links_broken))
            (parts::leaves_review(visit, &detailed.leaves_review))
            (parts::verdict(visit, operation))
        }
    })
}

/// A waiting change is found even if its files have been hidden since, so that it can be rejected.
fn find(visit: &Visit<'_>) -> Result<Detailed> {
    let op = visit.op()?;
    let mut waiting = visit.vault.waiting().into_iter();
    if let Some(found) = waiting.find(|waiting| *waiting.logged.operation.id() == op) {
        return Ok(found);
    }

    let reader = visit.vault.reader(&visit.budget())?;
    visit.history(&reader).in_detail(&op)
}

fn ways_back(visit: &Visit<'_>, operation: &Operation) -> Markup {
    if operation.command.is_some() {
        let text = visit.pick(
            "This command ran inside Obsidian. What it did is not known, and cannot be undone here.",
            "このコマンドは Obsidian の中で実行されました。内容は記録されておらず、ここでは元に戻せません。",
        );
        return html! { p { (text) } };
    }

    let since = operation.time.to_string();
    let run = [
        ("client", operation.author.client.as_str()),
        ("since", &since),
    ];
    html! {
        p.links {
            a href=(visit.link(View::Undo, &[("op", operation.id().as_str())])) {
                (visit.pick("Undo this…", "この操作を元に戻す…"))
            }
            a href=(visit.link(View::Undo, &run)) {
                (visit.pick(
                    "Undo all that this client did from here on…",
                    "このクライアントのこれ以降の操作をすべて元に戻す…",
                ))
            }
        }
    }
}
