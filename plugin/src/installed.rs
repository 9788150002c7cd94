//! Finding the installed server. Nothing in the vault has a say in this, since agents write there.

use crate::js::field;
use crate::node::{self, ENVIRONMENT, join_paths};

enum System {
    Windows,
    Mac,
    Other,
}

/// The full path of `my-bridge`: where `./build.sh install` puts it, else on `PATH`.
pub fn find_server() -> Option<String> {
    let system = System::current();

    let mut folders = Vec::from_iter(system.install_folder());
    folders.extend(system.folders_on_path());

    // A relative folder would be looked for in the working one, which may be the vault.
    folders.retain(|folder| node::is_absolute(folder));

    folders
        .iter()
        .map(|folder| join_paths(folder, system.server_name()))
        .find(|path| node::exists(path))
}

/// The state folder of the servers that AI clients start, if Obsidian runs in Flatpak. That points
/// `XDG_STATE_HOME` into its sandbox, and keeps any value from outside under another name.
pub fn state_folder_outside_flatpak() -> Option<String> {
    if variable("FLATPAK_ID").is_none() || variable("MY_BRIDGE_STATE_DIR").is_some() {
        return None;
    }

    let state_home = variable("HOST_XDG_STATE_HOME")
        .filter(|folder| node::is_absolute(folder))
        .or_else(|| in_home(".local/state"))?;
    Some(join_paths(&state_home, "my-bridge"))
}

impl System {
    fn current() -> System {
        match node::platform().as_str() {
            "win32" => System::Windows,
            "darwin" => System::Mac,
            _ => System::Other,
        }
    }

    fn server_name(&self) -> &'static str {
        match self {
            System::Windows => "my-bridge.exe",
            System::Mac | System::Other => "my-bridge",
        }
    }

    /// The same folder as `stable_folder` in xtask.
    fn install_folder(&self) -> Option<String> {
        match self {
            System::Windows => Some(join_paths(&variable("LOCALAPPDATA")?, "my-bridge/bin")),
            System::Mac => in_home("Library/Application Support/my-bridge/bin"),
            System::Other => variable("XDG_BIN_HOME")
                .filter(|folder| node::is_absolute(folder))
                .or_else(|| in_home(".local/bin")),
        }
    }

    fn folders_on_path(&self) -> Vec<String> {
        let separator = match self {
            System::Windows => ';',
            System::Mac | System::Other => ':',
        };

        // Windows allows quotes around a folder.
        let path = variable("PATH").unwrap_or_default();
        path.split(separator)
            .map(|folder| folder.trim_matches('"').to_owned())
            .collect()
    }
}

fn in_home(folder: &str) -> Option<String> {
    Some(join_paths(&node::home_folder().ok()?, folder))
}

fn variable(name: &str) -> Option<String> {
    ENVIRONMENT.with(|variables| field(variables, name).as_string())
}
