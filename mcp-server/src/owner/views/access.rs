//! The hosted clients that the owner has let in.

use maud::{Markup, html};
use notes::{Result, error};
use protocol::Switch;
use vault::{Reader, Vault};

use super::limits::switch_name;
use super::parts::{name, time};
use crate::oauth::{Grant, GrantLimits, GrantScope, Now};
use crate::owner::visit::{Host, Visit};
use crate::page::grant_limits;

pub fn view(visit: &Visit<'_>) -> Result<Markup> {
    let grants = visit.grants.grants_with_hosts(Now::read());
    let grants = grants.map_err(|cause| error!(Internal, "{cause:#}"))?;
    let reader = visit.vault.reader(&visit.budget())?;
    let folder = visit.state_dir.display();

    Ok(html! {
        h1 { (visit.pick("Clients with access", "アクセスを許可したクライアント")) }
        @if grants.is_empty() {
            p.empty {
                (visit.pick(
                    "Each hosted client that you let in through OAuth will appear here. \
                     Clients that start the server themselves, or hold its token, are not listed.",
                    "OAuth で許可したクライアントがここに表示されます。\
                     サーバーを自分で起動するクライアントや、トークンを持つクライアントは含まれません。",
                ))
            }
        } @else {
            ul.list {
                @for (grant, host) in &grants { (item(visit, &reader, grant, host.as_deref())) }
            }
        }
        @if visit.host == Host::Review {
            small {
                (visit.pick(
                    format!("Grants are read from {folder}. A server with another state folder has its own."),
                    format!("{folder} にある許可を表示しています。別の状態フォルダを使うサーバーの許可は含まれません。"),
                ))
            }
        }
    })
}

fn item(visit: &Visit<'_>, reader: &Reader<'_>, grant: &Grant, host: Option<&str>) -> Markup {
    html! {
        li {
            .spread.beside {
                div {
                    strong { (name(&grant.client_name)) } " "
                    @match why_dead(visit, grant) {
                        Some(why) => {
                            span.badge.bad { (visit.pick("Does not work here", "ここでは無効")) }
                            small.caution { (why) }
                        },
                        None => (rights(visit, reader, grant)),
                    }
                    small { (visit.pick("Last used ", "最終利用 ")) (time(grant.last_use())) }
                    small { (visit.pick("Granted ", "許可日時 ")) (time(grant.granted)) }
                }
                form method="post" {
                    (visit.hidden_fields(&[("action", "revoke"), ("grant", &grant.id)]))
                    button { (visit.pick("Revoke", "取り消す")) }
                }
            }
            small { (grant.id) @if let Some(host) = host { " · " (name(host)) } " → " (grant.resource) }
            (own_limits(visit, grant))
        }
    }
}

fn why_dead(visit: &Visit<'_>, grant: &Grant) -> Option<&'static str> {
    let served = match visit.host {
        Host::HttpServer => visit.vaults.iter().map(Vault::id).collect(),
        Host::Review => vec![visit.vault.id()],
    };

    if visit.host == Host::HttpServer && visit.resource != Some(&grant.resource) {
        Some(visit.pick(
            "It was given for another address.",
            "別のアドレスに対する許可です。",
        ))
    } else if grant.is_bound() && !grant.opens(&served) {
        Some(visit.pick(
            "It was given for other vaults.",
            "別の保管庫に対する許可です。",
        ))
    } else {
        None
    }
}

/// What is left of the grant's scope under the server's limits.
fn rights(visit: &Visit<'_>, reader: &Reader<'_>, grant: &Grant) -> Markup {
    let off = Switch::ALL
        .into_iter()
        .filter(|it| reader.policy().is_off(*it));
    let off = Vec::from_iter(off.map(|switch| switch_name(visit, switch)));
    let read_only = html! { span.badge { (visit.pick("Read-only", "読み取りのみ")) } };

    html! {
        @if grant.scope() == GrantScope::Read {
            (read_only)
        } @else if off.len() == Switch::ALL.len() {
            (read_only)
            small {
                (visit.pick(
                    "It was granted writing, but this server lets no client write.",
                    "書き込みも許可されていますが、このサーバーでは書き込みがすべてオフです。",
                ))
            }
        } @else {
            span.badge { (visit.pick("Read and write", "読み書き")) }
            @if !off.is_empty() {
                small { (visit.pick("Switched off: ", "オフ：")) (off.join(visit.pick(", ", "、"))) }
            }
        }
    }
}

fn own_limits(visit: &Visit<'_>, grant: &Grant) -> Markup {
    // What could not be saved comes back in the query.
    let is_retry = visit.params.get("grant") == Some(&grant.id);
    let typed = is_retry.then(|| GrantLimits::from_form(|name| visit.params.get(name)));
    let lists = grant_limits::labels(visit.language)
        .into_iter()
        .zip(grant.limits.lists());

    html! {
        @for (label, (_, entries)) in lists.filter(|(_, (_, entries))| !entries.is_empty()) {
            p.limit {
                span.badge.open { (label) }
                @for entry in entries {
                    " " code { (name(entry)) }
                    @if !visit.vaults.iter().any(|vault| covers_a_file(visit, vault, entry)) {
                        " " span.caution { (visit.pick("(covers no file)", "（該当なし）")) }
                    }
                }
            }
        }
        details open[is_retry] {
            summary { (visit.pick("Change its limits", "制限を変更")) }
            form.stack method="post" {
                (visit.hidden_fields(&[("action", "limit"), ("grant", &grant.id)]))
                div { (grant_limits::fields(visit.language, typed.as_ref().unwrap_or(&grant.limits))) }
                button.primary { (visit.pick("Save", "保存")) }
            }
        }
    }
}

/// A typo in a limit, or a folder that was renamed since, would otherwise never show.
fn covers_a_file(visit: &Visit<'_>, vault: &Vault, entry: &str) -> bool {
    let reader = vault.reader(&visit.budget());
    reader.is_ok_and(|reader| reader.has_file_under(entry))
}
