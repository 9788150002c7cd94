//! The state that the steps of OAuth share, and the check of a token.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use parking_lot::Mutex;
use url::Url;

use super::code::Code;
use super::fields::Fields;
use super::gate::SecretCheck;
use super::grant::Grant;
use super::now::Now;
use super::redirect;
use super::refusal::OAuthError;
use super::store::{Client, GrantStore};
use super::throttle::Throttle;
use crate::caller::Caller;
use crate::secret;

const MAX_REGISTRATIONS: usize = 20;
const REGISTRATION_WINDOW: Duration = Duration::from_secs(60);

/// The authorization server.
pub struct Authority {
    /// The public address, which every route starts with.
    pub(super) issuer: String,
    /// The one audience of every token.
    pub(super) resource: String,
    /// The ids of the vaults that this server serves.
    pub(super) vaults: Vec<String>,
    pub(super) gate: SecretCheck,
    pub(super) store: GrantStore,
    /// By the hash of each code. They live too briefly to be worth storing.
    pub(super) codes: Mutex<HashMap<String, Code>>,
    pub(super) registrations: Mutex<Throttle>,
}

impl Authority {
    /// Fails if the stored grants cannot be read, so that the owner hears of it at start-up.
    pub fn new(
        issuer: String,
        vaults: Vec<String>,
        owner_secret: String,
        state_dir: &Path,
    ) -> anyhow::Result<Self> {
        let resource = format!("{issuer}/mcp");
        let store = GrantStore::new(state_dir);
        store.bind_to(&resource, &vaults, Now::read())?;

        Ok(Authority {
            resource,
            issuer,
            vaults,
            gate: SecretCheck::new(owner_secret),
            store,
            codes: Mutex::default(),
            registrations: Mutex::new(Throttle::new(MAX_REGISTRATIONS, REGISTRATION_WINDOW)),
        })
    }

    /// The one audience of every token.
    pub fn resource(&self) -> &str {
        &self.resource
    }

    /// Who holds this access token. The grants are read afresh, so that a revocation holds from
    /// the next request on. It blocks on the disk.
    pub fn holder_of(&self, token: &str, now: Now) -> Option<Caller> {
        let hash = secret::hash(token);
        let stored = self.store.read(now).ok()?;
        let grant = stored.grants.into_iter().find(|grant| {
            grant.resource == self.resource && grant.opens(&self.vaults) && grant.admits(&hash, now)
        })?;

        // Failing to save the time of use, as on a full disk, must not refuse the request.
        if grant.is_use_worth_noting(now)
            && let Err(cause) = self.store.note_use(&grant.id, now)
        {
            tracing::debug!("a grant's last use was not saved: {cause:#}");
        }

        Some(Caller {
            name: grant.client_name,
            may_write: grant.may_write,
            is_granted: true,
            limits: grant.limits.for_vault(),
        })
    }

    /// Whether `origin` is that of a redirect address of a client that the owner has let in. Anyone
    /// can register, so that alone counts for nothing.
    pub fn is_clients_origin(&self, origin: &str, now: Now) -> bool {
        let Ok(stored) = self.store.read(now) else {
            return false;
        };

        let is_let_in = |client: &&Client| {
            let is_its_grant = |grant: &Grant| grant.is_for(&client.id, &self.resource);
            stored.grants.iter().any(is_its_grant) || self.has_code_to_redeem(client, now)
        };
        let clients = stored.clients.iter().filter(is_let_in);
        let mut redirects = clients.flat_map(|client| &client.redirect_uris);
        redirects.any(|uri| redirect::has_origin(uri, origin))
    }

    fn has_code_to_redeem(&self, client: &Client, now: Now) -> bool {
        let codes = self.codes.lock();
        let mut its_codes = codes.values().filter(|code| code.client_id == client.id);
        its_codes.any(|code| code.is_live(now) && code.spent_on.is_none())
    }

    /// A client need not name the resource, since there is only one.
    pub(super) fn check_audience(&self, fields: &Fields) -> Result<(), OAuthError> {
        let Some(named) = fields.get("resource") else {
            return Ok(());
        };

        match Url::parse(named) {
            Ok(url) if url.as_str().trim_end_matches('/') == self.resource => Ok(()),
            _ => Err(OAuthError::ForeignResource),
        }
    }
}
