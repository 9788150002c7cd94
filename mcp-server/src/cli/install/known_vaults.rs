//! The vaults in Obsidian's own list.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

/// Where Flatpak and Snap keep Obsidian's settings, from the home folder.
const SANDBOXED_SETTINGS: [&str; 2] = [
    ".var/app/md.obsidian.Obsidian/config",
    "snap/obsidian/current/.config",
];

/// The folder of each vault. Empty if the list is missing or broken.
pub fn find() -> Vec<String> {
    let mut vaults = Vec::new();
    for folder in settings_folders() {
        let list = folder.join("obsidian/obsidian.json");
        vaults.extend(vaults_in(&list).unwrap_or_default());
    }
    vaults
}

fn settings_folders() -> Vec<PathBuf> {
    let mut folders = Vec::from_iter(dirs::config_dir());
    if let Some(home) = dirs::home_dir() {
        folders.extend(SANDBOXED_SETTINGS.map(|folder| home.join(folder)));
    }
    folders
}

fn vaults_in(list: &Path) -> Option<Vec<String>> {
    let json = fs::read(list).ok()?;
    let list: Value = serde_json::from_slice(&json).ok()?;

    let vaults = list["vaults"].as_object()?.values();
    let paths = vaults.filter_map(|vault| vault["path"].as_str());
    Some(paths.map(str::to_owned).collect())
}
