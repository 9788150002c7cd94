//! The pages for a request that is not let through.

use axum::response::{IntoResponse, Response};
use hyper::StatusCode;
use maud::{Markup, html};

use crate::oauth::NotOwner;
use crate::page::{self, Extras, Forms, Language, Page, not_owner};

/// Asks for the owner's secret, with the `problem` of the last answer if it had one.
/// `was_action` is true if a button led here.
pub fn sign_in(language: Language, problem: Option<NotOwner>, was_action: bool) -> Response {
    let title = language.pick("Sign in as the owner", "所有者としてサインイン");
    let variable = html! { code { "MY_BRIDGE_OWNER_SECRET" } };
    let is_wrong = problem == Some(NotOwner::WrongSecret);

    let content = html! {
        @if let Some(problem) = problem {
            (page::problem(not_owner::text(language, problem)))
        }
        @if was_action {
            (page::problem(language.pick(
                "That was not done, because your sign-in has ended. Sign in, and do it again.",
                "サインインが切れていたため、実行していません。サインインして、もう一度行ってください。",
            )))
        }
        h1 { (title) }
        form method="post" {
            .field {
                label for="secret" { (language.pick("Owner's secret", "所有者のシークレット")) }
                input #secret type="password" name="secret" autocomplete="current-password" required
                    autofocus aria-describedby="where" aria-invalid=[is_wrong.then_some("true")];
                small #where {
                    (language.pick(
                        html! { "It is the value of " (variable) " on the server." },
                        html! { "サーバーの環境変数 " (variable) " の値です。" },
                    ))
                }
            }
            button.primary { (language.pick("Sign in", "サインイン")) }
        }
    };

    let status = problem.map_or(StatusCode::FORBIDDEN, not_owner::status);
    (status, small_page(language, title, content)).into_response()
}

pub fn spent_key(language: Language, was_action: bool) -> Response {
    let title = match was_action {
        true => language.pick("Nothing was done", "何も実行していません"),
        false => language.pick(
            "This address works only once",
            "このアドレスは一度しか使えません",
        ),
    };
    let command = html! { code { "my-bridge review" } };
    let advice = language.pick(
        html! { "Open the page again from Obsidian, or run " (command) "." },
        html! { "Obsidian から開き直すか、" (command) " をもう一度実行してください。" },
    );
    refusal(StatusCode::FORBIDDEN, language, title, advice)
}

pub fn foreign_form(language: Language) -> Response {
    let title = language.pick("Nothing was done", "何も実行していません");
    let advice = language.pick(
        "That form is from another site or an earlier sign-in.",
        "別のサイト、または以前のサインインのフォームです。",
    );
    refusal(
        StatusCode::FORBIDDEN,
        language,
        title,
        html! { (advice) " " (link_to_page(language, "")) },
    )
}

pub fn no_such_vault(language: Language) -> Response {
    let title = language.pick("There is no such vault", "その保管庫はありません");
    refusal(
        StatusCode::NOT_FOUND,
        language,
        title,
        link_to_page(language, "?view=waiting"),
    )
}

fn link_to_page(language: Language, address: &str) -> Markup {
    html! { a href=(address) { (language.pick("Open the page again", "ページを開き直す")) } }
}

fn refusal(
    status: StatusCode,
    language: Language,
    title: &'static str,
    advice: Markup,
) -> Response {
    let content = html! {
        h1 { (title) }
        p { (advice) }
    };
    (status, small_page(language, title, content)).into_response()
}

fn small_page(language: Language, title: &'static str, content: Markup) -> Page {
    Page {
        language,
        title,
        content,
        forms: Forms::StayHere,
        extras: Extras::default(),
    }
}
