//! From the names that callers use to the files they mean.

use notes::alias::Alias;
use notes::links::Link;
use notes::path::{self, Kind, VaultPath};
use notes::text::{listing, nearest};
use notes::{Code, Error, Result, bail, error};

use super::obsidian::Obsidian;
use super::overlay::Overlay;
use super::periodic::Periodic;
use super::reader::Reader;
use super::templates::template_folder;
use crate::policy::Readable;

const MAX_NEAR_NAMES: usize = 5;

/// Looks names up among the visible files, as a plan leaves them.
pub(crate) struct Names<'a> {
    pub reader: &'a Reader<'a>,
    pub overlay: &'a Overlay<'a>,
}

/// The path that a name spells, whether or not a file is there.
pub(crate) struct Literal {
    pub path: VaultPath,
    /// Set if the name was one such as `daily:today`.
    pub periodic: Option<Periodic>,
}

/// What a name stands for.
pub(crate) enum Named {
    File(Readable),
    /// No file. A new note of that name would get this path.
    Nothing(Literal),
}

impl Reader<'_> {
    /// The file that a caller means by `name`: a path, a note's name or alias, or `daily:today`.
    pub fn find(&self, name: &str) -> Result<Readable> {
        let overlay = Overlay::new(self.parts);
        Names {
            reader: self,
            overlay: &overlay,
        }
        .find_to_read(name)
    }

    /// The path of the file that `name` means, or else the path that it spells.
    pub fn path_of(&self, name: &str) -> Result<VaultPath> {
        match self.find_part(name) {
            Ok((file, _)) => Ok(file.path().clone()),
            Err(cause) if cause.code == Code::NotFound => {
                Ok(Literal::parse(self, name)?.path.with_default_extension())
            }
            Err(cause) => Err(cause),
        }
    }
}

impl Literal {
    /// Works out `daily:` and the like, and looks for no file.
    pub fn parse(reader: &Reader<'_>, name: &str) -> Result<Literal> {
        if name.trim() == "active:" {
            return Ok(Literal {
                path: active_path(reader)?,
                periodic: None,
            });
        }
        if let Some(periodic) = Periodic::parse(reader, name.trim())? {
            return Ok(Literal {
                path: periodic.path.clone(),
                periodic: Some(periodic),
            });
        }

        let path = match Link::parse_whole(name.trim().trim_start_matches('!')) {
            Some(link) if name.contains("[[") => VaultPath::parse(&link.path)?,
            _ => VaultPath::parse(name)?,
        };
        Ok(Literal {
            path,
            periodic: None,
        })
    }
}

/// The path of today's daily note, which shows where such notes go and how they are named.
pub fn todays_note(reader: &Reader<'_>) -> Option<String> {
    Some(Literal::parse(reader, "daily:today").ok()?.path.to_string())
}

fn active_path(reader: &Reader<'_>) -> Result<VaultPath> {
    match Obsidian::connect(reader)?.active()?.path {
        Some(path) => VaultPath::from_listing(&path),
        None => bail!(NotFound, "no note is active in Obsidian; give a path"),
    }
}

impl Names<'_> {
    /// Tries `name` as a path, and then as the name of a file in any folder.
    pub fn look_up(&self, name: &str) -> Result<Named> {
        let Literal {
            path: written,
            periodic,
        } = Literal::parse(self.reader, name)?;
        for candidate in [&written, &written.with_md()] {
            if let Some(file) = self.file_at(candidate)? {
                return Ok(Named::File(file));
            }
        }

        let is_bare_name = !written.contains('/') && written.with_default_extension() != written;
        if periodic.is_none()
            && (is_bare_name || name.contains("[["))
            && let Some(file) = only(name, self.namesakes(&written)?)?
        {
            return Ok(Named::File(file));
        }
        Ok(Named::Nothing(Literal {
            path: written.as_new_file(),
            periodic,
        }))
    }

    /// As [`Self::look_up`], and then as an alias.
    pub fn find_to_read(&self, name: &str) -> Result<Readable> {
        let missing = match self.look_up(name)? {
            Named::File(file) => return Ok(file),
            Named::Nothing(missing) => missing.path,
        };

        // Notes embed a base or a picture by its bare file name, and agents copy that.
        if !name.contains(['/', '\\', '[']) && missing.kind() != Kind::Note {
            return self.find_to_read(&format!("[[{name}]]"));
        }

        let alias = name.trim().trim_start_matches("[[").trim_end_matches("]]");
        only(name, self.with_alias(alias)?)?.ok_or_else(|| self.not_found(&missing))
    }

    /// A template is looked for in the Templates plugin's folder first.
    pub fn find_template(&self, name: &str) -> Result<Readable> {
        if let Some(folder) = template_folder(self.reader)?
            && let Ok(Named::File(template)) = self.look_up(&format!("{folder}/{name}"))
        {
            return Ok(template);
        }

        self.find_to_read(name).map_err(|cause| Error {
            message: format!("as for the template, {}", cause.message),
            ..cause
        })
    }

    /// The error for a file that is not there, with the names that may have been meant.
    pub fn not_found(&self, missing: &VaultPath) -> Error {
        let near = self.near_names(missing);

        error!(
            NotFound,
            "there is no {missing} (near names: {}); check the path, or use search_notes",
            listing(near)
        )
    }

    /// The files that a caller who wrote `path` may have meant, the closest first.
    pub fn near_names(&self, path: &VaultPath) -> Vec<&str> {
        let paths = self
            .reader
            .snapshot()
            .files()
            .iter()
            .map(|entry| entry.path.as_str());
        nearest(
            path::stem(path),
            paths,
            |path| path::stem(path),
            MAX_NEAR_NAMES,
        )
    }

    fn file_at(&self, path: &VaultPath) -> Result<Option<Readable>> {
        let file = self.reader.policy.readable(self.overlay, path)?;
        if file.is_none() && !self.reader.policy.is_hidden(path) {
            self.reader.parts.files.check_not_in_cloud(path)?;
        }
        Ok(file)
    }

    /// Those of the index's `paths` that are still there.
    fn files_at(&self, paths: Vec<&str>) -> Result<Vec<Readable>> {
        let mut files = Vec::new();
        for path in paths {
            files.extend(self.file_at(&VaultPath::from_listing(path)?)?);
        }
        Ok(files)
    }

    /// The files whose path ends with `name`.
    fn namesakes(&self, name: &VaultPath) -> Result<Vec<Readable>> {
        // Not the reader's snapshot, which may be older than a write's lock.
        let snapshot = self
            .reader
            .parts
            .index
            .snapshot()
            .visible(&self.reader.policy);
        self.files_at(self.overlay.resolver_over(&snapshot).namesakes(name))
    }

    fn with_alias(&self, alias: &str) -> Result<Vec<Readable>> {
        self.files_at(self.reader.snapshot().with_alias(&Alias::new(alias)))
    }
}

fn only(name: &str, mut candidates: Vec<Readable>) -> Result<Option<Readable>> {
    if candidates.len() > 1 {
        candidates.sort_unstable_by(|a, b| a.path().cmp(b.path()));
        bail!(
            Ambiguous,
            "{name:?} could be {}; give the full path",
            listing(candidates)
        );
    }
    Ok(candidates.pop())
}
