use answers::tags;
use notes::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use vault::Folder;

use crate::framework::{Call, Page, Reply, Tool};

/// List the vault's tags, most used first.
#[derive(Deserialize, JsonSchema)]
struct Args {}

pub fn tool() -> Tool {
    Tool::list(100, run)
}

fn run(call: &Call<'_>, _: Args, page: Page) -> Result<Reply> {
    let counts = tags::counts(call.reader)?;
    let reply = page.describing(
        &counts,
        |(tag, count)| json!({ "tag": tag, "count": count }),
    );
    Ok(call.with_unreadable(reply, &Folder::default()))
}
