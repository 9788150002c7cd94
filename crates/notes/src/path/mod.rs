//! Vault paths: relative, separated by `/`, in NFC, and never through a dot folder.

mod attachments;
mod vault_path;

use std::iter::successors;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::{Result, bail};

pub use attachments::{is_media, is_text_file};
pub use vault_path::VaultPath;

const MAX_PATH_BYTES: usize = 4096;
const MAX_NAME_BYTES: usize = 255;

/// What Windows forbids in a name, then what ends the name in a link.
const RESERVED_IN_NAMES: &str = "*\"<>:|?#^[]";

/// Turns a path as people write it into a vault path, refusing any that could leave the vault.
fn clean(input: &str) -> Result<String> {
    if input.len() > MAX_PATH_BYTES {
        bail!(
            TooLarge,
            "the path is longer than {MAX_PATH_BYTES} bytes; give a path inside the vault"
        );
    }

    let slashed = nfc(input).replace('\\', "/");
    if is_absolute(&slashed) {
        bail!(
            Invalid,
            "{input:?} is an absolute path; give it relative to the vault"
        );
    }

    let parts: Vec<&str> = slashed
        .split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    let is_unreachable = |part: &&str| part.starts_with('.') || part.contains('\0');
    if parts.iter().any(is_unreachable) {
        bail!(
            Invalid,
            "{input:?} has `..`, a dot name or a NUL; only the vault's visible files can be reached"
        );
    }
    if parts.is_empty() {
        bail!(
            Invalid,
            "the path is empty; give one such as Folder/Note.md"
        );
    }

    Ok(parts.join("/"))
}

fn is_absolute(path: &str) -> bool {
    let has_drive =
        matches!(path.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());

    // On Windows a colon also starts a drive-relative path or an alternate data stream.
    path.starts_with('/') || has_drive || (cfg!(windows) && path.contains(':'))
}

/// Cleans a `folder` filter. The vault's root, however it is written, gives `None`.
fn clean_folder(input: Option<&str>) -> Result<Option<String>> {
    match input.unwrap_or_default().trim_matches(['/', '\\']) {
        "" | "." => Ok(None),
        folder => clean(folder).map(Some),
    }
}

/// Refuses a new file or folder name that Windows, or a link in Obsidian, cannot carry.
pub fn check_new_name(name: &str) -> Result<()> {
    let is_reserved = |c: &char| c.is_control() || RESERVED_IN_NAMES.contains(*c);
    if let Some(bad) = name.chars().find(is_reserved) {
        bail!(
            Invalid,
            "{name:?} has {bad:?}, which Windows or Obsidian's links reject; choose another name"
        );
    }
    if name.ends_with(['.', ' ']) || name.starts_with(' ') || name.contains("%%") {
        bail!(
            Invalid,
            "{name:?} has an outer space, a final dot or `%%`, which break names; choose another name"
        );
    }
    if is_device(name) {
        bail!(
            Invalid,
            "{name:?} is a device name on Windows; choose another name"
        );
    }
    if name.len() > MAX_NAME_BYTES {
        bail!(
            Invalid,
            "a name is longer than {MAX_NAME_BYTES} bytes; choose a shorter one"
        );
    }

    Ok(())
}

/// Whether Windows opens a device for this name, as it does whatever the extension.
fn is_device(name: &str) -> bool {
    let before_dot = name.split('.').next().unwrap_or(name);

    match before_dot.trim_end().to_ascii_uppercase().as_bytes() {
        b"CON" | b"PRN" | b"AUX" | b"NUL" => true,
        [b'C', b'O', b'M', number] | [b'L', b'P', b'T', number] => number.is_ascii_digit(),
        _ => false,
    }
}

/// `text` with its characters composed, as Obsidian spells paths.
pub fn nfc(text: &str) -> String {
    if text.is_ascii() || is_nfc(text) {
        text.to_owned()
    } else {
        text.nfc().collect()
    }
}

/// The decomposed form, in which macOS has long stored names.
pub fn nfd(text: &str) -> String {
    text.nfd().collect()
}

