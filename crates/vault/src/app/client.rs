//! Requests to the plugin.

use std::cmp::Ordering;
use std::io::Read;
use std::thread;
use std::time::Duration;

use notes::{Code, Error, Result, bail, error};
use protocol::{NONCE_HEADER, PROOF_HEADER, PROTOCOL, Status};
use reqwest::blocking::{Client, RequestBuilder};
use reqwest::{StatusCode, Url};
use serde::Deserialize;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The timeout of the handshake. It bounds the delay from another program on one of the ports, and
/// is also how long a busy Obsidian has to answer.
pub(super) const GREETING_TIMEOUT: Duration = Duration::from_secs(3);
const STATUS_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_GREETING_BYTES: u64 = 4096;

/// A client of the plugin, authenticated for this call only. Another program may have the port by
/// the next call.
#[derive(Clone)]
pub(crate) struct App {
    pub(super) client: Client,
    pub(super) url: Url,
    pub(super) token: String,
    pub status: Status,
}

/// The result of asking the program at an address to prove that it knows the token.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Handshake {
    Proved,
    /// It took the connection, and did not answer in time.
    Silent,
    Stranger,
}

pub(super) fn closed() -> Error {
    error!(
        AppClosed,
        "Obsidian is closed, or My Bridge is off in this vault; open the vault in Obsidian"
    )
}

pub(super) fn busy() -> Error {
    error!(
        Conflict,
        "Obsidian is running but not answering; bring its window to the front, or try again shortly"
    )
}

fn lost() -> Error {
    error!(
        AppClosed,
        "Obsidian is running, but did not answer in time; look at its window before you try again"
    )
}

/// Whether someone took the connection, and then did not answer in time.
fn is_silence(cause: &reqwest::Error) -> bool {
    cause.is_timeout() && !cause.is_connect()
}

impl App {
    /// Sends a nonce, and not the token.
    pub(super) fn handshake(&self) -> Handshake {
        let nonce = hex::encode(rand::random::<[u8; 16]>());
        let request = self
            .client
            .get(self.endpoint("/status"))
            .header(NONCE_HEADER, &nonce);
        let reply = match request.timeout(GREETING_TIMEOUT).send() {
            Ok(reply) => reply,
            Err(cause) if is_silence(&cause) => return Handshake::Silent,
            Err(_) => return Handshake::Stranger,
        };

        let given = reply
            .headers()
            .get(PROOF_HEADER)
            .and_then(|proof| proof.to_str().ok());
        let expected = protocol::proof(&self.token, &nonce, self.port());
        if !protocol::is_secret(given.unwrap_or_default(), &expected) {
            return Handshake::Stranger;
        }

        // Reading to the end lets the token follow on this same connection.
        match std::io::copy(&mut reply.take(MAX_GREETING_BYTES), &mut std::io::sink()) {
            Ok(_) => Handshake::Proved,
            Err(_) => Handshake::Stranger,
        }
    }

    pub(super) fn read_status(&mut self) -> Result<()> {
        let request = self.client.get(self.endpoint("/status"));
        let status = match self.send(request.timeout(STATUS_TIMEOUT), busy) {
            Err(cause) if matches!(cause.code, Code::NotFound | Code::Internal) => Value::Null,
            read => read?,
        };

        // A plugin with another protocol version may send a status of another shape.
        self.status = Status::deserialize(&status).unwrap_or_else(|_| Status {
            protocol: u32::deserialize(&status["protocol"]).unwrap_or_default(),
            ..Status::default()
        });
        Ok(())
    }

    pub(super) fn check_protocol(&self) -> Result<()> {
        match self.status.protocol.cmp(&PROTOCOL) {
            Ordering::Equal => Ok(()),
            Ordering::Less => bail!(
                Invalid,
                "the My Bridge plugin is too old for this server; run `my-bridge install`, then restart Obsidian"
            ),
            Ordering::Greater => bail!(
                Invalid,
                "the My Bridge plugin is newer than this server; update the server, my-bridge, then restart the AI client"
            ),
        }
    }

    pub fn port(&self) -> u16 {
        self.url.port_or_known_default().unwrap_or_default()
    }

    /// Whether the plugin is still there. One that is too busy to answer counts.
    pub fn is_running(&self) -> bool {
        self.handshake() != Handshake::Stranger
    }

    fn endpoint(&self, route: &str) -> Url {
        let mut url = self.url.clone();
        url.set_path(route);
        url
    }

    pub fn get<T: DeserializeOwned>(&self, route: &str, query: &[(&str, &str)]) -> Result<T> {
        let mut url = self.endpoint(route);
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }

        self.send(self.client.get(url), busy)
    }

    pub fn post<T: DeserializeOwned>(&self, route: &str, body: &impl Serialize) -> Result<T> {
        let body = serde_json::to_vec(body).map_err(|cause| {
            error!(
                Internal,
                "the request could not be written ({cause}); report this"
            )
        })?;

        // A write that got no answer may still be applied, so a timeout must not look like a
        // refusal.
        self.send(self.client.post(self.endpoint(route)).body(body), lost)
    }

    /// Posts to `route` in the background. Nobody waits for the reply, or learns of a failure.
    pub fn tell(&self, route: &str) {
        let request = self.client.post(self.endpoint(route));
        let request = request.bearer_auth(&self.token).timeout(STATUS_TIMEOUT);

        _ = thread::Builder::new().spawn(move || request.send());
    }

    /// No reply is `app_closed`, or `on_silence` if the time ran out. Any other error is the
    /// plugin's own refusal.
    fn send<T: DeserializeOwned>(
        &self,
        request: RequestBuilder,
        on_silence: fn() -> Error,
    ) -> Result<T> {
        let no_reply = |cause| {
            if is_silence(&cause) {
                on_silence()
            } else {
                closed()
            }
        };

        let reply = request.bearer_auth(&self.token).send().map_err(no_reply)?;
        let status = reply.status();
        let body = reply.bytes().map_err(no_reply)?;

        let strange = |cause| {
            error!(
                Internal,
                "the plugin's reply ({status}) makes no sense ({cause}); run `my-bridge doctor`"
            )
        };
        match status {
            StatusCode::OK => serde_json::from_slice(&body).map_err(strange),
            StatusCode::UNAUTHORIZED => bail!(
                Forbidden,
                "the plugin refused the token in data.json; reload the plugin, then try again"
            ),
            _ => Err(serde_json::from_slice(&body).unwrap_or_else(strange)),
        }
    }
}
