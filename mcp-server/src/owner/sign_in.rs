//! Who may see the page: the browser that brought the key, or one that gave the owner's secret.
//! No `Authorization` header is looked at, so nothing that an agent holds counts here.

use std::sync::Arc;

use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use hyper::http::request::Parts;
use hyper::{Method, header};
use jiff::Timestamp;
use parking_lot::Mutex;

use super::params::Params;
use super::session::{LIFE, Session, Sessions};
use super::views::entrance;
use super::visit::Host;
use crate::oauth::{Now, SecretCheck};
use crate::page::Language;
use crate::secret;

/// How the owner signs in, and the sessions of the browsers that have.
pub struct SignIn {
    method: SignInMethod,
    cookie_name: String,
    cookie_paths: Vec<String>,
    sessions: Sessions,
}

enum SignInMethod {
    Key {
        unused: Mutex<Option<String>>,
        /// The path that the key leads to.
        home: String,
    },
    Secret(SecretCheck),
}

impl SignIn {
    /// Sign-in by a `key` that works once.
    pub fn with_key(key: String, port: u16) -> SignIn {
        // A browser sends a cookie to every port of its host. Under a path that nobody can guess,
        // it reaches no other server on this machine.
        let home = format!("/{}", secret::random());
        let paths = vec![home.clone()];

        let unused = Mutex::new(Some(key));
        SignIn::new(SignInMethod::Key { unused, home }, port, paths)
    }

    /// Sign-in by `secret`, with a cookie for each of `paths`.
    pub fn with_secret(secret: String, port: u16, paths: Vec<String>) -> SignIn {
        SignIn::new(SignInMethod::Secret(SecretCheck::new(secret)), port, paths)
    }

    fn new(method: SignInMethod, port: u16, cookie_paths: Vec<String>) -> SignIn {
        SignIn {
            method,
            cookie_name: format!("my-bridge-{port}"),
            cookie_paths,
            sessions: Sessions::default(),
        }
    }

    pub(super) fn host(&self) -> Host {
        match self.method {
            SignInMethod::Key { .. } => Host::Review,
            SignInMethod::Secret(_) => Host::HttpServer,
        }
    }

    pub(super) fn session_of(&self, parts: &Parts) -> Option<Arc<Session>> {
        for line in parts.headers.get_all(header::COOKIE) {
            // Another program's cookie on this host may hold any bytes.
            for cookie in String::from_utf8_lossy(line.as_bytes()).split(';') {
                if let Some((name, id)) = cookie.trim().split_once('=')
                    && name == self.cookie_name
                    && let Some(session) = self.sessions.find(id, Timestamp::now())
                {
                    return Some(session);
                }
            }
        }
        None
    }

    /// Answers a request that has no session.
    pub(super) fn answer_without_session(
        &self,
        parts: &Parts,
        params: &Params,
        language: Language,
    ) -> Response {
        let was_action = parts.method == Method::POST && params.get("token").is_some();
        match &self.method {
            SignInMethod::Key { unused, home } => {
                let given = params.get("key").unwrap_or_default();
                match unused.lock().take_if(|key| protocol::is_secret(given, key)) {
                    Some(_) => self.let_in(parts, home),
                    None => entrance::spent_key(language, was_action),
                }
            }
            SignInMethod::Secret(secret_check) => {
                let given = params
                    .get("secret")
                    .filter(|_| parts.method == Method::POST);
                match given.map(|given| secret_check.check(given, Now::read())) {
                    Some(Ok(())) => self.let_in(
                        parts,
                        &format!("?{}", parts.uri.query().unwrap_or("view=waiting")),
                    ),
                    Some(Err(problem)) => entrance::sign_in(language, Some(problem), false),
                    None => entrance::sign_in(language, None, was_action),
                }
            }
        }
    }

    fn let_in(&self, parts: &Parts, home: &str) -> Response {
        let name = &self.cookie_name;
        let id = &self.sessions.begin(Timestamp::now()).id;

        // Behind a proxy, only the form's origin tells whether the browser is on https.
        let origin = parts.headers.get(header::ORIGIN);
        let is_https = origin.is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
        let secure = if is_https { "; Secure" } else { "" };

        // Without an age, a phone forgets the cookie whenever it closes its browser.
        let age = match self.method {
            SignInMethod::Key { .. } => String::new(),
            SignInMethod::Secret(_) => format!("; Max-Age={}", LIFE.as_secs()),
        };

        let mut cookies = Vec::new();
        for path in &self.cookie_paths {
            let cookie = format!("{name}={id}; Path={path}; HttpOnly; SameSite=Lax{secure}{age}");
            cookies.push((header::SET_COOKIE, cookie));
        }
        (AppendHeaders(cookies), Redirect::to(home)).into_response()
    }
}
