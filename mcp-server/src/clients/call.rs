//! A client's message about one call of its own tools, and what that call does to files.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;
use vault::Access;

/// The fields that all three clients send to a hook.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct HookMessage {
    pub hook_event_name: String,
    pub cwd: PathBuf,
    pub tool_name: String,
    pub tool_input: Value,
    pub tool_use_id: Option<String>,
    pub prompt: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Before,
    After,
}

impl HookMessage {
    pub fn phase(&self) -> Option<Phase> {
        match self.hook_event_name.as_str() {
            "PreToolUse" | "BeforeTool" | "BeforeAgent" => Some(Phase::Before),
            "PostToolUse" | "PostToolUseFailure" | "AfterTool" => Some(Phase::After),
            _ => None,
        }
    }

    pub fn text(&self, key: &str) -> Result<&str> {
        let text = self.tool_input[key].as_str();
        text.with_context(|| format!("this call of {} has no {key}", self.tool_name))
    }

    /// The path that an argument gives, or the working folder if it is left out.
    pub fn path_or_here(&self, key: &str) -> PathBuf {
        self.path(self.text(key).unwrap_or_default())
    }

    pub fn path(&self, typed: &str) -> PathBuf {
        match (Path::new(typed).strip_prefix("~"), dirs::home_dir()) {
            (Ok(inside), Some(home)) => home.join(inside),
            _ => self.cwd.join(typed),
        }
    }
}

/// The files that a call of a client's own tool reads and writes.
#[derive(Default)]
pub(super) struct FileAccesses {
    /// Absolute paths, with their symlinks unresolved.
    pub uses: Vec<(PathBuf, Access)>,
    /// The client will search `folders` for a file whose path has this suffix, and edit that file.
    pub searched_suffix: Option<String>,
    /// The moves that the call names itself.
    pub moves: Vec<(PathBuf, PathBuf)>,

    /// The command line, if the tool is the client's shell.
    pub line: Option<String>,
    /// Each folder that the command may run in.
    pub folders: Vec<PathBuf>,
    /// Whether the command may touch more files than `uses` lists, as a script or an unknown
    /// program can.
    pub is_opaque: bool,
    pub owners_subcommand: Option<String>,
}

impl FileAccesses {
    pub fn of(paths: impl IntoIterator<Item = PathBuf>, access: Access) -> FileAccesses {
        FileAccesses {
            uses: paths.into_iter().map(|path| (path, access)).collect(),
            ..FileAccesses::default()
        }
    }

    /// A search for the files that match `glob` in `folder`.
    pub fn of_glob(folder: &Path, glob: &str) -> FileAccesses {
        FileAccesses::of([folder.join(glob_top(glob))], Access::Search)
    }

    pub fn may_write(&self) -> bool {
        self.is_opaque || self.uses.iter().any(|(_, access)| access.writes())
    }
}

/// The path that all matches of a glob lie in. Each `..` after a wildcard may climb a folder.
pub(super) fn glob_top(glob: &str) -> String {
    let start = fixed_start(glob);
    let climbs = glob[start.len()..].matches("..").count();
    format!("{start}{}", "../".repeat(climbs))
}

/// The folders of a glob before its first wildcard, or all of it if it has none.
fn fixed_start(glob: &str) -> &str {
    let Some(wildcard) = glob.find(['*', '?', '[', '{', '(']) else {
        return glob;
    };
    &glob[..glob[..wildcard].rfind('/').map_or(0, |slash| slash + 1)]
}
