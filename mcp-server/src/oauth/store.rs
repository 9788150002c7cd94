//! `oauth.json`: the clients that have registered and the grants that the owner gave. Tokens are
//! only there as hashes.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use url::Url;

use super::grant::Grant;
use super::limits::GrantLimits;
use super::now::Now;
use crate::secret;

const FORMAT_VERSION: u32 = 3;

/// The file, which a server and `my-bridge grants` may use at the same time.
pub struct GrantStore {
    state_dir: PathBuf,
    file: PathBuf,
}

/// All that the file holds.
#[derive(Serialize, Deserialize)]
pub(super) struct StoreContents {
    version: u32,
    /// Oldest first.
    pub clients: Vec<Client>,
    pub grants: Vec<Grant>,
    /// How often each client's access has been revoked. A code holds only while this stays the same.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    revocations: BTreeMap<String, u64>,
}

/// A client that has registered, which by itself gives it no access.
#[derive(Serialize, Deserialize)]
pub(super) struct Client {
    pub id: String,
    pub name: String,
    pub redirect_uris: Vec<String>,
}

impl GrantStore {
    /// The store in `state_dir`. Its file need not exist yet.
    pub fn new(state_dir: &Path) -> GrantStore {
        GrantStore {
            state_dir: state_dir.to_owned(),
            file: state_dir.join("oauth.json"),
        }
    }

    /// The grants that still hold, oldest first.
    pub fn grants(&self, now: Now) -> Result<Vec<Grant>> {
        Ok(self.read(now)?.grants)
    }

    /// The same, each with the host that its client has its codes sent to.
    pub fn grants_with_hosts(&self, now: Now) -> Result<Vec<(Grant, Option<String>)>> {
        let mut stored = self.read(now)?;
        let grants = std::mem::take(&mut stored.grants).into_iter();
        let host = |grant: &Grant| {
            let redirect = stored.client(&grant.client_id)?.redirect_uris.first()?;
            Some(Url::parse(redirect).ok()?.host_str()?.to_owned())
        };
        Ok(grants
            .map(|grant| (host(&grant), grant))
            .map(|(host, grant)| (grant, host))
            .collect())
    }

    /// Replaces a grant's own limits, and gives its client's name if there is such a grant.
    pub fn set_limits(
        &self,
        grant_id: &str,
        limits: GrantLimits,
        now: Now,
    ) -> Result<Option<String>> {
        self.change(now, |stored| {
            let grant = stored.grants.iter_mut().find(|it| it.id == grant_id)?;
            grant.limits = limits;
            Some(grant.client_name.clone())
        })
    }

    /// Ends a grant, and returns it if there was one.
    pub fn revoke(&self, grant_id: &str, now: Now) -> Result<Option<Grant>> {
        self.change(now, |stored| stored.remove_grant(grant_id))
    }

    /// Binds the grants for `resource` that name no vault, as those of version 1, to `vaults`.
    pub(super) fn bind_to(&self, resource: &str, vaults: &[String], now: Now) -> Result<()> {
        let is_unbound = |grant: &Grant| grant.resource == resource && grant.vaults.is_none();
        if !self.read(now)?.grants.iter().any(is_unbound) {
            return Ok(());
        }

        self.change(now, |stored| {
            for grant in stored.grants.iter_mut().filter(|grant| is_unbound(grant)) {
                grant.vaults = Some(vaults.to_vec());
            }
        })
    }

    pub(super) fn note_use(&self, grant_id: &str, now: Now) -> Result<()> {
        self.change(now, |stored| {
            if let Some(grant) = stored.grants.iter_mut().find(|grant| grant.id == grant_id) {
                grant.note_use(now);
            }
        })
    }

    /// Leaves out the grants that have expired.
    pub(super) fn read(&self, now: Now) -> Result<StoreContents> {
        let file = self.file.display();
        let mut stored = self.parse().with_context(|| {
            format!("{file} cannot be read; repair it, or delete it to end every grant")
        })?;
        ensure!(
            stored.version <= FORMAT_VERSION,
            "{file} is from a newer My Bridge; update this one"
        );

        stored.version = FORMAT_VERSION;
        stored.grants.retain(|grant| grant.is_live(now));
        Ok(stored)
    }

    fn parse(&self) -> Result<StoreContents> {
        match fs::read(&self.file) {
            Ok(json) => Ok(serde_json::from_slice(&json)?),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(StoreContents::empty()),
            Err(cause) => Err(cause.into()),
        }
    }

    /// Reads, changes and saves under the lock. Nothing is written if nothing changed.
    pub(super) fn change<T>(
        &self,
        now: Now,
        change: impl FnOnce(&mut StoreContents) -> T,
    ) -> Result<T> {
        let file = self.file.display();
        let unwritable = || format!("{file} cannot be written; check its folder's permissions");
        let _lock = secret::lock(&self.state_dir).with_context(unwritable)?;

        let mut stored = self.read(now)?;
        let before = serde_json::to_vec(&stored)?;
        let outcome = change(&mut stored);
        let after = serde_json::to_vec(&stored)?;

        if after != before {
            secret::save(&self.file, &after).with_context(unwritable)?;
        }
        Ok(outcome)
    }
}

impl StoreContents {
    fn empty() -> StoreContents {
        StoreContents {
            version: FORMAT_VERSION,
            clients: Vec::new(),
            grants: Vec::new(),
            revocations: BTreeMap::new(),
        }
    }

    pub fn client(&self, id: &str) -> Option<&Client> {
        self.clients.iter().find(|client| client.id == id)
    }

    pub fn revocations_of(&self, client_id: &str) -> u64 {
        self.revocations.get(client_id).copied().unwrap_or(0)
    }

    pub fn has_grant_for(&self, client: &Client) -> bool {
        self.grants.iter().any(|grant| grant.client_id == client.id)
    }

    /// The grants that a client holds for one server.
    pub fn grants_of(
        &mut self,
        client_id: &str,
        resource: &str,
    ) -> impl Iterator<Item = &mut Grant> {
        let grants = self.grants.iter_mut();
        grants.filter(move |grant| grant.is_for(client_id, resource))
    }

    /// Adds a grant in place of those that its client had for the same server, whose limits stay.
    pub fn replace_grant(&mut self, mut grant: Grant) {
        for earlier in self.grants_of(&grant.client_id, &grant.resource) {
            earlier.limits.add(&grant.limits);
            grant.limits = earlier.limits.clone();
        }
        self.grants
            .retain(|earlier| !earlier.is_for(&grant.client_id, &grant.resource));
        self.grants.push(grant);
    }

    fn remove_grant(&mut self, id: &str) -> Option<Grant> {
        let index = self.grants.iter().position(|grant| grant.id == id)?;
        let grant = self.grants.remove(index);

        *self.revocations.entry(grant.client_id.clone()).or_default() += 1;
        Some(grant)
    }
}
