//! What the owner sees, one module a view, and the frame around them.

mod access;
mod checklist;
mod diff;
pub mod entrance;
mod folds;
mod history;
mod limits;
mod operation;
mod parts;
mod picture;
mod refusal;
mod rows;
mod summary;
mod undo;
mod verdict;
mod waiting;

use axum::response::{IntoResponse, Response};
use hyper::StatusCode;
use maud::{Markup, html};
use notes::{Code, Result};

use super::notice::Notice;
use super::visit::{Host, View, Visit};
use crate::page::{Extras, Forms, Page};

const TABS: [View; 4] = [View::Waiting, View::History, View::Limits, View::Access];
const EXTRAS: Extras = Extras {
    style: concat!(include_str!("../style.css"), include_str!("../diff.css")),
    script: Some(concat!(
        include_str!("../ticks.js"),
        include_str!("../live.js")
    )),
};

/// The view that `visit` asks for.
pub fn show(visit: &Visit<'_>) -> Response {
    let view = visit.view();
    if view == View::News && waiting::is_unchanged(visit) {
        return StatusCode::NO_CONTENT.into_response();
    }

    if view == View::Picture {
        return picture::view(visit);
    }

    let mut notices = match view {
        View::News => Vec::new(),
        _ => visit.session.take_notices(),
    };
    match content(visit) {
        Ok(content) => framed(visit, &notices, content).into_response(),
        Err(cause) => {
            let what = match view {
                View::Undo => visit.pick("This cannot be undone.", "元に戻せません。"),
                _ => visit.pick("This cannot be shown.", "表示できません。"),
            };
            let status = status_of(cause.code);
            notices.push(Notice::Failed(what.to_owned(), cause));
            (status, framed(visit, &notices, html! {})).into_response()
        }
    }
}

fn content(visit: &Visit<'_>) -> Result<Markup> {
    match visit.view() {
        View::Waiting | View::News => Ok(waiting::view(visit)),
        View::History => history::view(visit),
        View::Operation | View::Picture => operation::view(visit),
        View::Undo => undo::view(visit),
        View::Limits => limits::view(visit),
        View::Access => access::view(visit),
    }
}

fn status_of(code: Code) -> StatusCode {
    match code {
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        _ => StatusCode::CONFLICT,
    }
}

fn framed(visit: &Visit<'_>, notices: &[Notice], content: Markup) -> Page {
    let current = visit.view();
    let content = html! {
        nav.tabs {
            @for tab in TABS {
                a href=(visit.link(tab, &[])) aria-current=[(tab == current).then_some("page")] {
                    (title(visit, tab))
                }
            }
        }
        @for notice in notices {
            (refusal::notice(visit, notice))
        }
        @if visit.vaults.len() > 1 {
            (vault_choice(visit))
        }
        (content)
        (footer(visit))
    };

    Page {
        language: visit.language,
        title: title(visit, current),
        content,
        forms: Forms::StayHere,
        extras: EXTRAS,
    }
}

fn title(visit: &Visit<'_>, view: View) -> &'static str {
    match view {
        View::Waiting | View::News => visit.pick("Waiting", "承認待ち"),
        View::History => visit.pick("History", "履歴"),
        View::Operation | View::Picture => visit.pick("Change", "変更"),
        View::Undo => visit.pick("Undo", "元に戻す"),
        View::Limits => visit.pick("Limits", "制限"),
        View::Access => visit.pick("Access", "アクセス"),
    }
}

fn vault_choice(visit: &Visit<'_>) -> Markup {
    let tab = TABS.into_iter().find(|tab| *tab == visit.view());
    html! {
        nav.links aria-label=(visit.pick("Vaults", "保管庫")) {
            @for vault in visit.vaults {
                @let is_current = vault.root() == visit.vault.root();
                a href=(visit.link_into(vault, tab.unwrap_or(View::Waiting), &[]))
                    aria-current=[is_current.then_some("true")] { (vault.name()) }
            }
        }
    }
}

fn footer(visit: &Visit<'_>) -> Markup {
    html! {
        footer.spread {
            small { (visit.pick("Vault: ", "保管庫：")) (visit.vault.name()) }
            @if visit.host == Host::HttpServer {
                form method="post" {
                    (visit.hidden_fields(&[("action", "sign-out")]))
                    button.minor { (visit.pick("Sign out", "サインアウト")) }
                }
            }
        }
    }
}
