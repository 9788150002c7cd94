//! The flow by hand on a temporary state folder, so that each step can be bent.

mod consent;
mod refresh;
mod registration;
mod storage;
mod tokens;

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use url::{Url, form_urlencoded};

use super::grant::Tokens;
use super::{Authority, Decision, Fields, GrantStore, NotOwner, Now, OAuthError};
use crate::secret;

const ISSUER: &str = "https://home.example";
const SECRET: &str = "the owner's own secret";
const REDIRECT: &str = "https://client.example/back";
const VERIFIER: &str = "a-verifier-of-exactly-forty-three-letters-x";
const VERSION_1: &str = include_str!("../../../../tests/formats/v1/oauth.json");
const VERSION_2: &str = include_str!("../../../../tests/formats/v2/oauth.json");
const DEAD: Option<OAuthError> = Some(OAuthError::DeadGrant);

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// Fields that replace the usual ones. An empty value leaves the field out.
type Changes<'a> = &'a [(&'a str, &'a str)];

/// A server with one registered client, and a clock that stands still.
struct Flow {
    state: TempDir,
    oauth: Authority,
    client_id: String,
    now: Now,
}

impl Flow {
    fn start() -> Flow {
        let state = TempDir::new().unwrap();
        let mut flow = Flow {
            oauth: authority(ISSUER, &state).unwrap(),
            state,
            client_id: String::new(),
            now: Now::read(),
        };
        flow.client_id = flow.new_client(&[REDIRECT]);
        flow
    }

    fn restart_as(&mut self, issuer: &str) {
        self.oauth = authority(issuer, &self.state).unwrap();
    }

    fn restart_with(&mut self, vaults: &[&str]) {
        self.oauth = serving(vaults, ISSUER, &self.state).unwrap();
    }

    fn wait(&mut self, seconds: u64) {
        let time = Duration::from_secs(seconds);
        self.now.wall += time;
        self.now.steady += time;
    }

    fn file(&self) -> PathBuf {
        self.state.path().join("oauth.json")
    }

    /// The store as another process would open it.
    fn store(&self) -> GrantStore {
        GrantStore::new(self.state.path())
    }

    fn register(&self, name: &str, redirects: &[&str]) -> Result<Value, OAuthError> {
        let request = json!({ "client_name": name, "redirect_uris": redirects });
        self.oauth
            .register(request.to_string().as_bytes(), self.now)
    }

    fn new_client(&self, redirects: &[&str]) -> String {
        let reply = self.register("Phone", redirects).unwrap();
        reply["client_id"].as_str().unwrap().to_owned()
    }

    /// The consent form, as the owner sends it to allow writing.
    fn form(&self, changes: Changes) -> Fields {
        let challenge = secret::hash(VERIFIER);
        let usual = [
            ("client_id", self.client_id.as_str()),
            ("response_type", "code"),
            ("redirect_uri", REDIRECT),
            ("code_challenge", &challenge),
            ("code_challenge_method", "S256"),
            ("secret", SECRET),
            ("access", "write"),
        ];
        fields(&usual, changes)
    }

    /// Why the owner would not even be asked.
    fn objection(&self, changes: Changes) -> Option<OAuthError> {
        self.oauth.consent(&self.form(changes), self.now).err()
    }

    fn decide(&self, changes: Changes) -> Result<Url, NotOwner> {
        let form = self.form(changes);
        let consent = self.oauth.consent(&form, self.now).unwrap();
        match self.oauth.decide(&consent, self.now).unwrap() {
            Decision::SendBack(url) => Ok(url),
            Decision::AskAgain(reason) => Err(reason),
        }
    }

    fn code(&self, changes: Changes) -> String {
        let url = self.decide(changes).unwrap();
        let code = url.query_pairs().find(|(name, _)| name == "code");
        code.unwrap().1.into_owned()
    }

    fn redeem(&self, code: &str, changes: Changes) -> Result<Tokens, OAuthError> {
        let usual = [
            ("client_id", self.client_id.as_str()),
            ("grant_type", "authorization_code"),
            ("code", code),
            ("code_verifier", VERIFIER),
            ("redirect_uri", REDIRECT),
        ];
        self.oauth.issue(&fields(&usual, changes), self.now)
    }

    fn grant(&self, changes: Changes) -> Tokens {
        self.redeem(&self.code(changes), &[]).unwrap()
    }

    /// Grants access to a new client, which is the flow's client from then on.
    fn grant_another(&mut self) -> Tokens {
        self.client_id = self.new_client(&[REDIRECT]);
        self.grant(&[])
    }

    fn refresh_with(&self, token: &str, changes: Changes) -> Result<Tokens, OAuthError> {
        let usual = [
            ("client_id", self.client_id.as_str()),
            ("grant_type", "refresh_token"),
            ("refresh_token", token),
        ];
        self.oauth.issue(&fields(&usual, changes), self.now)
    }

    fn refresh(&self, tokens: &Tokens) -> Result<Tokens, OAuthError> {
        self.refresh_with(&tokens.refresh_token, &[])
    }

    fn admits(&self, tokens: &Tokens) -> bool {
        let holder = self.oauth.holder_of(&tokens.access_token, self.now);
        holder.is_some()
    }
}

fn authority(issuer: &str, state: &TempDir) -> anyhow::Result<Authority> {
    serving(&["notes"], issuer, state)
}

fn serving(vaults: &[&str], issuer: &str, state: &TempDir) -> anyhow::Result<Authority> {
    let vaults = vaults.iter().map(|&id| id.to_owned()).collect();
    Authority::new(issuer.to_owned(), vaults, SECRET.to_owned(), state.path())
}

fn fields(usual: Changes, changes: Changes) -> Fields {
    let merged: HashMap<&str, &str> = usual.iter().chain(changes).copied().collect();
    let encoded = form_urlencoded::Serializer::new(String::new())
        .extend_pairs(merged)
        .finish();
    Fields::parse(encoded.as_bytes()).unwrap()
}
