use answers::links::{self, LinkItem};
use answers::mentions;
use notes::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::{Folder, Reader};

use crate::framework::{Call, Page, Reply, Tool};

const MAX_DEPTH: usize = 5;

/// The links into a file (backlinks) or out of it, or its unlinked mentions. An outgoing link without `path` is unresolved.
#[derive(Deserialize, JsonSchema)]
struct Args {
    path: String,
    /// Default: out
    direction: Option<Direction>,
    /// Steps to follow, 1 to 5
    depth: Option<usize>,
    /// Add each line's text
    #[serde(default)]
    context: bool,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Direction {
    In,
    Out,
    Unlinked,
}

pub fn tool() -> Tool {
    Tool::list(50, run)
}

fn run(call: &Call<'_>, args: Args, page: Page) -> Result<Reply> {
    let depth = args.depth.unwrap_or(1);
    if !(1..=MAX_DEPTH).contains(&depth) {
        bail!(Invalid, "`depth` is out of range; give 1 to {MAX_DEPTH}");
    }

    let reader = call.reader;
    let direction = args.direction.unwrap_or(Direction::Out);
    let found = match direction {
        Direction::Out => links::around(
            reader,
            &reader.find_part(&args.path)?.0,
            links::Direction::Out,
            depth,
        )?,
        Direction::In => backlinks(reader, &args.path, depth)?,
        Direction::Unlinked => mentions::unlinked(reader, &reader.path_of(&args.path)?)?,
    };

    let reply = if args.context {
        page.describing(&found, |link| link.in_context(reader))
    } else {
        page.of(&found)
    };

    // A file's own links depend on no other note's text.
    if direction == Direction::Out && depth == 1 {
        return Ok(reply);
    }
    Ok(call.with_unreadable(reply, &Folder::default()))
}

/// A note that is still to be written can have links to it. A name that has none was likely mistyped.
fn backlinks(reader: &Reader<'_>, name: &str, depth: usize) -> Result<Vec<LinkItem>> {
    let not_found = match reader.find_part(name) {
        Ok((file, _)) => return links::around(reader, &file, links::Direction::In, depth),
        Err(cause) => cause,
    };

    let found = links::into_missing(reader, &reader.path_of(name)?);
    if found.is_empty() {
        Err(not_found)
    } else {
        Ok(found)
    }
}
