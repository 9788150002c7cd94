//! Tokens for a code, and new tokens for old.

use super::authority::Authority;
use super::code::CodeProof;
use super::fields::Fields;
use super::grant::{Grant, Tokens};
use super::now::Now;
use super::refusal::OAuthError;
use crate::secret;

/// A grant's id is no secret, and the owner types it to revoke the grant.
const GRANT_ID_BYTES: usize = 4;

impl Authority {
    /// Answers a request for tokens.
    pub fn issue(&self, fields: &Fields, now: Now) -> Result<Tokens, OAuthError> {
        self.check_audience(fields)?;
        let client_id = fields.require("client_id")?;

        let tokens = match fields.require("grant_type")? {
            "authorization_code" => {
                let proof = CodeProof {
                    client_id,
                    verifier: fields.require("code_verifier")?,
                    redirect_uri: fields.get("redirect_uri"),
                };
                self.redeem(fields.require("code")?, &proof, now)
            }
            "refresh_token" => self.refresh(fields.require("refresh_token")?, client_id, now),
            _ => Err(OAuthError::UnknownGrantType),
        };

        // Registering again is the only way back for a client that we have forgotten.
        if tokens.is_err() && self.store.read(now)?.client(client_id).is_none() {
            return Err(OAuthError::MustRegisterAgain);
        }
        tokens
    }

    fn redeem(&self, code: &str, proof: &CodeProof, now: Now) -> Result<Tokens, OAuthError> {
        // Held until the grant is stored, so that a second try finds the grant that it must end.
        let mut codes = self.codes.lock();
        let code = match codes.get_mut(&secret::hash(code)) {
            Some(code) if code.is_live(now) => code,
            _ => return Err(OAuthError::DeadGrant),
        };

        if let Some(grant_id) = &code.spent_on {
            // Two parties have the code, and the first may have been the thief.
            self.store.revoke(grant_id, now)?;
            return Err(OAuthError::DeadGrant);
        }

        // A failed try spends the code too.
        let grant_id = hex::encode(rand::random::<[u8; GRANT_ID_BYTES]>());
        code.spent_on = Some(grant_id.clone());
        if !code.is_proved_by(proof) {
            return Err(OAuthError::DeadGrant);
        }

        let (grant, tokens) = Grant::open(grant_id, code, &self.resource, &self.vaults, now);
        self.store.change(now, |stored| {
            if stored.revocations_of(&code.client_id) != code.revocations {
                return Err(OAuthError::DeadGrant);
            }
            stored.replace_grant(grant);
            Ok(tokens)
        })?
    }

    fn refresh(&self, token: &str, client_id: &str, now: Now) -> Result<Tokens, OAuthError> {
        self.store.change(now, |stored| {
            for grant in stored.grants_of(client_id, &self.resource) {
                if grant.opens(&self.vaults)
                    && let Some(tokens) = grant.renew(token, now)
                {
                    return Ok(tokens);
                }
            }

            // A spent token that comes back may have been stolen, so it ends its grant.
            let hash = secret::hash(token);
            stored.grants.retain(|grant| !grant.has_spent(&hash));
            Err(OAuthError::DeadGrant)
        })?
    }
}
