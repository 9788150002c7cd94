//! The settings that hold paths, tags and keys, and so go stale on a rename. Agents never change settings.

use std::collections::BTreeSet;

use notes::{path, tags};
use serde_json::Value;

use super::Config;

/// Obsidian's own files, each with the page of its settings that shows it.
const CORE_SETTINGS: [(&str, &str); 6] = [
    ("app.json", "Files and links"),
    ("daily-notes.json", "Daily notes"),
    ("templates.json", "Templates"),
    ("zk-prefixer.json", "Unique note creator"),
    ("note-composer.json", "Note composer"),
    ("graph.json", "Graph view"),
];
/// This plugin's settings are skipped: they would reveal hidden paths, and they follow a move by
/// themselves.
const OWN_PLUGIN: &str = "my-bridge";
/// A plugin that stores paths as JSON keys.
const ICONIZE: &str = "obsidian-icon-folder";
/// A longer string is a document or a cache, and cannot be a name.
const MAX_SETTING_BYTES: usize = 1000;

/// Every short text in the settings of Obsidian and of the enabled plugins.
pub struct NamedInSettings {
    settings_files: Vec<SettingsFile>,
}

struct SettingsFile {
    /// What the user knows it as.
    title: String,
    /// Each as a [`path::key`].
    texts: BTreeSet<String>,
}

/// A name that may stand in a setting.
#[derive(Clone, Copy)]
pub enum Name<'a> {
    /// A file, or a folder with all that is in it.
    Path(&'a str),
    /// Just that file.
    File(&'a str),
    /// A heading or block, by its note's path and what follows the `#`.
    Part(&'a str, &'a str),
    /// Without `#`.
    Tag(&'a str),
    /// A property's key.
    Property(&'a str),
}

impl NamedInSettings {
    /// A file that cannot be read names nothing.
    pub fn read(config: &Config) -> NamedInSettings {
        let json = |file: &str| config.json(file).unwrap_or_default();
        let mut settings_files = Vec::new();

        let mut bookmarks = SettingsFile::new("Bookmarks");
        bookmarks.add_bookmarks(&json("bookmarks.json"));
        settings_files.push(bookmarks);

        for (file, page) in CORE_SETTINGS {
            settings_files.push(SettingsFile::with_values(page, &json(file)));
        }
        for id in config
            .plugins_in_use()
            .iter()
            .filter(|id| *id != OWN_PLUGIN)
        {
            let settings = json(&format!("plugins/{id}/data.json"));
            let manifest = json(&format!("plugins/{id}/manifest.json"));

            let mut settings_file =
                SettingsFile::with_values(manifest["name"].as_str().unwrap_or(id), &settings);
            if let Some(by_path) = settings.as_object().filter(|_| id == ICONIZE) {
                by_path.keys().for_each(|path| settings_file.add(path));
            }
            settings_files.push(settings_file);
        }
        NamedInSettings { settings_files }
    }

    /// The titles of the settings that hold `name`.
    pub fn holders_of(&self, name: Name<'_>) -> Vec<&str> {
        let settings_files = self
            .settings_files
            .iter()
            .filter(|settings_file| settings_file.has(name));
        settings_files
            .map(|settings_file| settings_file.title.as_str())
            .collect()
    }
}

impl SettingsFile {
    fn new(title: &str) -> SettingsFile {
        SettingsFile {
            title: title.to_owned(),
            texts: BTreeSet::new(),
        }
    }

    fn with_values(title: &str, settings: &Value) -> SettingsFile {
        let mut settings_file = SettingsFile::new(title);
        settings_file.add_values(settings);
        settings_file
    }

    fn add(&mut self, text: &str) {
        if text.len() <= MAX_SETTING_BYTES {
            self.texts.insert(path::key(text.trim().trim_matches('/')));
        }
    }

    fn add_values(&mut self, value: &Value) {
        match value {
            Value::String(text) => self.add(text),
            Value::Array(items) => items.iter().for_each(|item| self.add_values(item)),
            Value::Object(fields) => fields.values().for_each(|item| self.add_values(item)),
            _ => {}
        }
    }

    /// A bookmark's `type` and `title` name nothing. Groups hold more bookmarks.
    fn add_bookmarks(&mut self, group: &Value) {
        for item in group["items"].as_array().into_iter().flatten() {
            let field = |name: &str| item[name].as_str().unwrap_or_default();

            self.add(field("query"));
            self.add(field("path"));
            self.add(&format!("{}{}", field("path"), field("subpath")));
            self.add_bookmarks(item);
        }
    }

    fn has(&self, name: Name<'_>) -> bool {
        let has = |text: &str| self.texts.contains(&path::key(text));
        let mut texts = self.texts.iter();

        match name {
            Name::File(file) => has(file),
            Name::Part(note, part) => has(&format!("{note}#{part}")),
            Name::Path(place) => {
                let inside = path::key(&format!("{place}/"));
                let first_inside = self.texts.range(inside.clone()..).next();
                has(place)
                    || has(path::without_md(place))
                    || first_inside.is_some_and(|it| it.starts_with(&inside))
            }
            Name::Tag(tag) => {
                texts.any(|text| tags_in(text).any(|found| tags::matches(found, tag)))
            }
            Name::Property(key) => {
                let searches = [']', ':'].map(|end| path::key(&format!("[{key}{end}")));
                has(key) || texts.any(|text| searches.iter().any(|search| text.contains(search)))
            }
        }
    }
}

/// Each `#tag`, and each `tag:name` of a search.
fn tags_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "(),\"'".contains(c));
    words.filter_map(|word| {
        let word = word.trim_start_matches('-');
        word.strip_prefix("tag:").or(word.strip_prefix('#'))
    })
}
