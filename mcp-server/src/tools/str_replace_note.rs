use notes::Result;
use notes::edit::body::{self, Occurrences};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::Draft;
use vault::changes::{self, Scope};

use crate::framework::Tool;

/// Replace exact text in a note: the usual way to make a small change.
#[derive(Deserialize, JsonSchema)]
struct Args {
    path: Option<String>,
    /// Instead of path: a search query, or * for all notes. Replaces every match in prose, headings and
    /// link labels, none in link targets, code, tags or properties
    #[serde(rename = "where")]
    query: Option<String>,
    /// Literal, case-sensitive, also inside words. It must occur once, unless replace_all
    old: String,
    new: String,
    #[serde(default)]
    replace_all: bool,
}

pub fn tool() -> Tool {
    Tool::edit(plan).always_loaded()
}

fn plan(draft: &mut Draft<'_>, args: Args) -> Result<()> {
    match Scope::new(args.path.as_deref(), args.query.as_deref())? {
        Scope::One(path) => replace_in_file(draft, path, &args),
        Scope::Many(notes) => changes::replace_where(draft, &notes, &args.old, &args.new),
    }
}

fn replace_in_file(draft: &mut Draft<'_>, path: &str, args: &Args) -> Result<()> {
    let which = if args.replace_all {
        Occurrences::All
    } else {
        Occurrences::One
    };

    let file = changes::find(draft, path)?;
    changes::edit(draft, &file, |text| {
        body::replace(text, &args.old, &args.new, which)
    })
}
