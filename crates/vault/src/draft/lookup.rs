//! Resolving the names that a caller gives to the paths that a plan may change.

use notes::path::{self, VaultPath};
use notes::{Result, bail};
use protocol::Version;

use super::Draft;
use crate::plan::{DiskId, FileFingerprint};
use crate::policy::{Writable, WriteTarget};
use crate::reading::{Literal, Named};

/// What a name to write to stands for.
pub(crate) enum WriteLookup {
    File(Writable),
    /// No file. A new note of that name would get this path, which the owner allows.
    Nothing(Literal),
}

impl Draft<'_> {
    /// Requires the next file that is named to be at `version`.
    pub fn expect_version(&mut self, version: Option<Version>) {
        self.expected_version = version;
    }

    pub(crate) fn expects_version(&self) -> bool {
        self.expected_version.is_some()
    }

    pub(crate) fn check_version(&mut self, file: &Writable) -> Result<()> {
        if let Some(expected) = self.expected_version.take()
            && expected != Version::of_file(self.overlay.read(file.path())?)
            && !(self.depends_on_waiting
                && expected == self.reader.parts.files.version(file.path())?)
        {
            bail!(
                Conflict,
                "{file} has changed since version {expected}; read it again"
            );
        }
        Ok(())
    }

    /// As [`Self::check_version`], for a write that would also replace what a waiting change wrote.
    pub(crate) fn check_version_to_overwrite(&mut self, file: &Writable) -> Result<()> {
        let expected = self.expected_version.clone();
        self.check_version(file)?;

        if let Some(expected) = expected
            && self.depends_on_waiting
            && expected != Version::of_file(self.overlay.read(file.path())?)
        {
            bail!(
                Conflict,
                "version {expected} of {file} is from before your change that waits, which overwriting would lose; \
                 make a partial edit, or withdraw that change with undo"
            );
        }
        Ok(())
    }

    /// The number that the caller's `line` of `file` has now. The caller has read the file as it is
    /// on disk, without the earlier steps of a transaction and without any change that waits.
    pub(crate) fn line_as_read(&mut self, file: &Writable, line: usize) -> Result<usize> {
        let text = self.text(file)?;
        let Some(now) = self.plan.line_after(file.path(), &text.raw(), line)? else {
            bail!(
                Conflict,
                "line {line} of {file}, as you read it, is not there after your earlier changes; name it by its text"
            );
        };
        self.name_line(file, Some(now));
        Ok(now)
    }

    /// Records the line that the caller named, so that the next edits of `file` can tell equal
    /// lines apart.
    pub(crate) fn name_line(&mut self, file: &Writable, line: Option<usize>) {
        self.plan.name_line(file.path(), line);
    }

    /// Identifies the file at `path`, so that a later file of that name is not mistaken for it.
    /// Empty for a folder.
    pub(super) fn fingerprint_of(&self, path: &VaultPath) -> Result<FileFingerprint> {
        if !self.overlay.has_file(path)? {
            return Ok(FileFingerprint::default());
        }

        let on_disk = self.overlay.origin(path);
        Ok(FileFingerprint {
            disk: on_disk.and_then(|origin| DiskId::at(&self.reader.parts.files, origin)),
            // A file that is too large to read can still be moved.
            version: self.overlay.read(path).ok().flatten().map(Version::of),
        })
    }

    /// The place at `wanted`. One that is off limits is refused whether or not it exists.
    pub(crate) fn target(&self, wanted: &VaultPath) -> Result<WriteTarget> {
        self.policy.writable(&self.overlay, wanted)
    }

    /// Looks up a name to write to.
    pub(crate) fn look_up(&mut self, name: &str) -> Result<WriteLookup> {
        let named = self.names().look_up(name)?;
        let target = match &named {
            Named::File(file) => self.target(file.path())?,
            Named::Nothing(missing) => self.target(&missing.path)?,
        };
        self.check_version(&target.path)?;

        Ok(match named {
            Named::File(_) => WriteLookup::File(target.path),
            Named::Nothing(missing) => WriteLookup::Nothing(missing),
        })
    }

    /// `wanted` in the spelling of the folders that exist, if nothing is there and its name is valid.
    pub(crate) fn place_for_new_name(&self, wanted: &VaultPath) -> Result<Writable> {
        let place = self.free_place(wanted)?;
        path::check_new_name(wanted.name())?;
        Ok(place)
    }

    /// As [`Self::place_for_new_name`], for a file that keeps the name it has.
    pub(crate) fn free_place(&self, wanted: &VaultPath) -> Result<Writable> {
        let WriteTarget {
            path: place,
            is_file,
        } = self.target(wanted)?;
        if is_file || self.is_folder_with_files(place.path()) {
            bail!(
                Exists,
                "{place} already exists; edit it, or choose another path"
            );
        }

        self.reader.parts.files.check_not_in_cloud(place.path())?;

        let missing_folders = place
            .path()
            .folders_above()
            .take_while(|above| !self.overlay.is_folder_on_disk(above));
        for folder in missing_folders {
            if self.overlay.has_file(&folder)? {
                bail!(
                    Exists,
                    "{folder} is a file, not a folder; choose another path"
                );
            }
            path::check_new_name(folder.name())?;
        }

        self.policy.writable_beside(&place, wanted)
    }

    fn is_folder_with_files(&self, path: &VaultPath) -> bool {
        self.overlay.is_folder_on_disk(path) && !self.overlay.files_in(path).is_empty()
    }
}
