//! What an authorization code stands for, between the owner's consent and the first tokens.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use super::limits::GrantLimits;
use super::now::Now;
use super::scope::GrantScope;
use crate::secret;

const CODE_LIFE: Duration = Duration::from_secs(120);
/// From RFC 7636.
const VERIFIER_CHARS: RangeInclusive<usize> = 43..=128;

/// A consent that waits to be redeemed.
pub struct Code {
    pub client_id: String,
    pub client_name: String,
    pub redirect_uri: String,
    /// The hash of the verifier that only the client knows.
    pub challenge: String,
    pub scope: GrantScope,
    pub limits: GrantLimits,
    pub issued: Instant,
    /// How often the client's access had been revoked by then.
    pub revocations: u64,
    /// The id of the grant that the first try made, or would have made.
    pub spent_on: Option<String>,
}

/// What a client shows to prove that a code was meant for it.
pub struct CodeProof<'a> {
    pub client_id: &'a str,
    pub verifier: &'a str,
    pub redirect_uri: Option<&'a str>,
}

impl Code {
    pub fn is_live(&self, now: Now) -> bool {
        now.steady < self.issued + CODE_LIFE
    }

    pub fn is_proved_by(&self, proof: &CodeProof) -> bool {
        let knows_verifier = VERIFIER_CHARS.contains(&proof.verifier.len())
            && protocol::is_secret(&secret::hash(proof.verifier), &self.challenge);
        let redirect_uri = proof.redirect_uri.unwrap_or(&self.redirect_uri);

        knows_verifier && proof.client_id == self.client_id && redirect_uri == self.redirect_uri
    }
}
