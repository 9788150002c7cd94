//! The paths in the vault that a typed name can mean.

use notes::path;

use super::glob::Glob;
use super::key::Key;

/// What people put around a path, or what "Copy as path" does.
const QUOTES: [(&str, &str); 7] = [
    ("\"", "\""),
    ("'", "'"),
    ("`", "`"),
    ("“", "”"),
    ("‘", "’"),
    ("「", "」"),
    ("[[", "]]"),
];

/// One way to read a name: as exactly this path, and as a glob if it is one.
#[derive(Clone, Debug)]
pub struct Reading {
    /// From the vault's root, in the owner's letter case. The root itself is empty.
    pub path: String,
    pub key: Key,
    globs: Vec<Glob>,
}

impl Reading {
    /// Every reading of `typed`. Blank text has none.
    pub fn all_of(typed: &str, vault_folder: &str) -> Vec<Reading> {
        if typed.trim().is_empty() {
            return Vec::new();
        }

        let mut paths = vec![tidy(typed)];

        // A real name can have outer spaces or a backslash.
        if !typed.split('/').any(str::is_empty) {
            paths.push(typed.to_owned());
        }

        let bare = unquoted(typed);
        if !bare.is_empty() {
            paths.push(tidy(bare));
            paths.extend(inside_vault(bare, vault_folder));
        }

        paths.sort();
        paths.dedup();
        paths.into_iter().map(Reading::new).collect()
    }

    fn new(path: String) -> Reading {
        let key = Key::of(&path);
        let globs = Glob::all_in(key.as_str());
        Reading { path, key, globs }
    }

    pub fn covers(&self, file: &Key) -> bool {
        file.and_originals().any(|file| {
            file.is_within(&self.key) || file.is_note_named(&self.key) || self.covers_as_glob(file)
        })
    }

    fn covers_as_glob(&self, file: &Key) -> bool {
        if self.globs.is_empty() {
            return false;
        }

        let file = file.as_str();
        let mut names = path::ancestors(file).chain([path::without_md(file)]);
        names.any(|name| self.matches_as_glob(name))
    }

    pub fn matches_as_glob(&self, name: &str) -> bool {
        self.globs.iter().any(|glob| glob.matches(name))
    }
}

/// The names in `typed`, joined by single slashes.
pub fn tidy(typed: &str) -> String {
    names_in(typed).join("/")
}

fn names_in(typed: &str) -> Vec<&str> {
    let names = typed.trim().split(['/', '\\']);
    names.filter(|name| !matches!(*name, "" | ".")).collect()
}

fn unquoted(typed: &str) -> &str {
    let typed = typed.trim();
    let inside = |(open, close): &(&str, &str)| typed.strip_prefix(open)?.strip_suffix(close);

    QUOTES.iter().find_map(inside).unwrap_or(typed).trim()
}

/// What `typed` leads to in the vault, if it is a full path.
fn inside_vault(typed: &str, vault_folder: &str) -> Vec<String> {
    let root = names_in(vault_folder);
    let Some(vault_name) = root.last() else {
        return Vec::new();
    };
    if !is_full_path(typed) {
        return Vec::new();
    }

    let names = names_in(typed);
    if let Some((above, inside)) = names.split_at_checked(root.len())
        && Key::of(&above.join("/")) == Key::of(&root.join("/"))
    {
        return vec![inside.join("/")];
    }

    // A sandbox, WSL and each synced device see the vault elsewhere, under the same name.
    let mut found = Vec::new();
    for (at, name) in names.iter().enumerate().skip(1) {
        let inside = &names[at + 1..];
        if !inside.is_empty() && Key::of(name) == Key::of(vault_name) {
            found.push(inside.join("/"));
        }
    }
    found
}

fn is_full_path(typed: &str) -> bool {
    let has_drive = matches!(typed.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    has_drive || typed.starts_with(['/', '\\', '~'])
}
