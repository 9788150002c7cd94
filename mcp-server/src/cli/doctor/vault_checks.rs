//! The checks that are made of each vault.

use std::fs;
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use notes::Code;
use query::Budget;
use vault::{Backend, Coverage, LimitSource, Obsidian, Vault, write_private};

use super::finding::Finding::{self, Fine, Notice};
use crate::VERSION;
use crate::cli::bundled_plugin;

/// The settings of Obsidian's that tools depend on.
const SETTINGS_FILES: [&str; 4] = [
    "app.json",
    "types.json",
    "daily-notes.json",
    "templates.json",
];
/// A run as another user, such as root, may have left one that this user cannot write to.
const STATE_SUBFOLDERS: [&str; 3] = ["history", "waiting", "rejected"];
const REINSTALL: &str = "run `my-bridge install VAULT`, then restart Obsidian";
/// Puts a further line of a finding below the text of its first.
const INDENT: &str = "          ";
const TIME_TO_CONNECT: Duration = Duration::from_millis(150);

/// The folder can be listed, and its settings can be read.
pub fn folder(vault: &Vault) -> Result<Finding> {
    let root = vault.root().display();
    fs::read_dir(vault.root())
        .with_context(|| format!("{root} cannot be listed; check its permissions"))?;
    vault.check_present()?;
    for name in SETTINGS_FILES {
        vault.config().json(name)?;
    }

    if !vault.config().folder().is_dir() {
        return Ok(Notice(format!(
            "Obsidian has never opened {root}; if it should have, check the path and --config-dir"
        )));
    }
    Ok(Fine(root.to_string()))
}

/// History can be kept. Without it every write is refused.
pub fn state(vault: &Vault, may_write: bool) -> Result<Finding> {
    let folder = vault.state_folder();
    let in_use = STATE_SUBFOLDERS.map(|name| folder.join(name));
    let in_use = in_use.iter().filter(|inner| inner.exists());

    for place in [folder].into_iter().chain(in_use.map(PathBuf::as_path)) {
        let probe = place.join(format!("doctor-{}", std::process::id()));
        let Err(cause) = write_private(&probe, b"probe").and_then(|()| fs::remove_file(&probe))
        else {
            continue;
        };

        let problem = format!(
            "{} cannot be written ({cause}); check its permissions and its disk, or give another --state-dir",
            place.display()
        );
        ensure!(!may_write, problem);
        return Ok(Notice(problem));
    }
    Ok(Fine(folder.display().to_string()))
}

/// The plugin is whole, and is the one that goes with this server.
pub fn plugin_files(vault: &Vault) -> Result<Finding> {
    let code = fs::read(vault.config().plugin_folder().join("main.js")).ok();
    let manifest = vault.config().json("plugins/my-bridge/manifest.json")?;
    let version = manifest["version"].as_str();

    if code.is_none() && version.is_none() {
        return Ok(Notice(format!(
            "not installed, so the server works on the files alone; to add it, {REINSTALL}"
        )));
    }
    let (Some(code), Some(version)) = (code, version) else {
        bail!("main.js or manifest.json is missing; {REINSTALL}");
    };
    ensure!(
        release_numbers(version) <= release_numbers(VERSION),
        "it is version {version}, newer than the server's {VERSION}; update the server, my-bridge"
    );
    ensure!(
        version == VERSION,
        "it is version {version}, and the server is {VERSION}; {REINSTALL}"
    );

    if bundled_plugin::main_js().is_some_and(|bundled| bundled.as_bytes() != code) {
        return Ok(Notice(format!(
            "it is from another build than this server; {REINSTALL}"
        )));
    }
    Ok(Fine(format!("version {version}")))
}

fn release_numbers(version: &str) -> Vec<u32> {
    version
        .split('.')
        .map_while(|number| number.parse().ok())
        .collect()
}

