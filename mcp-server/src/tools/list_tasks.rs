use answers::tasks::{self, Filter};
use notes::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::Folder;

use crate::framework::{Call, Page, Reply, Tool};

/// List tasks (checkboxes) across the vault.
#[derive(Deserialize, JsonSchema)]
struct Args {
    /// As in a Tasks plugin block: not done\ndue this week\nsort by priority
    query: Option<String>,
    /// The note that the query is in
    this: Option<String>,
    /// Default: open, or with query all
    status: Option<Status>,
    folder: Option<String>,
    tag: Option<String>,
    /// YYYY-MM-DD, exclusive
    due_before: Option<String>,
    /// YYYY-MM-DD, exclusive
    due_after: Option<String>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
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
            Some(Status::Open) => tasks::Status::Open,
            Some(Status::Done) => tasks::Status::Done,
            None if args.query.is_none() => tasks::Status::Open,
            Some(Status::All) | None => tasks::Status::All,
        },
        tag: args.tag.as_deref(),
        due_before: args.due_before.as_deref(),
        due_after: args.due_after.as_deref(),
    };

    let reply = match (&args.query, &args.this) {
        (Some(query), this) => {
            let this = this
                .as_deref()
                .map(|name| call.reader.find(name))
                .transpose()?;
            let answer = tasks::answer(call.reader, query, this.as_ref(), &filter, &folder)?;
            page.reply(answer.total(), answer.rows(page.range()))
        }
        (None, None) => page.of(&tasks::list(call.reader, &filter, &folder)?),
        (None, Some(_)) => bail!(
            Invalid,
            "`this` is only for a `query`; give one, such as `preset this_file`"
        ),
    };
    Ok(call.with_unreadable(reply, &folder))
}
