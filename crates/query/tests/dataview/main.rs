#![allow(clippy::panic, clippy::unwrap_used)]

mod exercise;
mod expressions;
mod limits;
mod mentions;
mod properties;
mod queries;
mod recordings;
mod world;

use notes::Result;
use query::Budget;
use query::dataview::{InlineQuery, Query};

use crate::world::Memory;

/// What `text` gives in `Home.md`: Markdown, then JSON, or the error.
///
/// A text that starts with `=` is an inline query.
fn check(vault: &Memory, text: &str) -> String {
    transcript(vault, text).unwrap_or_else(|error| error.to_string())
}

fn transcript(vault: &Memory, text: &str) -> Result<String> {
    let this = Some("Home.md");
    let budget = Budget::unlimited();
    if let Some((_, expression)) = notes::queries::Syntax::default().query_in(None, text) {
        return InlineQuery::parse(expression)?.run(vault, this, &budget);
    }

    let answer = Query::parse(text)?.run(vault, this, &budget)?;
    let mut lines = vec![answer.markdown().unwrap_or_else(|error| error.to_string())];
    for item in answer.items(0..usize::MAX)? {
        lines.push(item.to_string());
    }
    if let Some(dropped) = answer.dropped() {
        lines.push(format!("dropped {}: {}", dropped.rows, dropped.cause));
    }
    Ok(lines.join("\n"))
}
