//! The names under which sync tools keep the losing side of a conflict.
//!
//! Such a copy has the text of its original, so a limit on the original covers it too. All names
//! here are in lower case.

use notes::path;

/// What a remark in brackets says, as in `Keys (Ann's conflicted copy 2031-02-03).md`. Dropbox,
/// Obsidian Sync, Nextcloud, Seafile, pCloud and Google Drive write one, some in the user's language.
const CONFLICT_WORDS: [&str; 7] = [
    "conflict", "conflit", "konflikt", "競合", "冲突", "衝突", "충돌",
];

/// What the added part starts with, for Syncthing, ownCloud, Resilio and OneDrive. OneDrive adds the
/// computer's name, so only the names that a system gives by itself can be known.
const MARKS: [&str; 7] = [
    ".sync-conflict-",
    "_conflict-",
    ".conflict",
    "-desktop-",
    "-laptop-",
    "-macbook",
    "-imac",
];

/// The path that `copy` is a conflict copy of, or lies in a conflict copy of.
pub fn original_of(copy: &str) -> Option<String> {
    let mut original: Option<String> = None;
    let mut start = 0;

    for name in copy.split('/') {
        let is_last = start + name.len() == copy.len();
        match (original_name(name, is_last), &mut original) {
            (Some(plain), None) => original = Some(format!("{}{plain}", &copy[..start])),
            (plain, Some(so_far)) => *so_far = path::join(so_far, plain.as_deref().unwrap_or(name)),
            (None, None) => {}
        }
        start += name.len() + 1;
    }
    original
}

fn original_name(name: &str, is_last: bool) -> Option<String> {
    let is_extension = |(_, end): &(&str, &str)| end.chars().all(|c| c.is_ascii_alphanumeric());
    let split = name
        .rsplit_once('.')
        .filter(is_extension)
        .filter(|_| is_last);
    let (stem, extension) = name.split_at(split.map_or(name.len(), |(stem, _)| stem.len()));

    // rclone adds its mark after the extension.
    if extension.starts_with(".conflict") {
        return Some(stem.to_owned());
    }

    // A folder with a number is most likely the owner's own.
    let numbered = || without_number(stem).filter(|_| !extension.is_empty());
    let plain = without_remark(stem)
        .or_else(|| without_mark(stem))
        .or_else(numbered)?;
    (!plain.is_empty()).then(|| format!("{plain}{extension}"))
}

fn without_remark(stem: &str) -> Option<&str> {
    if !stem.contains([')', ']', '）']) {
        return None;
    }

    let word = CONFLICT_WORDS
        .iter()
        .filter_map(|word| stem.rfind(word))
        .max()?;
    let mut depth = 0;
    // The remark can have brackets of its own, in a computer's name.
    let (bracket, _) = stem[..word].char_indices().rfind(|(_, c)| {
        depth +=
            i32::from(matches!(c, ')' | ']' | '）')) - i32::from(matches!(c, '(' | '[' | '（'));
        depth < 0
    })?;
    Some(stem[..bracket].trim_end())
}

fn without_mark(stem: &str) -> Option<&str> {
    let mut starts = stem.match_indices(['.', '_', '-']).map(|(at, _)| at);
    let at = starts.find(|&at| MARKS.iter().any(|mark| stem[at..].starts_with(mark)))?;
    Some(&stem[..at])
}

/// iCloud writes `Keys 2.md`, and Google Drive `Keys (1).md`.
fn without_number(stem: &str) -> Option<&str> {
    let (plain, number) = stem.rsplit_once(' ')?;
    matches!(number.as_bytes(), [b'2'..=b'9'] | [b'(', b'1'..=b'9', b')']).then_some(plain)
}
