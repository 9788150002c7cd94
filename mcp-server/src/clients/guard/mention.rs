//! Whether a command names a folder anywhere in its text, as a script inside it may.

use std::path::{Component, Path, PathBuf};

use notes::path::key;

use crate::clients::call::FileAccesses;

/// Whether an opaque command's text contains `folder`. False for any other command, whose paths are
/// all known.
pub(super) fn names(accesses: &FileAccesses, folder: &Path) -> bool {
    let Some(line) = accesses.line.as_ref().filter(|_| accesses.is_opaque) else {
        return false;
    };
    let line = plain(line);

    let mut spellings = vec![folder.to_owned()];
    if let Some(inside) = dirs::home_dir().and_then(|home| folder.strip_prefix(home).ok()) {
        spellings.extend(["~", "$HOME", "${HOME}"].map(|home| Path::new(home).join(inside)));
    }
    spellings.extend(
        accesses
            .folders
            .iter()
            .map(|from| relative_path(from, folder)),
    );

    let mut spellings = spellings.iter().map(|it| plain(&it.to_string_lossy()));
    spellings.any(|spelling| has_path(&line, &spelling))
}

/// `text` without the quotes and escapes that a shell allows in the middle of a path.
fn plain(text: &str) -> String {
    let backslash = if cfg!(windows) { "/" } else { "" };
    let text = text.replace("\\\\", "\\").replace('\\', backslash);
    key(&text.replace(['\'', '"'], ""))
}

/// The relative path that leads `from` one folder `to` another.
fn relative_path(from: &Path, to: &Path) -> PathBuf {
    let pairs = from.components().zip(to.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();

    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    up.chain(to.components().skip(shared)).collect()
}

/// Whether `path` stands in `line` whole, and not as a part of a longer name or path.
fn has_path(line: &str, path: &str) -> bool {
    let is_of_name = |character: char| character.is_alphanumeric() || "_-.".contains(character);

    !path.is_empty()
        && line.match_indices(path).any(|(at, _)| {
            let before = line[..at].trim_end_matches("./");
            let continues_a_path = !path.starts_with('/') && before.ends_with('/');
            let is_longer = line[at + path.len()..].starts_with(is_of_name);
            !before.ends_with(is_of_name) && !continues_a_path && !is_longer
        })
}
