//! Connecting a client, and the record by which that is checked and undone.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use query::Budget;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use vault::{AccessChecker, Vault};

use super::request::ConnectRequest;
use super::{Client, command_line, plugin, program, settings};

const FORMAT_VERSION: u32 = 1;
const RECORD_FILE: &str = "connection.json";

/// The paths that the deny rules in a client's settings must cover.
#[derive(Default)]
pub(super) struct GuardedPaths {
    pub vaults: Vec<PathBuf>,
    /// What is hidden, the plugin's `data.json` and the state folder.
    pub secrets: Vec<PathBuf>,
}

impl GuardedPaths {
    pub fn of(vault: &Vault, direct: &AccessChecker<'_>, state_dir: &Path) -> GuardedPaths {
        let mut secrets = direct.hidden_places();
        secrets.push(vault.config().plugin_folder().join("data.json"));
        secrets.push(vault::resolved(state_dir));
        GuardedPaths {
            vaults: vec![vault.root().to_owned()],
            secrets,
        }
    }

    fn of_all(vaults: &[Vault], state_dir: &Path) -> Result<GuardedPaths> {
        let mut all = GuardedPaths::default();
        for vault in vaults {
            let reader = vault.reader(&Budget::unlimited())?;
            let own = GuardedPaths::of(vault, &AccessChecker::new(&reader), state_dir);
            all.vaults.extend(own.vaults);
            all.secrets.extend(own.secrets);
        }
        all.secrets.sort();
        all.secrets.dedup();
        Ok(all)
    }
}

/// What `connect` added to a client's settings, so that `disconnect` can remove it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct AddedSettings {
    /// Without those that the user had already.
    pub rules: Vec<String>,
    /// What each setting of the sandbox was before, or `null`.
    pub sandbox: Map<String, Value>,
}

/// A connected client. It is a stored format.
#[derive(Serialize, Deserialize)]
pub struct Connection {
    version: u32,
    binary: String,
    pub vaults: Vec<PathBuf>,
    pub flags: Vec<String>,
    strict: bool,
    /// The client's settings before the first `connect`. `None` if it had no such file.
    original: Option<String>,
    undo: AddedSettings,
}

fn folder_of(client: Client, state_dir: &Path) -> PathBuf {
    state_dir.join("clients").join(client.name())
}

impl Connection {
    pub fn load(client: Client, state_dir: &Path) -> Result<Option<Connection>> {
        let file = folder_of(client, state_dir).join(RECORD_FILE);
        let Some(text) = settings::read(&file)? else {
            return Ok(None);
        };

        let place = file.display();
        let version = settings::parse(&text).unwrap_or_default()["version"].as_u64();
        ensure!(
            version <= Some(FORMAT_VERSION.into()),
            "{place} is from a later My Bridge; update this one"
        );
        serde_json::from_str(&text)
            .with_context(|| format!("{place} is damaged; delete it, and connect again"))
    }

    fn save(&self, folder: &Path) -> Result<()> {
        settings::write(
            &folder.join(RECORD_FILE),
            &serde_json::to_string_pretty(self)?,
        )
    }

    /// The `connect` command that recreates this connection, with `binary`.
    pub fn command(&self, client: Client, binary: &str) -> String {
        let vaults: Vec<_> = self.vaults.iter().map(|it| it.to_string_lossy()).collect();
        let mut words = vec![binary];
        words.extend(vaults.iter().map(|vault| &**vault));
        words.extend(["connect", client.name()]);
        words.extend(self.flags.iter().map(String::as_str));
        words.extend(self.strict.then_some("--strict"));
        command_line(&words)
    }

    /// Fails unless the hooks will run and the rules fit the limits that `vaults` have now.
    pub fn check(&self, client: Client, vaults: &[Vault], state_dir: &Path) -> Result<()> {
        let adapter = client.adapter();
        let hooks = folder_of(client, state_dir).join(plugin::HOOKS_FILE);
        for file in [Path::new(&self.binary), &hooks] {
            ensure!(file.is_file(), "{} is gone", file.display());
        }

        let text = settings::read(&adapter.settings_file())?.unwrap_or_default();
        adapter.check(&text, self.strict)?;

        let rules = adapter.rules(&GuardedPaths::of_all(vaults, state_dir)?, self.strict);
        let missing = rules.iter().find(|rule| !adapter.has_rule(&text, rule));
        let stale = self.undo.rules.iter().find(|rule| !rules.contains(rule));
        match missing.or(stale) {
            Some(rule) => {
                anyhow::bail!("its deny rules are out of step with the limits, at {rule}")
            }
            None => Ok(()),
        }
    }

