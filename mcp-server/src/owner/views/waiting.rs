//! The changes that wait. `live.js` finds the parts of this view by their ids.

use maud::{Markup, html};
use vault::OperationDetails;

use super::diff::Diff;
use super::parts;
use super::summary::summary;
use super::verdict::{APPROVAL_FORM, Verdict, approval_form, reason_field};
use crate::owner::visit::{View, Visit};

const MOST_SHOWN: usize = 20;

/// Whether the list is as it was when the script last got it.
pub fn is_unchanged(visit: &Visit<'_>) -> bool {
    visit.params.get("known") == Some(&visit.vault.waiting_version().to_string())
}

/// Oldest first, so that a new change pushes nothing aside.
pub fn view(visit: &Visit<'_>) -> Markup {
    // Read before the list, so that what comes in between is fetched again and not missed.
    let version = visit.vault.waiting_version().to_string();
    let all = visit.vault.waiting();

    let changes = visit.count(all.len(), "change", "件の変更");
    let heading = match all.len() {
        0 => visit
            .pick("Nothing is waiting", "承認待ちの変更はありません")
            .to_owned(),
        _ => visit.pick(
            format!("{changes} waiting"),
            format!("{changes}が承認待ちです"),
        ),
    };

    html! {
        (lost_contact(visit))
        (approval_form(visit))
        h1 #count aria-live="polite" { (heading) }
        p #nothing.empty hidden[!all.is_empty()] { (what_will_appear(visit)) }

        #changes.stack data-news=(visit.link(View::News, &[("known", &version)])) {
            @for waiting in all.iter().take(MOST_SHOWN) { (change(visit, waiting)) }
        }
        p #more { (not_shown(visit, all.len().saturating_sub(MOST_SHOWN))) }
        section #all.stack hidden[all.len() < 2] { (verdict_on_all(visit)) }
        #result-of-all.result.stack tabindex="-1" {}
    }
}

fn what_will_appear(visit: &Visit<'_>) -> Markup {
    let flag = html! { code { "--review" } };
    visit.pick(
        html! {
            "When an agent changes a note that is under review, the change appears here first. "
            "Put folders under review in the plugin's settings, or with " (flag) "."
        },
        html! {
            "エージェントが承認制のノートを変更しようとすると、適用される前にここに表示されます。"
            "対象は、プラグインの設定か " (flag) " で指定します。"
        },
    )
}

/// What the script says when it gets no page from the server.
fn lost_contact(visit: &Visit<'_>) -> Markup {
    let again = html! { " " a href=(visit.link(View::Waiting, &[])) { (visit.pick("Open the page again", "ページを開き直す")) } };
    html! {
        p #offline.problem.banner role="alert" hidden {
            (visit.pick(
                "The server does not answer, so this list may be out of date.",
                "サーバーが応答しないため、この一覧は古い可能性があります。",
            ))
            (again)
        }
        p #signed-out.problem.banner role="alert" hidden {
            (visit.pick("Your sign-in has ended.", "サインインが切れました。")) (again)
        }
        template #refused {
            p.problem role="alert" {
                (visit.pick(
                    "That was not done, because your sign-in has ended.",
                    "サインインが切れていたため、実行していません。",
                ))
                (again)
            }
        }
        template #unanswered {
            p.problem role="alert" {
                (visit.pick(
                    "The server did not answer, so that may not have been done.",
                    "サーバーが応答しなかったため、実行されていない可能性があります。",
                ))
                (again)
            }
        }
    }
}

fn change(visit: &Visit<'_>, waiting: &OperationDetails) -> Markup {
    let operation = &waiting.entry.operation;
    let op = operation.id().as_str();
    let fields = [("op", op)];
    let verdict = Verdict::on(visit, waiting);

    html! {
        article.stack id={ "op-" (op) } {
            div {
                h2 { (summary(visit, operation)) }
                (parts::facts(visit, operation))
            }
            (verdict.above_diff())
            (Diff::new(visit, &waiting.changes, View::Operation, &fields).brief())
            (verdict.below_diff())
            .result.stack tabindex="-1" {}
            p.if-gone { (visit.pick("This no longer waits.", "この変更はもう承認待ちではありません。")) }

            // "All" is thus exactly the changes that are on the page.
            input type="hidden" form=(APPROVAL_FORM) name="shown" value=(op);
            input type="hidden" form="reject-all" name="op" value=(op);
        }
    }
}

fn not_shown(visit: &Visit<'_>, count: usize) -> String {
    if count == 0 {
        return String::new();
    }
    visit.pick(
        format!("{count} more will be shown as you decide on these."),
        format!("残りの{count}件は、上の変更を処理すると表示されます。"),
    )
}

fn verdict_on_all(visit: &Visit<'_>) -> Markup {
    html! {
        h2 { (visit.pick("All the changes above", "上のすべての変更")) }
        .verdict {
            button form=(APPROVAL_FORM) name="all" value="yes" { (visit.pick("Approve all", "すべて承認")) }
            form #reject-all.reject method="post" {
                (visit.hidden_fields(&[("action", "reject")]))
                (reason_field(visit))
                button { (visit.pick("Reject all", "すべて却下")) }
            }
        }
    }
}
