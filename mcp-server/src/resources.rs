//! Notes as MCP resources, so that users can @-mention them. Dropping the matching tools drops the
//! resources too.

use std::cmp::Reverse;

use jiff::Timestamp;
use notes::fold::fold;
use notes::path::{self, Kind, VaultPath};
use notes::text::head;
use notes::{Result, bail, error};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use query::Budget;
use rmcp::model::{
    CompletionInfo, ListResourcesResult, Resource, ResourceContents, ResourceTemplate,
};
use vault::{Limits, Vault};

use crate::framework::Server;

const SCHEME: &str = "note:///";
const MARKDOWN: &str = "text/markdown";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');
/// Clients fetch every page as they start, so only the newest notes are listed. Completion finds the rest.
const MAX_LISTED: usize = 1000;
const PAGE: usize = 100;
/// Room for the line that says where a long note goes on.
const CUT_NOTICE_CHARS: usize = 100;

struct Listed<'a> {
    vault: &'a Vault,
    path: VaultPath,
    modified: Timestamp,
}

pub fn templates(server: &Server) -> Vec<ResourceTemplate> {
    if !server.tools.offers("read_note") {
        return Vec::new();
    }

    let template = |vault: &Vault| {
        let name = format!("A note in {}", vault.name());
        ResourceTemplate::new(uri(vault, "") + "{+path}", name).with_mime_type(MARKDOWN)
    };
    server.vaults.iter().map(template).collect()
}

pub fn list(
    server: &Server,
    budget: &Budget,
    limits: &Limits,
    cursor: Option<&str>,
) -> Result<ListResourcesResult> {
    let Ok(start) = cursor.unwrap_or("0").parse::<usize>() else {
        bail!(Invalid, "that cursor is unknown; start without one");
    };

    let mut notes = Vec::new();
    for vault in &server.vaults {
        notes.extend(listable_notes(server, budget, limits, vault)?);
    }
    notes.sort_by_key(|note| Reverse(note.modified));
    notes.truncate(MAX_LISTED);

    let resource = |note: &Listed<'_>| {
        Resource::new(uri(note.vault, &note.path), note.path.as_str()).with_mime_type(MARKDOWN)
    };
    let mut result = ListResourcesResult::with_all_items(
        notes.iter().skip(start).take(PAGE).map(resource).collect(),
    );

    let next = start.saturating_add(PAGE);
    if next < notes.len() {
        result.next_cursor = Some(next.to_string());
    }
    Ok(result)
}

pub fn read(
    server: &Server,
    budget: &Budget,
    limits: &Limits,
    uri: &str,
) -> Result<ResourceContents> {
    server.tools.get("read_note")?;
    let (vault, name) = parse_uri(server, uri)?;

    let reader = vault.reader(budget)?.limited_by(limits)?;
    let file = reader.find(&name)?;
    if file.kind() == Kind::Attachment {
        bail!(Invalid, "{file} is an attachment; read it with read_note");
    }

    let text = reader.read(&file)?.content;
    let room = server.max_reply - CUT_NOTICE_CHARS;
    let mut shown = head(&text, room).to_owned();
    if shown.len() < text.len() {
        shown += &format!("\n\n[Cut here. read_note with offset {room} gives the rest.]");
    }
    Ok(ResourceContents::text(shown, uri).with_mime_type(MARKDOWN))
}

/// The notes whose path holds `typed`, those whose name starts with it first.
pub fn complete(
    server: &Server,
    budget: &Budget,
    limits: &Limits,
    template: &str,
    typed: &str,
) -> Result<CompletionInfo> {
    let (vault, _) = parse_uri(server, template)?;
    let typed = fold(typed);

    let mut found = listable_notes(server, budget, limits, vault)?;
    found.retain(|note| fold(&note.path).contains(&typed));
    found.sort_by_cached_key(|note| {
        (
            !fold(path::name(&note.path)).starts_with(&typed),
            note.path.len(),
        )
    });

    let values = found
        .iter()
        .take(CompletionInfo::MAX_VALUES)
        .map(|note| note.path.to_string())
        .collect();
    let has_more = found.len() > CompletionInfo::MAX_VALUES;
    CompletionInfo::with_pagination(values, u32::try_from(found.len()).ok(), has_more)
        .map_err(|cause| error!(Internal, "{cause}; report this"))
}

fn listable_notes<'a>(
    server: &Server,
    budget: &Budget,
    limits: &Limits,
    vault: &'a Vault,
) -> Result<Vec<Listed<'a>>> {
    if !server.tools.offers("list_notes") || !server.tools.offers("read_note") {
        return Ok(Vec::new());
    }

    let reader = vault.reader(budget)?.limited_by(limits)?;
    let notes = reader
        .snapshot()
        .files()
        .iter()
        .filter(|entry| entry.kind == Kind::Note);
    Ok(notes
        .map(|entry| Listed {
            vault,
            path: entry.path.clone(),
            modified: entry.modified(),
        })
        .collect())
}

fn uri(vault: &Vault, path: &str) -> String {
    let address = format!("{}/{path}", vault.name());
    format!("{SCHEME}{}", utf8_percent_encode(&address, ESCAPED))
}

/// The vault that an address is in, and the rest of it.
fn parse_uri<'a>(server: &'a Server, uri: &str) -> Result<(&'a Vault, String)> {
    let decoded = percent_decode_str(uri).decode_utf8_lossy();
    let Some((vault, path)) = decoded
        .strip_prefix(SCHEME)
        .and_then(|rest| rest.split_once('/'))
    else {
        bail!(
            NotFound,
            "that is not a note's address; write {SCHEME}VAULT/PATH"
        );
    };
    Ok((server.vault(Some(vault))?, path.to_owned()))
}
