//! Templater's internals. Its own ways to make a note hide a template's error, so the steps that
//! they take are taken here one by one.

use js_sys::{Array, Function};
use notes::{Result, error};
use wasm_bindgen::prelude::*;

use super::private::{call, call_async, local_storage, member, plugin_api};
use super::{App, TFile};
use crate::js::{self, failed, field, settled};

const ID: &str = "templater-obsidian";
const LOCAL_SETTINGS: &str = "templater-local-settings";
const TRIGGER_SETTING: &str = "trigger_on_file_creation";
/// `RunMode.CreateNewFromTemplate`, which a template sees as `tp.config.run_mode`.
const NEW_NOTE_MODE: u8 = 0;

/// The enabled Templater plugin.
pub struct Templater(JsValue);

impl Templater {
    /// Fails unless the plugin is enabled.
    pub fn find(app: &App) -> Result<Templater> {
        plugin_api(app, ID, "templater").map(Templater)
    }

    /// Whether it runs the commands in every new note. From 2.21 on, each device has that setting.
    pub fn has_trigger(&self, app: &App) -> bool {
        let is_on_in = |settings: JsValue| field(&settings, TRIGGER_SETTING).is_truthy();

        let in_data_json = plugin_api(app, ID, "settings").is_ok_and(is_on_in);
        // If the setting cannot be read, assume that it is on.
        let on_this_device = local_storage(app, LOCAL_SETTINGS).map_or(true, is_on_in);
        in_data_json || on_this_device
    }

    /// Makes Templater's trigger skip `path` until [`Self::end_task`].
    pub fn begin_task(&self, path: &str) -> Result<()> {
        call(&self.0, "start_templater_task", &[&path.into()])?;
        Ok(())
    }

    /// Also runs what templates have left for `tp.hooks.on_all_templates_executed`.
    pub async fn end_task(&self, path: &str) -> Result<()> {
        call_async(&self.0, "end_templater_task", &[&path.into()]).await?;
        Ok(())
    }

    /// What `text` comes to as the template of `note`. It may wait for the user.
    pub async fn render(&self, template: &TFile, text: &str, note: &TFile) -> Result<String> {
        let mode = NEW_NOTE_MODE.into();
        let config = call(&self.0, "create_running_config", &[template, note, &mode])?;

        let parse: Function = member(&self.0, "parse_template")?.unchecked_into();
        let running = parse.apply(&self.0, &Array::of2(&config, &text.into()));

        match settled(running.map(JsValue::unchecked_into)).await {
            Ok(output) => js::typed(output),
            Err(thrown) => Err(error!(
                Invalid,
                "the template {} failed ({}); repair it, or make the note without it",
                template.path(),
                js::message(&thrown)
            )),
        }
    }

    /// Tells the plugins that listen for Templater's new notes.
    pub fn announce(&self, app: &App, note: &TFile, content: &str) -> Result<()> {
        let data = js::object(&[("file", note), ("content", &content.into())]);
        let event = "templater:new-note-from-template";
        app.workspace().trigger(event, &data).map_err(failed)
    }
}
