//! What Kanban and Excalidraw keep in the notes that they own.

use super::frontmatter::Frontmatter;
use super::parts::Heading;
use crate::Span;
use crate::text::{line_end, line_start, next_line};

const BOARD_KEY: &str = "kanban-plugin";
pub(crate) const BOARD_SETTINGS: &str = "%% kanban:settings";
const ARCHIVE_RULE: &str = "***";
/// Kanban writes the heading in the app's language.
const ARCHIVE_TITLES: [&str; 8] = [
    "Archive",
    "アーカイブ",
    "归档",
    "보관됨",
    "Archiv",
    "Archivio",
    "Arquivado",
    "Архивировать",
];

const DRAWING_KEY: &str = "excalidraw-plugin";
const DATA_HEADING: &str = "# Excalidraw Data";
/// Where the data starts in files that older versions saved.
const ELEMENTS_HEADINGS: [&str; 2] = ["# Text Elements", "## Text Elements"];
const SCENE_HEADINGS: [&str; 2] = ["# Drawing", "## Drawing"];

/// The plugin that shows a note in a view of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// The note is a board, and its headings are lanes.
    Kanban,
    /// The note holds a drawing.
    Excalidraw,
}

impl Owner {
    /// Reads the keys as plain text, since a YAML error elsewhere must not leave the plugin's data
    /// unprotected.
    pub(crate) fn of(text: &str, frontmatter: &Frontmatter) -> Option<Owner> {
        for line in text[frontmatter.yaml.clone()?].lines() {
            let key = line.split(':').next().unwrap_or_default();
            match key.trim_end().trim_matches(['"', '\'']) {
                BOARD_KEY => return Some(Owner::Kanban),
                DRAWING_KEY => return Some(Owner::Excalidraw),
                _ => {}
            }
        }
        None
    }

    /// Where each part of the plugin's data starts, in the order of the text.
    pub(super) fn data_starts(self, text: &str, start: usize, headings: &[Heading]) -> Vec<usize> {
        let lines = filled_lines(text, start);
        let parts = match self {
            Owner::Kanban => [archive(&lines, text, headings), board_settings(&lines)],
            Owner::Excalidraw => [drawing_data(&lines), scene(&lines)],
        };

        let mut starts: Vec<usize> = parts.into_iter().flatten().collect();
        starts.sort_unstable();
        starts
    }
}

/// The bold line, such as `**Complete**`, that `lane` starts with. Its word is in the app's language.
pub(crate) fn complete_mark(text: &str, lane: Span) -> Option<Span> {
    let first = lane.end - text[lane.clone()].trim_start().len();
    let line = first..line_end(text, first).min(lane.end);

    let marked = text[line.clone()].trim_end();
    let word = marked.strip_prefix("**")?.strip_suffix("**")?;
    (!word.is_empty() && !word.contains('*')).then_some(line)
}

/// Where the part of a drawing's data starts that holds no words, in the body from `start`.
pub(super) fn scene_start(text: &str, start: usize) -> Option<usize> {
    scene(&filled_lines(text, start))
}

/// A line that is not blank.
struct Line<'a> {
    start: usize,
    text: &'a str,
}

fn filled_lines(text: &str, mut start: usize) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    while start < text.len() {
        let end = next_line(text, start);
        let text = text[start..end].trim_end();
        if !text.is_empty() {
            lines.push(Line { start, text });
        }
        start = end;
    }
    lines
}

/// The rule that makes the heading after it the archive.
fn archive(lines: &[Line<'_>], text: &str, headings: &[Heading]) -> Option<usize> {
    for heading in headings {
        let start = line_start(text, heading.span.start);
        let above = &lines[..lines.partition_point(|line| line.start < start)];

        if ARCHIVE_TITLES.contains(&heading.title(text))
            && let Some(rule) = above.last()
            && rule.text == ARCHIVE_RULE
        {
            return Some(rule.start);
        }
    }
    None
}

fn board_settings(lines: &[Line<'_>]) -> Option<usize> {
    let opening = lines.iter().rfind(|line| line.text == BOARD_SETTINGS)?;
    Some(opening.start)
}

fn drawing_data(lines: &[Line<'_>]) -> Option<usize> {
    let is_elements = |line: &Line<'_>| ELEMENTS_HEADINGS.contains(&line.text);
    let current = lines.iter().position(|line| line.text == DATA_HEADING);
    let heading = current.or_else(|| lines.iter().position(is_elements))?;

    Some(start_with_opening(lines, heading))
}

/// The heading above the code block that holds the drawing itself.
fn scene(lines: &[Line<'_>]) -> Option<usize> {
    let is_scene = |pair: &[Line<'_>]| {
        SCENE_HEADINGS.contains(&pair[0].text)
            && matches!(pair[1].text, "```json" | "```compressed-json")
    };
    let heading = lines.windows(2).rposition(is_scene)?;

    Some(start_with_opening(lines, heading))
}

/// Where line `heading` starts, with the `%%` that hides it and the empty heading above that.
fn start_with_opening(lines: &[Line<'_>], heading: usize) -> usize {
    match &lines[..heading] {
        [.., empty, comment] if empty.text == "#" && comment.text == "%%" => empty.start,
        [.., comment] if comment.text == "%%" => comment.start,
        _ => lines[heading].start,
    }
}
