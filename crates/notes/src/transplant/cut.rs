//! Dividing a note into the piece that leaves and the rest.

use std::collections::HashSet;
use std::ops::Range;

use super::item;
use super::labels::{Label, Labels, Needs};
use super::lines::{self, ended};
use crate::edit::block;
use crate::edit::section::{self, Action};
use crate::parse::{Note, Owner};
use crate::text::{Lines, line_end, line_ending, line_start};
use crate::{Result, Span, bail};

/// What moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part<'a> {
    /// The whole note, with its properties.
    Whole,
    /// The heading with this index, and all that is under it.
    Section(usize),
    /// The block with this id. A list item takes the lines below it along.
    Block(&'a str),
    /// The task on this line, from 1, with the lines below it.
    Task(usize),
}

/// The kinds of piece that differ in where they can go.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shape {
    Note,
    Section,
    Item,
    Block,
}

/// How far a piece moves.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    SameNote,
    OtherNote,
}

pub(super) struct Cut {
    pub shape: Shape,
    pub piece: String,
    pub rest: String,
    /// The indices that the piece's headings had in the note.
    pub headings: Range<usize>,
    /// The ids, in lower case, that now name a block of the piece.
    pub ids: HashSet<String>,
    /// The labels that only the piece still defines.
    pub labels: HashSet<Label>,
}

impl Cut {
    pub fn new(text: &str, part: Part<'_>, reach: Reach) -> Result<Cut> {
        let note = &Note::parse(text);
        let halves = match part {
            Part::Whole => whole(text, note)?,
            Part::Section(index) => section(text, note, index)?,
            Part::Block(id) => block(text, note, id)?,
            Part::Task(line) => task(text, note, line)?,
        };
        check_outside_data(text, note, &halves)?;

        let Halves {
            shape,
            span,
            mut piece,
            mut rest,
        } = halves;
        let labels = Labels::read(text, note);
        if shape != Shape::Note {
            let needs = match reach {
                Reach::OtherNote => labels.divide(&span),
                Reach::SameNote => Needs {
                    piece: HashSet::new(),
                    rest: labels.defined(),
                },
            };
            // A blank first line keeps a rule from opening properties.
            piece = [line_ending(text), &ended(&piece, text)].concat();
            piece = labels.supply(text, &piece, &needs.piece);
            rest = labels.supply(text, &rest, &needs.rest);
        }

        let headings_before = |at| note.headings.partition_point(|it| it.span.start < at);
        let headings = headings_before(span.start)..headings_before(span.end);
        let left = Note::parse(&rest);
        if left.headings.len() + headings.len() != note.headings.len() {
            bail!(
                Invalid,
                "the text around this part would be read differently without it; put blank lines around it first"
            );
        }

        Ok(Cut {
            shape,
            headings,
            ids: leaving_ids(text, note, &span, &ids_of(&rest, &left)),
            labels: &labels.defined() - &Labels::read(&rest, &left).defined(),
            piece,
            rest,
        })
    }
}

/// The block ids of a note, in lower case.
pub(super) fn ids_of(text: &str, note: &Note) -> HashSet<String> {
    let ids = note.blocks.iter().map(|block| &text[block.id.clone()]);
    ids.map(str::to_ascii_lowercase).collect()
}

/// An id that is used twice names its first block. One in a footnote goes where that does.
fn leaving_ids(text: &str, note: &Note, span: &Span, kept: &HashSet<String>) -> HashSet<String> {
    let mut seen = HashSet::new();
    let mut leaving = HashSet::new();
    for block in &note.blocks {
        let id = text[block.id.clone()].to_ascii_lowercase();
        let is_first = seen.insert(id.clone());
        if is_first && (span.contains(&block.id.start) || !kept.contains(&id)) {
            leaving.insert(id);
        }
    }
    leaving
}

/// A note in two, before its definitions are shared out.
struct Halves {
    shape: Shape,
    /// Where the piece stood.
    span: Span,
    piece: String,
    rest: String,
}

/// A board's archive holds ordinary cards.
fn check_outside_data(text: &str, note: &Note, halves: &Halves) -> Result<()> {
    let is_card = note.owner == Some(Owner::Kanban) && halves.shape == Shape::Item;
    if halves.span.end > note.data_start(text) && !is_card {
        bail!(
            Invalid,
            "this part is data of a board or drawing, which would be lost; link to it instead"
        );
    }
    Ok(())
}

fn whole(text: &str, note: &Note) -> Result<Halves> {
    if note.owner.is_some() {
        bail!(
            Invalid,
            "a board or drawing would lose its data in another note; move its sections one by one, or link to it"
        );
    }

    Ok(Halves {
        shape: Shape::Note,
        span: 0..text.len(),
        piece: text.to_owned(),
        rest: String::new(),
    })
}

fn section(text: &str, note: &Note, index: usize) -> Result<Halves> {
    let Some(heading) = note.headings.get(index) else {
        bail!(NotFound, "the note has no such heading; read it again");
    };
    let rest = section::edit_heading(text, note, index, Action::Delete, "")?;

    let start = line_start(text, heading.span.start);
    let body_end = section::body(text, note, index).end;
    let mut end = line_end(
        text,
        text[..body_end].trim_end().len().max(heading.span.end),
    );

    // A closing rule that is deleted with its section moves with it.
    let rules_before = |at| note.rules.partition_point(|rule| rule.start < at);
    let rules_outside = note.rules.len() - (rules_before(end) - rules_before(start));
    if Note::parse(&rest).rules.len() < rules_outside
        && let Some(rule) = note.rules.get(rules_before(end))
    {
        end = rule.end;
    }

    Ok(Halves {
        shape: Shape::Section,
        span: start..end,
        piece: text[start..end].to_owned(),
        rest,
    })
}

fn block(text: &str, note: &Note, id: &str) -> Result<Halves> {
    let block = block::find(text, note, id)?;
    let start = block.content.start;

    if let Some(index) = note.items.iter().position(|it| it.span.end == block.id.end) {
        return list_item(text, note, index);
    }
    if let Some(index) = note.headings.iter().position(|it| it.span.start == start) {
        return section(text, note, index);
    }
    if note.definitions.iter().any(|span| span.contains(&start)) {
        bail!(
            Invalid,
            "block {id:?} is a footnote; move the text that uses it"
        );
    }

    let span = line_start(text, start)..line_end(text, block.id.end);
    Ok(Halves {
        shape: Shape::Block,
        piece: text[span.clone()].to_owned(),
        rest: lines::remove(text, note, std::slice::from_ref(&span)),
        span,
    })
}

fn task(text: &str, note: &Note, line: usize) -> Result<Halves> {
    let lines = Lines::new(text);
    let mut items = note.items.iter();
    let found = items.position(|it| it.status.is_some() && lines.number(it.span.start) == line);

    match found {
        Some(index) => list_item(text, note, index),
        None => bail!(NotFound, "line {line} holds no task; see list_tasks"),
    }
}

fn list_item(text: &str, note: &Note, index: usize) -> Result<Halves> {
    let (span, piece) = item::lift(text, note, index)?;
    Ok(Halves {
        shape: Shape::Item,
        piece,
        rest: lines::remove(text, note, std::slice::from_ref(&span)),
        span,
    })
}
