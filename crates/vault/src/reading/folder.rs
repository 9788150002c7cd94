//! The part of the vault that a question is about.

use notes::Result;
use notes::path::{self, VaultPath};

/// A folder with all that is below it, in any case or normal form. The default is the whole vault.
#[derive(Clone, Default)]
pub struct Folder {
    /// In the form of [`path::key`].
    key: Option<String>,
}

impl Folder {
    /// Reads a tool's `folder` argument.
    pub fn parse(written: Option<&str>) -> Result<Folder> {
        let path = VaultPath::parse_folder(written.unwrap_or_default())?;
        Ok(Folder {
            key: path.map(|path| path::key(&path)),
        })
    }

    /// Whether this is the vault's root.
    pub fn is_whole_vault(&self) -> bool {
        self.key.is_none()
    }

    /// Whether it is the folder at `path`, or lies below it.
    pub fn is_within(&self, path: &str) -> bool {
        let is_below = |key: &String| path::is_within(key, &path::key(path));
        self.key.as_ref().is_some_and(is_below)
    }

    /// Whether `file` is in this folder, at any depth.
    pub fn holds(&self, file: &str) -> bool {
        self.key
            .as_ref()
            .is_none_or(|key| path::is_within(&path::key(path::parent(file)), key))
    }
}
