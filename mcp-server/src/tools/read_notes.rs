use notes::path::{self, Kind};
use notes::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use vault::Readable;

use crate::framework::{Call, Page, Reply, TextPage, Tool};

/// Room for all of an item but its path and content.
const OTHER_FIELDS: usize = 120;

/// Read several notes at once. A note that is cut has a next_offset for read_note.
#[derive(Deserialize, JsonSchema)]
struct Args {
    /// Also a span: daily:2026-08-01..2026-08-07
    paths: Vec<String>,
}

pub fn tool() -> Tool {
    Tool::list(50, run)
}

fn run(call: &Call<'_>, args: Args, page: Page) -> Result<Reply> {
    let mut names = Vec::new();
    let mut remarks = Vec::new();
    for name in args.paths {
        match call.reader.find_span(&name)? {
            Some(span) => {
                names.extend(span.notes.iter().map(Readable::to_string));
                remarks.extend(span.remark);
            }
            None => names.push(name),
        }
    }

    let remarks = (!remarks.is_empty()).then(|| page.within_share(json!(remarks)));
    let page = remarks
        .as_ref()
        .map_or(page, |remarks| page.beside(remarks));

    let describe = |name: &String| {
        let mut item = read(call, name, page.item_room())
            .unwrap_or_else(|cause| json!({ "path": name, "error": cause.to_string() }));
        if let Some(op) = call.history.waiting_for(name) {
            item["op"] = json!(op);
        }
        item
    };
    Ok(page.describing(&names, describe).with("remarks", remarks))
}

fn read(call: &Call<'_>, name: &str, room: usize) -> Result<Value> {
    let (file, fragment) = call.reader.find_part(name)?;
    if file.kind() == Kind::Attachment && !path::is_text_file(file.path()) {
        bail!(Invalid, "{file} is an attachment; read it with read_note");
    }
    let note = call.reader.read(&file)?;
    let text = match fragment {
        Some(part) => part.of(&note.content)?,
        None => &note.content,
    };

    let path = json!(file.path());
    let room = room.saturating_sub(path.to_string().len() + OTHER_FIELDS);
    let page = TextPage::in_json(text, 0, room);

    let mut item = json!({ "path": path, "content": page.text, "version": note.version });
    if let Some(next) = page.next_offset {
        item["next_offset"] = next.into();
    }
    Ok(item)
}