/// The plugin has run once, and made its token.
pub fn token(vault: &Vault) -> Result<Finding> {
    if vault.config().settings()?.token.is_empty() {
        let advice = "the plugin has not been enabled yet; \
                      enable My Bridge under Settings > Community plugins";
        return Ok(Notice(advice.to_owned()));
    }
    Ok(Fine("found in data.json".to_owned()))
}

/// No limit is misspelled, which would make it guard nothing.
pub fn limits(vault: &Vault) -> Result<Finding> {
    let reader = vault.reader(&Budget::unlimited())?;
    let is_saved = vault.config().plugin_folder().join("data.json").exists();
    if !is_saved && reader.policy().has_saved_limits() {
        let advice = "the plugin's data.json is gone, so the limits that it last had still hold; \
                      to change them, enable the plugin, or save that file as {} to lift them";
        return Ok(Notice(advice.to_owned()));
    }

    let mut idle = vault.coverage()?;
    idle.retain(Coverage::is_idle);
    if idle.is_empty() {
        return Ok(Fine("every listed path covers some file".to_owned()));
    }

    let mut text = "these guard nothing; check the spelling, from the vault's root".to_owned();
    for limit in &idle {
        text += &format!("\n{INDENT}{}", describe_idle(limit));
    }
    Ok(Notice(text))
}

fn describe_idle(limit: &Coverage) -> String {
    let list = limit.list.name();
    let source = match limit.source {
        LimitSource::Flag => "by a flag",
        LimitSource::Tab => "in the settings tab",
    };
    let mut line = format!("\"{}\", {list} {source}, covers no file", limit.entry);

    if limit.files > 0 {
        line += &format!(" with \"{}\"", limit.idle_parts.join("\" or \""));
    }
    if !limit.near.is_empty() {
        line += &format!("; near names: {}", limit.near.join(", "));
    }
    line
}

/// The plugin answers.
pub fn port(vault: &Vault, backend: Backend) -> Result<Finding> {
    if backend == Backend::Disk {
        return Ok(Notice("not tried, because of --backend disk".to_owned()));
    }

    let reader = vault.reader(&Budget::unlimited())?;
    match Obsidian::connect(&reader) {
        Ok(app) => Ok(Fine(format!(
            "this vault's plugin answers on {}, and accepts the token",
            app.port()
        ))),
        Err(cause) if cause.code == Code::AppClosed => explain_silence(vault),
        Err(cause) if cause.code == Code::Conflict => Ok(Notice(cause.message)),
        Err(cause) => Err(cause.into()),
    }
}

fn explain_silence(vault: &Vault) -> Result<Finding> {
    let mut taken = Vec::from_iter(vault.config().settings()?.port);
    taken.extend(protocol::PORTS);
    taken.retain(|&port| is_taken(port));

    let mut text =
        "the plugin does not answer, so Obsidian is closed or the plugin is off.".to_owned();
    if !taken.is_empty() {
        text += &format!(" Another vault or program holds {taken:?}.");
    }
    Ok(Notice(text))
}

fn is_taken(port: u16) -> bool {
    let address = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
    TcpStream::connect_timeout(&address, TIME_TO_CONNECT).is_ok()
}

/// Paths that lead out of the vault or into its settings are refused, even though their files
/// exist.
pub fn boundary(vault: &Vault) -> Result<Finding> {
    let reader = vault.reader(&Budget::unlimited())?;
    let files = reader.snapshot().files();

    let note = files.first().map_or("Note.md", |entry| &entry.path);
    let through_parent = format!("../{}/{note}", vault.name());

    let settings = vault.config().plugin_folder().join("data.json");
    let into_settings = settings.strip_prefix(vault.root())?.display().to_string();

    for path in [through_parent, into_settings] {
        let is_refused = reader
            .find(&path)
            .is_err_and(|cause| matches!(cause.code, Code::Invalid | Code::Forbidden));
        ensure!(
            is_refused,
            "{path} was not refused; stop using this server, and report it"
        );
    }

    Ok(Fine(format!(
        "paths outside the notes are refused; agents see {} files",
        files.len()
    )))
}
