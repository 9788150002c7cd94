//! The owner's consent, which turns a client's request into a code.

use url::Url;

use super::authority::Authority;
use super::code::Code;
use super::fields::Fields;
use super::gate::NotOwner;
use super::limits::GrantLimits;
use super::now::Now;
use super::redirect;
use super::refusal::OAuthError;
use super::scope::GrantScope;
use crate::secret;

/// The length of a SHA-256 hash in Base64.
const S256_CHARS: usize = 43;

/// The parts of a request that the owner's answer must repeat, since nothing is kept in between.
const CARRIED: [&str; 8] = [
    "client_id",
    "redirect_uri",
    "response_type",
    "code_challenge",
    "code_challenge_method",
    "state",
    "scope",
    "resource",
];

/// The part of the answer that says which vaults the page named.
const VAULTS: &str = "vaults";

/// A sound request from a registered client, fit to be put to the owner.
pub struct Consent<'a> {
    fields: &'a Fields,
    client_id: String,
    client_name: String,
    /// As the client spelled it, which it must do again to redeem the code.
    redirect_uri: String,
    redirect: Url,
    challenge: &'a str,
    revocations: u64,
    /// Stands for the vaults that the page names.
    vaults: String,
    earlier: Option<EarlierGrant>,
}

/// A grant for this server that the owner should know of before they give another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EarlierGrant {
    /// The same client holds it, and the new one takes its place.
    Own,
    /// Another registration of the same name holds it, and keeps it.
    Namesake,
}

/// What follows the owner's answer.
#[derive(Debug)]
pub enum Decision {
    /// The address that takes a code, or the denial, to the client.
    SendBack(Url),
    AskAgain(NotOwner),
}

impl Consent<'_> {
    /// What the client calls itself.
    pub fn client_name(&self) -> &str {
        &self.client_name
    }

    /// Where the code will go.
    pub fn redirect(&self) -> &Url {
        &self.redirect
    }

    /// The names and values to send back with the answer.
    pub fn carried(&self) -> impl Iterator<Item = (&str, &str)> {
        CARRIED
            .into_iter()
            .filter_map(|name| Some((name, self.fields.get(name)?)))
            .chain([(VAULTS, self.vaults.as_str())])
    }

    pub fn earlier(&self) -> Option<EarlierGrant> {
        self.earlier
    }

    /// The limits that the owner entered.
    pub fn limits(&self) -> GrantLimits {
        GrantLimits::from_form(|name| self.fields.get(name))
    }

    /// The most that the owner can grant.
    pub fn asked(&self) -> GrantScope {
        GrantScope::asked_by(self.fields.get("scope"))
    }

    /// What the owner picked, which is never more than was asked for.
    pub fn chosen(&self) -> GrantScope {
        match self.fields.get("access") {
            Some("write") => self.asked(),
            _ => GrantScope::Read,
        }
    }
}

impl Authority {
    /// Validates an authorization request. Anyone can register a redirect address, so an error is
    /// shown to the owner and never redirected to the client.
    pub fn consent<'a>(&self, fields: &'a Fields, now: Now) -> Result<Consent<'a>, OAuthError> {
        let stored = self.store.read(now)?;
        let client_id = fields.get("client_id").ok_or(OAuthError::UnknownClient)?;
        let client = stored.client(client_id).ok_or(OAuthError::UnknownClient)?;

        let redirect_uri = redirect::choose(fields.get("redirect_uri"), &client.redirect_uris)
            .ok_or(OAuthError::UnknownRedirect)?;
        let redirect = Url::parse(redirect_uri).or(Err(OAuthError::UnknownRedirect))?;

        if fields.get("response_type") != Some("code") {
            return Err(OAuthError::NotForACode);
        }
        self.check_audience(fields)?;
        let challenge = pkce_challenge(fields)?;

        // The page may have stayed open while the server was started on another vault.
        let vaults = secret::hash(&self.vaults.join(" "));
        if fields.get(VAULTS).is_some_and(|named| named != vaults) {
            return Err(OAuthError::OtherVaults);
        }

        let here = || {
            stored
                .grants
                .iter()
                .filter(|it| it.resource == self.resource)
        };
        let earlier = if here().any(|grant| grant.client_id == client.id) {
            Some(EarlierGrant::Own)
        } else {
            here()
                .any(|grant| grant.client_name == client.name)
                .then_some(EarlierGrant::Namesake)
        };

        Ok(Consent {
            earlier,
            fields,
            client_id: client.id.clone(),
            client_name: client.name.clone(),
            redirect_uri: redirect_uri.to_owned(),
            redirect,
            challenge,
            revocations: stored.revocations_of(client_id),
            vaults,
        })
    }

    /// Acts on the answer among the request's fields. Denying needs no secret.
    pub fn decide(&self, consent: &Consent, now: Now) -> Result<Decision, OAuthError> {
        if consent.fields.get("deny").is_some() {
            let url = self.redirect_with(consent, "error", "access_denied");
            return Ok(Decision::SendBack(url));
        }

        let given = consent.fields.get("secret").unwrap_or_default();
        if let Err(reason) = self.gate.check(given, now) {
            return Ok(Decision::AskAgain(reason));
        }

        self.narrow_earlier(consent, now)?;
        let code = self.issue_code(consent, now);
        Ok(Decision::SendBack(
            self.redirect_with(consent, "code", &code),
        ))
    }

    /// Narrows the client's existing grant at once. Redeeming the new code would replace it, but
    /// the client may never redeem it.
    fn narrow_earlier(&self, consent: &Consent, now: Now) -> anyhow::Result<()> {
        let (client_id, limits) = (&consent.client_id, consent.limits());
        let ends_writing = consent.chosen() == GrantScope::Read;

        let mut codes = self.codes.lock();
        for code in codes.values_mut().filter(|it| it.client_id == *client_id) {
            code.limits.add(&limits);
            if ends_writing {
                code.scope = GrantScope::Read;
            }
        }

        self.store.change(now, |stored| {
            for grant in stored.grants_of(client_id, &self.resource) {
                grant.limits.add(&limits);
                grant.may_write &= !ends_writing;
            }
        })
    }

    fn issue_code(&self, consent: &Consent, now: Now) -> String {
        let code = secret::random();
        let waiting = Code {
            client_id: consent.client_id.clone(),
            client_name: consent.client_name.clone(),
            redirect_uri: consent.redirect_uri.clone(),
            challenge: consent.challenge.to_owned(),
            scope: consent.chosen(),
            limits: consent.limits(),
            issued: now.steady,
            revocations: consent.revocations,
            spent_on: None,
        };

        let mut codes = self.codes.lock();
        codes.retain(|_, older| older.is_live(now));
        codes.insert(secret::hash(&code), waiting);
        code
    }

    fn redirect_with(&self, consent: &Consent, name: &str, value: &str) -> Url {
        let mut url = consent.redirect.clone();
        url.query_pairs_mut().append_pair(name, value);
        if let Some(state) = consent.fields.get("state") {
            url.query_pairs_mut().append_pair("state", state);
        }
        url.query_pairs_mut().append_pair("iss", &self.issuer);
        url
    }
}

fn pkce_challenge(fields: &Fields) -> Result<&str, OAuthError> {
    let is_s256 = fields.get("code_challenge_method") == Some("S256");
    match fields.get("code_challenge") {
        Some(challenge) if is_s256 && challenge.len() == S256_CHARS => Ok(challenge),
        _ => Err(OAuthError::NoPkce),
    }
}
