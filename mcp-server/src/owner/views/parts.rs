//! What several views are made of.

use std::ops::Range;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use maud::{Markup, html};
use vault::{HistoryEntry, OpId, Operation, OperationState};

use super::summary::summary;
use crate::owner::undo;
use crate::owner::visit::{View, Visit};
use crate::printable::printable;

const MAX_NAMED: usize = 5;
const LINKS_IN_VIEW: usize = 10;

/// A name or path that someone else chose, which must not affect the text around it.
pub fn name(text: &str) -> Markup {
    html! { bdi { (printable(text)) } }
}

/// In the server's time zone, which is named because the phone's may differ.
pub fn time(moment: Timestamp) -> Markup {
    let local = moment.to_zoned_datetime(TimeZone::system());
    html! { time datetime=(moment) { (local.strftime("%Y-%m-%d %H:%M %Z")) } }
}

/// The names that the history has for others than clients, in the page's language.
pub fn client(visit: &Visit<'_>, client: &str) -> String {
    let japanese = match client {
        undo::CLIENT => "所有者のページ",
        "command line" => "コマンドライン",
        "outside" => "外部での変更",
        other => other,
    };
    printable(visit.pick(client, japanese))
}

/// Who asked, how much it touches, when, and the id that the terminal knows it by.
pub fn facts(visit: &Visit<'_>, operation: &Operation) -> Markup {
    html! {
        small {
            strong { bdi { (client(visit, &operation.author.client)) } } " · "
            (name(&operation.author.tool)) " · "
            @if operation.command.is_none() {
                (visit.count(operation.file_count(), "file", "ファイル")) " · "
            }
            (time(operation.time)) " · " span.id { (operation.id()) }
        }
    }
}

pub fn state(visit: &Visit<'_>, entry: &HistoryEntry) -> Markup {
    match entry.state {
        OperationState::Done if !entry.undone_by.is_empty() => {
            html! { span.badge { (visit.pick("Partly undone", "一部取り消し済み")) } }
        }
        OperationState::Done => html! { span.badge.good { (visit.pick("Done", "適用済み")) } },
        OperationState::Undone => html! { span.badge { (visit.pick("Undone", "取り消し済み")) } },
        OperationState::Waiting => {
            html! { span.badge.open { (visit.pick("Waiting", "承認待ち")) } }
        }
        OperationState::Rejected => html! { span.badge.bad { (visit.pick("Rejected", "却下")) } },
        OperationState::Withdrawn => html! { span.badge { (visit.pick("Withdrawn", "取り下げ")) } },
    }
}

/// The owner's verdict on it, any limit that it broke, and links between it and its undos.
pub fn follow_ups(visit: &Visit<'_>, entry: &HistoryEntry) -> Markup {
    let operation = &entry.operation;
    let undone = Vec::from_iter(operation.undone());
    html! {
        @if let Some(why) = &entry.why {
            p { (visit.pick("Reason: ", "理由：")) (name(why)) }
        }
        @if !operation.skipped.is_empty() {
            small { (visit.pick("Left out: ", "除いたもの：")) (name(&names(visit, &operation.skipped))) }
        }
        @if !operation.uncopied().is_empty() {
            small { (visit.pick("No copy was kept of: ", "コピーのないファイル：")) (name(&names(visit, operation.uncopied()))) }
        }
        @if let Some(observed) = operation.observed.as_ref().filter(|it| !it.broken_limits.is_empty()) {
            .caution {
                span.badge.bad { (visit.pick("Broke a limit", "制限に反した変更")) } " "
                (in_english(visit, &observed.broken_limits.join("; ")))
            }
        }
        @if let [only] = undone[..] {
            small { (link_to(visit, only, visit.pick("See what it undid", "取り消した操作を見る"))) }
        }
        @for undo in &entry.undone_by {
            small { (link_to(visit, undo, visit.pick("See its undo", "取り消しを見る"))) }
        }
    }
}

