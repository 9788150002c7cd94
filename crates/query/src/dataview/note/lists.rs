//! A note's list items and tasks, which are read only when a query asks for them.

use std::sync::Arc;

use indexmap::IndexSet;
use notes::Span;
use notes::fields::{Fields, Item};
use notes::parse::Note;
use notes::text::{Lines, line_end, line_start, without_bom};

use super::field::{self, Field, trim_lines};
use crate::dataview::link::{PackedLink, plain_heading};
use crate::dataview::scan;

/// A position in a note as JavaScript counts: from 0, in UTF-16 units.
#[derive(Clone, Copy, Default)]
pub struct TextPosition {
    pub line: usize,
    pub column: usize,
    pub offset: usize,
}

pub struct ListItem {
    pub start: TextPosition,
    pub end: TextPosition,
    pub symbol: Arc<str>,
    /// The character between a task's brackets.
    pub status: Option<Arc<str>>,
    pub text: Arc<str>,
    /// The first line of the outermost list, unless that is in a quote or callout.
    pub list: Option<usize>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    pub heading: Option<Arc<str>>,
    pub block_id: Option<Arc<str>>,
    pub outlinks: Vec<Arc<PackedLink>>,
    pub fields: Vec<Field>,
    /// Whether this item or any below it is a task that is not completed.
    pub holds_open_task: bool,
}

impl ListItem {
    pub fn is_completed(&self) -> bool {
        matches!(self.status.as_deref(), Some("x" | "X"))
    }

    /// Every distinct `#word`, even inside a link or a URL.
    pub fn tags(&self) -> IndexSet<&str> {
        let hashes = self.text.match_indices('#');

        hashes
            .filter_map(|(at, _)| scan::tag(&mut &self.text[at..]))
            .collect()
    }
}

/// In the order of the text.
pub fn list_items(text: &str) -> Vec<ListItem> {
    let note = Note::parse(text);
    let found = Fields::read(text, &note);
    let headings = headings(text, &note);
    let lists = first_lines(text, &found.items);
    let mut positions = Positions::new(text);

    let mut items = Vec::with_capacity(found.items.len());
    for (item, fields) in found.items.iter().zip(field::of_items(text, &found)) {
        let headings_above = note
            .headings
            .partition_point(|it| it.span.start < item.span.start);

        items.push(ListItem {
            start: positions.advance(item.span.start),
            end: positions.advance(item.span.end),
            symbol: text[item.marker.clone()].into(),
            status: item.status.clone().map(|status| text[status].into()),
            text: trim_lines(&text[item.text.clone()]).into(),
            list: lists[items.len()],
            parent: item.parent,
            children: Vec::new(),
            heading: headings[..headings_above].last().cloned(),
            block_id: block_id(&note, &item.span).map(|id| text[id].into()),
            outlinks: outlinks(&note, &item.span),
            fields,
            holds_open_task: false,
        });
    }

    connect(&mut items);
    items
}

/// Fills in what an item learns from those below it.
fn connect(items: &mut [ListItem]) {
    for index in (0..items.len()).rev() {
        let item = &mut items[index];
        item.children.reverse();
        item.holds_open_task |= item.status.is_some() && !item.is_completed();

        let holds_open_task = item.holds_open_task;
        if let Some(parent) = item.parent {
            items[parent].children.push(index);
            items[parent].holds_open_task |= holds_open_task;
        }
    }
}

fn headings(text: &str, note: &Note) -> Vec<Arc<str>> {
    let written = note
        .headings
        .iter()
        .map(|heading| &text[heading.text.clone()]);

    written
        .map(|heading| plain_heading(heading).into())
        .collect()
}

fn block_id(note: &Note, item: &Span) -> Option<Span> {
    let index = note
        .blocks
        .binary_search_by_key(&item.end, |block| block.id.end);

    Some(note.blocks[index.ok()?].id.clone())
}

fn outlinks(note: &Note, item: &Span) -> Vec<Arc<PackedLink>> {
    let first = note
        .links
        .partition_point(|link| link.span.start < item.start);
    let inside = note.links[first..]
        .iter()
        .take_while(|link| link.span.start < item.end);

    inside.map(PackedLink::in_note).map(Arc::new).collect()
}

/// For each item, [`ListItem::list`].
fn first_lines(text: &str, items: &[Item]) -> Vec<Option<usize>> {
    let lines = Lines::new(text);
    let delimiter = |item: &Item| text[item.marker.clone()].chars().next_back();
    let mut first_lines = Vec::with_capacity(items.len());
    let mut first_line = None;
    let mut last_delimiter = None;
    let mut last_end = 0;

    for item in items {
        if item.parent.is_none() {
            let line = line_start(text, item.span.start);
            let mut between = text[last_end.min(line)..line].lines();
            let is_adjacent = between.all(|it| it.is_empty() || it.starts_with([' ', '\t']));

            if text[line..item.span.start].contains('>') {
                first_line = None;
            } else if first_line.is_none() || !is_adjacent || delimiter(item) != last_delimiter {
                first_line = Some(lines.number(line) - 1);
            }
            last_delimiter = delimiter(item);
        }
        last_end = line_end(text, item.span.end);
        first_lines.push(first_line);
    }
    first_lines
}

/// Turns rising byte offsets into positions, in one pass over the text.
struct Positions<'a> {
    text: &'a str,
    done: usize,
    position: TextPosition,
}

impl<'a> Positions<'a> {
    fn new(text: &'a str) -> Positions<'a> {
        Positions {
            text,
            done: text.len() - without_bom(text).len(),
            position: TextPosition::default(),
        }
    }

    fn advance(&mut self, offset: usize) -> TextPosition {
        let offset = offset.max(self.done);

        for c in self.text[self.done..offset].chars() {
            self.position.offset += c.len_utf16();
            self.position.column += c.len_utf16();
            if c == '\n' {
                self.position.line += 1;
                self.position.column = 0;
            }
        }
        self.done = offset;
        self.position
    }
}
