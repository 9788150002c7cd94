//! What every page for the owner shares: its frame, its look, its languages and its headers.
//!
//! Content is written with `maud`, which escapes all that it is given. The policy allows no `style`
//! attribute and nothing from elsewhere, and no stylesheet or script but the page's own.

pub mod grant_limits;
mod language;
pub mod not_owner;
mod policy;

use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use language::Language;
pub use policy::Forms;

/// A browser reads CRLF as LF before it checks the hash, and Git on Windows may have put it in.
fn with_lf(source: &str) -> String {
    source.replace("\r\n", "\n")
}

/// What a page has besides the shared look. Both are written into it as they are.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    pub style: &'static str,
    pub script: Option<&'static str>,
}

/// A whole page. Pair it with a status to answer with other than 200.
pub struct Page {
    pub language: Language,
    /// For the browser's tab. The heading is part of the content.
    pub title: &'static str,
    pub content: Markup,
    pub forms: Forms,
    pub extras: Extras,
}

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        let stylesheet = with_lf(&[include_str!("style.css"), self.extras.style].concat());
        let script = self.extras.script.map(with_lf);
        let headers = policy::headers(&stylesheet, script.as_deref(), self.forms);

        let document = html! {
            (DOCTYPE)
            html lang=(self.language.tag()) {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (self.title) " · My Bridge" }
                    // Where the policy allows pictures, browsers would ask for an icon.
                    @if script.is_some() { link rel="icon" href="data:,"; }
                    style { (PreEscaped(stylesheet)) }
                }
                body {
                    header { "My Bridge" }
                    main { (self.content) }
                    @if let Some(script) = script {
                        script type="module" { (PreEscaped(script)) }
                    }
                }
            }
        };
        (headers, Html(document.into_string())).into_response()
    }
}

/// Says what went wrong. Put it first in the content, where it is in view on any screen.
pub fn problem(text: &str) -> Markup {
    html! { p.problem role="alert" { (text) } }
}
