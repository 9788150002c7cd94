//! Finding and editing the part of a note that a `^id` names.

use super::join::{BlockKind, Gap, fitted_lines, joint, last_block, needs_blank_line};
use super::seam::splice_apart;
use super::section::Action;
use crate::parse::{Block, ListItem, Note};
use crate::text::{
    Edit, insertion, line_end, line_ending, line_start, listing, next_line, removal,
};
use crate::{Result, bail};

/// The block that a caller names as `id`, `^id` or `#^id`.
pub fn find<'a>(text: &str, note: &'a Note, id: &str) -> Result<&'a Block> {
    let Some(block) = note.block(text, id.trim_start_matches(['#', '^'])) else {
        let real = listing(note.blocks.iter().map(|block| &text[block.id.clone()]));
        bail!(NotFound, "there is no block {id:?}; the note has {real}");
    };
    Ok(block)
}

/// Edits the block `id`. The id stays with its block, unless that is deleted.
pub fn edit(text: &str, note: &Note, id: &str, action: Action, content: &str) -> Result<String> {
    let target = EditedBlock::new(text, note, find(text, note, id)?);
    let lines = fitted_lines(content, target.ending);

    let edit = match action {
        Action::Rename => bail!(
            Invalid,
            "only headings can be renamed; use str_replace_note for a block id"
        ),
        Action::Delete if target.end_with_nested() > target.end() => {
            bail!(
                Invalid,
                "other items are nested in block {id:?}; use str_replace_note to say what becomes of them"
            )
        }
        Action::Delete => removal(target.start()..next_line(text, target.end())),
        _ if lines.is_empty() => bail!(
            Invalid,
            "`content` is blank; give the text, or use the action delete"
        ),
        Action::Replace if target.without_id(&lines) == target.content() => {
            return Ok(text.to_owned());
        }
        Action::Replace => target.replace(&lines),
        Action::Prepend => target.prepend(&lines),
        Action::Append => target.append(&lines),
    };

    Ok(splice_apart(text, note, vec![edit]))
}

/// The block that is being edited.
struct EditedBlock<'a> {
    text: &'a str,
    ending: &'static str,
    block: &'a Block,
    form: Form<'a>,
}

/// How a block carries its id.
enum Form<'a> {
    /// At the end of a list item, which may have others nested in it.
    Item { nested: &'a [ListItem] },
    /// At the end of a paragraph, a quote or a heading.
    Paragraph,
    /// On a line of its own, below the block.
    IdBelow,
}

impl<'a> EditedBlock<'a> {
    fn new(text: &'a str, note: &'a Note, block: &'a Block) -> EditedBlock<'a> {
        let before_id = &text[block.content.end..block.marker().start];
        let is_block = |item: &ListItem| item.span.start == block.content.start;

        let form = if before_id.contains('\n') {
            Form::IdBelow
        } else if let Some(index) = note.items.iter().position(is_block) {
            Form::Item {
                nested: nested_in(note, index),
            }
        } else {
            Form::Paragraph
        };
        EditedBlock {
            text,
            ending: line_ending(text),
            block,
            form,
        }
    }

    fn content(&self) -> &str {
        &self.text[self.block.content.clone()]
    }

    /// Where the block's first line starts.
    fn start(&self) -> usize {
        line_start(self.text, self.block.content.start)
    }

    /// Where the line that holds the id ends.
    fn end(&self) -> usize {
        line_end(self.text, self.block.id.end)
    }

    /// Where the last line of any nested items ends.
    fn end_with_nested(&self) -> usize {
        match self.form {
            Form::Item { nested: [.., last] } => line_end(self.text, last.span.end).max(self.end()),
            _ => self.end(),
        }
    }

    /// `lines` without this block's id, which a caller may have copied with its text.
    fn without_id<'l>(&self, lines: &'l str) -> &'l str {
        let marker = &self.text[self.block.marker()];
        lines.strip_suffix(marker).map_or(lines, str::trim_end)
    }

    fn replace(&self, lines: &str) -> Edit {
        let new = self.without_id(lines);
        let old = self.block.content.clone();
        let caret = self.block.marker().start;

        if self.would_break_id(new) {
            let blank_line = self.ending.repeat(2);
            (old.start..caret, format!("{new}{blank_line}"))
        } else if old.end == caret {
            (old, format!("{new} "))
        } else {
            (old, new.to_owned())
        }
    }

    /// Whether the id would stop being one if it stayed where it is, after `new`.
    fn would_break_id(&self, new: &str) -> bool {
        if matches!(self.form, Form::IdBelow) {
            return false;
        }

        match last_block(new) {
            Some(BlockKind::Paragraph | BlockKind::Quote | BlockKind::Heading) => false,
            Some(BlockKind::List) => !matches!(self.form, Form::Item { .. }),
            _ => true,
        }
    }

    fn prepend(&self, lines: &str) -> Edit {
        let new = self.unindented(lines);
        // Lines straight above a paragraph would become part of what the id names.
        let gap = match self.form {
            Form::Paragraph => Gap::Always,
            Form::Item { .. } | Form::IdBelow => Gap::IfNeeded,
        };

        let joint = joint(&new, self.content(), self.ending, gap);
        insertion(self.start(), self.indented(&new) + &joint)
    }

    fn append(&self, lines: &str) -> Edit {
        match self.form {
            Form::Item { .. } => self.append_item(lines),
            Form::IdBelow if !needs_blank_line(self.content(), lines) => {
                insertion(self.block.content.end, format!("{}{lines}", self.ending))
            }
            Form::IdBelow | Form::Paragraph => self.append_block(lines),
        }
    }

    /// Adds a neighbour after a list item and those nested in it.
    fn append_item(&self, lines: &str) -> Edit {
        let new = self.unindented(lines);
        let joint = joint(self.content(), &new, self.ending, Gap::IfNeeded);
        insertion(self.end_with_nested(), joint + &self.indented(&new))
    }

    /// Adds a block of its own after the id, which so stays the last word of its block.
    fn append_block(&self, lines: &str) -> Edit {
        let mut addition = self.ending.repeat(2) + lines;

        let below = &self.text[next_line(self.text, self.end())..];
        if needs_blank_line(lines, below) {
            addition.push_str(self.ending);
        }
        insertion(self.end(), addition)
    }

    /// What stands before a list item on its line, which a new neighbour takes too.
    fn indent(&self) -> &str {
        match self.form {
            Form::Item { .. } => &self.text[self.start()..self.block.content.start],
            Form::Paragraph | Form::IdBelow => "",
        }
    }

    /// `lines` without the indent, if the caller has given it already.
    fn unindented(&self, lines: &str) -> String {
        let indent = self.indent();
        match lines.strip_prefix(indent) {
            Some(rest) => rest.replace(&format!("\n{indent}"), "\n"),
            None => lines.to_owned(),
        }
    }

    fn indented(&self, lines: &str) -> String {
        let indent = self.indent();
        let rest = lines.replace('\n', &format!("\n{indent}"));
        format!("{indent}{rest}")
    }
}

/// The items at any depth below item `index`.
pub fn nested_in(note: &Note, index: usize) -> &[ListItem] {
    let later = &note.items[index + 1..];
    let is_nested = |item: &&ListItem| item.parent.is_some_and(|parent| parent >= index);
    let count = later.iter().take_while(is_nested).count();

    &later[..count]
}
