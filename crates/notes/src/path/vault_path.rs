//! The type of a path that has been checked.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Kind, clean, nfc};
use crate::{Error, Result, bail};

/// The path of a file or folder in a vault: relative, in NFC, and never through a dot name.
///
/// Every way to make one checks that, so no function has to check a path again.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct VaultPath(Arc<str>);

impl VaultPath {
    /// Reads a path as people write it, refusing any that could leave the vault.
    pub fn parse(input: &str) -> Result<VaultPath> {
        Ok(VaultPath(clean(input)?.into()))
    }

    /// Reads a folder as people write it. The vault's root, however it is written, gives `None`.
    pub fn parse_folder(input: &str) -> Result<Option<VaultPath>> {
        match input.trim_matches(['/', '\\']) {
            "" | "." => Ok(None),
            folder => VaultPath::parse(folder).map(Some),
        }
    }

    /// Takes a path that the disk or Obsidian gave. There a backslash can be part of a name.
    pub fn from_listing(path: &str) -> Result<VaultPath> {
        if path.split('/').any(is_unreachable) {
            bail!(
                Invalid,
                "{path:?} is not the path of a visible file; give one such as Folder/Note.md"
            );
        }

        Ok(VaultPath(nfc(path).into()))
    }

    /// The path of a `name` that the disk lists in `folder`, or in the root. `None` if it is not visible.
    pub fn listed_in(folder: Option<&VaultPath>, name: &str) -> Option<VaultPath> {
        if is_unreachable(name) || name.contains('/') {
            return None;
        }

        let name = nfc(name);
        let path = match folder {
            Some(folder) => [folder, "/", &name].concat(),
            None => name,
        };
        Some(VaultPath(path.into()))
    }

    /// The path as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The path as text that is shared and not copied.
    pub fn shared(&self) -> Arc<str> {
        Arc::clone(&self.0)
    }

    /// What the file is to Obsidian.
    pub fn kind(&self) -> Kind {
        Kind::of(self)
    }

    /// The last part of the path.
    pub fn name(&self) -> &str {
        super::name(self)
    }

    /// The folder that holds it. `None` is the vault's root.
    pub fn parent(&self) -> Option<VaultPath> {
        let (parent, _) = self.rsplit_once('/')?;
        Some(VaultPath(parent.into()))
    }

    /// The folders above it, the nearest first.
    pub fn folders_above(&self) -> impl Iterator<Item = VaultPath> + use<> {
        std::iter::successors(self.parent(), VaultPath::parent)
    }

    /// This path's folder, with the name of `other`.
    pub fn with_name_of(&self, other: &VaultPath) -> VaultPath {
        VaultPath(super::join(super::parent(self), other.name()).into())
    }

    /// Where this path lies once the file or folder `from` has become `to`.
    pub fn after_move(&self, from: &VaultPath, to: &VaultPath) -> VaultPath {
        VaultPath(super::moved(self, from, to).into())
    }

    /// The path with `.md` added.
    pub fn with_md(&self) -> VaultPath {
        VaultPath(format!("{self}.md").into())
    }

    /// Adds `.md` unless the name ends in an extension that Obsidian opens.
    pub fn with_default_extension(&self) -> VaultPath {
        VaultPath(super::with_default_extension(self).into())
    }

    /// The path that a new file of this name gets: as [`Self::with_default_extension`], but a text
    /// file such as `data.csv` keeps its name too.
    pub fn as_new_file(&self) -> VaultPath {
        if super::is_text_file(self) {
            self.clone()
        } else {
            self.with_default_extension()
        }
    }

    /// Where this file goes if it is moved into `folder`, as a caller wrote that.
    pub fn moved_into(&self, folder: &str) -> Result<VaultPath> {
        Ok(VaultPath(super::moved_into(folder, self)?.into()))
    }

    /// Where the file `from` goes if it is moved to this path, which may leave the extension out.
    pub fn with_extension_of(&self, from: &VaultPath) -> Result<VaultPath> {
        Ok(VaultPath(super::with_extension_of(self, from)?.into()))
    }
}

fn is_unreachable(name: &str) -> bool {
    name.is_empty()
        || name.starts_with('.')
        || name.contains('\0')
        || (cfg!(windows) && name.contains([':', '\\']))
}

impl TryFrom<String> for VaultPath {
    type Error = Error;

    fn try_from(path: String) -> Result<VaultPath> {
        VaultPath::from_listing(&path)
    }
}

impl Deref for VaultPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for VaultPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for VaultPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for VaultPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
