//! The settings of the Folder notes plugin, which shows one note as its folder's own.

use notes::Result;
use notes::path::{self, VaultPath};

use super::{Config, text_setting};

const PLUGIN: &str = "folder-notes";
const FOLDER_NAME: &str = "{{folder_name}}";
const EXTENSIONS: [&str; 3] = ["md", "canvas", "base"];

pub(crate) struct FolderNotes {
    /// The note's name, with [`FOLDER_NAME`] for that of its folder.
    pattern: String,
    is_beside_folder: bool,
}

impl FolderNotes {
    /// `None` unless the plugin is in use, and keeps a note's name in step with its folder's.
    pub fn read(config: &Config) -> Result<Option<FolderNotes>> {
        if !config.has_plugin(PLUGIN)? {
            return Ok(None);
        }
        let settings = config.plugin_settings(PLUGIN)?;
        let pattern = text_setting(&settings, "folderNoteName").unwrap_or(FOLDER_NAME);

        Ok((settings["syncFolderName"] != false).then(|| FolderNotes {
            pattern: pattern.to_owned(),
            is_beside_folder: settings["storageLocation"] == "parentFolder",
        }))
    }

    /// The paths at which `folder` may have its note, one for each kind of file.
    pub fn notes_of(&self, folder: &VaultPath) -> impl Iterator<Item = Result<VaultPath>> {
        let place = if self.is_beside_folder {
            path::parent(folder)
        } else {
            folder
        };
        let stem = path::join(place, &self.pattern.replace(FOLDER_NAME, folder.name()));

        let with_extension =
            move |extension| VaultPath::from_listing(&format!("{stem}.{extension}"));
        EXTENSIONS.into_iter().map(with_extension)
    }
}
