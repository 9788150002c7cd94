//! The requests to Hugging Face, or to a mirror of it.

use std::collections::HashMap;
use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow, bail};
use ureq::http::{HeaderMap, Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::revision::{LATEST, Revision};
use crate::model::WEIGHTS_FILE;
use crate::progress;

const DEFAULT_ADDRESS: &str = "https://huggingface.co";
/// How long the hub may be silent. A slow download may take any time.
const PATIENCE: Duration = Duration::from_secs(60);
const MAX_RENAMES: usize = 10;
const COMMIT_DIGITS: usize = 40;
const CHECKSUM_DIGITS: usize = 64;

/// One model's place on the hub.
pub struct Hub {
    address: String,
    agent: Agent,
}

#[derive(PartialEq)]
pub enum Outcome {
    Fetched,
    NotOnHub,
}

impl Hub {
    pub fn of_model(name: &str) -> Hub {
        let hub = env::var("HF_ENDPOINT").unwrap_or_else(|_| DEFAULT_ADDRESS.to_owned());
        Hub::new(format!("{}/{name}", hub.trim_end_matches('/')), PATIENCE)
    }

    fn new(address: String, patience: Duration) -> Hub {
        let config = Agent::config_builder()
            .timeout_resolve(Some(patience))
            .timeout_connect(Some(patience))
            .timeout_per_read(Some(patience))
            .tls_config(tls())
            .http_status_as_error(false)
            .build();
        Hub {
            address,
            agent: config.into(),
        }
    }

    /// The model's newest state, with the checksum of its weights if the hub tells it.
    pub fn latest(&self) -> Result<Revision> {
        let url = self.url(LATEST, WEIGHTS_FILE);
        let response = self.head_on_hub(&url).with_context(|| unfetched(&url))?;

        // An overloaded hub names no commit. That must be an error, or the files already fetched
        // would be discarded.
        let status = response.status();
        if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS {
            bail!("{}: the hub answered {}", unfetched(&url), status.as_u16());
        }

        let headers = response.headers();
        let mut checksums = HashMap::new();
        let checksum = hex_header(headers, "x-linked-etag", CHECKSUM_DIGITS)
            .or_else(|| hex_header(headers, "etag", CHECKSUM_DIGITS));
        if let Some(checksum) = checksum {
            checksums.insert(WEIGHTS_FILE, checksum);
        }

        Ok(Revision {
            commit: hex_header(headers, "x-repo-commit", COMMIT_DIGITS),
            checksums,
        })
    }

    /// The hub's own answer about a file. It redirects a renamed model to its new address, and then
    /// to a store that knows nothing of commits and checksums.
    fn head_on_hub(&self, url: &str) -> Result<Response<Body>> {
        let mut url = url.to_owned();
        for _ in 0..MAX_RENAMES {
            let request = self.agent.head(&url).config().max_redirects(0).build();
            let response = request.call().map_err(explained)?;

            match new_address(&url, &response) {
                Some(next) => url = next,
                None => return Ok(response),
            }
        }
        bail!("the hub redirects again and again")
    }

    /// Adds to `partial` what it lacks of `file`.
    pub fn fetch(&self, revision: &Revision, file: &str, partial: &Path) -> Result<Outcome> {
        let url = self.url(revision.name(), file);
        self.resume(&url, partial).with_context(|| unfetched(&url))
    }

    fn resume(&self, url: &str, partial: &Path) -> Result<Outcome> {
        let held = partial.metadata().map_or(0, |metadata| metadata.len());
        // One byte is fetched again, because a range past the end of a complete file is an error.
        let resume_at = held.saturating_sub(1);

        let range = format!("bytes={resume_at}-");
        let response = self
            .agent
            .get(url)
            .header("range", range)
            .call()
            .map_err(explained)?;
        let start = match response.status() {
            StatusCode::PARTIAL_CONTENT => resume_at,
            StatusCode::OK => 0,
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN | StatusCode::NOT_FOUND => {
                return Ok(Outcome::NotOnHub);
            }
            status => bail!("the hub answered {}", status.as_u16()),
        };

        let body = response.into_body();
        let length = start.saturating_add(body.content_length().unwrap_or(0));
        let bar = progress::of_bytes(notes::path::name(url), length)?.with_position(start);
        write_from(partial, start, bar.wrap_read(body.into_reader())).map_err(explained)?;
        bar.finish_and_clear();
        Ok(Outcome::Fetched)
    }

    fn url(&self, revision: &str, file: &str) -> String {
        format!("{}/resolve/{revision}/{file}", self.address)
    }
}

/// Where a redirect leads, if it is to the same file under another model's name.
fn new_address(url: &str, response: &Response<Body>) -> Option<String> {
    let headers = response.headers();
    if !response.status().is_redirection() || headers.contains_key("x-linked-etag") {
        return None;
    }

    let location = headers.get("location")?.to_str().ok()?;
    if !location.contains("/resolve/") {
        return None;
    }
    if !location.starts_with('/') {
        return Some(location.to_owned());
    }
    let here: Uri = url.parse().ok()?;
    Some(format!(
        "{}://{}{location}",
        here.scheme()?,
        here.authority()?
    ))
}

fn unfetched(url: &str) -> String {
    format!("{url} could not be fetched; run this again to resume")
}

/// Says a timeout in the owner's words.
fn explained(cause: impl Into<ureq::Error>) -> Error {
    match cause.into() {
        ureq::Error::Timeout(_) => anyhow!("the download has stalled: the hub sends nothing"),
        other => other.into(),
    }
}

/// The value of a header, if it is so many hexadecimal digits, with or without quotes.
fn hex_header(headers: &HeaderMap, name: &str, digits: usize) -> Option<String> {
    let value = headers.get(name)?.to_str().ok()?.trim_matches('"');
    let is_hex = value.len() == digits && value.chars().all(|c| c.is_ascii_hexdigit());
    is_hex.then(|| value.to_owned())
}

/// Keeps the first `start` bytes of the file at `path`, and puts `rest` after them.
fn write_from(path: &Path, start: u64, mut rest: impl Read) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let mut file = File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(path)?;

    file.set_len(start)?;
    file.seek(SeekFrom::Start(start))?;
    io::copy(&mut rest, &mut file)?;
    file.sync_all()
}

