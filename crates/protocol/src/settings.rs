//! The plugin's `data.json`, which the plugin writes and the server also obeys.

use notes::text::without_bom;
use notes::{Properties, Result, bail, error};
use serde::{Deserialize, Serialize};

pub use crate::list_edit::ListEdit;
pub use crate::path_list::{Entry, Key, Move, PathList};
use crate::switch::Switch;

/// Version 1 is the same without `reviewed`.
const FORMAT_VERSION: u32 = 2;

/// One of the owner's lists of paths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum List {
    /// What may be read but never changed.
    Protected,
    /// What no answer may show.
    Hidden,
    /// Where a change waits for the owner's approval. Only the server enforces this list.
    Reviewed,
}

impl List {
    /// Every list, in the order of the settings tab.
    pub const ALL: [List; 3] = [List::Protected, List::Hidden, List::Reviewed];

    /// Its name in `data.json`.
    pub fn name(self) -> &'static str {
        match self {
            List::Protected => "protected",
            List::Hidden => "hidden",
            List::Reviewed => "reviewed",
        }
    }
}

/// The contents of `data.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// What every request must carry. While it is empty, all are refused.
    pub token: String,
    version: u32,
    /// The port to try before the usual [`PORTS`](crate::PORTS).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<u16>,
    /// The app's language, which decides the names of days and months in daily notes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locale: Option<String>,
    /// The names of the [`Switch`]es that are off.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub disabled: Vec<String>,
    /// Files and folders that may be read but never changed: the entries of a [`PathList`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub protected: Vec<String>,
    /// Files and folders that no answer may show: the entries of a [`PathList`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<String>,
    /// Files and folders whose changes wait for the owner: the entries of a [`PathList`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reviewed: Vec<String>,
    /// Fields from another version, which saving must keep.
    #[serde(flatten)]
    unknown: Properties,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            token: String::new(),
            version: FORMAT_VERSION,
            port: None,
            locale: None,
            disabled: Vec::new(),
            protected: Vec::new(),
            hidden: Vec::new(),
            reviewed: Vec::new(),
            unknown: Properties::new(),
        }
    }
}

impl Settings {
    /// Reads the file's text, refusing any in which one of the owner's limits could be missed.
    pub fn parse(json: &str) -> Result<Settings> {
        let mut settings: Settings = serde_json::from_str(without_bom(json)).map_err(|cause| {
            error!(
                Forbidden,
                "My Bridge's data.json cannot be parsed ({cause}), so the owner's limits are \
                 unknown; repair or delete it"
            )
        })?;

        if settings.version > FORMAT_VERSION {
            bail!(
                Forbidden,
                "data.json is from a newer My Bridge and may hold limits that this one lacks; \
                 update it"
            );
        }

        settings.version = FORMAT_VERSION;
        Ok(settings)
    }

    /// The switches and the lists, without the token or anything else.
    pub fn only_limits(&self) -> Settings {
        Settings {
            disabled: self.disabled.clone(),
            protected: self.protected.clone(),
            hidden: self.hidden.clone(),
            reviewed: self.reviewed.clone(),
            ..Settings::default()
        }
    }

    /// The entries of a list, as the owner wrote them.
    pub fn entries(&self, list: List) -> &[String] {
        match list {
            List::Protected => &self.protected,
            List::Hidden => &self.hidden,
            List::Reviewed => &self.reviewed,
        }
    }

    /// Replaces the entries of a list.
    pub fn set_entries(&mut self, list: List, entries: Vec<String>) {
        match list {
            List::Protected => self.protected = entries,
            List::Hidden => self.hidden = entries,
            List::Reviewed => self.reviewed = entries,
        }
    }

    /// Updates the lists after a file or folder has moved.
    pub fn follow(&mut self, moved: &Move<'_>, vault_folder: &str) {
        for list in List::ALL {
            self.set_entries(list, moved.applied_to(self.entries(list), vault_folder));
        }
    }

