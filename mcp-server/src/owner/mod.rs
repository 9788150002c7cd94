//! The owner's page: what waits, what was done, the limits and the grants.
//!
//! It has one path. The query names the view, so every link is relative and holds behind any proxy.
//! A request passes the `sign_in`, which gives it a `session`. A `GET` then gets one of the `views`,
//! and a `POST` runs one of the `actions` and is sent on to a view, which shows the `notice`s.

mod actions;
mod marks;
mod notice;
mod params;
mod session;
mod sign_in;
mod ticks;
mod undo;
mod views;
mod visit;

use std::path::PathBuf;
use std::sync::Arc;

use axum::response::{IntoResponse, Redirect, Response};
use hyper::http::request::Parts;
use hyper::{Method, StatusCode};

use crate::framework::Server;
use crate::oauth::GrantStore;
use crate::page::Language;
use params::Params;
use session::Session;
use views::entrance;
use visit::Visit;

pub use sign_in::SignIn;

/// The page for all the vaults of one server.
pub struct OwnerPage {
    server: Arc<Server>,
    grants: GrantStore,
    state_dir: PathBuf,
    sign_in: SignIn,
    /// The address for which this server honours grants.
    resource: Option<String>,
}

impl OwnerPage {
    pub fn new(server: Arc<Server>, state_dir: PathBuf, sign_in: SignIn) -> OwnerPage {
        OwnerPage {
            server,
            grants: GrantStore::new(&state_dir),
            state_dir,
            sign_in,
            resource: None,
        }
    }

    /// The page of a server that honours the grants for `resource`.
    pub fn granting_for(self, resource: Option<String>) -> OwnerPage {
        OwnerPage { resource, ..self }
    }

    /// Answers a request whose `Host` and `Origin` have been checked. It blocks on the disk.
    pub fn answer(&self, parts: &Parts, body: &[u8]) -> Response {
        let language = Language::preferred_in(&parts.headers);
        let params = match parts.method {
            Method::GET => Params::parse(parts.uri.query().unwrap_or_default().as_bytes()),
            Method::POST if is_from_elsewhere(parts) => return entrance::foreign_form(language),
            Method::POST => Params::parse(body),
            _ => return StatusCode::METHOD_NOT_ALLOWED.into_response(),
        };

        let Some(session) = self.sign_in.session_of(parts) else {
            return self
                .sign_in
                .answer_without_session(parts, &params, language);
        };
        let visit = match self.visit(&session, &params, language) {
            Ok(visit) => visit,
            Err(_) => return entrance::no_such_vault(language),
        };

        if parts.method == Method::GET {
            return views::show(&visit);
        }
        if !session.has_issued(params.get("token")) {
            return entrance::foreign_form(language);
        }
        Redirect::to(&session.once(body, || actions::run(&visit))).into_response()
    }

    fn visit<'a>(
        &'a self,
        session: &'a Session,
        params: &'a Params,
        language: Language,
    ) -> notes::Result<Visit<'a>> {
        let vault = match (params.get("vault"), self.server.vaults.first()) {
            (None, Some(first)) => first,
            (name, _) => self.server.vault(name)?,
        };

        Ok(Visit {
            vaults: &self.server.vaults,
            vault,
            tools: &self.server.tools,
            resource: self.resource.as_deref(),
            grants: &self.grants,
            state_dir: &self.state_dir,
            host: self.sign_in.host(),
            session,
            params,
            language,
        })
    }
}

/// Whether the request comes from another origin. The cookie does not tell: another port of this
/// host counts as the same site, so its requests carry the cookie too.
fn is_from_elsewhere(parts: &Parts) -> bool {
    let site = parts.headers.get("sec-fetch-site");
    site.is_some_and(|site| site != "same-origin")
}
