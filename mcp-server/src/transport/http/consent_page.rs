//! The page that asks the owner whether to let a client in.

use std::path::PathBuf;

use maud::{Markup, html};

use super::credentials::{OWNER_SECRET_VARIABLE, SecretSource, TOKEN_VARIABLE};
use crate::oauth::{Consent, EarlierGrant, GrantLimits, GrantScope, NotOwner, OAuthError};
use crate::page::{self, Extras, Forms, Language, Page, grant_limits, not_owner};

/// What the page says about this server.
pub struct About {
    pub vaults: Vec<String>,
    pub secret_source: SecretSource,
    pub state_dir: PathBuf,
}

/// What was wrong with the last answer.
pub enum Problem {
    Secret(NotOwner),
    Limits(String),
}

/// The question, with the `problem` of the last answer if it had one.
pub fn question(
    language: Language,
    about: &About,
    consent: &Consent,
    problem: Option<Problem>,
) -> Page {
    let title = language.pick(
        "Let this client into your notes?",
        "ノートへのアクセスを許可しますか？",
    );
    let caution = language.pick(
        "Any client can take any name. Go on only if you have just added this one.",
        "クライアントは名前を自由に名乗れます。ご自身でいま追加した場合のみ許可してください。",
    );

    // The first request is the client's, which does not get to fill in its own limits.
    let limits = problem
        .as_ref()
        .map(|_| consent.limits())
        .unwrap_or_default();
    let is_wrong = matches!(problem, Some(Problem::Secret(NotOwner::WrongSecret)));

    let content = html! {
           @match &problem {
               Some(Problem::Secret(problem)) => (page::problem(not_owner::text(language, *problem))),
               Some(Problem::Limits(text)) => (page::problem(text)),
               None => {},
           }
           h1 { (title) }
           (parties(language, about, consent))
           small { (caution) }
           @if let Some(earlier) = consent.earlier() {
    p #earlier { (earlier_grant(language, earlier)) }
    }
           form method="post" action="authorize" {
               @for (name, value) in consent.carried() {
                   input type="hidden" name=(name) value=(value);
               }
               (access_choice(language, consent))
               (limits_choice(language, &limits))
               (secret_field(language, about, is_wrong))
               (buttons(language))
           }
       };
    Page {
        language,
        title,
        content,
        forms: Forms::MayLeave,
        extras: Extras::default(),
    }
}

/// Says why there is nothing to ask.
pub fn refusal(language: Language, refusal: OAuthError) -> Page {
    let title = language.pick("Nothing was granted", "アクセスは許可されていません");
    let content = html! {
        h1 { (title) }
        p { (language.pick(refusal.description(), refusal_in_japanese(refusal))) }
        small { code { (refusal.code()) } }
    };
    Page {
        language,
        title,
        content,
        forms: Forms::StayHere,
        extras: Extras::default(),
    }
}

/// Who asks, for what, and where the answer goes.
fn parties(language: Language, about: &About, consent: &Consent) -> Markup {
    let redirect = consent.redirect();
    html! {
        dl {
            dt { (language.pick("Vault", "保管庫")) }
            dd #vault { (about.vaults.join(language.pick(", ", "、"))) }

            dt { (language.pick("Client", "クライアント")) }
            dd { bdi #client { (consent.client_name()) } }

            dt { (language.pick("Access goes to", "許可の送信先")) }
            dd { (redirect.host_str().unwrap_or_default()) }
            dd.wide { small { (redirect.as_str()) } }
        }
    }
}

fn access_choice(language: Language, consent: &Consent) -> Markup {
    let chosen = consent.chosen();
    let asks_only_to_read = consent.asked() == GrantScope::Read;
    html! {
        fieldset {
            legend { (language.pick("Access", "権限")) }
            .row {
                label.choice {
                    input type="radio" name="access" value="read" checked[chosen == GrantScope::Read];
                    (language.pick("Read-only", "読み取りのみ"))
                }
                label.choice {
                    input type="radio" name="access" value="write"
                        checked[chosen == GrantScope::ReadWrite] disabled[asks_only_to_read];
                    (language.pick("Read and write", "読み書き"))
                }
            }
        }
    }
}

fn earlier_grant(language: Language, earlier: EarlierGrant) -> &'static str {
    match earlier {
        EarlierGrant::Own => language.pick(
            "This client already has access. Allowing replaces that grant, and keeps its limits.",
            "このクライアントはすでに許可されています。許可すると置き換わりますが、設定済みの制限は残ります。",
        ),
        EarlierGrant::Namesake => language.pick(
            "A client of this name already has access, and keeps it. Its limits do not apply to this one.",
            "同じ名前のクライアントがすでに許可されており、その許可は残ります。そちらの制限は、このクライアントには適用されません。",
        ),
    }
}

fn limits_choice(language: Language, limits: &GrantLimits) -> Markup {
    html! {
        details open[!limits.is_empty()] {
            summary { (language.pick("Limit this client to some folders", "このクライアントのフォルダを制限する")) }
            (grant_limits::fields(language, limits))
        }
    }
}

fn secret_field(language: Language, about: &About, is_wrong: bool) -> Markup {
    html! {
        .field {
            label for="secret" { (language.pick("Owner's secret", "所有者のシークレット")) }
            input #secret type="password" name="secret" autocomplete="current-password" required
                aria-describedby="where" aria-invalid=[is_wrong.then_some("true")];
            small #where { (where_to_find(language, about)) }
        }
    }
}

fn where_to_find(language: Language, about: &About) -> Markup {
    let folder = about.state_dir.display();
    let command = html! { code { "my-bridge token --state-dir \"" (folder) "\"" } };
    let in_variable = |name: &str| {
        language.pick(
            html! { "It is the value of " code { (name) } " on the server." },
            html! { "サーバーの環境変数 " code { (name) } " の値です。" },
        )
    };

    match about.secret_source {
        SecretSource::OwnVariable => in_variable(OWNER_SECRET_VARIABLE),
        SecretSource::TokenVariable => in_variable(TOKEN_VARIABLE),
        SecretSource::GeneratedToken => language.pick(
            html! { "To see it, run " (command) " on the server." },
            html! { "サーバーで " (command) " を実行すると表示されます。" },
        ),
    }
}

/// Enter presses the first button.
fn buttons(language: Language) -> Markup {
    html! {
        .row {
            button.primary.allow { (language.pick("Allow", "許可")) }
            button name="deny" value="yes" formnovalidate { (language.pick("Deny", "拒否")) }
        }
    }
}

/// The owner can correct only some of these errors. The rest are faults of the client.
fn refusal_in_japanese(refusal: OAuthError) -> &'static str {
    match refusal {
        OAuthError::UnknownClient => {
            "このクライアントは登録されていません。コネクタを削除して、追加し直してください。"
        }
        OAuthError::UnknownRedirect => {
            "クライアントが登録していないリダイレクト先のため、何も送信しません。"
        }
        OAuthError::ForeignResource => {
            "要求されたリソースは、このサーバーの /mcp ではありません。コネクタの URL を確認してください。"
        }
        OAuthError::StoreFailed => {
            "許可の記録を読み書きできません。サーバーのログを確認してください。"
        }
        OAuthError::OtherVaults => {
            "サーバーの保管庫が、そのページの表示から変わりました。クライアントから接続をやり直してください。"
        }
        OAuthError::NoPkce => "クライアントは PKCE（S256）を使う必要があります。",
        _ => "クライアントの要求が正しくありません。クライアントから接続をやり直してください。",
    }
}
