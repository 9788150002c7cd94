//! Telling this vault from a copy of it, which has the same token.

use std::path::Path;

use protocol::Status;

use crate::config::Config;

/// Whether the plugin that gave `status` runs in the folder `root`.
pub(super) fn is_same_vault(status: &Status, root: &Path, config: &Config) -> bool {
    dunce::canonicalize(&status.vault).is_ok_and(|theirs| theirs == root)
        || is_under_another_path(status, root, config)
}

/// A sandbox or a second mount shows Obsidian the same folder under a path of its own.
#[cfg(unix)]
fn is_under_another_path(status: &Status, root: &Path, config: &Config) -> bool {
    use std::fs;
    use std::os::unix::fs::MetadataExt;

    /// Where Flatpak's document portal mounts the folders that the user picked.
    const PORTALS: [&str; 2] = ["/run/user", "/run/flatpak/doc"];
    /// Allows for rounding only.
    const TOLERANCE_MS: f64 = 0.01;

    // A file system snapshot keeps even the `ctime`. So if the plugin's folder is visible from
    // here, compare the folders themselves.
    let their_path = Path::new(&status.vault);
    let is_in_portal = PORTALS.iter().any(|portal| their_path.starts_with(portal));
    if !is_in_portal && let Ok(theirs) = fs::metadata(their_path) {
        return fs::metadata(root)
            .is_ok_and(|ours| ours.dev() == theirs.dev() && ours.ino() == theirs.ino());
    }

    let Ok(settings) = fs::metadata(config.plugin_folder().join("data.json")) else {
        return false;
    };
    let ours = settings.ctime() as f64 * 1e3 + settings.ctime_nsec() as f64 / 1e6;
    status
        .settings_ctime
        .is_some_and(|theirs| (theirs - ours).abs() < TOLERANCE_MS)
}

#[cfg(not(unix))]
fn is_under_another_path(_: &Status, _: &Path, _: &Config) -> bool {
    false
}
