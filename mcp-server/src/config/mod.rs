//! What the owner asked for, in flags and variables. Nothing here opens a vault or a socket.
//!
//! The comment on each flag is its text in `--help` and in the reference.

mod limits;
mod remote;
#[cfg(test)]
mod tests;
mod variables;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use vault::Backend;

pub use limits::{LimitFlags, ToolChoice};
pub use remote::Remote;
pub use variables::{Variables, split_list};

const BYTES_IN_A_MB: usize = 1 << 20;

/// The options that shape a server, whichever subcommand starts it.
#[derive(clap::Args)]
pub struct Options {
    /// auto: through the plugin whenever it answers, else on disk. app: only the plugin. disk: never the plugin
    #[arg(long, global = true, env = "MY_BRIDGE_BACKEND")]
    #[arg(default_value = "auto", value_parser = backend())]
    pub backend: Backend,

    #[command(flatten, next_help_heading = "Limits")]
    pub limits: LimitFlags,

    #[command(flatten, next_help_heading = "Rarely needed")]
    rare: RareFlags,
}

#[derive(clap::Args)]
struct RareFlags {
    /// The client's name in history, in place of the one that it gives
    #[arg(long = "as", global = true, env = "MY_BRIDGE_AS", value_name = "NAME")]
    client_name: Option<String>,

    /// Obsidian's folder in the vault, if it is not .obsidian
    #[arg(long, global = true, env = "MY_BRIDGE_CONFIG_DIR", value_name = "NAME")]
    config_dir: Option<String>,

    /// Where the plugin listens, in place of looking for it
    #[arg(long, global = true, env = "MY_BRIDGE_PLUGIN_URL", value_name = "URL")]
    plugin_url: Option<String>,

    /// Where history, grants and models are kept
    #[arg(long, global = true, env = "MY_BRIDGE_STATE_DIR")]
    #[arg(value_name = "FOLDER")]
    state_dir: Option<PathBuf>,

    /// The most note text to hold in memory, for each vault
    #[arg(long, global = true, env = "MY_BRIDGE_CACHE_MB", value_name = "MB")]
    #[arg(default_value_t = 32)]
    cache_mb: usize,

    /// The most characters in a reply, from 1000 up
    #[arg(long, global = true, env = "MY_BRIDGE_MAX_REPLY", value_name = "CHARS")]
    #[arg(default_value_t = 20_000, value_parser = clap::value_parser!(u32).range(1000..))]
    max_reply: u32,

    /// The language of dates in daily notes (en, en-gb or ja), in place of the app's
    #[arg(long, global = true, env = "MY_BRIDGE_LOCALE")]
    locale: Option<String>,

    /// The path of daily notes, such as [Daily]/YYYY-MM-DD, for a copy of a vault that has no settings
    #[arg(long, global = true, env = "MY_BRIDGE_DAILY_FORMAT")]
    #[arg(value_name = "FORMAT")]
    daily_format: Option<String>,
}

fn backend() -> impl TypedValueParser<Value = Backend> {
    PossibleValuesParser::new(["auto", "app", "disk"]).map(|name| match name.as_str() {
        "app" => Backend::App,
        "disk" => Backend::Disk,
        _ => Backend::Auto,
    })
}

impl Options {
    /// The name of Obsidian's folder in the vault, if the owner gave one.
    pub fn config_dir(&self) -> Option<&str> {
        self.rare.config_dir.as_deref()
    }

    /// The client's name in history, if the owner gave one.
    pub fn client_name(&self) -> Option<&str> {
        self.rare.client_name.as_deref().filter(|it| !it.is_empty())
    }

    /// The folders outside the vault that its symlinks may lead to.
    pub fn linked_folders(&self) -> &[PathBuf] {
        &self.limits.allow_link
    }

    /// The most characters in a reply.
    pub fn max_reply(&self) -> usize {
        self.rare.max_reply as usize
    }

    /// Where history, grants and models are kept.
    pub fn state_dir(&self) -> Result<PathBuf> {
        if let Some(given) = &self.rare.state_dir {
            return Ok(given.clone());
        }

        let usual = dirs::state_dir()
            .or_else(dirs::data_local_dir)
            .context("this user has no folder for history; give --state-dir")?;
        Ok(usual.join("my-bridge"))
    }

    /// What each of the vaults in `folders` is opened with.
    pub fn for_vaults(&self, folders: &[PathBuf], limits: vault::Limits) -> Result<vault::Options> {
        let state_dir = self.state_dir()?;
        ensure!(
            folders.len() == 1 || self.rare.plugin_url.is_none(),
            "--plugin-url fits only one vault; leave it out"
        );

        Ok(vault::Options {
            backend: self.backend,
            limits,
            state_dir,
            cache_bytes: self.rare.cache_mb.saturating_mul(BYTES_IN_A_MB),
            config_dir: self.rare.config_dir.clone(),
            plugin_url: self.rare.plugin_url.clone(),
            linked_folders: self.limits.allow_link.clone(),
            locale: self.rare.locale.clone(),
            daily_format: self.rare.daily_format.clone(),
            read_pdf: Some(media::pdf::read),
        })
    }
}
