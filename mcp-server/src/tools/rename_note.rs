use notes::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::Draft;
use vault::changes::{self, Links, Rename, Selection};

use crate::framework::Tool;

/// Rename or move a note, attachment or folder. Every link to it follows. Also merges two notes, or repoints broken links.
#[derive(Deserialize, JsonSchema)]
struct Args {
    from: Option<String>,
    /// Instead of from: a search query for notes to move
    #[serde(rename = "where")]
    query: Option<String>,
    /// The full new path, or a folder/
    to: String,
    /// Append to the existing note `to`, with no heading added; unite properties; trash `from`. If `from` does not exist, only its links change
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
    let (to, force) = (&args.to, args.force.into());

    match (&args.from, &args.query) {
        (Some(from), None) if args.merge => changes::merge(
            draft,
            &Rename {
                from,
                to,
                links,
                force,
            },
        ),
        (Some(from), None) => changes::rename(
            draft,
            &Rename {
                from,
                to,
                links,
                force,
            },
        ),
        (None, Some(_)) if args.merge => bail!(
            Invalid,
            "`merge` is for one note; give `from` in place of `where`"
        ),
        (None, Some(query)) => {
            changes::move_where(draft, &Selection::parse(query)?, to, links, force)
        }
        (Some(_), Some(_)) => bail!(Invalid, "both `from` and `where` are given; leave one out"),
        (None, None) => bail!(
            Invalid,
            "`from` is missing; give it, or `where` for many notes"
        ),
    }
}
