use notes::edit::body::Occurrences;
use notes::{Result, bail};
use schemars::JsonSchema;
use serde::Deserialize;
use vault::Draft;
use vault::changes::{self, Replacement, Scope};

use crate::framework::Tool;

/// Replace exact text in a note: the usual way to make a small change.
#[derive(Deserialize, JsonSchema)]
struct Args {
    path: Option<String>,
    /// Instead of path: a search query, or * for all notes. Replaces every match in prose, headings and
    /// link labels, none in link targets, code, tags or properties. A new [[link]] goes on whole words only, and not in its own note
    #[serde(rename = "where")]
    query: Option<String>,
    /// Literal, case-sensitive, also inside words. It must occur once, unless replace_all
    old: String,
    new: String,
    #[serde(default)]
    replace_all: bool,
    /// old is a regular expression. new can use $1, $0 for the match, and $$ for a $
    #[serde(default)]
    regex: bool,
    /// Only on this line
    line: Option<usize>,
}

pub fn tool() -> Tool {
    Tool::edit(plan).always_loaded()
}

fn plan(draft: &mut Draft<'_>, args: Args) -> Result<()> {
    let scope = Scope::new(args.path.as_deref(), args.query.as_deref())?;
    let replacement = if args.regex {
        Replacement::regex(&args.old, &args.new)?
    } else {
        Replacement::literal(&args.old, &args.new)?
    };
    let which = if args.replace_all {
        Occurrences::All
    } else {
        Occurrences::One
    };

    match scope {
        Scope::One(path) => {
            let file = changes::find(draft, path)?;
            changes::replace_in(draft, &file, &replacement, which, args.line)
        }
        Scope::Many(_) if args.line.is_some() => bail!(
            Invalid,
            "`line` is for one note; give `path` in place of `where`"
        ),
        Scope::Many(notes) => changes::replace_where(draft, &notes, &replacement),
    }
}
