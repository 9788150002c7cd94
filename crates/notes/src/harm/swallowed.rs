//! Text that would turn into code or a comment, because a block is left open or its fences pair up
//! differently.

use std::collections::HashMap;

use super::{Edited, Version};
use crate::parse::{COMMENT_MARK, CodeForm, MARGIN_MARKS};
use crate::spans::{Spans, filled_lines};
use crate::text::{Lines, line_start, next_line};
use crate::{Result, Span, bail};

pub(super) fn check(file: &Edited<'_>) -> Result<()> {
    if file.is_new || !may_change_blocks(file.old.body(), file.new.body()) {
        return Ok(());
    }

    let (old, new) = (Blocks::of(&file.old), Blocks::of(&file.new));
    match (&old.unclosed, &new.unclosed) {
        (None, Some(block)) => bail!(
            Invalid,
            "this would leave the code block or comment on line {} of {} open, to swallow all that follows; \
             close it in the same call",
            new.line_of(block.start),
            file.path
        ),
        (Some(block), _) if is_added_to(block, &old, &new) => bail!(
            Invalid,
            "the code block or comment on line {} of {} is never closed, so the new text would be part of it; \
             close it first",
            old.line_of(block.start),
            file.path
        ),
        // Once the missing fence is there, all later ones pair up anew.
        (Some(_), None) => return Ok(()),
        _ => {}
    }

    match swallowed_below(&old, &new).or_else(|| swallowed_amid(&old, &new)) {
        Some(offset) => bail!(
            Invalid,
            "this would turn line {} of {} into code or a comment; close the block that the new text opens, \
             or keep the list item that the line is indented under",
            new.line_of(offset),
            file.path
        ),
        None => Ok(()),
    }
}

/// Blocks start and end by what lines start with, so an edit of words alone needs no parsing.
fn may_change_blocks(old: &str, new: &str) -> bool {
    let outline = |line: &'_ str| {
        let words = line.trim_start_matches(|c: char| !c.is_alphanumeric());
        let marks = ["%%", "$$", "-->"].map(|mark| line.matches(mark).count());
        (
            line[..line.len() - words.len()].to_owned(),
            words.is_empty(),
            marks,
        )
    };

    let mut pairs = old.lines().zip(new.lines());
    old.lines().count() != new.lines().count()
        || pairs.any(|(old, new)| old != new && (outline(old) != outline(new) || is_fence(new)))
}

/// The blocks of a note in which Markdown does not count.
struct Blocks<'a> {
    text: &'a str,
    all: Spans,
    indented: Spans,
    /// The one that runs to the end of the note for want of its closing mark.
    unclosed: Option<Span>,
}

