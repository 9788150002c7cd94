//! Finding this vault's plugin among whatever listens on its ports.

use std::io::ErrorKind;
use std::net::{IpAddr, Ipv4Addr, TcpStream, UdpSocket};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use notes::{Code, Result, bail, error};
use parking_lot::Mutex;
use protocol::settings::Settings;
use protocol::{PORTS, Status, marker_port};
use reqwest::Url;
use reqwest::blocking::Client;
use reqwest::redirect;

use super::client::{App, GREETING_TIMEOUT, Handshake, busy, closed};
use super::same_vault::is_same_vault;
use crate::config::Config;

/// Windows takes seconds to refuse a connection, though loopback accepts one at once.
const CONNECT_TIMEOUT: Duration = Duration::from_millis(150);
/// For an address that the owner gave, which may be another computer's.
const FAR_CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
/// How long a timeout at the plugin's last address counts as a busy Obsidian, even without the
/// plugin's UDP marker. Another program may have taken the marker's port first.
const SILENCE_GRACE_PERIOD: Duration = Duration::from_secs(20);
const REPLY_TIMEOUT: Duration = Duration::from_secs(30);
/// After a failed search for the plugin, reads skip the search for this many times as long as it
/// took.
const BACK_OFF_FACTOR: u32 = 20;

/// Whether the search for the plugin may be skipped during the back-off.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Probe {
    Always,
    /// Skip the search if one failed a moment ago.
    UnlessJustClosed,
}

pub(crate) struct Finder {
    root: PathBuf,
    given: Option<Url>,
    client: OnceLock<reqwest::Result<Client>>,
    last_found: Mutex<Option<Url>>,
    /// Since when nobody has answered at `last_found`.
    silent_since: Mutex<Option<Instant>>,
    /// Until when a reading call may assume that Obsidian is still closed or busy.
    closed_until: Mutex<Option<Instant>>,
}

impl Finder {
    pub fn new(root: &Path, plugin_url: Option<&str>) -> Result<Finder> {
        Ok(Finder {
            root: root.to_owned(),
            given: plugin_url.map(parse_url).transpose()?,
            client: OnceLock::new(),
            last_found: Mutex::default(),
            silent_since: Mutex::default(),
            closed_until: Mutex::default(),
        })
    }

    pub(super) fn find(&self, config: &Config, probe: Probe) -> Result<App> {
        let settings = config.settings()?;
        if settings.token.is_empty() {
            bail!(
                AppClosed,
                "the My Bridge plugin has never been enabled in this vault; run `my-bridge install`, then enable it in Obsidian"
            );
        }

        let started = Instant::now();
        let was_just_closed = self
            .closed_until
            .lock()
            .is_some_and(|until| started < until);
        if probe == Probe::UnlessJustClosed && was_just_closed {
            return Err(closed());
        }

        let found = match &self.given {
            Some(url) => greet_given(self.candidate(url.clone(), &settings)?, config),
            None => self.search(&settings, config),
        };
        self.back_off_after(&found, started.elapsed());

        let app = found?;
        app.check_protocol()?;
        Ok(app)
    }

    fn search(&self, settings: &Settings, config: &Config) -> Result<App> {
        let found = match self.at_last_address(settings, config)? {
            Some(app) => Some(app),
            None => self.on_any_port(settings, config)?,
        };

        *self.last_found.lock() = found.as_ref().map(|app| app.url.clone());
        *self.silent_since.lock() = None;
        found.ok_or_else(closed)
    }

    /// A client for `url`, before the handshake.
    fn candidate(&self, url: Url, settings: &Settings) -> Result<App> {
        let client = self.client.get_or_init(|| {
            let builder = Client::builder()
                .no_proxy()
                .connect_timeout(FAR_CONNECT_TIMEOUT)
                .redirect(redirect::Policy::none());
            builder.timeout(REPLY_TIMEOUT).build()
        });
        let client = client
            .as_ref()
            .map_err(|cause| error!(Internal, "no HTTP client ({cause}); report this"))?;

        Ok(App {
            client: client.clone(),
            url,
            token: settings.token.clone(),
            status: Status::default(),
        })
    }

