//! What agents have done, newest first.

use std::collections::BTreeSet;

use maud::{Markup, html};
use notes::Result;
use vault::{
    History, HistoryEntry, HistoryFilter, OperationState, OperationSummary, ScanScope,
    SummaryClause, TimeRange,
};

use super::parts::{self, Pager, link_to};
use super::refusal;
use super::summary::summary;
use crate::owner::notice::Notice;
use crate::owner::visit::{View, Visit};

const FILTERS: [&str; 4] = ["client", "note", "since", "until"];
const OPERATIONS_ON_A_PAGE: usize = 50;

pub fn view(visit: &Visit<'_>) -> Result<Markup> {
    visit
        .vault
        .record_outside(ScanScope::Vault, &visit.budget())?;
    let reader = visit.vault.reader(&visit.budget())?;
    let history = visit.history(&reader);

    let all = history.operations(&HistoryFilter::default())?;
    let clients = all
        .iter()
        .map(|entry| entry.operation.author.client.as_str());
    let form = filter_form(visit, clients.collect());

    let found = match visit.params.kept(&FILTERS)[..] {
        [] => Ok(all),
        _ => filtered(visit, &history),
    };
    let note = visit
        .params
        .get("note")
        .and_then(|name| reader.find(name).ok());
    let note = note.map(|file| file.path().to_string());
    let unusable = visit.pick(
        "That filter cannot be used.",
        "その条件では絞り込めません。",
    );

    Ok(html! {
        h1 { (heading(visit)) }
        (form)
        @match found {
            Ok(found) => (list(visit, &found, note.as_deref())),
            Err(cause) => (refusal::notice(visit, &Notice::Failed(unusable.to_owned(), cause))),
        }
        @if reader.policy().hides_anything() {
            small {
                (visit.pick(
                    "Operations on files that are now hidden are left out.",
                    "現在非表示のファイルに対する操作は表示されません。",
                ))
            }
        }
    })
}

fn heading(visit: &Visit<'_>) -> &'static str {
    match visit.vault.is_tracked() {
        true => visit.pick("What has changed", "保管庫の変更"),
        false => visit.pick("What agents have done", "エージェントが行った操作"),
    }
}

fn filtered(visit: &Visit<'_>, history: &History<'_>) -> Result<Vec<HistoryEntry>> {
    let params = visit.params;
    history.operations(&HistoryFilter {
        path: params.get("note"),
        client: params.get("client"),
        time: TimeRange::parse(params.get("since"), params.get("until"))?,
    })
}

fn filter_form<'a>(visit: &Visit<'a>, mut clients: BTreeSet<&'a str>) -> Markup {
    let chosen = visit.params.get("client");
    clients.extend(chosen);

    let field = |name: &str, label: &str, example: &str| {
        html! {
            label {
                small { (label) }
                input name=(name) value=[visit.params.get(name)] placeholder=(example);
            }
        }
    };
    html! {
        form.filter role="search" {
            input type="hidden" name="view" value=(View::History.name());
            input type="hidden" name="vault" value=(visit.vault.name());
            label {
                small { (visit.pick("Client", "クライアント")) }
                select name="client" {
                    option value="" { (visit.pick("Any", "すべて")) }
                    @for client in clients {
                        option value=(client) selected[chosen == Some(client)] { (parts::client(visit, client)) }
                    }
                }
            }
            (field("note", visit.pick("Note or folder", "ノート・フォルダ"), ""))
            (field("since", visit.pick("Since", "開始"), visit.pick("yesterday, 1h", "昨日、1h")))
            (field("until", visit.pick("Until", "終了"), "2026/03/28"))
            button { (visit.pick("Filter", "絞り込む")) }
        }
    }
}

/// `note` is the one note that the list is about, if it is.
fn list(visit: &Visit<'_>, found: &[HistoryEntry], note: Option<&str>) -> Markup {
    let filters = visit.params.kept(&FILTERS);
    if found.is_empty() {
        let text = match filters[..] {
            [] => visit.pick(
                "Each change that an agent makes will appear here, where you can undo it.",
                "エージェントが行った変更はここに表示され、元に戻すこともできます。",
            ),
            _ => visit.pick(
                "No operation fits this filter.",
                "条件に合う操作はありません。",
            ),
        };
        return html! { p.empty { (text) } };
    }

    // Undoing a client's run has no note or end time, so with those filters it would undo more than
    // is listed.
    let is_run = matches!(filters[..], [("client", _), ("since", _)]);
    let pager = Pager::new(visit, found.len(), OPERATIONS_ON_A_PAGE);
    html! {
        @if is_run {
            p {
                a href=(visit.link(View::Undo, &filters)) {
                    (visit.pick("Undo all of these…", "これらをすべて元に戻す…"))
                }
            }
        }
        ul.list {
            @for entry in &found[pager.items.clone()] { (item(visit, entry, note)) }
        }
        (pager.links(visit, View::History, &filters))
    }
}

fn item(visit: &Visit<'_>, entry: &HistoryEntry, note: Option<&str>) -> Markup {
    let operation = &entry.operation;
    html! {
        li.spread {
            div {
                span.what { (link_to(visit, operation.id(), &summary(visit, operation))) }
                (parts::facts(visit, operation))
                (parts::follow_ups(visit, entry))
                @if let Some(note) = note.filter(|_| has_replaced_text(entry)) {
                    small {
                        a href=(visit.link(View::Undo, &[("op", operation.id().as_str()), ("restore", note)])) {
                            (visit.pick("Restore the text from before this…", "この操作の前の内容に復元…"))
                        }
                    }
                }
            }
            (parts::state(visit, entry))
        }
    }
}

fn has_replaced_text(entry: &HistoryEntry) -> bool {
    let replaces =
        |clause: &SummaryClause| matches!(clause, SummaryClause::Edit(_) | SummaryClause::Trash(_));
    matches!(entry.state, OperationState::Done | OperationState::Undone)
        && match entry.operation.summary() {
            OperationSummary::Command(_) => false,
            OperationSummary::Asked(..) => true,
            OperationSummary::Did(clauses) | OperationSummary::Undo(_, clauses) => {
                clauses.iter().any(replaces)
            }
        }
}
