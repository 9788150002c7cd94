//! Tables: the one that new rows belong to, and the pipes that would split a cell.

use std::collections::HashSet;

use crate::Span;
use crate::parse::{Note, all_wikilinks};
use crate::regions::{Region, Regions};
use crate::spans::filled_lines;
use crate::text::{Edit, insertion, line_end, line_start, splice};

/// Where `lines` go if they are rows: after the last table in `within` that is as wide as they are.
pub(super) fn place_for_rows(text: &str, note: &Note, within: Span, lines: &str) -> Option<usize> {
    let are_rows = lines.lines().all(|line| line.starts_with('|'));
    if !are_rows || !Note::parse_fragment(lines).markup.tables.is_empty() {
        return None;
    }

    let width = cell_count(lines.lines().next()?);
    // Those that stand in no list or quote.
    let tables = note.markup.tables.iter().filter(|table| {
        within.contains(&table.span.start) && line_start(text, table.span.start) == table.span.start
    });
    let fitting = tables.clone().rfind(|table| table.columns == width);
    let table = fitting.or_else(|| tables.clone().rfind(|table| table.columns > width))?;

    // Markdown takes a block id or a remark straight under a table for one more row.
    let last_pipe = text[table.span.clone()].rfind('|').unwrap_or_default();
    Some(line_end(text, table.span.start + last_pipe))
}

fn cell_count(row: &str) -> usize {
    let row = without_link_pipes(row).trim_end().replace("\\|", "");
    let cells = row.strip_prefix('|').unwrap_or(&row);
    cells.split_terminator('|').count()
}

/// `text` as it must be written to stay in one cell.
pub(super) fn with_pipes_escaped(text: &str) -> String {
    splice(text, bare_pipes(text, 0..text.len()).map(escape))
}

/// The edits that escape the `|` of each link that `new` has gained in a table.
pub(super) fn escape_new_links(old: &str, new: &str) -> Vec<Edit> {
    let mut links = split_links(new);
    if links.is_empty() {
        return Vec::new();
    }

    // A link that was split already stays so, even if a move has given it a new target.
    let old_links = split_links(old);
    if links.len() <= old_links.len() {
        return Vec::new();
    }
    let known: HashSet<&str> = old_links.into_iter().map(|span| &old[span]).collect();
    if links.iter().any(|span| !known.contains(&new[span.clone()])) {
        links.retain(|span| !known.contains(&new[span.clone()]));
    }

    let pipes = links.into_iter().flat_map(|span| bare_pipes(new, span));
    pipes.map(escape).collect()
}

/// The wikilinks in tables whose `|` ends a cell.
fn split_links(text: &str) -> Vec<Span> {
    let may_be_split = |line: Span| {
        let line = &text[line];
        line.contains('|') && line.contains("[[") && {
            let masked = without_link_pipes(line);
            masked != line && masked.contains('|')
        }
    };
    if !filled_lines(text, 0..text.len()).any(may_be_split) {
        return Vec::new();
    }

    // A split link in the first row keeps Markdown from seeing the table at all.
    let masked = without_link_pipes(text);
    let note = Note::parse(&masked);
    let regions = Regions::of(&masked, &note);
    let tables = regions.select(&[Region::Table]);
    let templates = regions.select(&[Region::Template]);

    let links = note.links.into_iter().map(|link| link.span);
    let is_split = |span: &Span| {
        let has_pipe = text[span.clone()] != masked[span.clone()];
        has_pipe && tables.overlaps(span) && !templates.overlaps(span)
    };
    links.filter(is_split).collect()
}

/// `text` with another character, as long, for each bare `|` in a wikilink.
fn without_link_pipes(text: &str) -> String {
    // In `| [[a | b]] |`, too, the brackets show what is meant.
    let links = all_wikilinks(text, 0).into_iter();
    let pipes = links.flat_map(|link| bare_pipes(text, link.span));
    splice(text, pipes.map(|at| (at..at + 1, "_".to_owned())))
}

fn bare_pipes(text: &str, within: Span) -> impl Iterator<Item = usize> {
    let start = within.start;
    let pipes = text[within]
        .match_indices('|')
        .map(move |(at, _)| start + at);
    pipes.filter(|&at| !text[..at].ends_with('\\'))
}

fn escape(pipe: usize) -> Edit {
    insertion(pipe, "\\".to_owned())
}
