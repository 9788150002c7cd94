//! One client's access, and the life of its tokens.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::code::Code;
use super::limits::GrantLimits;
use super::now::Now;
use super::scope::GrantScope;
use crate::secret;

const ACCESS_LIFE: Duration = Duration::from_secs(3600);
/// Counted from the last refresh, so only a grant that goes unused ends.
const REFRESH_LIFE: Duration = Duration::from_secs(90 * 24 * 3600);
/// How long a used refresh token may be repeated, for a client that refreshes twice at once or lost
/// our reply.
const TIME_TO_REPEAT: Duration = Duration::from_secs(120);
/// How exact the last use is, and so how often requests cause a write.
const USE_PRECISION: Duration = Duration::from_secs(60);
/// Calls in flight during a refresh still carry an older token.
const ACCESS_TOKENS_KEPT: usize = 4;
const SPENT_TOKENS_KEPT: usize = 32;

/// The access that the owner gave to one client.
#[derive(Serialize, Deserialize)]
pub struct Grant {
    pub id: String,
    pub(super) client_id: String,
    pub client_name: String,
    /// The address of the server for which it holds.
    pub resource: String,
    /// The ids of the vaults that the consent page named. Version 1 of the file has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) vaults: Option<Vec<String>>,
    pub(super) may_write: bool,
    #[serde(default, skip_serializing_if = "GrantLimits::is_empty")]
    pub limits: GrantLimits,
    pub granted: Timestamp,
    /// Newest first.
    access: Vec<Token>,
    refresh: Token,
    /// The hashes of the latest refresh tokens to be used up, newest first.
    spent: Vec<String>,
    /// The newest tokens are derived from this seed and the previous refresh token.
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    used: Option<Timestamp>,
}

/// Enough of a token to recognise it.
#[derive(Default, Serialize, Deserialize)]
struct Token {
    hash: String,
    expires: Timestamp,
}

/// The reply that hands a client its tokens.
#[derive(Serialize)]
pub struct Tokens {
    pub(super) access_token: String,
    token_type: &'static str,
    expires_in: u64,
    pub(super) refresh_token: String,
    pub(super) scope: &'static str,
}

impl Grant {
    /// The grant that `code` stands for, and its first tokens.
    pub(super) fn open(
        id: String,
        code: &Code,
        resource: &str,
        vaults: &[String],
        now: Now,
    ) -> (Grant, Tokens) {
        let mut grant = Grant {
            id,
            client_id: code.client_id.clone(),
            client_name: code.client_name.clone(),
            resource: resource.to_owned(),
            vaults: Some(vaults.to_vec()),
            may_write: code.scope == GrantScope::ReadWrite,
            limits: code.limits.clone(),
            granted: now.wall,
            access: Vec::new(),
            refresh: Token::default(),
            spent: Vec::new(),
            seed: None,
            used: None,
        };

        grant.refresh.expires = now.wall + REFRESH_LIFE;
        let tokens = grant.hand_out(secret::random(), secret::random(), now);
        (grant, tokens)
    }

    /// What the client may do.
    pub fn scope(&self) -> GrantScope {
        if self.may_write {
            GrantScope::ReadWrite
        } else {
            GrantScope::Read
        }
    }

    /// When the client last called or got tokens, to within a minute.
    pub fn last_use(&self) -> Timestamp {
        self.used.unwrap_or_else(|| self.refreshed())
    }

    pub(super) fn is_use_worth_noting(&self, now: Now) -> bool {
        !is_within(USE_PRECISION, self.last_use(), now)
    }

    pub(super) fn note_use(&mut self, now: Now) {
        self.used = Some(now.wall);
    }

    pub(super) fn is_live(&self, now: Now) -> bool {
        self.refresh.is_live(now)
    }

    pub(super) fn is_for(&self, client_id: &str, resource: &str) -> bool {
        self.client_id == client_id && self.resource == resource
    }

    /// Whether the grant names its vaults. A grant of format version 1 is bound when a server first
    /// starts at its address.
    pub fn is_bound(&self) -> bool {
        self.vaults.is_some()
    }

    /// Whether the owner gave it for each of these vaults.
    pub fn opens(&self, vaults: &[String]) -> bool {
        let granted = self.vaults.as_deref().unwrap_or_default();
        vaults.iter().all(|vault| granted.contains(vault))
    }

    /// Whether `hash` is that of one of its live access tokens.
    pub(super) fn admits(&self, hash: &str, now: Now) -> bool {
        self.access.iter().any(|token| token.matches(hash, now))
    }

    /// Whether `hash` is that of a refresh token that it has used up.
    pub(super) fn has_spent(&self, hash: &str) -> bool {
        self.spent.iter().any(|spent| spent == hash)
    }

    /// New tokens for the current refresh token, or the same tokens again for the one that was used
    /// a moment ago.
    pub(super) fn renew(&mut self, token: &str, now: Now) -> Option<Tokens> {
        let hash = secret::hash(token);
        if self.refresh.matches(&hash, now) {
            self.spend_refresh_token(now);
        } else if !self.has_just_spent(&hash, now) {
            return None;
        }

        // A repeat must not fork the grant: the client may keep either reply, and a thief with
        // tokens of their own would never be noticed.
        let seed = self.seed.get_or_insert_with(secret::random);
        let access_token = secret::hash(&format!("access {seed} {token}"));
        let refresh_token = secret::hash(&format!("refresh {seed} {token}"));
        Some(self.hand_out(access_token, refresh_token, now))
    }

    fn spend_refresh_token(&mut self, now: Now) {
        self.spent.insert(0, self.refresh.hash.clone());
        self.spent.truncate(SPENT_TOKENS_KEPT);

        self.refresh.expires = now.wall + REFRESH_LIFE;
        self.seed = None;
    }

    fn has_just_spent(&self, hash: &str, now: Now) -> bool {
        let is_newest = self.spent.first().is_some_and(|newest| newest == hash);
        is_newest && is_within(TIME_TO_REPEAT, self.refreshed(), now)
    }

    /// When the refresh token was first handed out.
    fn refreshed(&self) -> Timestamp {
        let refreshed = self.refresh.expires.checked_sub(REFRESH_LIFE);
        refreshed.unwrap_or(self.granted)
    }

    fn hand_out(&mut self, access_token: String, refresh_token: String, now: Now) -> Tokens {
        let access = Token {
            hash: secret::hash(&access_token),
            expires: now.wall + ACCESS_LIFE,
        };
        self.access.retain(|older| older.hash != access.hash);
        self.access.insert(0, access);
        self.access.truncate(ACCESS_TOKENS_KEPT);

        self.refresh.hash = secret::hash(&refresh_token);
        self.note_use(now);

        let scope = match self.scope() {
            GrantScope::Read => "read",
            GrantScope::ReadWrite => "read write",
        };
        Tokens {
            access_token,
            token_type: "Bearer",
            expires_in: ACCESS_LIFE.as_secs(),
            refresh_token,
            scope,
        }
    }
}

impl Token {
    /// An expired token matches nothing.
    fn matches(&self, hash: &str, now: Now) -> bool {
        self.hash == hash && self.is_live(now)
    }

    fn is_live(&self, now: Now) -> bool {
        now.wall < self.expires
    }
}

/// In either direction, since the clock may have been set back.
fn is_within(span: Duration, moment: Timestamp, now: Now) -> bool {
    now.wall.duration_since(moment).unsigned_abs() < span
}
