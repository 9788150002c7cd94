//! One operation in full, and what can still be done about it.

use maud::{Markup, html};
use notes::Result;
use vault::{HistoryFilter, Operation, OperationDetails, OperationState};

use super::diff::Diff;
use super::parts;
use super::summary::summary;
use super::verdict::{Verdict, approval_form};
use crate::owner::visit::{View, Visit};

const MAX_TIMELINES: usize = 5;

pub fn view(visit: &Visit<'_>) -> Result<Markup> {
    let detailed = visit.operation()?;
    let entry = &detailed.entry;
    let operation = &entry.operation;
    let fields = [("op", operation.id().as_str())];
    let verdict = (entry.state == OperationState::Waiting).then(|| Verdict::on(visit, &detailed));

    Ok(html! {
        div {
            .spread {
                h1 { (summary(visit, operation)) }
                (parts::state(visit, entry))
            }
            (parts::facts(visit, operation))
            (parts::follow_ups(visit, entry))
        }
        @if !operation.is_called(&visit.op()?) {
            p {
                (visit.pick(
                    "The change that you asked for has become part of this one.",
                    "指定された変更は、この変更に含まれています。",
                ))
            }
        }
        (undone_run(visit, operation)?)
        @if entry.state == OperationState::Done {
            (undo_links(visit, operation))
        }
        @if let Some(verdict) = &verdict { (approval_form(visit)) (verdict.above_diff()) }
        (Diff::new(visit, &detailed.changes, View::Operation, &fields).paged())
        @if let Some(verdict) = &verdict { (verdict.below_diff()) }
        (timelines(visit, &detailed))
    })
}

/// The operations that it undid, if they are several.
fn undone_run(visit: &Visit<'_>, operation: &Operation) -> Result<Markup> {
    if operation.undone().count() < 2 {
        return Ok(html! {});
    }
    let reader = visit.vault.reader(&visit.budget())?;
    let all = visit
        .history(&reader)
        .operations(&HistoryFilter::default())?;
    let all = all.into_iter().map(|entry| entry.operation);
    let undone: Vec<_> = all
        .filter(|it| operation.undone().any(|op| it.is_called(op)))
        .collect();

    Ok(parts::operations(
        visit,
        visit.pick("What it undid", "取り消した操作"),
        &undone,
    ))
}

fn timelines(visit: &Visit<'_>, detailed: &OperationDetails) -> Markup {
    let parts = detailed.changes.parts();
    html! {
        @if (1..=MAX_TIMELINES).contains(&parts.len()) {
            nav.links {
                @for part in parts {
                    @let path = part.destination.as_ref().unwrap_or(&part.lead);
                    a href=(visit.link(View::History, &[("note", path)])) {
                        (visit.pick("All that happened to ", "")) (parts::name(path)) (visit.pick("", " の履歴"))
                    }
                }
            }
        }
    }
}

fn undo_links(visit: &Visit<'_>, operation: &Operation) -> Markup {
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
