//! The page that asks the owner whether to let a client in.

use maud::{Markup, html};

use super::credentials::{OWNER_SECRET_VARIABLE, SecretSource, TOKEN_VARIABLE};
use crate::oauth::{Consent, NotOwner, Refusal, Scope};
use crate::page::{self, Extras, Forms, Language, Page, not_owner};

/// What the page says about this server.
pub struct About {
    pub vaults: Vec<String>,
    pub secret_source: SecretSource,
}

/// The question, with the `problem` of the last answer if it had one.
pub fn question(
    language: Language,
    about: &About,
    consent: &Consent,
    problem: Option<NotOwner>,
) -> Page {
    let title = language.pick(
        "Let this client into your notes?",
        "ノートへのアクセスを許可しますか？",
    );
    let caution = language.pick(
        "Any client can take any name. Go on only if you have just added this one.",
        "クライアントは名前を自由に名乗れます。ご自身でいま追加した場合のみ許可してください。",
    );

    let content = html! {
        @if let Some(problem) = problem {
            (page::problem(not_owner::text(language, problem)))
        }
        h1 { (title) }
        (parties(language, about, consent))
        small { (caution) }
        form method="post" action="authorize" {
            @for (name, value) in consent.carried() {
                input type="hidden" name=(name) value=(value);
            }
            (access_choice(language, consent))
            (secret_field(language, about.secret_source, problem))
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
pub fn refusal(language: Language, refusal: Refusal) -> Page {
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
    let asks_only_to_read = consent.asked() == Scope::Read;
    html! {
        fieldset {
            legend { (language.pick("Access", "権限")) }
            .row {
                label.choice {
                    input type="radio" name="access" value="read" checked[chosen == Scope::Read];
                    (language.pick("Read-only", "読み取りのみ"))
                }
                label.choice {
                    input type="radio" name="access" value="write"
                        checked[chosen == Scope::ReadWrite] disabled[asks_only_to_read];
                    (language.pick("Read and write", "読み書き"))
                }
            }
        }
    }
}

fn secret_field(language: Language, source: SecretSource, problem: Option<NotOwner>) -> Markup {
    let is_wrong = problem == Some(NotOwner::WrongSecret);
    html! {
        .field {
            label for="secret" { (language.pick("Owner's secret", "所有者のシークレット")) }
            input #secret type="password" name="secret" autocomplete="current-password" required
                aria-describedby="where" aria-invalid=[is_wrong.then_some("true")];
            small #where { (where_to_find(language, source)) }
        }
    }
}

fn where_to_find(language: Language, source: SecretSource) -> Markup {
    let in_variable = |name: &str| {
        language.pick(
            html! { "It is the value of " code { (name) } " on the server." },
            html! { "サーバーの環境変数 " code { (name) } " の値です。" },
        )
    };

    match source {
        SecretSource::OwnVariable => in_variable(OWNER_SECRET_VARIABLE),
        SecretSource::TokenVariable => in_variable(TOKEN_VARIABLE),
        SecretSource::GeneratedToken => language.pick(
            html! { "To see it, run " code { "my-bridge token" } " on the server." },
            html! { "サーバーで " code { "my-bridge token" } " を実行すると表示されます。" },
        ),
    }
}

/// Enter presses the first.
fn buttons(language: Language) -> Markup {
    html! {
        .row {
            button.primary.allow { (language.pick("Allow", "許可")) }
            button name="deny" value="yes" formnovalidate { (language.pick("Deny", "拒否")) }
        }
    }
}

/// The owner can mend only some of these. The rest are faults of the client.
fn refusal_in_japanese(refusal: Refusal) -> &'static str {
    match refusal {
        Refusal::UnknownClient => {
            "このクライアントは登録されていません。コネクタを削除して、追加し直してください。"
        }
        Refusal::UnknownRedirect => {
            "クライアントが登録していないリダイレクト先のため、何も送信しません。"
        }
        Refusal::ForeignResource => {
            "要求されたリソースは、このサーバーの /mcp ではありません。コネクタの URL を確認してください。"
        }
        Refusal::StoreFailed => {
            "許可の記録を読み書きできません。サーバーのログを確認してください。"
        }
        Refusal::OtherVaults => {
            "サーバーの保管庫が、そのページの表示から変わりました。クライアントから接続をやり直してください。"
        }
        Refusal::NoPkce => "クライアントは PKCE（S256）を使う必要があります。",
        _ => "クライアントの要求が正しくありません。クライアントから接続をやり直してください。",
    }
}
