use notes::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use vault::Folder;
use vault::queries::tasks::{self, Filter};

use crate::framework::{Call, Page, Reply, Tool};

/// List tasks (checkboxes) across the vault.
#[derive(Deserialize, JsonSchema)]
struct Args {
    /// Default: open, which is a space or what the Tasks plugin says
    #[serde(default)]
    status: Status,
    folder: Option<String>,
    tag: Option<String>,
    /// YYYY-MM-DD, exclusive
    due_before: Option<String>,
    /// YYYY-MM-DD, exclusive
    due_after: Option<String>,
}

#[derive(Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    #[default]
    Open,
    Done,
    All,
}

pub fn tool() -> Tool {
    Tool::list(50, run)
}

fn run(call: &Call<'_>, args: Args, page: Page) -> Result<Reply> {
    let folder = Folder::parse(args.folder.as_deref())?;
    let filter = Filter {
        status: match args.status {
            Status::Open => tasks::Status::Open,
            Status::Done => tasks::Status::Done,
            Status::All => tasks::Status::All,
        },
        tag: args.tag.as_deref(),
        due_before: args.due_before.as_deref(),
        due_after: args.due_after.as_deref(),
    };

    let tasks = tasks::list(call.reader, &filter, &folder)?;
    Ok(call.with_unreadable(page.of(&tasks), &folder))
}
