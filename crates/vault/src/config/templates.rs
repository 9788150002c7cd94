//! Where the vault keeps its templates.

use notes::{Result, path};

use super::{Config, text_setting};

/// The settings that name a folder of templates, by file and field.
const SETTINGS: [(&str, &str); 2] = [
    ("templates.json", "folder"),
    ("plugins/templater-obsidian/data.json", "templates_folder"),
];

impl Config {
    /// The folders of Templates and Templater, each as a [`path::key`]. The vault's root is none.
    pub(crate) fn template_folders(&self) -> Result<Vec<String>> {
        let mut folders = Vec::new();
        for (file, field) in SETTINGS {
            let settings = self.json(file)?;
            let written = text_setting(&settings, field)
                .unwrap_or_default()
                .replace('\\', "/");

            let folder = written.trim_start_matches("./").trim_matches('/');
            if !folder.is_empty() {
                folders.push(path::key(folder));
            }
        }
        Ok(folders)
    }
}
