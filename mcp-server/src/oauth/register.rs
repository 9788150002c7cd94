//! Dynamic client registration. Anyone may register, so everything about it is bounded.

use serde::Deserialize;
use serde_json::{Value, json};

use super::authority::Authority;
use super::now::Now;
use super::redirect;
use super::refusal::OAuthError;
use super::store::{Client, StoreContents};
use crate::secret;

/// With the throttle, a new client has at least five minutes to get its consent.
const MAX_UNGRANTED_CLIENTS: usize = 100;
const MAX_REDIRECTS: usize = 5;
const MAX_NAME_CHARS: usize = 80;

#[derive(Deserialize)]
struct Request {
    client_name: Option<String>,
    redirect_uris: Vec<String>,
}

impl Authority {
    /// Registers the client that `json` describes, and gives the reply for it.
    pub fn register(&self, json: &[u8], now: Now) -> Result<Value, OAuthError> {
        let request: Request =
            serde_json::from_slice(json).or(Err(OAuthError::MalformedRegistration))?;
        let client = Client {
            id: secret::random(),
            name: shown_name(&request.client_name.unwrap_or_default()),
            redirect_uris: usable_redirects(request.redirect_uris)?,
        };
        self.count_registration(now)?;

        let reply = json!({
            "client_id": client.id,
            "client_id_issued_at": now.wall.as_second(),
            "client_name": client.name,
            "redirect_uris": client.redirect_uris,
            "grant_types": ["authorization_code", "refresh_token"],
            "response_types": ["code"],
            "token_endpoint_auth_method": "none",
        });
        self.store.change(now, |stored| {
            make_room(stored);
            stored.clients.push(client);
        })?;
        Ok(reply)
    }

    fn count_registration(&self, now: Now) -> Result<(), OAuthError> {
        let mut registrations = self.registrations.lock();
        if registrations.is_spent(now) {
            return Err(OAuthError::TooManyRegistrations);
        }

        registrations.count(now);
        Ok(())
    }
}

/// Editors list a scheme of their own beside a loopback address, so an unsafe address is only left
/// out. The reply says which were kept.
fn usable_redirects(mut uris: Vec<String>) -> Result<Vec<String>, OAuthError> {
    uris.retain(|uri| redirect::is_safe(uri));
    if uris.is_empty() || uris.len() > MAX_REDIRECTS {
        return Err(OAuthError::UnusableRedirects);
    }
    Ok(uris)
}

fn shown_name(given: &str) -> String {
    let visible = given.chars().filter(|&character| is_shown(character));
    let name: String = visible.take(MAX_NAME_CHARS).collect();

    if name.trim().is_empty() {
        "A client without a name".to_owned()
    } else {
        name
    }
}

/// Direction overrides could make the consent page read as something else.
fn is_shown(character: char) -> bool {
    let turns_text = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    !character.is_control() && !turns_text
}

/// Forgets the oldest client that has no grant, once there are too many such.
fn make_room(stored: &mut StoreContents) {
    let is_ungranted = |client: &Client| !stored.has_grant_for(client);
    let ungranted = stored.clients.iter().filter(|client| is_ungranted(client));

    if ungranted.count() >= MAX_UNGRANTED_CLIENTS
        && let Some(oldest) = stored.clients.iter().position(is_ungranted)
    {
        stored.clients.remove(oldest);
    }
}
