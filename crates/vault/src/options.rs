//! What a vault is opened with.

use std::path::PathBuf;

use notes::pdf::ReadPdf;
use serde::{Deserialize, Serialize};

/// Who reads and writes the notes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// The plugin whenever it answers, else the disk.
    #[default]
    Auto,
    /// The plugin alone.
    App,
    /// The disk alone.
    Disk,
}

/// The limits that the server was started with. The plugin's settings can narrow them further.
///
/// A waiting change stores them, so these fields are a stored format.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Limits {
    /// Lists of globs. What any of the lists leaves out is hidden.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<Vec<String>>,
    /// Globs of what may be read and never changed.
    pub protect: Vec<String>,
    /// Globs of what does not exist for agents.
    pub hide: Vec<String>,
    /// Globs of where changes wait for the owner.
    pub review: Vec<String>,
    /// Globs of the commands that may run in spite of other limits.
    pub allow_commands: Vec<String>,
    /// Whether nothing may be changed.
    pub no_writes: bool,
    /// Whether no file may be trashed.
    pub no_trash: bool,
    /// Whether no file may be moved.
    pub no_moves: bool,
    /// Whether no command may run.
    pub no_commands: bool,
}

impl Limits {
    /// Every limit of both. Which commands are allowed is up to `other`.
    pub(crate) fn with(&self, other: &Limits) -> Limits {
        Limits {
            within: [&self.within[..], &other.within].concat(),
            protect: [&self.protect[..], &other.protect].concat(),
            hide: [&self.hide[..], &other.hide].concat(),
            review: [&self.review[..], &other.review].concat(),
            allow_commands: other.allow_commands.clone(),
            no_writes: self.no_writes || other.no_writes,
            no_trash: self.no_trash || other.no_trash,
            no_moves: self.no_moves || other.no_moves,
            no_commands: self.no_commands || other.no_commands,
        }
    }
}

/// The settings of one server for one vault.
#[derive(Clone, Default)]
pub struct Options {
    /// Who reads and writes the notes.
    pub backend: Backend,
    /// What agents may not do.
    pub limits: Limits,
    /// Where history and caches go. Each vault gets a folder of its own in it.
    pub state_dir: PathBuf,
    /// The most note text to hold in memory.
    pub cache_bytes: usize,
    /// Obsidian's folder in the vault, if it is not `.obsidian`.
    pub config_dir: Option<String>,
    /// Where the plugin listens, if it is not to be looked for.
    pub plugin_url: Option<String>,
    /// Folders outside the vault that its symlinks may lead to.
    pub linked_folders: Vec<PathBuf>,
    /// The language of dates, in place of the app's.
    pub locale: Option<String>,
    /// The path of daily notes as a date format, in place of the vault's settings.
    pub daily_format: Option<String>,
    /// What gets the text out of a PDF.
    pub read_pdf: Option<ReadPdf>,
}