/// Enter on a checkbox presses its form's first button. Outside a dialog, this one does nothing.
pub fn idle_button() -> Markup {
    html! { button formmethod="dialog" hidden {} }
}

/// Some operations, each with a link, under `title`.
pub fn operations(visit: &Visit<'_>, title: &str, all: &[Operation]) -> Markup {
    html! {
        details open[all.len() <= LINKS_IN_VIEW] {
            summary { (title) }
            ul.list {
                @for operation in all {
                    li { (link_to(visit, operation.id(), &summary(visit, operation))) (facts(visit, operation)) }
                }
            }
        }
    }
}

/// Each link is its file and its target.
pub fn broken_links(visit: &Visit<'_>, broken: &[(String, String)]) -> Markup {
    let links = visit.count(broken.len(), "link", "件のリンク");
    html! {
        @if !broken.is_empty() {
            details.broken open[broken.len() <= LINKS_IN_VIEW] {
                summary.caution { (visit.pick(format!("This breaks {links}."), format!("{links}が切れます。"))) }
                ul {
                    @for (file, target) in broken { li { (name(file)) " → " (name(target)) } }
                }
            }
        }
    }
}

/// The lists in the plugin's settings follow a move, and a flag cannot.
pub fn leaves_review(visit: &Visit<'_>, paths: &[String]) -> Markup {
    html! {
        @for path in paths {
            p.caution {
                (visit.pick(
                    format!("A --review flag cannot follow this move. Add {path} to the server's flags, or changes there will no longer wait."),
                    format!("--review の指定はこの移動に追従しません。サーバーの指定に {path} を追加しないと、そこへの変更は承認制でなくなります。"),
                ))
            }
        }
    }
}

/// The part of a long list that the query's `page` asks for.
pub struct Pager {
    /// From 1.
    page: usize,
    pages: usize,
    pub items: Range<usize>,
}

impl Pager {
    pub fn new(visit: &Visit<'_>, total: usize, per_page: usize) -> Pager {
        let pages = total.div_ceil(per_page).max(1);
        let page = visit.params.number("page").unwrap_or(1).clamp(1, pages);

        Pager {
            page,
            pages,
            items: (page - 1) * per_page..total.min(page * per_page),
        }
    }

    /// Links to the pages before and after, of `view` with `fields`.
    pub fn links(&self, visit: &Visit<'_>, view: View, fields: &[(&str, &str)]) -> Markup {
        let link = |page: usize| {
            let page = page.to_string();
            visit.link(view, &[fields, &[("page", &page)]].concat())
        };

        html! {
            @if self.pages > 1 {
                nav.links aria-label=(visit.pick("Pages", "ページ")) {
                    @if self.page > 1 {
                        a href=(link(self.page - 1)) { (visit.pick("Previous", "前へ")) }
                    }
                    span { (self.page) " / " (self.pages) }
                    @if self.page < self.pages {
                        a href=(link(self.page + 1)) { (visit.pick("Next", "次へ")) }
                    }
                }
            }
        }
    }
}

/// The first few of `all`.
pub fn names(visit: &Visit<'_>, all: &[impl ToString]) -> String {
    let first = Vec::from_iter(all.iter().take(MAX_NAMED).map(ToString::to_string));
    let first = first.join(visit.pick(", ", "、"));
    match all.len().saturating_sub(MAX_NAMED) {
        0 => first,
        more => visit.pick(
            format!("{first} and {more} more"),
            format!("{first} ほか{more}件"),
        ),
    }
}

pub fn link_to(visit: &Visit<'_>, op: &OpId, text: &str) -> Markup {
    html! { a href=(visit.link(View::Operation, &[("op", op.as_str())])) { (text) } }
}

/// A message that has no type, such as the system's own. A Japanese page keeps it folded, for a report.
pub fn in_english(visit: &Visit<'_>, message: &str) -> Markup {
    let message = printable(message);
    visit.pick(
        html! { (message) },
        html! { details { summary { "技術的な詳細（英語）" } span lang="en" { (message) } } },
    )
}
