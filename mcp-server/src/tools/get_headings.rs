use answers::outline;
use notes::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::framework::{Call, Page, Reply, Tool};

/// A note's outline, to read or edit one section of it.
#[derive(Deserialize, JsonSchema)]
struct Args {
    path: String,
}

pub fn tool() -> Tool {
    Tool::list(200, run).reads_one_note()
}

fn run(call: &Call<'_>, args: Args, page: Page) -> Result<Reply> {
    let (note, _) = call.reader.find_part(&args.path)?;
    Ok(page.of(&outline::headings(call.reader, &note)?))
}
