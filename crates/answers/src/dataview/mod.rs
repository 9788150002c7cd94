//! Runs Dataview's queries over the vault.

#[cfg(test)]
mod tests;
mod world;

use std::ops::Range;

use notes::parse::{Fencing, snippets};
use notes::text::{head, without_bom};
use notes::{Error, Result, error};
pub use query::dataview::QueryType;
use query::dataview::{Answer, Query};
use serde::Serialize;
use serde_json::Value;
use vault::{Readable, Reader};

pub(super) use self::world::{VaultWorld, read_all_facts, settings};
use super::Part;
use super::evaluation::bounded;

/// The language of a block of Dataview's JavaScript.
const SCRIPT_LANGUAGE: &str = "dataviewjs";
/// What inline code starts with if it is Dataview's JavaScript.
const SCRIPT_PREFIX: &str = "$=";

const MAX_CAUSE_CHARS: usize = 300;

/// The rows that were left out because an expression failed for them.
#[derive(Serialize)]
pub struct Dropped {
    pub(super) rows: usize,
    /// Why the first of them failed.
    pub(super) cause: String,
}

/// An answer or its start, as Dataview writes it.
pub struct Markdown {
    /// A table, a list or tasks.
    pub text: String,
    /// The rows that are missing from it.
    pub dropped: Option<Dropped>,
}

/// One page of an answer.
pub struct Rows {
    /// The kind of the query.
    pub kind: QueryType,
    /// The column headers, if it is a table.
    pub headers: Vec<String>,
    /// The rows that were asked for.
    pub part: Part<Value>,
    /// The rows that are missing from the whole answer.
    pub dropped: Option<Dropped>,
}

/// The query in `written`, which may have been copied with its fences. JavaScript is refused.
pub fn unfenced(written: &str) -> Result<String> {
    let written = without_bom(written);
    let start = written.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
    if start.trim_start_matches('`').starts_with(SCRIPT_PREFIX) || start.starts_with("dv.") {
        return Err(script_refusal());
    }
    if !start.starts_with(['`', '~']) {
        return Ok(written.to_owned());
    }

    let mut found = snippets(written.trim_start(), 0);
    let block = match found.pop() {
        Some(block) if found.is_empty() => block,
        _ => {
            return Err(error!(
                Invalid,
                "this is not one whole block; give one query at a time"
            ));
        }
    };
    match block.fencing {
        Fencing::Block(language) if language == SCRIPT_LANGUAGE => Err(script_refusal()),
        _ => Ok(block.code),
    }
}

fn script_refusal() -> Error {
    error!(
        Invalid,
        "Dataview's JavaScript is never run here; write it as a TABLE, LIST or TASK query"
    )
}

/// The answer to `query`, as if it stood in the note `this`. It may stop after `enough` characters.
pub fn markdown(
    reader: &Reader<'_>,
    query: &str,
    this: Option<&Readable>,
    enough: usize,
) -> Result<Markdown> {
    answer(reader, query, this, |answer| Markdown::of(answer, enough))
}

/// The same answer as data, with the rows in `wanted`.
pub fn rows(
    reader: &Reader<'_>,
    query: &str,
    this: Option<&Readable>,
    wanted: Range<usize>,
) -> Result<Rows> {
    answer(reader, query, this, |answer| {
        Ok(Rows {
            kind: answer.query_type(),
            headers: answer.headers().to_vec(),
            part: Part {
                total: answer.total(),
                items: answer.items(wanted)?,
            },
            dropped: Dropped::of(answer),
        })
    })
}

fn answer<T: Send>(
    reader: &Reader<'_>,
    query: &str,
    this: Option<&Readable>,
    encode: impl FnOnce(&Answer<'_>) -> Result<T> + Send,
) -> Result<T> {
    let query = Query::parse(query)?;
    let this = this.map(|file| file.path().as_str());
    let world = VaultWorld::new(reader, settings(reader)?);

    read_all_facts(reader)?;
    bounded(reader, |budget| encode(&query.run(&world, this, budget)?))
}

impl Markdown {
    pub(super) fn of(answer: &Answer<'_>, enough: usize) -> Result<Markdown> {
        Ok(Markdown {
            text: answer.markdown_head(enough)?,
            dropped: Dropped::of(answer),
        })
    }
}

impl Dropped {
    fn of(answer: &Answer<'_>) -> Option<Dropped> {
        let dropped = answer.dropped()?;

        Some(Dropped {
            rows: dropped.rows,
            cause: head(&dropped.cause, MAX_CAUSE_CHARS).to_owned(),
        })
    }
}
