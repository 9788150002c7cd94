//! Each entry of the owner's lists, where it was written, and how much it covers.

use maud::{Markup, html};
use notes::Result;
use protocol::Switch;
use protocol::settings::List;
use vault::{Coverage, LimitSource, Policy};

use super::parts::name;
use crate::owner::visit::{Host, View, Visit};

pub fn view(visit: &Visit<'_>) -> Result<Markup> {
    let all = visit.vault.coverage()?;
    let reader = visit.vault.reader(&visit.budget())?;
    let policy = reader.policy();

    Ok(html! {
        div {
            h1 { (visit.pick("Limits on agents", "エージェントへの制限")) }
            small { (whose_flags(visit)) }
        }
        (within(visit, policy))
        @if all.is_empty() {
            p.empty {
                (visit.pick(
                    "Paths that you hide, protect or put under review will appear here, \
                     each with how many files it covers.",
                    "非表示・保護・承認制にしたパスが、該当するファイルの数とともにここに表示されます。",
                ))
            }
        }
        @for entries in all.chunk_by(|a, b| a.list == b.list) {
            section.stack {
                (heading(visit, entries[0].list))
                ul.list {
                    @for entry in entries { (item(visit, entry)) }
                }
            }
        }
        (switched_off(visit, policy))
        p {
            a href=(visit.link(View::Access, &[])) {
                (visit.pick("Give a hosted client limits of its own", "クライアントごとの制限を設定する"))
            }
        }
    })
}

fn within(visit: &Visit<'_>, policy: &Policy) -> Markup {
    html! {
        @for entries in &policy.limits().within {
            section.stack {
                h2 {
                    (visit.pick("Within", "この範囲だけ")) " "
                    small { (visit.pick("All else is hidden.", "ほかはすべて非表示です。")) }
                }
                ul.list { @for entry in entries { li { (name(entry)) } } }
            }
        }
    }
}

fn switched_off(visit: &Visit<'_>, policy: &Policy) -> Markup {
    let off = Vec::from_iter(Switch::ALL.into_iter().filter(|it| policy.is_off(*it)));
    let dropped = visit.tools.dropped();

    html! {
        @if !off.is_empty() {
            section.stack {
                h2 {
                    (visit.pick("Switched off", "オフの操作")) " "
                    small { (visit.pick("No tool does these.", "どのツールからも実行できません。")) }
                }
                ul.list { @for switch in off { li { (switch_name(visit, switch)) } } }
            }
        }
        @if !dropped.is_empty() {
            section.stack {
                h2 {
                    (visit.pick("Dropped tools", "提供しないツール")) " "
                    small { (visit.pick("A flag keeps these from agents.", "フラグにより、エージェントには提供されません。")) }
                }
                p { @for tool in dropped { code { (tool) } " " } }
            }
        }
    }
}

pub fn switch_name(visit: &Visit<'_>, switch: Switch) -> &'static str {
    match switch {
        Switch::Create => visit.pick("Creating files", "ファイルの作成"),
        Switch::Append => visit.pick("Appending", "末尾への追記"),
        Switch::Frontmatter => visit.pick("Changing properties", "プロパティの変更"),
        Switch::Rewrite => visit.pick("Other edits", "そのほかの編集"),
        Switch::Rename => visit.pick("Moving and renaming", "移動と名前の変更"),
        Switch::Delete => visit.pick("Trashing", "ゴミ箱への移動"),
        Switch::Command => visit.pick("Running commands", "コマンドの実行"),
    }
}

fn whose_flags(visit: &Visit<'_>) -> &'static str {
    match visit.host {
        Host::Review => visit.pick(
            "The settings tab holds for every server. Flags that a client starts its own server with \
             are not known here: they hold, but are not listed.",
            "設定タブの制限はすべてのサーバーに適用されます。各クライアントがサーバーの起動時に指定したフラグは、\
             有効ですが、ここからは分からないため表示されません。",
        ),
        Host::HttpServer => visit.pick(
            "The settings tab holds for every server. The flags are this server's; another may have others.",
            "設定タブの制限はすべてのサーバーに適用されます。フラグはこのサーバーのもので、ほかのサーバーでは異なる場合があります。",
        ),
    }
}

fn heading(visit: &Visit<'_>, list: List) -> Markup {
    let (title, meaning) = match list {
        List::Hidden => visit.pick(
            ("Hidden", "Agents cannot see these."),
            ("非表示", "エージェントからは見えません。"),
        ),
        List::Protected => visit.pick(
            ("Protected", "Agents can read these, and never change them."),
            ("保護", "エージェントは読めますが、変更できません。"),
        ),
        List::Reviewed => visit.pick(
            ("Reviewed", "Changes to these wait for you."),
            ("承認制", "変更は、承認されるまで適用されません。"),
        ),
    };
    html! { h2 { (title) " " small { (meaning) } } }
}

fn item(visit: &Visit<'_>, entry: &Coverage) -> Markup {
    let source = match entry.source {
        LimitSource::Flag => visit.pick("From a flag", "フラグで指定"),
        LimitSource::Tab => visit.pick("From the settings tab", "設定タブで指定"),
    };

    html! {
        li.spread {
            div {
                (name(&entry.entry))
                small { (source) }
                @if !entry.idle_parts.is_empty() {
                    small.caution {
                        (visit.pick("Covers no file: ", "該当なし：")) (name(&entry.idle_parts.join(", ")))
                    }
                }
                @if !entry.near.is_empty() {
                    small { (visit.pick("Near names: ", "似た名前：")) (name(&entry.near.join(", "))) }
                }
            }
            span.badge.bad[entry.files == 0] { (visit.count(entry.files, "file", "ファイル")) }
        }
    }
}
