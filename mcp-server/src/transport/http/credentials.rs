//! The owner's two secrets.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::secret;

pub const TOKEN_VARIABLE: &str = "MY_BRIDGE_HTTP_TOKEN";
pub const OWNER_SECRET_VARIABLE: &str = "MY_BRIDGE_OWNER_SECRET";

const MIN_EXPOSED_SECRET_CHARS: usize = 16;

/// What the owner shows to get in.
pub struct Credentials {
    /// Gives full access to `/mcp`.
    pub token: String,
    /// What the consent page asks for.
    pub owner_secret: String,
}

/// Where the owner's secret comes from, and so where they can look it up.
#[derive(Clone, Copy)]
pub enum SecretSource {
    OwnVariable,
    TokenVariable,
    GeneratedToken,
}

impl SecretSource {
    pub fn read() -> SecretSource {
        if secret_in(OWNER_SECRET_VARIABLE).is_some() {
            SecretSource::OwnVariable
        } else if secret_in(TOKEN_VARIABLE).is_some() {
            SecretSource::TokenVariable
        } else {
            SecretSource::GeneratedToken
        }
    }
}

impl Credentials {
    pub fn load(state_dir: &Path) -> Result<Credentials> {
        let token = bearer_token(state_dir)?;
        let owner_secret = secret_in(OWNER_SECRET_VARIABLE).unwrap_or_else(|| token.clone());
        Ok(Credentials {
            token,
            owner_secret,
        })
    }

    /// The secret that opens `/owner`. It is never the bearer token, since agents have that.
    pub fn secret_for_page(&self) -> Option<&str> {
        Some(self.owner_secret.as_str()).filter(|secret| *secret != self.token)
    }

    /// Refuses secrets that are too short for a server that others can reach.
    pub fn check_strength(&self) -> Result<()> {
        let is_long = |secret: &str| secret.chars().count() >= MIN_EXPOSED_SECRET_CHARS;
        ensure!(
            is_long(&self.token) && is_long(&self.owner_secret),
            "MY_BRIDGE_HTTP_TOKEN or MY_BRIDGE_OWNER_SECRET could be guessed from the network; \
             use {MIN_EXPOSED_SECRET_CHARS} characters or more"
        );
        Ok(())
    }
}

/// The token from the environment, else the one that was generated the first time.
pub fn bearer_token(state_dir: &Path) -> Result<String> {
    if let Some(token) = secret_in(TOKEN_VARIABLE) {
        return Ok(token);
    }

    let file = state_dir.join("http-token");
    read_or_generate(&file, state_dir).with_context(|| {
        let file = file.display();
        format!("{file} cannot be used; check its permissions, or give --state-dir")
    })
}

fn read_or_generate(file: &Path, state_dir: &Path) -> io::Result<String> {
    let _lock = secret::lock(state_dir)?;

    let stored = match fs::read_to_string(file) {
        Ok(text) => unless_blank(&text),
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        Err(cause) => return Err(cause),
    };
    if let Some(token) = stored {
        return Ok(token);
    }

    let token = secret::random();
    secret::save(file, token.as_bytes())?;
    Ok(token)
}

fn secret_in(variable: &str) -> Option<String> {
    unless_blank(&env::var(variable).ok()?)
}

fn unless_blank(text: &str) -> Option<String> {
    match text.trim() {
        "" => None,
        secret => Some(secret.to_owned()),
    }
}
