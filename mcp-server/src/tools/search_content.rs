use answers::lines::{self, Grep, MatchingLines};
use notes::Result;
use schemars::JsonSchema;
use search::{Case, Pattern, Syntax};
use serde::Deserialize;
use serde_json::json;
use vault::Folder;

use crate::framework::{Call, Page, Reply, Tool};

const MAX_CONTEXT_LINES: usize = 20;
const MAX_SKIPPED_NAMED: usize = 2;

/// Find every line that holds a text or matches a regular expression, like grep. Also in PDFs and text files.
#[derive(Deserialize, JsonSchema)]
struct Args {
    query: String,
    #[serde(default)]
    regex: bool,
    #[serde(default)]
    case_sensitive: bool,
    /// Up to 20
    #[serde(default)]
    context_lines: usize,
    folder: Option<String>,
}

pub fn tool() -> Tool {
    Tool::list(50, run)
}

fn run(call: &Call<'_>, args: Args, page: Page) -> Result<Reply> {
    let syntax = if args.regex {
        Syntax::Regex
    } else {
        Syntax::Text
    };
    let case = if args.case_sensitive {
        Case::Exact
    } else {
        Case::Folded
    };
    let grep = Grep {
        pattern: Pattern::new(&args.query, syntax, case)?,
        context: args.context_lines.min(MAX_CONTEXT_LINES),
    };

    let folder = Folder::parse(args.folder.as_deref())?;
    call.counting_pdfs(&folder, || {
        let found = lines::find(call.reader, &grep, &folder, page.range())?;
        Ok(call.with_unreadable(reply(found, page, call.room), &folder))
    })
}

fn reply(found: MatchingLines, page: Page, room: usize) -> Reply {
    if found.skipped.is_empty() {
        return page.of_part(found.lines);
    }

    let named: Vec<_> = found.skipped.iter().take(MAX_SKIPPED_NAMED).collect();
    let named = Reply::json(json!(named), room / 4).json;
    page.beside(&named)
        .of_part(found.lines)
        .with("skipped_total", found.skipped.len())
        .with("skipped", named)
}
