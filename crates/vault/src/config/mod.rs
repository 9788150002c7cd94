//! The settings files in the vault's config folder.

pub(crate) mod calendar;
mod excluded;
pub(crate) mod folder_notes;
mod location;
pub(crate) mod named;
mod tasks;
mod templates;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use excluded::Excluded;
use notes::edit::property_type::PropertyType;
use notes::queries::Syntax;
use notes::text::without_bom;
use notes::{Result, bail, error, path};
use protocol::settings::Settings;
use serde::Deserialize;
use serde_json::Value;

use crate::files::io_error;

/// Obsidian empties a file for about this long as it saves.
const SAVING_TIME: Duration = Duration::from_millis(50);

/// Obsidian's own folder in a vault. Its files are read afresh each time, and never written.
pub struct Config {
    folder: PathBuf,
}

impl Config {
    pub(crate) fn new(root: &Path, name: Option<&str>) -> Result<Config> {
        let Some(name) = name else {
            return Ok(Config {
                folder: location::find(root)?,
            });
        };
        if !name.starts_with('.') || name.contains(['/', '\\']) {
            bail!(
                Invalid,
                "--config-dir must be the name of a dot folder in the vault, such as .obsidian"
            );
        }
        Ok(Config {
            folder: root.join(name),
        })
    }

    /// Where it is on disk.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where My Bridge's plugin is installed.
    pub fn plugin_folder(&self) -> PathBuf {
        self.folder.join("plugins").join("my-bridge")
    }

    fn text(&self, name: &str) -> Result<Option<String>> {
        match fs::read_to_string(self.folder.join(name)) {
            Ok(text) => Ok(Some(text)),
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            Err(cause) => Err(io_error(name, &cause)),
        }
    }

    /// A JSON file in the folder, or `null` if it is missing or empty.
    pub fn json(&self, name: &str) -> Result<Value> {
        let text = self.text(name)?.unwrap_or_default();
        let json = without_bom(&text).trim();
        if json.is_empty() {
            return Ok(Value::Null);
        }

        serde_json::from_str(json).map_err(|cause| {
            error!(
                Invalid,
                "the settings file {name} is not valid JSON ({cause}); repair it"
            )
        })
    }

    /// The plugin's settings, or its defaults if it has saved none.
    pub fn settings(&self) -> Result<Settings> {
        Ok(self.saved_settings()?.unwrap_or_default())
    }

    /// A broken file is an error, since guessing could widen access.
    pub(crate) fn saved_settings(&self) -> Result<Option<Settings>> {
        self.read_settings().or_else(|_| {
            std::thread::sleep(SAVING_TIME);
            self.read_settings()
        })
    }

    fn read_settings(&self) -> Result<Option<Settings>> {
        let json = self.text("plugins/my-bridge/data.json")?;
        json.as_deref().map(Settings::parse).transpose()
    }

    /// A community plugin's own settings, or `null`.
    pub fn plugin_settings(&self, id: &str) -> Result<Value> {
        self.json(&format!("plugins/{id}/data.json"))
    }

    /// The ids of the community plugins that are enabled. A synced copy of a vault may lack the list.
    pub fn enabled_plugins(&self) -> Result<Option<Vec<String>>> {
        Ok(serde_json::from_value(self.json("community-plugins.json")?).ok())
    }

    /// Whether a community plugin is enabled or, where there is no list of those, has left its folder.
    pub(crate) fn has_plugin(&self, id: &str) -> Result<bool> {
        Ok(match self.enabled_plugins()? {
            Some(enabled) => enabled.iter().any(|enabled| enabled == id),
            None => self.folder.join("plugins").join(id).is_dir(),
        })
    }

    /// The ids for which [`Self::has_plugin`] is true.
    pub(crate) fn plugins_in_use(&self) -> Vec<String> {
        let folders = fs::read_dir(self.folder.join("plugins"))
            .into_iter()
            .flatten()
            .flatten();
        let mut ids: Vec<String> = folders
            .filter_map(|it| it.file_name().into_string().ok())
            .collect();

        if let Ok(Some(enabled)) = self.enabled_plugins() {
            ids.retain(|id| enabled.contains(id));
        }
        ids.sort_unstable();
        ids
    }

    /// Which code is a query. Dataview, too, takes its defaults where its settings cannot be read.
    pub fn query_syntax(&self) -> Syntax {
        let settings = self.plugin_settings("dataview").unwrap_or_default();
        Syntax::deserialize(settings).unwrap_or_default()
    }

    /// Kanban's settings for all boards, or `null`.
    pub fn kanban_settings(&self) -> Value {
        self.plugin_settings("obsidian-kanban").unwrap_or_default()
    }

    /// Whether nothing says that a community plugin is off.
    pub fn may_have_plugin(&self, id: &str) -> Result<bool> {
        Ok(self.enabled_plugins()?.is_none() || self.has_plugin(id)?)
    }

    /// The type that the vault declares for a property.
    pub(crate) fn property_type(&self, key: &str) -> Result<Option<PropertyType>> {
        let json = self.json("types.json")?;
        let mut declared = json["types"].as_object().into_iter().flatten();

        let found = declared.find(|(name, _)| path::key(name) == path::key(key));
        let Some((_, Value::String(kind))) = found else {
            return Ok(None);
        };
        Ok(PropertyType::deserialize(Value::from(path::key(kind.trim()))).ok())
    }

    /// What the "Excluded files" setting leaves out.
    pub fn excluded(&self) -> Result<Excluded> {
        let json = self.json("app.json")?;
        let filters = json["userIgnoreFilters"].as_array().into_iter().flatten();
        Excluded::new(filters.filter_map(Value::as_str))
    }
}

/// A text field of some settings, unless it is missing or blank.
pub fn text_setting<'a>(settings: &'a Value, name: &str) -> Option<&'a str> {
    settings[name]
        .as_str()
        .map(str::trim)
        .filter(|value| !value.is_empty())
}
