//! What several views are made of.

use std::ops::Range;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use maud::{Markup, html};
use vault::{Operation, Reviewer, State};

use crate::owner::notice::Notice;
use crate::owner::visit::{View, Visit};
use crate::printable::printable;

/// A name or path that someone else chose, which must not affect the text around it.
pub fn name(text: &str) -> Markup {
    html! { bdi { (printable(text)) } }
}

/// In the server's time zone, which is named because the phone's may differ.
pub fn time(moment: Timestamp) -> Markup {
    let local = moment.to_zoned_datetime(TimeZone::system());
    html! { time datetime=(moment) { (local.strftime("%Y-%m-%d %H:%M %Z")) } }
}

pub fn notice(notice: &Notice) -> Markup {
    match notice {
        Notice::Done(text) => html! { p.done role="status" { (printable(text)) } },
        Notice::Failed { summary, detail } => html! {
            p.problem role="alert" { (summary) " " small lang="en" { (printable(detail)) } }
        },
    }
}

/// The tool, how much it touches, when, and the id that the terminal knows it by.
pub fn facts(visit: &Visit<'_>, operation: &Operation) -> Markup {
    html! {
        small {
            (operation.author.tool) " · "
            @match &operation.command {
                Some(command) => (name(command)),
                None => (visit.count(operation.changed.len(), "file", "ファイル")),
            }
            " · " (time(operation.time)) " · " (operation.id())
        }
    }
}

pub fn state(visit: &Visit<'_>, state: State) -> Markup {
    match state {
        State::Done => html! { span.badge.good { (visit.pick("Done", "適用済み")) } },
        State::Undone => html! { span.badge { (visit.pick("Undone", "取り消し済み")) } },
        State::Waiting => html! { span.badge.open { (visit.pick("Waiting", "承認待ち")) } },
        State::Rejected => html! { span.badge.bad { (visit.pick("Rejected", "却下")) } },
        State::Withdrawn => html! { span.badge { (visit.pick("Withdrawn", "取り下げ")) } },
    }
}

pub fn reason(visit: &Visit<'_>, why: Option<&str>) -> Markup {
    html! {
        @if let Some(why) = why {
            p { (visit.pick("Reason: ", "理由：")) (name(why)) }
        }
    }
}

pub fn broken_links(visit: &Visit<'_>, count: usize) -> Markup {
    let links = visit.count(count, "link", "件のリンク");
    html! {
        @if count > 0 {
            p.caution { (visit.pick(format!("This breaks {links}."), format!("{links}が切れます。"))) }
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

pub fn reason_field(label: &str) -> Markup {
    html! {
        input name="why" aria-label=(label) placeholder=(label) autocomplete="off"
            maxlength=(Reviewer::MAX_REASON_CHARS);
    }
}

/// Two forms, so that Enter in the reason can only reject.
pub fn verdict(visit: &Visit<'_>, operation: &Operation) -> Markup {
    let op = operation.id().as_str();
    html! {
        .verdict {
            form method="post" {
                (visit.hidden_fields(&[("action", "approve"), ("op", op)]))
                button.primary { (visit.pick("Approve", "承認")) }
            }
            form.reject method="post" {
                (visit.hidden_fields(&[("action", "reject"), ("op", op)]))
                (reason_field(visit.pick("Reason to reject", "却下の理由")))
                button { (visit.pick("Reject", "却下")) }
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
