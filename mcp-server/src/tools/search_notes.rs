use answers::{ranked, related};
use notes::{Result, bail};
use schemars::JsonSchema;
use search::{Case, Options, Syntax};
use serde::Deserialize;
use serde_json::json;
use vault::{Backend, Folder, Obsidian};

use crate::framework::{Call, Page, Reply, Tool};

/// Find notes and PDFs, best first. Give words, a whole question, or Obsidian's syntax: "phrase" -word OR tag: path: file:
/// line: task-todo: [key:value].
#[derive(Deserialize, JsonSchema)]
struct Args {
    query: Option<String>,
    /// In place of query: a note to find related ones for
    like: Option<String>,
    folder: Option<String>,
    /// auto: corrects typos; all words, else the best partial matches. meaning: also other wordings and languages
    #[serde(rename = "match")]
    mode: Option<Mode>,
    scope: Option<Scope>,
    #[serde(default)]
    regex: bool,
    #[serde(default)]
    case_sensitive: bool,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Scope {
    All,
    Title,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mode {
    Auto,
    All,
    Any,
    Phrase,
    Meaning,
}

pub fn tool() -> Tool {
    Tool::list(20, run).always_loaded()
}

fn run(call: &Call<'_>, args: Args, page: Page) -> Result<Reply> {
    let reply = match (&args.query, &args.like) {
        (Some(query), None) if args.mode == Some(Mode::Meaning) => {
            by_meaning(call, query, &args, page)
        }
        (Some(query), None) => by_words(call, query, &args, page),
        (None, Some(name)) => like(call, name, &args, page),
        (Some(_), Some(_)) => bail!(Invalid, "both `query` and `like` are given; leave one out"),
        (None, None) => bail!(
            Invalid,
            "`query` is missing; give it, or `like` for related notes"
        ),
    }?;

    Ok(call.with_unreadable(reply, &Folder::parse(args.folder.as_deref())?))
}

fn by_words(call: &Call<'_>, query: &str, args: &Args, page: Page) -> Result<Reply> {
    if is_for_app(call, query, args) {
        let hits = Obsidian::connect(call.reader)?.search(query, args.folder.as_deref())?;
        return Ok(page.of(&hits));
    }

    let folder = Folder::parse(args.folder.as_deref())?;
    call.counting_pdfs(&folder, || {
        let found = ranked::find(call.reader, query, options(args), &folder)?;

        let page = page.beside(&json!(found.corrected));
        let reply = page_of(&found, page);
        Ok(reply
            .with("corrected", &found.corrected)
            .with("relaxed", found.is_relaxed))
    })
}

fn like(call: &Call<'_>, name: &str, args: &Args, page: Page) -> Result<Reply> {
    if options(args) != Options::default() {
        bail!(
            Invalid,
            "`like` compares whole notes; leave out `match`, `scope`, `regex` and `case_sensitive`"
        );
    }

    let folder = Folder::parse(args.folder.as_deref())?;
    let note = related::subject(call.reader, name)?;

    #[cfg(feature = "meaning")]
    if let Some(found) = call.meaning().related(call.reader, note, &folder)? {
        return Ok(reply_by_meaning(&found, page));
    }

    let found = related::to(call.reader, note, &folder)?;
    Ok(page_of(&found, page))
}

fn page_of(found: &ranked::Results<'_>, page: Page) -> Reply {
    page.reply(found.ranked.len(), found.hits(page.range()))
}

/// With `--backend app` a plain search is the plugin's, unless that would see what flags hide.
fn is_for_app(call: &Call<'_>, query: &str, args: &Args) -> bool {
    let is_plain =
        args.mode.is_none() && args.scope.is_none() && !args.regex && !args.case_sensitive;
    // The plugin knows no operators, and would look for them as text.
    let has_syntax = query.contains([':', '"', '(', '[', '/'])
        || query
            .split_whitespace()
            .any(|word| word == "OR" || word.starts_with('-'));

    is_plain
        && !has_syntax
        && call.reader.backend() == Backend::App
        && !call.reader.policy().hides_anything()
}

fn options(args: &Args) -> Options {
    Options {
        mode: match args.mode {
            Some(Mode::All) => search::Mode::All,
            Some(Mode::Any) => search::Mode::Any,
            Some(Mode::Phrase) => search::Mode::Phrase,
            Some(Mode::Auto | Mode::Meaning) | None => search::Mode::Auto,
        },
        scope: match args.scope {
            Some(Scope::Title) => search::Scope::Title,
            Some(Scope::All) | None => search::Scope::All,
        },
        syntax: if args.regex {
            Syntax::Regex
        } else {
            Syntax::Text
        },
        case: if args.case_sensitive {
            Case::Exact
        } else {
            Case::Folded
        },
    }
}

#[cfg(feature = "meaning")]
fn by_meaning(call: &Call<'_>, query: &str, args: &Args, page: Page) -> Result<Reply> {
    if options(args) != Options::default() {
        bail!(
            Invalid,
            "a search by meaning reads whole notes; leave out `scope`, `regex` and `case_sensitive`"
        );
    }

    let folder = Folder::parse(args.folder.as_deref())?;
    let found = call.meaning().search(call.reader, query, &folder)?;
    Ok(reply_by_meaning(&found, page))
}

#[cfg(feature = "meaning")]
fn reply_by_meaning(found: &meaning::Ranking<'_>, page: Page) -> Reply {
    let is_partial = found.embedded < found.notes;
    let progress =
        is_partial.then(|| format!("{} of {} notes so far", found.embedded, found.notes));

    let reply = page.describing(&found.ranked, meaning::Match::describe);
    reply.with("embedded", progress)
}

#[cfg(not(feature = "meaning"))]
fn by_meaning(_: &Call<'_>, _: &str, _: &Args, _: Page) -> Result<Reply> {
    bail!(
        Invalid,
        "this server was built without search by meaning; use another `match`"
    )
}