/// The form in which two spellings of one path are equal. Obsidian reads no-break spaces as spaces.
pub fn key(path: &str) -> String {
    if path.is_ascii() {
        return path.to_ascii_lowercase();
    }

    let mut lower = String::with_capacity(path.len());
    for c in path.chars() {
        match c {
            '\0'..='\x7f' => lower.push(c.to_ascii_lowercase()),
            '\u{a0}' | '\u{202f}' => lower.push(' '),
            'ς' => lower.push('σ'),
            // Kana and kanji have no case, and are spared the search of Unicode's table.
            '\u{3000}'..='\u{9fff}' => lower.push(c),
            _ => lower.extend(c.to_lowercase()),
        }
    }
    if is_nfc(&lower) { lower } else { nfc(&lower) }
}

/// The last part of the path.
pub fn name(path: &str) -> &str {
    last_slash(path).map_or(path, |slash| &path[slash + 1..])
}

/// The folder that holds `path`; empty for the root.
pub fn parent(path: &str) -> &str {
    &path[..last_slash(path).unwrap_or(0)]
}

fn last_slash(path: &str) -> Option<usize> {
    memchr::memrchr(b'/', path.as_bytes())
}

/// The name without its extension.
pub fn stem(path: &str) -> &str {
    let name = name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// What follows the name's last dot; empty if it has none.
pub fn extension(path: &str) -> &str {
    name(path)
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
}

/// The path of `name` in `folder`, which is empty for the root.
pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}

/// The path without `.md`, in any case. Other extensions stay.
pub fn without_md(path: &str) -> &str {
    if Kind::of(path) == Kind::Note {
        &path[..path.len() - ".md".len()]
    } else {
        path
    }
}

/// Adds `.md` unless the name ends in an extension that Obsidian opens.
fn with_default_extension(path: &str) -> String {
    if has_known_extension(path) {
        path.to_owned()
    } else {
        format!("{path}.md")
    }
}

fn has_known_extension(path: &str) -> bool {
    Kind::of(path) != Kind::Attachment || is_media(path)
}

/// Where the file `from` goes if it is moved into `folder`, as a caller wrote that.
fn moved_into(folder: &str, from: &str) -> Result<String> {
    let folder = clean_folder(Some(folder))?.unwrap_or_default();
    Ok(join(&folder, name(from)))
}

/// Where the file `from` goes if it is moved to `written`, which may leave the extension out.
fn with_extension_of(written: &str, from: &str) -> Result<String> {
    let kept = extension(from);
    if kept.is_empty() || extension(written).eq_ignore_ascii_case(kept) {
        return Ok(written.to_owned());
    }
    if !has_known_extension(written) {
        return Ok(format!("{written}.{kept}"));
    }
    if Kind::of(written) != Kind::of(from) {
        bail!(
            Invalid,
            "{from} cannot become another kind of file; keep the extension .{kept}"
        );
    }

    Ok(written.to_owned())
}

/// Whether `path` is `folder` or lies below it, spelled exactly.
pub fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// Where `path` lies once the file or folder `from` has become `to`.
pub fn moved(path: &str, from: &str, to: &str) -> String {
    if is_within(path, from) {
        format!("{to}{}", &path[from.len()..])
    } else {
        path.to_owned()
    }
}

/// `path`, then each folder above it.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    successors(Some(path), |path| Some(parent(path))).take_while(|path| !path.is_empty())
}

/// What a file is to Obsidian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A `.md` file.
    Note,
    /// A `.canvas` file.
    Canvas,
    /// A `.base` file.
    Base,
    /// Any other file.
    Attachment,
}

impl Kind {
    /// The kind that the extension, in any case, stands for.
    pub fn of(path: &str) -> Kind {
        let ends_in = |suffix: &str| {
            let start = path.len().saturating_sub(suffix.len());
            path.as_bytes()[start..].eq_ignore_ascii_case(suffix.as_bytes())
        };

        if ends_in(".md") {
            Kind::Note
        } else if ends_in(".canvas") {
            Kind::Canvas
        } else if ends_in(".base") {
            Kind::Base
        } else {
            Kind::Attachment
        }
    }

    /// Whether Obsidian searches such a file and counts its links.
    pub fn is_page(self) -> bool {
        matches!(self, Kind::Note | Kind::Canvas)
    }
}
