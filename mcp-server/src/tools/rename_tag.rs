use notes::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::{Draft, changes};

use crate::framework::Tool;

/// Rename or remove a tag and the tags nested in it, in the text and properties of every note.
#[derive(Deserialize, JsonSchema)]
struct Args {
    from: String,
    to: Option<String>,
    /// Instead of to. In a sentence, the word goes too
    #[serde(default)]
    remove: bool,
    /// Go on even if protected notes must keep the old tag
    #[serde(default)]
    force: bool,
}

pub fn tool() -> Tool {
    Tool::edit_many(plan)
}

fn plan(draft: &mut Draft<'_>, args: Args) -> Result<()> {
    match (&args.to, args.remove) {
        (Some(to), false) => changes::rename_tag(draft, &args.from, to, args.force.into()),
        (None, true) => changes::remove_tag(draft, &args.from, args.force.into()),
        (Some(_), true) => bail!(Invalid, "both `to` and `remove` are given; leave one out"),
        (None, false) => bail!(
            Invalid,
            "`to` is missing; give the new name, or set `remove`"
        ),
    }
}
