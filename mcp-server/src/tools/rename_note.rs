use notes::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use vault::Draft;
use vault::changes::{self, Links, Rename};

use crate::framework::Tool;

/// Rename or move a note, attachment or folder. Every link to it follows.
#[derive(Deserialize, JsonSchema)]
struct Args {
    from: String,
    /// The full new path
    to: String,
    /// Append to the existing note `to`, with no heading added; unite properties; trash `from`
    #[serde(default)]
    merge: bool,
    /// Default: true
    update_links: Option<bool>,
    /// Go on even if links in protected notes must stay as they are
    #[serde(default)]
    force: bool,
}

pub fn tool() -> Tool {
    Tool::edit(plan).always_loaded()
}

fn plan(draft: &mut Draft<'_>, args: Args) -> Result<()> {
    let links = if args.update_links.unwrap_or(true) {
        Links::Update
    } else {
        Links::Leave
    };
    let request = Rename {
        from: &args.from,
        to: &args.to,
        links,
        force: args.force.into(),
    };

    if args.merge {
        changes::merge(draft, &request)
    } else {
        changes::rename(draft, &request)
    }
}
