//! OAuth over HTTP: which route is which step, and which status each outcome has.

use axum::Json;
use axum::response::{IntoResponse, Redirect, Response};
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};
use serde_json::json;

use super::consent_page::{self, About, Problem};
use crate::oauth::{Authority, Decision, Fields, Now, OAuthError};
use crate::page::{Language, grant_limits, not_owner};

/// The routes of a server that has a public address.
pub struct OAuthRoutes {
    pub authority: Authority,
    pub about: About,
}

impl OAuthRoutes {
    /// Answers a request for `route`. It blocks on the disk.
    pub fn answer(&self, route: &str, parts: &Parts, body: &[u8]) -> Response {
        if parts.method == Method::GET
            && let Some(name) = well_known_name(route)
            && let Some(document) = self.authority.well_known(name)
        {
            return Json(document).into_response();
        }

        let query = parts.uri.query().unwrap_or_default().as_bytes();
        let language = Language::preferred_in(&parts.headers);
        let tell_owner = |refusal| {
            let page = consent_page::refusal(language, refusal);
            (status_of(refusal), page).into_response()
        };

        match (parts.method.as_str(), route) {
            ("POST", "/register") => self.register(body).unwrap_or_else(tell_client),
            ("GET", "/authorize") => self.ask_owner(query, language).unwrap_or_else(tell_owner),
            ("POST", "/authorize") => self.take_answer(body, language).unwrap_or_else(tell_owner),
            ("POST", "/token") => self.issue_tokens(body).unwrap_or_else(tell_client),
            (_, "/register" | "/authorize" | "/token") => {
                StatusCode::METHOD_NOT_ALLOWED.into_response()
            }
            _ => (StatusCode::NOT_FOUND, "There is no such page.\n").into_response(),
        }
    }

    fn register(&self, json: &[u8]) -> Result<Response, OAuthError> {
        let client = self.authority.register(json, Now::read())?;
        Ok((StatusCode::CREATED, Json(client)).into_response())
    }

    fn ask_owner(&self, query: &[u8], language: Language) -> Result<Response, OAuthError> {
        let fields = Fields::parse(query)?;
        let consent = self.authority.consent(&fields, Now::read())?;
        Ok(consent_page::question(language, &self.about, &consent, None).into_response())
    }

    fn take_answer(&self, form: &[u8], language: Language) -> Result<Response, OAuthError> {
        let now = Now::read();
        let fields = Fields::parse(form)?;
        let consent = self.authority.consent(&fields, now)?;

        if fields.get("deny").is_none()
            && let Some(text) = grant_limits::problem(language, &consent.limits())
        {
            let problem = Some(Problem::Limits(text));
            let page = consent_page::question(language, &self.about, &consent, problem);
            return Ok((StatusCode::BAD_REQUEST, page).into_response());
        }

        match self.authority.decide(&consent, now)? {
            Decision::SendBack(url) => Ok(Redirect::to(url.as_str()).into_response()),
            Decision::AskAgain(problem) => {
                let status = not_owner::status(problem);
                let page = consent_page::question(
                    language,
                    &self.about,
                    &consent,
                    Some(Problem::Secret(problem)),
                );
                Ok((status, page).into_response())
            }
        }
    }

    fn issue_tokens(&self, form: &[u8]) -> Result<Response, OAuthError> {
        let fields = Fields::parse(form)?;
        let tokens = self.authority.issue(&fields, Now::read())?;
        Ok(Json(tokens).into_response())
    }
}

/// Whether a client calls `route` itself, as opposed to sending the owner there.
pub fn is_for_clients(route: &str) -> bool {
    matches!(route, "/register" | "/token") || well_known_name(route).is_some()
}

/// Clients put the issuer's or the resource's path after a document's name.
fn well_known_name(route: &str) -> Option<&str> {
    route.strip_prefix("/.well-known/")?.split('/').next()
}

fn tell_client(refusal: OAuthError) -> Response {
    tracing::debug!("refused an OAuth request: {}", refusal.description());
    let error = json!({ "error": refusal.code(), "error_description": refusal.description() });
    (status_of(refusal), Json(error)).into_response()
}

fn status_of(refusal: OAuthError) -> StatusCode {
    match refusal {
        OAuthError::MustRegisterAgain => StatusCode::UNAUTHORIZED,
        OAuthError::TooManyRegistrations => StatusCode::TOO_MANY_REQUESTS,
        OAuthError::StoreFailed => StatusCode::INTERNAL_SERVER_ERROR,
        _ => StatusCode::BAD_REQUEST,
    }
}

#[cfg(test)]
mod tests;