impl<'a> Blocks<'a> {
    fn of(version: &Version<'a>) -> Blocks<'a> {
        let text = version.text;
        let markup = &version.note().markup;
        let code = |form| {
            let of_form = markup.code.iter().filter(move |code| code.form == form);
            of_form.map(|code| code.span.clone())
        };
        let is_comment = |span: &&Span| text[(*span).clone()].trim_start().starts_with("<!--");
        let mut html_comments = markup.html.iter().filter(is_comment).cloned();

        let all: Spans = (code(CodeForm::Fenced).chain(code(CodeForm::Indented)))
            .chain(html_comments.clone())
            .chain(markup.block_comments.clone())
            .chain(markup.maths.clone())
            .collect();

        // A block in a quote or a list ends with that.
        let runs_to_end = |span: &Span| {
            let margin = &text[line_start(text, span.start)..span.start];
            text[span.end..].trim().is_empty() && margin.trim().is_empty()
        };
        let fence = markup.code.last().filter(|code| code.is_unclosed(text));
        let html_comment = html_comments
            .next_back()
            .filter(|span| !text[span.clone()].contains("-->"));
        let unclosed = (fence.map(|code| code.span.clone()).or(html_comment))
            .filter(runs_to_end)
            .or_else(|| unclosed_comment(version, &all));

        Blocks {
            text,
            all,
            indented: code(CodeForm::Indented).collect(),
            unclosed,
        }
    }

    fn line_of(&self, offset: usize) -> usize {
        Lines::new(self.text).number(offset)
    }

    fn fence_count(&self, within: Span) -> usize {
        self.text[within]
            .lines()
            .filter(|line| is_fence(line))
            .count()
    }
}

/// The comment from a `%%` that starts a line and is never closed. Obsidian hides all that follows
/// it.
fn unclosed_comment(version: &Version<'_>, blocks: &Spans) -> Option<Span> {
    let text = version.text;
    let start = text.rfind(COMMENT_MARK)?;
    let starts_line = text[line_start(text, start)..start].trim().is_empty();
    let is_in_text =
        start >= version.note().frontmatter.body_start && version.note().owner.is_none();

    (starts_line && is_in_text && !blocks.contains(start)).then_some(start..text.len())
}

fn is_fence(line: &str) -> bool {
    let line = line.trim_start_matches(MARGIN_MARKS);
    line.starts_with("```") || line.starts_with("~~~")
}

/// Whether the `block` that was open has taken in new text. Code that goes on and then closes is fine.
fn is_added_to(block: &Span, old: &Blocks<'_>, new: &Blocks<'_>) -> bool {
    let line_count = |text, span: &Span| filled_lines(text, span.clone()).count();

    match (&new.unclosed, new.all.at(block.start)) {
        (Some(still_open), _) => line_count(new.text, still_open) > line_count(old.text, block),
        // The closing fence of an appended block now closes the block that was open.
        (None, Some(closed)) => {
            new.fence_count(closed.clone()) > old.fence_count(block.clone()) + 1
        }
        (None, None) => false,
    }
}

/// The first line below all edits that is in a block now, and was not.
fn swallowed_below(old: &Blocks<'_>, new: &Blocks<'_>) -> Option<usize> {
    let from_end = old.text.bytes().rev().zip(new.text.bytes().rev());
    let shared = from_end.take_while(|(a, b)| a == b).count();

    let start = new.text.ceil_char_boundary(new.text.len() - shared);
    let in_old = |at: usize| old.text.len() - (new.text.len() - at);
    let starts_line = |text: &str, at| line_start(text, at) == at;
    let start = if starts_line(new.text, start) && starts_line(old.text, in_old(start)) {
        start
    } else {
        next_line(new.text, start)
    };

    let mut lines = filled_lines(new.text, start..new.text.len()).map(|line| line.start);
    lines.find(|&at| new.all.contains(at) && !old.all.contains(in_old(at)))
}

/// The same between two edits, where lines are known only by their text. A pair of new fences
/// around a line is taken to be meant.
fn swallowed_amid(old: &Blocks<'_>, new: &Blocks<'_>) -> Option<usize> {
    let parity = |blocks: &Blocks<'_>| blocks.fence_count(0..blocks.text.len()) % 2;
    let (old_suspects, suspects) = if parity(old) == parity(new) {
        (&old.indented, &new.indented)
    } else {
        (&old.all, &new.all)
    };
    suspects.iter().next()?;

    // For each line in those blocks, how many more of it are inside them, and how many outside.
    let whole = |text: &'_ str, line: &Span| line_start(text, line.start)..line.end;
    let inside = suspects
        .iter()
        .flat_map(|span| filled_lines(new.text, span.clone()));
    let inside: Vec<Span> = inside.map(|line| whole(new.text, &line)).collect();
    let mut gains: HashMap<&str, (isize, isize)> = inside
        .iter()
        .map(|line| (&new.text[line.clone()], (0, 0)))
        .collect();

    for (text, blocks, step) in [(old.text, old_suspects, -1), (new.text, suspects, 1)] {
        for line in filled_lines(text, 0..text.len()) {
            if let Some((within, outside)) = gains.get_mut(&text[whole(text, &line)]) {
                *(if blocks.contains(line.start) {
                    within
                } else {
                    outside
                }) += step;
            }
        }
    }

    let has_moved_in = |line: &&Span| matches!(gains[&new.text[(*line).clone()]], (1.., ..0));
    inside.iter().find(has_moved_in).map(|line| line.start)
}
