//! A note as its owner sees it, with results in place of its embeds and queries.
//!
//! In order: `page` finds what a note holds, `output` writes the result with its marks, `runner`
//! runs queries, and `expander` walks through the embeds.

mod expander;
mod output;
mod page;
mod runner;
#[cfg(test)]
mod tests;

use notes::{Result, Span};
use query::bases::View;
use vault::{Readable, Reader};

use self::expander::Expander;
use self::page::Page;
use self::runner::Runner;

/// Text for reading only, since it is not what the file holds.
pub struct Expanded {
    /// Each result is marked with its source, in HTML comments.
    pub text: String,
    /// What was left as it is written or left out, and why.
    pub remarks: Vec<String>,
}

/// The bytes `part` of the note `file`, whose text is `text`.
pub fn note(reader: &Reader<'_>, file: &Readable, text: &str, part: Span) -> Result<Expanded> {
    let page = Page::new(file.clone(), text);
    let mut expander = Expander::new(reader);

    Ok(Expanded {
        text: expander.expand(&page, part)?,
        remarks: expander.remarks(),
    })
}

/// The table of a view of the base `file`, whose text is `yaml`.
pub fn base(
    reader: &Reader<'_>,
    file: &Readable,
    yaml: &str,
    view: Option<&str>,
) -> Result<Expanded> {
    let view = View::parse(yaml, view)?;

    Ok(Expanded {
        text: Runner::new(reader).base(&view, file)?,
        remarks: Vec::new(),
    })
}
