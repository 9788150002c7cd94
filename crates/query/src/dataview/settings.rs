//! The plugin's settings that change a query's answer.

use serde::Deserialize;

/// Deserialises from the `data.json` of the Dataview plugin. The default is the plugin's.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub(super) render_null_as: String,
    pub(super) default_date_format: String,
    pub(super) default_date_time_format: String,
    pub(super) table_id_column_name: String,
    pub(super) allow_html: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            render_null_as: "\\-".to_owned(),
            default_date_format: "MMMM dd, yyyy".to_owned(),
            default_date_time_format: "h:mm a - MMMM dd, yyyy".to_owned(),
            table_id_column_name: "File".to_owned(),
            allow_html: true,
        }
    }
}