#[cfg(any(windows, target_os = "macos"))]
fn tls() -> TlsConfig {
    TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .provider(ureq::tls::TlsProvider::NativeTls)
        .build()
}

#[cfg(not(any(windows, target_os = "macos")))]
#[expect(
    deprecated,
    reason = "the alternative takes minutes to build, and the download is public"
)]
fn tls() -> TlsConfig {
    let ring = rustls::crypto::ring::default_provider();
    TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(ring.into())
        .build()
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;
    use std::thread;

    use super::*;

    #[test]
    fn a_stall_is_given_up_and_what_came_is_kept() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let server = thread::spawn(move || {
            let (mut socket, _) = listener.accept().unwrap();
            let mut request = BufReader::new(&socket).lines();
            request.find(|line| line.as_ref().unwrap().is_empty());

            let half = b"HTTP/1.1 200 OK\r\ncontent-length: 8\r\n\r\nhalf";
            socket.write_all(half).unwrap();
            socket
        });

        let folder = tempfile::tempdir().unwrap();
        let partial = folder.path().join("partial");
        let hub = Hub::new(address, Duration::from_secs(2));
        let outcome = hub.fetch(&Revision::of_default_model(), WEIGHTS_FILE, &partial);

        let message = format!("{:#}", outcome.err().unwrap());
        assert!(
            message.contains("again to resume: the download has stalled"),
            "{message}"
        );
        assert_eq!(fs::read(partial).unwrap(), b"half");
        drop(server.join());
    }
}
