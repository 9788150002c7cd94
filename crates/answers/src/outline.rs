//! A note's headings.

use notes::parse::Note;
use notes::path::Kind;
use notes::text::{Lines, line_ending};
use notes::{Result, bail};
use protocol::CachedHeading;
use serde::Serialize;
use vault::{Readable, Reader};

/// One heading of a note.
#[derive(Serialize)]
pub struct Heading {
    heading: String,
    level: usize,
    line: usize,
}

/// The headings of a note, as Obsidian has them if it is running and has indexed the vault.
pub fn headings(reader: &Reader<'_>, note: &Readable) -> Result<Vec<Heading>> {
    if note.kind() != Kind::Note {
        bail!(
            Invalid,
            "{note} is not a Markdown note, so it has no headings; use read_note"
        );
    }

    let Some(cached) = reader.headings_from_app(note)? else {
        return Ok(headings_in(&reader.read(note)?.content));
    };

    // The cache may take a note whose lines end in CR alone for one long line.
    if cached.iter().all(|found| found.position.start.line == 0) {
        let text = reader.read(note)?.content;
        if line_ending(&text) == "\r" {
            return Ok(headings_in(&text));
        }
    }
    Ok(cached.into_iter().map(Heading::from).collect())
}

fn headings_in(text: &str) -> Vec<Heading> {
    let lines = Lines::new(text);
    let describe = |found: notes::parse::Heading| Heading {
        heading: text[found.text].to_owned(),
        level: found.level,
        line: lines.number(found.span.start),
    };
    Note::parse(text)
        .headings
        .into_iter()
        .map(describe)
        .collect()
}

impl From<CachedHeading> for Heading {
    fn from(cached: CachedHeading) -> Heading {
        Heading {
            heading: cached.heading,
            level: cached.level,
            line: cached.position.start.line + 1,
        }
    }
}
