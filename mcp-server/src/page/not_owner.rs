//! The reply to a wrong secret.

use hyper::StatusCode;

use super::language::Language;
use crate::oauth::NotOwner;

/// What the page says.
pub fn text(language: Language, problem: NotOwner) -> &'static str {
    match problem {
        NotOwner::WrongSecret => language.pick(
            "That is not the owner's secret. Enter it again below.",
            "シークレットが違います。もう一度入力してください。",
        ),
        NotOwner::TooManyGuesses => language.pick(
            "There have been too many wrong secrets. Try again in five minutes.",
            "入力の誤りが続きました。5分後にもう一度お試しください。",
        ),
    }
}

/// The status that goes with it.
pub fn status(problem: NotOwner) -> StatusCode {
    match problem {
        NotOwner::WrongSecret => StatusCode::FORBIDDEN,
        NotOwner::TooManyGuesses => StatusCode::TOO_MANY_REQUESTS,
    }
}
