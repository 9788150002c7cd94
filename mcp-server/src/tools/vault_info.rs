use answers::{listing, overview};
use notes::path::Kind;
use notes::text::head;
use notes::{Code, Result};
use protocol::Active;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use vault::{Folder, Obsidian, Reader};

use crate::framework::{Call, Reply, Tool};

const MAX_SELECTION_CHARS: usize = 8000;
const MAX_SKIPPED_NAMED: usize = 5;

/// Start here: the vault's folders, properties, tags, settings and plugins, today's date, the active note and
/// selection, and the owner's rules and limits.
#[derive(Deserialize, JsonSchema)]
struct Args {}

pub fn tool() -> Tool {
    Tool::read(run).covers_all_vaults()
}

fn run(call: &Call<'_>, _: Args) -> Result<Reply> {
    let reader = call.reader;
    let count = |kind: Kind| {
        reader
            .snapshot()
            .files()
            .iter()
            .filter(|entry| entry.kind == kind)
            .count()
    };
    let active = Obsidian::connect(reader).and_then(|app| app.active());
    let is_closed = active
        .as_ref()
        .is_err_and(|cause| cause.code == Code::AppClosed);

    let mut info = json!({
        "vault": reader.vault_name(),
        "vaults": call.vault_names(),
        "notes": count(Kind::Note),
        "canvases": count(Kind::Canvas),
        "bases": count(Kind::Base),
        "attachments": count(Kind::Attachment),
        "today": jiff::ZonedDateTime::now().date().to_string(),
        "app": if is_closed { "closed" } else { "connected" },
        "restrictions": reader.policy().describe(),
    });
    info["restrictions"]["dropped_tools"] = call.dropped_tools().into();
    for (name, value) in overview::describe(reader)? {
        info[name] = value;
    }
    match active {
        Ok(active) => add_active_note(&mut info, active),
        Err(_) if is_closed => {}
        // Obsidian is busy, or one half needs an update.
        Err(cause) => info["remarks"] = json!([cause.message]),
    }
    add_skipped_files(&mut info, reader);

    let whole = call.with_unreadable(Reply::json(info, usize::MAX), &Folder::default());
    Ok(Reply::json(whole.json, call.room))
}

fn add_active_note(info: &mut Value, active: Active) {
    if let Some(path) = active.path {
        info["active"] = path.into();
    }

    if let Some(selection) = active.selection.filter(|text| !text.is_empty()) {
        let shown = head(&selection, MAX_SELECTION_CHARS);
        let mark = if shown == selection { "" } else { "…" };
        info["selection"] = format!("{shown}{mark}").into();
    }
}

fn add_skipped_files(info: &mut Value, reader: &Reader<'_>) {
    let skipped = listing::skipped(reader);
    if skipped.is_empty() {
        return;
    }

    let named = skipped.iter().take(MAX_SKIPPED_NAMED);
    info["skipped_total"] = skipped.len().into();
    info["skipped"] = named
        .map(|file| json!({ "path": file.path, "reason": file.reason }))
        .collect();
}
