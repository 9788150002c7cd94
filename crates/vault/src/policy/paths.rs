//! The files and folders that a limit names.

use std::path::Path;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use notes::{Error, Result, bail, error, path};
use protocol::settings::{Entry, PathList};

/// The entries of one list, from the flags and from the plugin's settings.
pub(crate) struct Paths {
    entries: PathList,
    /// A flag may also use what only `globset` reads, such as `[[:digit:]]`.
    flag_globs: GlobSet,
}

impl Paths {
    /// An invalid flag stops the server. An invalid entry in the settings never does.
    pub fn new(flags: &[String], listed: &[String], root: &Path) -> Result<Paths> {
        let mut flag_globs = GlobSetBuilder::new();
        for flag in flags {
            let meant = PathList::normalize(read_entry(flag, root).likely_path());
            if meant
                .split('/')
                .any(|name| name == ".." || name.ends_with(':'))
            {
                bail!(
                    Invalid,
                    "{flag:?} would match nothing; give a path inside the vault"
                );
            }

            if flag.contains(['*', '?', '[', '{']) {
                let glob = GlobBuilder::new(&PathList::normalize(flag))
                    .literal_separator(true)
                    .build();
                flag_globs.add(glob.map_err(bad_glob)?);
            }
        }

        let written = flags.iter().chain(listed);
        Ok(Paths {
            entries: written.map(|entry| read_entry(entry, root)).collect(),
            flag_globs: flag_globs.build().map_err(bad_glob)?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn covers(&self, path: &str) -> bool {
        self.entries.covers(path) || self.flag_glob_covers(path)
    }

    fn flag_glob_covers(&self, path: &str) -> bool {
        if self.flag_globs.is_empty() {
            return false;
        }

        let key = path::key(path);
        let mut names = path::ancestors(&key).chain([path::without_md(&key)]);
        names.any(|name| self.flag_globs.is_match(name))
    }

    /// Whether a named path lies inside `folder`, even one that holds no file.
    pub fn reaches_into(&self, folder: &str) -> bool {
        self.entries.reaches_into(folder)
    }
}

/// A full path may reach the vault through a symlink, as Obsidian itself may.
pub(super) fn read_entry(written: &str, root: &Path) -> Entry {
    let typed = Path::new(written.trim().trim_matches(['"', '\'']));
    let is_root = |folder: &&Path| {
        folder.is_absolute() && dunce::canonicalize(folder).is_ok_and(|real| real == root)
    };

    let root_as_typed = typed.ancestors().filter(is_root).last().unwrap_or(root);
    Entry::read(written, &root_as_typed.to_string_lossy())
}

pub(super) fn bad_glob(cause: globset::Error) -> Error {
    error!(Invalid, "{cause}; correct that glob")
}
