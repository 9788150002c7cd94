use notes::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use vault::{Draft, changes};

use crate::framework::Tool;

/// Move a note or attachment to the trash, or remove an empty folder.
#[derive(Deserialize, JsonSchema)]
struct Args {
    path: String,
    /// Delete even if other notes link to it
    #[serde(default)]
    force: bool,
}

pub fn tool() -> Tool {
    Tool::edit(plan)
}

fn plan(draft: &mut Draft<'_>, args: Args) -> Result<()> {
    changes::delete(draft, &args.path, args.force.into())
}