    fn at_last_address(&self, settings: &Settings, config: &Config) -> Result<Option<App>> {
        let Some(url) = self.last_found.lock().clone() else {
            return Ok(None);
        };
        let app = self.candidate(url, settings)?;

        match app.handshake() {
            Handshake::Proved => self.if_of_this_vault(app, config),
            // Falling back to the disk would write behind the back of an Obsidian that is only
            // busy.
            Handshake::Silent if is_marked(app.port()) || self.is_newly_silent() => Err(busy()),
            Handshake::Silent | Handshake::Stranger => Ok(None),
        }
    }

    fn is_newly_silent(&self) -> bool {
        let mut since = self.silent_since.lock();
        since.get_or_insert_with(Instant::now).elapsed() < SILENCE_GRACE_PERIOD
    }

    /// Tries all the ports at once. A plugin that is found wins over the error of another.
    fn on_any_port(&self, settings: &Settings, config: &Config) -> Result<Option<App>> {
        std::thread::scope(|scope| {
            let ports = settings.port.into_iter().chain(PORTS);
            let tries: Vec<_> = ports
                .map(|port| scope.spawn(move || self.on_port(port, settings, config)))
                .collect();

            let outcomes = tries
                .into_iter()
                .filter_map(|attempt| attempt.join().ok()?.transpose());
            outcomes.min_by_key(Result::is_err).transpose()
        })
    }

    fn on_port(&self, port: u16, settings: &Settings, config: &Config) -> Result<Option<App>> {
        let address = (Ipv4Addr::LOCALHOST, port).into();
        if TcpStream::connect_timeout(&address, CONNECT_TIMEOUT).is_err() {
            return Ok(None);
        }

        let app = self.candidate(parse_url(&format!("http://{address}"))?, settings)?;
        match app.handshake() {
            Handshake::Proved => self.if_of_this_vault(app, config),
            Handshake::Silent if is_marked(port) => Err(busy()),
            Handshake::Silent | Handshake::Stranger => Ok(None),
        }
    }

    /// A copy of the vault has the same token, so the proof is not enough.
    fn if_of_this_vault(&self, mut app: App, config: &Config) -> Result<Option<App>> {
        match app.read_status() {
            Err(cause) if matches!(cause.code, Code::AppClosed | Code::Forbidden) => {
                return Ok(None);
            }
            read => read?,
        }

        // A plugin that names no folder has another protocol version. Keep it, so that the caller
        // gets that error.
        let is_unknown = app.status.vault.is_empty() && app.check_protocol().is_err();
        let is_ours = is_unknown || is_same_vault(&app.status, &self.root, config);
        Ok(is_ours.then_some(app))
    }

    fn back_off_after(&self, found: &Result<App>, time_taken: Duration) {
        let rest = (time_taken * BACK_OFF_FACTOR).min(GREETING_TIMEOUT);

        *self.closed_until.lock() = match found {
            Err(cause) if cause.code == Code::Conflict => Some(Instant::now() + rest),
            Err(cause) if cause.code == Code::AppClosed && self.given.is_none() => {
                Some(Instant::now() + rest)
            }
            _ => None,
        };
    }
}

/// Whether the UDP port that the plugin binds beside `port` is taken. It stays bound while Obsidian
/// is busy or asleep, and the system frees it when Obsidian exits or crashes.
fn is_marked(port: u16) -> bool {
    UdpSocket::bind((Ipv4Addr::LOCALHOST, marker_port(port)))
        .is_err_and(|cause| cause.kind() == ErrorKind::AddrInUse)
}

fn parse_url(text: &str) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| url.scheme() == "http");
    url.ok_or_else(|| {
        error!(
            Invalid,
            "--plugin-url {text:?} is not an http address; give one like http://127.0.0.1:27200"
        )
    })
}

/// The owner named this address, and it may see the vault under another path, as from a container.
fn greet_given(mut app: App, config: &Config) -> Result<App> {
    if !is_loopback(&app.url) {
        match app.handshake() {
            Handshake::Proved => {}
            Handshake::Silent => return Err(busy()),
            Handshake::Stranger => return Err(closed()),
        }
    }

    match app.read_status() {
        // The token may have been made anew since it was read.
        Err(cause) if cause.code == Code::Forbidden => {
            app.token = config.settings()?.token;
            app.read_status()?;
        }
        read => read?,
    }
    Ok(app)
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}
