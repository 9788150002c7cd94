//! One line of a list, or the value of one flag.

use notes::path;

use super::Move;
use super::key::Key;
use super::reading::{Reading, tidy};

/// What people put between several paths on one line.
const SEPARATORS: [char; 4] = [',', ';', '、', '，'];

/// All that one entry can mean. `Private, Daily` covers a folder of that name, and those two.
#[derive(Clone, Debug)]
pub struct Entry {
    whole: Part,
    /// Empty unless the entry has a separator.
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
struct Part {
    typed: String,
    readings: Vec<Reading>,
}

impl Entry {
    /// Reads an entry for the vault that is at `vault_folder`. Any text is an entry.
    pub fn read(written: &str, vault_folder: &str) -> Entry {
        let mut parts = Vec::new();
        for typed in split(written) {
            // A stray `/` or `.` between commas is not the whole vault.
            if !tidy(typed).is_empty() {
                parts.push(Part::read(typed.trim(), vault_folder));
            }
        }

        Entry {
            whole: Part::read(written, vault_folder),
            parts,
        }
    }

    /// Whether the file or folder is listed here, or lies in a folder that is.
    pub fn covers(&self, file: &Key) -> bool {
        self.readings().any(|reading| reading.covers(file))
    }

    /// Of several paths on one line, those that cover none of `files`.
    pub fn idle_parts(&self, files: &[Key]) -> Vec<String> {
        // If the whole entry names a file, its comma is part of that name.
        if self.parts.is_empty() || self.whole.covers_any(files) {
            return Vec::new();
        }

        let idle = self.parts.iter().filter(|part| !part.covers_any(files));
        idle.map(|part| part.typed.clone()).collect()
    }

    /// Every path that the entry can mean.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.readings().map(|reading| reading.path.as_str())
    }

    /// The shortest path that the entry can mean, which is the one to offer near names for.
    pub fn likely_path(&self) -> &str {
        let paths = self
            .whole
            .readings
            .iter()
            .map(|reading| reading.path.as_str());
        paths.min_by_key(|path| path.len()).unwrap_or_default()
    }

    pub(super) fn is_blank(&self) -> bool {
        self.whole.readings.is_empty()
    }

    pub(super) fn reaches_into(&self, folder: &Key) -> bool {
        let is_inside = |reading: &Reading| path::is_within(reading.key.as_str(), folder.as_str());
        self.readings().any(is_inside)
    }

    /// The paths to list so that nothing that this entry covers is uncovered by the move.
    pub(super) fn paths_after(&self, moved: &Move<'_>) -> Vec<String> {
        let from = Key::of(moved.from);
        let depth = moved.from.split('/').count();

        let mut paths = Vec::new();
        for reading in self.readings() {
            if reading.key.is_within(&from) {
                let below = reading.path.split('/').skip(depth);
                let names: Vec<&str> = [moved.to].into_iter().chain(below).collect();
                paths.push(names.join("/"));
            } else if names_otherwise(reading, moved, &from) {
                paths.push(moved.to.to_owned());
            }
        }

        paths.retain(|path| !self.covers(&Key::of(path)));
        paths
    }

    /// Whether the entry may still cover something else once what it named has moved.
    pub(super) fn outlives(&self, moved: &Move<'_>) -> bool {
        let from = Key::of(moved.from);
        let names_it =
            |reading: &Reading| reading.key.is_within(&from) || from.is_note_named(&reading.key);
        let covers_namesake = moved.namesakes.iter().any(|key| self.covers(key));

        covers_namesake || !self.parts.is_empty() || !self.readings().any(names_it)
    }

    fn readings(&self) -> impl Iterator<Item = &Reading> {
        let parts = [&self.whole].into_iter().chain(&self.parts);
        parts.flat_map(|part| &part.readings)
    }
}

impl Part {
    fn read(typed: &str, vault_folder: &str) -> Part {
        Part {
            typed: typed.to_owned(),
            readings: Reading::all_of(typed, vault_folder),
        }
    }

    fn covers_any(&self, files: &[Key]) -> bool {
        let is_covered = |file| self.readings.iter().any(|reading| reading.covers(file));
        files.iter().any(is_covered)
    }
}

/// A note is also named without its `.md`, and a folder by a glob. A file that a glob matched is
/// not followed, since its name is how the owner marks it.
fn names_otherwise(reading: &Reading, moved: &Move<'_>, from: &Key) -> bool {
    if moved.is_folder {
        reading.matches_as_glob(from.as_str())
    } else {
        from.is_note_named(&reading.key)
    }
}

/// The stretches between the separators, or none if there is no separator. Those in a glob's
/// braces or brackets do not count.
fn split(written: &str) -> Vec<&str> {
    let written = without_list_brackets(written);
    let mut depth = 0_usize;
    let is_separator = |c: char| {
        match c {
            '{' | '[' => depth += 1,
            '}' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && SEPARATORS.contains(&c)
    };

    let parts: Vec<&str> = written.split(is_separator).collect();
    if parts.len() == 1 { Vec::new() } else { parts }
}

/// What is inside, if all of `written` is a list in the manner of `[a, b]` or `{a; b}`.
fn without_list_brackets(written: &str) -> &str {
    let inside = written.trim().strip_prefix(['[', '{']);
    let inside = inside.and_then(|rest| rest.strip_suffix([']', '}']));
    let is_flat = |inside: &&str| !inside.contains(['[', ']', '{', '}']);
    inside.filter(is_flat).unwrap_or(written)
}
