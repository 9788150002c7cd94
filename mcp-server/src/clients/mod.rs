//! Clients that have file tools and a shell of their own.
//!
//! Each client has a module that says what its calls do to files, and how it is configured. These
//! modules know nothing of the limits: `guard` asks the vault's policy.

mod call;
mod claude;
mod codex;
mod connection;
mod gemini;
mod guard;
mod plugin;
mod program;
mod quoting;
mod request;
mod settings;
mod shell;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Map, Value};

use call::{FileAccesses, HookMessage};
use connection::{AddedSettings, GuardedPaths};
pub use connection::{ConnectPlan, Connection};
pub use guard::Guard;
use plugin::Hooks;
pub use quoting::command_line;
pub use request::ConnectRequest;

/// The name of the plugin, of its marketplace and of the server in it.
const NAME: &str = "my-bridge";
/// The plugin, as Claude Code and Codex address it.
const PLUGIN_ID: &str = "my-bridge@my-bridge";

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Client {
    Claude,
    Codex,
    Gemini,
}

impl Client {
    pub const ALL: [Client; 3] = [Client::Claude, Client::Codex, Client::Gemini];

    /// Its program, its name on our command line, and its name in history.
    pub fn name(self) -> &'static str {
        match self {
            Client::Claude => "claude",
            Client::Codex => "codex",
            Client::Gemini => "gemini",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Client::Claude => "Claude Code",
            Client::Codex => "Codex",
            Client::Gemini => "Gemini CLI",
        }
    }

    pub fn is_installed(self) -> bool {
        program::find(self).is_some()
    }

    /// The servers that its user has registered, by name: each with `command`, `args` and `env`.
    pub fn servers(self) -> Result<Map<String, Value>> {
        self.adapter().servers()
    }

    fn adapter(self) -> &'static dyn Adapter {
        match self {
            Client::Claude => &claude::Claude,
            Client::Codex => &codex::Codex,
            Client::Gemini => &gemini::Gemini,
        }
    }
}

/// All that differs between clients.
trait Adapter {
    /// The files that a call of the client's own tool reads and writes. `None` for a tool that
    /// touches no file.
    fn accesses(&self, message: &HookMessage, watched: &[PathBuf]) -> Result<Option<FileAccesses>>;

    /// Whether the client's sandbox is certain to keep this call away from the guarded paths.
    fn is_sandboxed(&self, _: &HookMessage, _places: &dyn Fn() -> GuardedPaths) -> bool {
        false
    }

    fn hooks(&self) -> Hooks;

    fn servers(&self) -> Result<Map<String, Value>>;

    /// The user's settings, which its plugin commands change too.
    fn settings_file(&self) -> PathBuf;

    /// The arguments of its own commands that install the plugin in `folder`, or update it.
    fn install(&self, folder: &Path) -> Vec<Vec<String>>;

    fn uninstall(&self) -> Vec<Vec<String>>;

    /// Removes what its commands leave behind of the plugin in `folder`.
    fn tidy(&self, folder: &Path) -> Result<()>;

    /// What `--strict` changes in the user's other projects, or why this client cannot support it.
    fn strict_notice(&self) -> Result<&'static str>;

    /// What the owner must still do.
    fn next_step(&self) -> &'static str;

    /// The deny rules that keep the client away from `places` where no hook fires.
    fn rules(&self, places: &GuardedPaths, strict: bool) -> Vec<String>;

    fn has_rule(&self, settings: &str, rule: &str) -> bool;

    /// `settings` with these rules, and how to take them out again.
    fn with_rules(
        &self,
        settings: &str,
        rules: &[String],
        strict: bool,
    ) -> Result<(String, AddedSettings)>;

    fn without_rules(&self, settings: &str, undo: &AddedSettings) -> Result<String>;

    /// `settings` without what the plugin left in them: `original`, if nothing else has changed.
    fn restored(&self, settings: &str, original: &str) -> Result<String>;

    /// Fails, with advice, unless the client will run the hooks.
    fn check(&self, settings: &str, strict: bool) -> Result<()>;
}