    /// Whether the owner allows this kind of change.
    pub fn is_on(&self, switch: Switch) -> bool {
        let names_it = |name: &String| Switch::named(name) == Some(switch);
        !self.disabled.iter().any(names_it)
    }

    /// Refuses a kind of change that the owner has switched off.
    pub fn check_on(&self, switch: Switch) -> Result<()> {
        if !self.is_on(switch) {
            bail!(
                Forbidden,
                "/{switch} is switched off in My Bridge's settings; only the owner can switch it on"
            );
        }
        Ok(())
    }

    /// Allows this kind of change.
    pub fn switch_on(&mut self, switch: Switch) {
        self.disabled
            .retain(|name| Switch::named(name) != Some(switch));
    }

    /// Forbids this kind of change.
    pub fn switch_off(&mut self, switch: Switch) {
        // Drop any earlier mention, so that it is listed once.
        self.switch_on(switch);
        self.disabled.push(switch.name().to_owned());
    }
}

#[cfg(test)]
mod tests {
    use notes::Code;
    use serde_json::{Value, json};

    use super::*;

    fn parsed(file: &Value) -> Settings {
        Settings::parse(&file.to_string()).unwrap()
    }

    #[test]
    fn an_empty_object_limits_nothing_and_has_no_token() {
        let settings = parsed(&json!({}));

        for switch in Switch::ALL {
            assert!(settings.check_on(switch).is_ok(), "{switch}");
        }
        assert_eq!(json!(settings), json!({ "token": "", "version": 2 }));
    }

    #[test]
    fn saving_keeps_every_field_known_or_not() {
        let file = json!({
            "token": "secret",
            "version": 2,
            "port": 27209,
            "locale": "ja",
            "disabled": ["delete"],
            "protected": ["Templates"],
            "hidden": ["日記"],
            "later": { "kept": true },
        });
        let settings = parsed(&file);

        assert_eq!(settings.protected, ["Templates"]);
        assert_eq!(settings.hidden, ["日記"]);
        assert_eq!(json!(settings), file);
    }

    #[test]
    fn version_1_is_saved_as_version_2() {
        let settings = parsed(&json!({ "version": 1, "hidden": ["Diary"] }));
        assert_eq!(
            json!(settings),
            json!({ "token": "", "version": 2, "hidden": ["Diary"] })
        );
    }

    #[test]
    fn a_bom_is_skipped() {
        let settings = Settings::parse("\u{feff}{\"token\": \"secret\"}\r\n").unwrap();
        assert_eq!(settings.token, "secret");
    }

    #[test]
    fn a_file_whose_limits_are_unknown_is_refused() {
        for file in ["", "{", r#"{"hidden": "Private"}"#, r#"{"version": 3}"#] {
            let refusal = Settings::parse(file).unwrap_err();
            assert_eq!(refusal.code, Code::Forbidden, "{file}");
        }
    }

    #[test]
    fn a_switch_is_off_by_its_name_or_its_route() {
        let settings = parsed(&json!({ "disabled": ["delete", "/rename", "later"] }));

        for switch in Switch::ALL {
            let is_listed = matches!(switch, Switch::Delete | Switch::Rename);
            assert_eq!(settings.is_on(switch), !is_listed, "{switch}");
        }

        let refusal = settings.check_on(Switch::Rename).unwrap_err();
        assert_eq!(refusal.code, Code::Forbidden);
        assert!(refusal.message.starts_with("/rename is switched off"));
    }

    #[test]
    fn flipping_a_switch_leaves_the_other_entries() {
        let mut settings = parsed(&json!({ "disabled": ["/delete", "later"] }));

        settings.switch_off(Switch::Delete);
        assert_eq!(settings.disabled, ["later", "delete"]);

        settings.switch_on(Switch::Delete);
        assert_eq!(settings.disabled, ["later"]);
    }
}
