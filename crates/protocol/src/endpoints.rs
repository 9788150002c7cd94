//! What the plugin and its client say to each other.
//!
//! A path in a request is text as the caller wrote it. The plugin parses it.

use std::ops::RangeInclusive;

use notes::edit::property::Action;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::version::Version;

/// Raised only when a plugin and a server of different ages can no longer work together.
pub const PROTOCOL: u32 = 2;
/// The plugin listens on the first of these that is free, unless its settings name a port.
pub const PORTS: RangeInclusive<u16> = 27200..=27209;
/// The plugin refuses a larger request.
pub const MAX_BODY_BYTES: usize = 64 << 20;
/// Sent without the token, to ask for a [`proof`](crate::proof).
pub const NONCE_HEADER: &str = "x-my-bridge-nonce";
/// Carries the [`proof`](crate::proof), on the 401 that answers a nonce.
pub const PROOF_HEADER: &str = "x-my-bridge-proof";

/// While the plugin listens on the TCP port `port`, it also holds this UDP port, and never uses it.
///
/// An Obsidian that is busy and a program that says nothing look alike over TCP, and this tells
/// them apart. The number differs, since some programs bind both TCP and UDP on one port.
pub fn marker_port(port: u16) -> u16 {
    port ^ 1
}

/// The conditions that any write may carry.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Guard {
    /// The version that the file must still have.
    pub if_version: Option<Version>,
    /// Unix milliseconds after which the sender has given up, so the write must not start.
    pub deadline: Option<f64>,
    /// Set when the sender has judged the paths, which are then taken as they are. An undo may give a
    /// file back a name that would not be valid for a new one.
    #[serde(default)]
    pub restoring: bool,
}

/// The body of `/create`, `/append` and `/rewrite`.
#[derive(Serialize, Deserialize)]
pub struct Write {
    /// The file. For text, `.md` may be left out.
    pub path: String,
    /// What to write.
    pub content: String,
    /// Whether `content` is encoded bytes and not text.
    #[serde(default)]
    pub base64: bool,
    /// The conditions of the write.
    #[serde(flatten)]
    pub guard: Guard,
}

/// The body of `/frontmatter`.
#[derive(Serialize, Deserialize)]
pub struct SetProperty {
    /// The note.
    pub path: String,
    /// The property's name.
    pub key: String,
    /// The value that `action` works with.
    pub value: Value,
    /// What to do to the property.
    #[serde(default)]
    pub action: Action,
    /// The conditions of the write.
    #[serde(flatten)]
    pub guard: Guard,
}

/// The body of `/rename`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rename {
    /// The file or folder to move.
    pub from: String,
    /// Its new path. For a file, a final slash names the folder to move it into.
    pub to: String,
    /// Obsidian updates the links to it unless this is `false`.
    pub update_links: Option<bool>,
    /// The conditions of the move.
    #[serde(flatten)]
    pub guard: Guard,
}

/// The body of `/delete`.
#[derive(Serialize, Deserialize)]
pub struct Delete {
    /// The file to move to the trash.
    pub path: String,
    /// The conditions of the move.
    #[serde(flatten)]
    pub guard: Guard,
}

/// The body of `/command`.
#[derive(Serialize, Deserialize)]
pub struct RunCommand {
    /// The id of a [`Command`].
    pub id: String,
}

/// The body of `/open`.
#[derive(Serialize, Deserialize)]
pub struct Open {
    /// The note to show.
    pub path: String,
    /// The heading to scroll to.
    pub heading: Option<String>,
}

/// The body of `/dataview`.
#[derive(Serialize, Deserialize)]
pub struct Dataview {
    /// A query in Dataview's language.
    pub query: String,
}

/// The body of `/templater`.
#[derive(Serialize, Deserialize)]
pub struct Templater {
    /// The path of the template to run.
    pub template: String,
    /// The note to make from it.
    pub path: String,
    /// What to run in place of the template's own text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

/// The reply of `/templater`.
#[derive(Serialize, Deserialize)]
pub struct Templated {
    /// Always `true`.
    pub ok: bool,
    /// Where the note is now, since a template can move it.
    pub path: String,
    /// Whether the template still runs, as one does that asks the user something.
    #[serde(default)]
    pub waiting: bool,
}

/// The reply of `/note`.
#[derive(Serialize, Deserialize)]
pub struct NoteText {
    /// The whole text.
    pub content: String,
    /// The version of the bytes that the text came from.
    pub version: Version,
}

/// An item of `/notes?details=true`.
#[derive(Serialize, Deserialize)]
pub struct FileDetails {
    /// The file's path in the vault.
    pub path: String,
    /// When it last changed, in Unix milliseconds.
    pub modified: f64,
}

/// Where a search found its query.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MatchedIn {
    /// In the note's text only.
    Content,
    /// In the note's path only.
    Name,
    /// In the text and in the path.
    Both,
}

/// An item of `/search`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SearchHit {
    /// The note's path in the vault.
    pub path: String,
    /// Where the query was found.
    pub matched_in: MatchedIn,
    /// The text around the first match, or the note's start if only its path matched.
    pub excerpt: String,
}

/// An item of `/headings`: a heading as Obsidian's cache has it.
#[derive(Serialize, Deserialize)]
pub struct CachedHeading {
    /// Its text.
    pub heading: String,
    /// From 1 to 6.
    pub level: usize,
    /// Where it stands in the note.
    pub position: Position,
}

/// A stretch of a note.
#[derive(Serialize, Deserialize)]
pub struct Position {
    /// Its first character.
    pub start: Location,
    /// Just past its last character.
    pub end: Location,
}

/// A point in a note, counted from zero.
#[derive(Serialize, Deserialize)]
pub struct Location {
    /// The lines before it.
    pub line: usize,
    /// UTF-16 units from the start of the line.
    pub col: usize,
    /// UTF-16 units from the start of the note.
    pub offset: usize,
}

/// An item of `/commands`.
#[derive(Serialize, Deserialize)]
pub struct Command {
    /// What `/command` takes, such as `editor:toggle-bold`.
    pub id: String,
    /// What the command palette shows.
    pub name: String,
    /// Whether it can run now.
    pub available: bool,
}

/// The reply of `/status`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Status {
    /// The plugin's [`PROTOCOL`].
    pub protocol: u32,
    /// The plugin's release.
    pub version: String,
    /// The vault's folder on this computer.
    pub vault: String,
    /// Whether Templater is enabled.
    pub templater: bool,
    /// Whether Templater runs the commands in every new note.
    pub templater_trigger: bool,
    /// The `ctime` of `data.json` in Unix milliseconds. It is the same by whatever path the vault
    /// is reached, and no program that copies files can keep it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings_ctime: Option<f64>,
}

/// The reply of `/active`.
#[derive(Default, Serialize, Deserialize)]
pub struct Active {
    /// The file in front of the user, unless it is hidden.
    pub path: Option<String>,
    /// The text that is selected in it.
    pub selection: Option<String>,
}
