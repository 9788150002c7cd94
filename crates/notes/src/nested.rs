//! The Markdown in a file: a note's own, that of its admonitions, and that of a canvas's cards.

use crate::canvas::Canvas;
use crate::parse::{MAX_NESTING, Note};
use crate::path::Kind;
use crate::text::{Edit, splice};

/// Gives the edits, if any, of one run of Markdown, from its text and what was parsed from that.
pub(crate) type Visitor<'a> = dyn FnMut(&str, &Note) -> Vec<Edit> + 'a;

/// Visits each run of Markdown in a file, and gives the visitor's edits as edits of the file.
pub(crate) fn visit_file(kind: Kind, text: &str, visitor: &mut Visitor<'_>) -> Vec<Edit> {
    match kind {
        Kind::Note => visit_note(text, &Note::parse(text), visitor),
        Kind::Canvas => match Canvas::parse(text) {
            Ok(canvas) => visit_canvas(&canvas, visitor),
            Err(_) => Vec::new(),
        },
        Kind::Base | Kind::Attachment => Vec::new(),
    }
}

/// As [`visit_file`], for a `note` that has been parsed from `text` already.
pub(crate) fn visit_note(text: &str, note: &Note, visitor: &mut Visitor<'_>) -> Vec<Edit> {
    visit(text, note, MAX_NESTING, visitor)
}

/// The same for a canvas.
pub(crate) fn visit_canvas(canvas: &Canvas<'_>, visitor: &mut Visitor<'_>) -> Vec<Edit> {
    let mut edits = Vec::new();
    for card in canvas.cards() {
        let in_card = visit_note(&card.value, &Note::parse_fragment(&card.value), visitor);
        edits.extend(in_card.into_iter().map(|edit| card.in_file(edit)));
    }
    edits
}

fn visit(text: &str, note: &Note, depth: usize, visitor: &mut Visitor<'_>) -> Vec<Edit> {
    let mut edits = visitor(text, note);

    for code in &note.markup.code {
        if depth > 0
            && code.is_admonition(text)
            && let Some(content) = code.content(text)
        {
            let source = content.source();
            let inner = visit(&source, &Note::parse_fragment(&source), depth - 1, visitor);
            if !inner.is_empty() {
                let new = content.with_margins(&splice(&source, inner));
                edits.push((content.span, new));
            }
        }
    }
    edits
}
