use answers::listing::{self, Kinds, Listed};
use answers::unreadable;
use notes::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use vault::{Folder, TimeRange};

use crate::framework::{Call, Page, Reply, Tool};

/// List notes, newest first.
#[derive(Deserialize, JsonSchema)]
struct Args {
    folder: Option<String>,
    #[serde(default)]
    sort: Sort,
    /// Also list attachments, canvases and bases
    #[serde(default)]
    attachments: bool,
    /// Changed since: a date, or an age such as 7d
    since: Option<String>,
    until: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Sort {
    #[default]
    Modified,
    Path,
}

pub fn tool() -> Tool {
    Tool::list(50, run)
}

fn run(call: &Call<'_>, args: Args, page: Page) -> Result<Reply> {
    let folder = Folder::parse(args.folder.as_deref())?;
    let kinds = if args.attachments {
        Kinds::All
    } else {
        Kinds::Notes
    };
    let changed = TimeRange::parse(args.since.as_deref(), args.until.as_deref())?;

    let mut files = listing::files(call.reader, &folder, kinds)?;
    files.retain(|file| changed.contains(file.modified));
    match args.sort {
        Sort::Modified => files.sort_by_key(|file| std::cmp::Reverse(file.modified)),
        Sort::Path => files.sort_by(|a, b| a.path.cmp(&b.path)),
    }

    let unlisted = unreadable::count_unlisted(call.reader, &folder);
    Ok(page
        .describing(&files, describe)
        .with_count("unreadable", unlisted))
}

fn describe(file: &Listed) -> Value {
    json!({ "path": file.path, "modified": format!("{:.0}", file.modified) })
}
