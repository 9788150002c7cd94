//! The variables of templates, as the vault's settings define them.

use jiff::ZonedDateTime;
use notes::Result;
use notes::path::{self, VaultPath};
use notes::text::without_bom;
use query::template::Variables;
use query::templater::Templater;

use super::periodic::{DAY_FORMAT, Periodic, calendar_locale};
use super::reader::Reader;
use crate::config::text_setting;

const SETTINGS: &str = "templates.json";

/// The text that the note at `path` gets from `template`.
pub(crate) fn fill_template(
    reader: &Reader<'_>,
    template: &str,
    path: &VaultPath,
    periodic: Option<&Periodic>,
) -> Result<String> {
    let settings = reader.parts.config.json(SETTINGS)?;
    let now = ZonedDateTime::now();
    let own_format = periodic.map(|periodic| periodic.format.as_str());

    let variables = Variables {
        title: path::stem(path),
        date: periodic.map_or(&now, |periodic| &periodic.date),
        date_format: own_format
            .or(text_setting(&settings, "dateFormat"))
            .unwrap_or(DAY_FORMAT),
        time_format: text_setting(&settings, "timeFormat").unwrap_or("HH:mm"),
        locale: &calendar_locale(reader),
    };
    variables.fill(without_bom(template))
}

/// `text` after those commands of Templater that need neither Obsidian nor JavaScript.
pub(crate) fn fill_commands(reader: &Reader<'_>, text: &str, path: &VaultPath) -> String {
    let templater = Templater {
        title: path::stem(path),
        now: &ZonedDateTime::now(),
        locale: &calendar_locale(reader),
    };
    templater.fill(text)
}

/// The folder of the Templates plugin.
pub(super) fn template_folder(reader: &Reader<'_>) -> Result<Option<VaultPath>> {
    let settings = reader.parts.config.json(SETTINGS)?;
    VaultPath::parse_folder(text_setting(&settings, "folder").unwrap_or_default())
}
