//! The settings of the Tasks plugin.

use notes::Result;
use query::tasks::Settings;

use super::Config;

const PLUGIN: &str = "obsidian-tasks-plugin";

impl Config {
    /// `None` if the plugin is not in use.
    pub fn tasks_plugin(&self) -> Result<Option<Settings>> {
        if !self.has_plugin(PLUGIN)? {
            return Ok(None);
        }
        Ok(Some(Settings::new(&self.plugin_settings(PLUGIN)?)))
    }
}
