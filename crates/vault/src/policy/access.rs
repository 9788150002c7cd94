//! Proof that a path may be read or changed. Only the policy can create these types.

use std::fmt;
use std::ops::Deref;

use notes::path::{Kind, VaultPath};
use notes::{Error, Result};

use super::Policy;
use crate::refusal::Refusal;

/// A path that agents may see, spelled as the disk spells it.
///
/// Every function that gives out a file's content takes one, and it cannot be made from a path:
///
/// ```compile_fail,E0423
/// let path = notes::path::VaultPath::parse("Diary/Today.md").unwrap();
/// let forged = vault::Readable(path);
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Readable(VaultPath);

/// A path that agents may change. Every step of a plan takes one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Writable(Readable);

/// What a path comes to, once other spellings and symlinks are resolved.
pub(crate) struct Located {
    pub path: VaultPath,
    pub is_file: bool,
}

/// Whatever knows the real names of the vault's files.
pub(crate) trait Locate {
    fn locate(&self, wanted: &VaultPath) -> Result<Located>;
}

/// A path that may be changed, and whether a file is there.
pub(crate) struct WriteTarget {
    pub path: Writable,
    pub is_file: bool,
}

impl Policy {
    /// The file at `wanted`. One that is hidden, by that name or by its real one, is not there.
    pub(crate) fn readable(
        &self,
        files: &impl Locate,
        wanted: &VaultPath,
    ) -> Result<Option<Readable>> {
        if self.is_hidden(wanted) {
            return Ok(None);
        }

        let located = files.locate(wanted)?;
        if !located.is_file || self.is_hidden(&located.path) {
            return Ok(None);
        }
        Ok(Some(Readable(located.path)))
    }

    /// The place that `wanted` names. A refusal never says where a symlink leads.
    pub(crate) fn writable(&self, files: &impl Locate, wanted: &VaultPath) -> Result<WriteTarget> {
        if !self.is_writable(wanted) {
            return Err(off_limits(wanted));
        }

        let located = files.locate(wanted)?;
        if !self.is_writable(&located.path) {
            return Err(off_limits(wanted));
        }
        Ok(WriteTarget {
            path: Writable(Readable(located.path)),
            is_file: located.is_file,
        })
    }

    /// A place in the folder of `place`, with the name of `wanted` just as that is spelled.
    pub(crate) fn writable_beside(&self, place: &Writable, wanted: &VaultPath) -> Result<Writable> {
        let path = place.path().with_name_of(wanted);
        if !self.is_writable(&path) {
            return Err(off_limits(&path));
        }
        Ok(Writable(Readable(path)))
    }
}

/// The same refusal whether the path is protected or hidden, and whether or not it exists.
fn off_limits(path: &VaultPath) -> Error {
    Refusal::OffLimits(path.clone()).into()
}

impl Readable {
    /// Its path in the vault.
    pub fn path(&self) -> &VaultPath {
        &self.0
    }

    /// What the file is to Obsidian.
    pub fn kind(&self) -> Kind {
        self.0.kind()
    }
}

impl Deref for Writable {
    type Target = Readable;

    fn deref(&self) -> &Readable {
        &self.0
    }
}

impl fmt::Display for Readable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Writable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
