use notes::Result;
use notes::edit::body;
use schemars::JsonSchema;
use serde::Deserialize;
use vault::{Draft, changes};

use crate::framework::Tool;

/// Add text at the start of a note, below its frontmatter.
#[derive(Deserialize, JsonSchema)]
struct Args {
    path: String,
    content: String,
}

pub fn tool() -> Tool {
    Tool::edit(plan).only_adds()
}

fn plan(draft: &mut Draft<'_>, args: Args) -> Result<()> {
    let note = changes::find_note(draft, &args.path)?;
    changes::edit(draft, &note, |text| Ok(body::prepend(text, &args.content)))
}
