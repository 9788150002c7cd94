//! What Excalidraw runs as JavaScript: its start-up script, the files in its script folder, and a
//! property of a drawing.

use notes::Result;
use notes::parse::Frontmatter;
use protocol::settings::Key;
use serde_json::Value;

use crate::config::{Config, text_setting};

const PLUGIN: &str = "obsidian-excalidraw-plugin";
const USUAL_SCRIPT_FOLDER: &str = "Excalidraw/Scripts";
const ONLOAD_PROPERTY: &str = "excalidraw-onload-script";

pub(super) struct Excalidraw {
    /// What the paths of its scripts start with. The plugin too compares only that.
    script_paths: Vec<String>,
}

impl Excalidraw {
    /// `None` if the plugin cannot be there.
    pub fn of(config: &Config) -> Result<Option<Excalidraw>> {
        if !config.may_have_plugin(PLUGIN)? {
            return Ok(None);
        }

        let settings = config.plugin_settings(PLUGIN)?;
        let folder = text_setting(&settings, "scriptFolderPath").unwrap_or(USUAL_SCRIPT_FOLDER);
        let startup = text_setting(&settings, "startupScriptPath");

        let mut script_paths = vec![folder.to_owned()];
        if let Some(startup) = startup {
            let stem = startup.trim_end_matches(".md").trim_end_matches(".js");
            script_paths.extend([format!("{stem}.md"), format!("{stem}.js")]);
        }
        Ok(Some(Excalidraw {
            script_paths: script_paths.iter().map(|path| key(path)).collect(),
        }))
    }

    /// Whether all of the file at `path` is code.
    pub fn is_script(&self, path: &str) -> bool {
        let path = key(path);
        let mut starts = self.script_paths.iter();
        starts.any(|start| !start.is_empty() && path.starts_with(start))
    }

    /// The code in a note's properties.
    pub fn scripts_in(text: &str, front: &Frontmatter) -> Vec<String> {
        let mut scripts = Vec::new();
        add_scripts(&Value::Object(front.properties()), &mut scripts);

        // Obsidian may read YAML that we cannot.
        if front.error.is_some()
            && let Some(yaml) = front.yaml.clone().map(|span| &text[span])
            && yaml.to_lowercase().contains("onload")
        {
            scripts.push(yaml.to_owned());
        }
        scripts
    }
}

/// At any depth, since YAML can merge a nested map into the top one.
fn add_scripts(value: &Value, scripts: &mut Vec<String>) {
    for (name, inner) in value.as_object().into_iter().flatten() {
        if name.trim().eq_ignore_ascii_case(ONLOAD_PROPERTY) && !inner.is_null() {
            scripts.push(format!("{ONLOAD_PROPERTY}: {inner}"));
        }
        add_scripts(inner, scripts);
    }
    for item in value.as_array().into_iter().flatten() {
        add_scripts(item, scripts);
    }
}

fn key(path: &str) -> String {
    let path = path.replace('\\', "/");
    Key::of(path.trim_matches('/')).as_str().to_owned()
}