    /// Removes all that `connect` added. Returns the errors of the client's own commands.
    pub fn remove(self, client: Client, state_dir: &Path) -> Result<Vec<String>> {
        let (adapter, folder) = (client.adapter(), folder_of(client, state_dir));
        let file = adapter.settings_file();
        let in_file = || file.display().to_string();

        // The user may have removed the plugin, or the client itself, already.
        let ran = adapter.uninstall().into_iter();
        let failed = ran.filter_map(|words| program::run(client, &words, &folder).err());
        let complaints: Vec<String> = failed.map(|cause| format!("{cause:#}")).collect();
        adapter.tidy(&folder)?;

        if let Some(text) = settings::read(&file)? {
            let original = self.original.as_deref();
            let text = adapter
                .without_rules(&text, &self.undo)
                .with_context(in_file)?;
            let text = adapter.restored(&text, original.unwrap_or_default())?;
            match original {
                None if text.is_empty() => settings::remove(&file)?,
                _ => settings::write(&file, &text)?,
            }
        }

        settings::remove(&folder)?;
        Ok(complaints)
    }
}

/// All that a `connect` will do. Making it changes nothing.
pub struct ConnectPlan {
    request: ConnectRequest,
    folder: PathBuf,
    rules: Vec<String>,
    earlier: Option<Connection>,
}

impl ConnectPlan {
    pub fn new(request: ConnectRequest, vaults: &[Vault], state_dir: &Path) -> Result<ConnectPlan> {
        let (client, adapter) = (request.client, request.client.adapter());
        if request.strict {
            adapter.strict_notice()?;
            let mut folders = request.vaults.iter().map(|it| it.to_string_lossy());
            ensure!(
                cfg!(windows) || folders.all(|folder| !folder.contains(['*', '?'])),
                "a sandbox takes a * or ? in the vault's path for a wildcard; rename that folder"
            );
        }

        // The clients expand variables in their settings, and have no way to escape this prefix.
        let variable = if client == Client::Gemini { "$" } else { "${" };
        for word in request.arguments().iter().chain([&request.binary]) {
            ensure!(
                client == Client::Codex || !word.contains(variable),
                "{} would take the {variable} in {word:?} for a variable; rename it",
                client.title()
            );
        }

        let plan = ConnectPlan {
            folder: folder_of(client, state_dir),
            rules: adapter.rules(&GuardedPaths::of_all(vaults, state_dir)?, request.strict),
            earlier: Connection::load(client, state_dir)?,
            request,
        };
        plan.new_settings()?;
        Ok(plan)
    }

    /// What it changes and where, for the owner.
    pub fn describe(&self) -> String {
        let (client, adapter) = (self.request.client, self.request.client.adapter());
        let mut lines = Vec::new();

        if let (true, Ok(notice)) = (self.request.strict, adapter.strict_notice()) {
            lines.push(format!("{notice}\n"));
        }
        if let Some(earlier) = &self.earlier
            && (&earlier.vaults, &earlier.flags, earlier.strict)
                != (
                    &self.request.vaults,
                    &self.request.flags,
                    self.request.strict,
                )
        {
            let command = earlier.command(client, &earlier.binary);
            lines.push(format!("This replaces the vaults and limits of: {command}"));
        }

        let parts = match self.request.has_server {
            true => "the hooks and a skill (your own entry for the server stays)",
            false => "the server, the hooks and a skill",
        };
        lines.push(format!(
            "A plugin in {}, with {parts}",
            self.folder.display()
        ));
        for words in adapter.install(&self.folder) {
            let words = words.iter().map(String::as_str);
            let words: Vec<&str> = [client.name()].into_iter().chain(words).collect();
            lines.push(format!("  {}", command_line(&words)));
        }

        if !self.rules.is_empty() {
            lines.push(format!("Rules in {}", adapter.settings_file().display()));
            lines.extend(self.rules.iter().map(|rule| format!("  {rule}")));
        }
        lines.join("\n") + "\n"
    }

    /// Gives what the owner must still do.
    pub fn apply(self) -> Result<&'static str> {
        let (client, adapter) = (self.request.client, self.request.client.adapter());
        let file = adapter.settings_file();

        let (original, undo) = match &self.earlier {
            Some(earlier) => (earlier.original.clone(), earlier.undo.clone()),
            None => (settings::read(&file)?, AddedSettings::default()),
        };
        let mut connection = Connection {
            version: FORMAT_VERSION,
            binary: self.request.binary.clone(),
            vaults: self.request.vaults.clone(),
            flags: self.request.flags.clone(),
            strict: self.request.strict,
            original,
            undo,
        };
        // Save the record first, so that `disconnect` can clean up after a failure.
        connection.save(&self.folder)?;

        for (name, text) in plugin::files(&self.request) {
            settings::write(&self.folder.join(name), &text)?;
        }
        for words in adapter.install(&self.folder) {
            program::run(client, &words, &self.folder)?;
        }

        let (text, undo) = self.new_settings()?;
        connection.undo = undo;
        connection.save(&self.folder)?;
        settings::write(&file, &text)?;
        Ok(adapter.next_step())
    }

    fn new_settings(&self) -> Result<(String, AddedSettings)> {
        let adapter = self.request.client.adapter();
        let file = adapter.settings_file();
        let in_file = || file.display().to_string();

        let mut text = settings::read(&file)?.unwrap_or_default();
        if let Some(earlier) = &self.earlier {
            text = adapter
                .without_rules(&text, &earlier.undo)
                .with_context(in_file)?;
        }
        let new = adapter.with_rules(&text, &self.rules, self.request.strict);
        new.with_context(in_file)
    }
}
