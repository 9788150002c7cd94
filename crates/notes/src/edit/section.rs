//! Finding and editing the part of a note under a heading.

use serde::Deserialize;

use super::body::{appendix, is_only_definitions};
use super::join::{Gap, fitted_lines, joint, without_blank_lines};
use super::seam::{keep_apart, splice_apart};
use super::{definitions, table};
use crate::fold::fold;
use crate::headings::{MAX_LEVEL, candidates, is_chain, split_level, subsections};
use crate::parse::{Heading, Note};
use crate::text::{
    Edit, cr_as_lf, insertion, line_end, line_ending, line_start, next_line, removal, splice,
    with_line_ending,
};
use crate::{Result, Span, bail};

pub use crate::headings::{find, follow};

/// The level of a new heading that has no parent and no `#` marks.
const DEFAULT_LEVEL: usize = 2;

// What to do with a section or a block.
#[allow(missing_docs, reason = "doc comments would enter the tools' schemas")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Action {
    // Adds after a section's own text, before its subsections.
    Append,
    // Adds before that text.
    Prepend,
    // Replaces all that is under the heading, subsections too.
    Replace,
    // Removes the heading with all that is under it.
    Delete,
    // Changes the text of the heading.
    Rename,
}

/// The body of heading `index` with its subsections. It leaves out what [`Note::section_text`]
/// does, unless definitions are all that there is to read.
pub fn body(text: &str, note: &Note, index: usize) -> Span {
    let text = &*cr_as_lf(text);
    Section { text, note, index }.readable_body()
}

/// Edits the section of heading `index`. `note` was parsed from `text`.
pub fn edit_heading(
    text: &str,
    note: &Note,
    index: usize,
    action: Action,
    content: &str,
) -> Result<String> {
    Section { text, note, index }.edit(action, content)
}

/// Heading `index` and all that is under it.
struct Section<'a> {
    text: &'a str,
    note: &'a Note,
    index: usize,
}

impl Section<'_> {
    fn edit(&self, action: Action, content: &str) -> Result<String> {
        let Section { text, note, .. } = *self;
        let edits = match action {
            Action::Rename => self.rename(content)?,
            Action::Delete => vec![self.delete()],
            Action::Replace if self.reads_as(content) => return Ok(text.to_owned()),
            Action::Replace => self.replace(content),
            Action::Prepend => vec![self.prepend(content)?],
            Action::Append => vec![self.append(content)?],
        };

        Ok(splice_apart(text, note, edits))
    }

    fn ending(&self) -> &'static str {
        line_ending(self.text)
    }

    fn heading(&self) -> &Heading {
        &self.note.headings[self.index]
    }

    fn start(&self) -> usize {
        self.start_of(self.index)
    }

    /// Where the line of heading `index` starts. Past the last heading, this is the note's end.
    fn start_of(&self, index: usize) -> usize {
        match self.note.headings.get(index) {
            Some(heading) => line_start(self.text, heading.span.start),
            None => self.text.len(),
        }
    }

    /// The lines from below the heading to heading `next`, or to a plugin's data.
    fn lines_until(&self, next: usize) -> Span {
        let start = next_line(self.text, self.heading().span.end);
        self.note.before_data(start..self.start_of(next).max(start))
    }

    /// All the lines under the heading, with the subsections.
    fn all_lines(&self) -> Span {
        self.lines_until(subsections(self.note, self.index).end)
    }

    /// Where what belongs to the section and its subsections ends.
    fn end(&self) -> usize {
        self.note.section_text(self.text, self.all_lines()).end
    }

    /// The text under the heading, with the subsections.
    fn body(&self) -> Span {
        self.text_of(self.all_lines())
    }

    /// The text under the heading, before any subsection.
    fn own_text(&self) -> Span {
        self.text_of(self.lines_until(self.index + 1))
    }

    fn text_of(&self, lines: Span) -> Span {
        without_blank_lines(self.text, self.note.section_text(self.text, lines))
    }

    fn readable_body(&self) -> Span {
        let body = self.body();
        if !body.is_empty() {
            return body;
        }

        let all = without_blank_lines(self.text, self.all_lines());
        if is_only_definitions(&self.text[all.clone()]) {
            all
        } else {
            body
        }
    }

    /// Whether `content` is what stands under the heading already.
    fn reads_as(&self, content: &str) -> bool {
        let lines = fitted_lines(content, self.ending());
        let all = without_blank_lines(self.text, self.all_lines());
        let is_same = |old: &str| old == content || with_line_ending(old, self.ending()) == lines;

        is_same(&self.text[self.body()]) || is_same(&self.text[all])
    }

    /// `content` without the section's heading or a lane's mark, which a caller may have repeated.
    fn without_opening<'c>(&self, content: &'c str) -> &'c str {
        let mut rest = content;
        if let Some(first) = Note::parse_fragment(content).headings.first()
            && content[..first.span.start].trim().is_empty()
            && first.level <= self.heading().level
            && fold(first.title(content)) == fold(self.heading().title(self.text))
        {
            rest = from_next_text(content, first.span.end);
        }

        let lines = self.all_lines();
        let own_start = self.note.section_text(self.text, lines.clone()).start;
        let mark = self.text[lines.start..own_start].trim();
        if !mark.is_empty() && rest.trim_start().lines().next() == Some(mark) {
            rest = from_next_text(rest, rest.len() - rest.trim_start().len());
        }
        rest
    }

    /// The lines that `content` adds.
    fn addition(&self, content: &str) -> Result<String> {
        let lines = fitted_lines(content, self.ending());
        if lines.is_empty() {
            bail!(Invalid, "`content` is blank; give the text to add");
        }
        Ok(lines)
    }

    /// Gives the heading the text `content`, and the level of any `#` marks in it. Its block id stays.
    fn rename(&self, content: &str) -> Result<Vec<Edit>> {
        let (level, title) = split_level(content);
        let title = one_line(title)?;

        let mut old = self.heading().text.clone();
        if let Some(block) = self
            .note
            .blocks
            .iter()
            .find(|block| block.id.end == old.end)
            && !title.ends_with(&self.text[block.marker()])
        {
            old.end = block.content.end.max(old.start);
        }

        let heading = self.heading();
        let Some(level) = level.filter(|&level| level != heading.level) else {
            return Ok(vec![(old, title.to_owned())]);
        };
        // An underline, or closing marks, would still show the old level.
        Ok(vec![
            (
                heading.span.start..old.end,
                format!("{} {title}", "#".repeat(level)),
            ),
            removal(heading.text.end..heading.span.end),
        ])
    }

    fn delete(&self) -> Edit {
        let lines = self.all_lines();
        let mut removed = self.start()..self.end();

        let rule = self.note.closing_rule(self.text, lines.clone());
        if rule == Some(removed.end) && !self.shares_rule_with_parent() {
            removed.end = lines.end;
        }

        let mut kept = String::new();
        for definition in definitions::still_needed(self.text, self.note, &removed, "") {
            kept += &[definition, self.ending(), self.ending()].concat();
        }
        if !kept.is_empty() && self.note.frontmatter.body_start < removed.start {
            let above = &self.text[line_start(self.text, removed.start - 1)..removed.start];
            if !above.trim().is_empty() {
                kept.insert_str(0, self.ending());
            }
        }
        (removed, kept)
    }

    /// Whether the closing rule also ends the section above, which has no rule of its own.
    fn shares_rule_with_parent(&self) -> bool {
        let next = self
            .note
            .headings
            .get(subsections(self.note, self.index).end);
        let ends_parent = next.is_some_and(|next| next.level < self.heading().level);

        let above = self.note.frontmatter.body_start..self.start();
        self.index > 0 && ends_parent && self.note.closing_rule(self.text, above).is_none()
    }

    fn replace(&self, content: &str) -> Vec<Edit> {
        let body = self.body();
        let content = self.without_closing_rule(self.without_opening(content));
        let mut lines = fitted_lines(content, self.ending());

        let footer = body.end..self.all_lines().end;
        let mut edits = definitions::superseded(self.text, self.note, &footer, &lines);
        for definition in definitions::still_needed(self.text, self.note, &body, &lines) {
            if !lines.is_empty() {
                lines += &self.ending().repeat(2);
            }
            lines += definition;
        }

        let edit = match (body.is_empty(), lines.is_empty()) {
            (true, true) => removal(body),
            (true, false) => self.fill(&lines),
            (false, true) => removal(body.start..next_line(self.text, body.end)),
            (false, false) => (body, lines),
        };
        edits.insert(0, edit);
        edits
    }

    /// `content` without a last rule, where the section has one that stays.
    fn without_closing_rule<'c>(&self, content: &'c str) -> &'c str {
        let given = Note::parse_fragment(content).closing_rule(content, 0..content.len());
        match given {
            Some(rule)
                if self
                    .note
                    .closing_rule(self.text, self.all_lines())
                    .is_some() =>
            {
                &content[..rule]
            }
            _ => content,
        }
    }

    /// Puts `lines` under a heading that has no text of its own, below a lane's mark.
    fn fill(&self, lines: &str) -> Edit {
        let above = self.text[..self.own_text().start].trim_end();
        let end = line_end(self.text, above.len());

        let opening = &self.text[self.start()..end];
        let joint = joint(opening, lines, self.ending(), Gap::IfNeeded);
        insertion(end, joint + lines)
    }

    fn prepend(&self, content: &str) -> Result<Edit> {
        let content = self.without_opening(content);
        let lines = self.addition(content)?;
        let own = self.own_text();
        if own.is_empty() {
            return Ok(self.fill(&lines));
        }

        let gap = Gap::asked_after(content);
        let joint = joint(&lines, &self.text[own.clone()], self.ending(), gap);
        Ok(insertion(own.start, lines + &joint))
    }

    fn append(&self, content: &str) -> Result<Edit> {
        let content = self.without_opening(content);
        let lines = self.addition(content)?;
        let own = if is_only_definitions(&lines) {
            self.own_text_with_definitions()
        } else {
            self.own_text()
        };
        if own.is_empty() {
            return Ok(self.fill(&lines));
        }

        if let Some(table_end) = table::place_for_rows(self.text, self.note, own.clone(), &lines) {
            return Ok(insertion(table_end, [self.ending(), &lines].concat()));
        }
        let gap = Gap::asked_before(content);
        let joint = joint(&self.text[own.clone()], &lines, self.ending(), gap);
        Ok(insertion(own.end, joint + &lines))
    }

    fn own_text_with_definitions(&self) -> Span {
        let lines = self.lines_until(self.index + 1);
        let rule = self.note.closing_rule(self.text, lines.clone());
        without_blank_lines(self.text, lines.start..rule.unwrap_or(lines.end))
    }
}

/// `content` from the first line with text after the line that holds `offset`.
fn from_next_text(content: &str, offset: usize) -> &str {
    let rest = next_line(content, offset)..content.len();
    &content[without_blank_lines(content, rest).start..]
}

/// Adds the heading `name` where it is missing: under its parent if it names one, else at the end.
pub fn ensure(text: &str, name: &str) -> Result<String> {
    let edited = with_heading(text, name)?;
    if edited != text && Note::parse(&edited).headings.len() == Note::parse(text).headings.len() {
        bail!(
            Invalid,
            "a code block or comment is never closed, so the new heading would be part of it; close it first"
        );
    }
    Ok(edited)
}

fn with_heading(text: &str, name: &str) -> Result<String> {
    let note = &Note::parse(text);
    if !candidates(text, note, name).is_empty() {
        return Ok(text.to_owned());
    }

    if is_chain(name)
        && let Some((parent_name, title)) = name.rsplit_once('#')
        && !candidates(text, note, parent_name).is_empty()
    {
        let index = find(text, note, parent_name, None)?;
        let parent = Section { text, note, index };
        let heading = heading_line(parent.heading().level + 1, title)?;
        return Ok(insert_heading(text, note, parent.end(), &heading));
    }

    let (level, title) = split_level(name);
    let heading = heading_line(level.unwrap_or(DEFAULT_LEVEL), title)?;
    Ok(insert_heading(text, note, note.text_end(text), &heading))
}

fn heading_line(level: usize, title: &str) -> Result<String> {
    let marks = "#".repeat(level.min(MAX_LEVEL));
    Ok(format!("{marks} {}\n", one_line(title)?))
}

/// Puts `heading` at `at` with a blank line above it. One that was there is repeated below it.
fn insert_heading(text: &str, note: &Note, at: usize, heading: &str) -> String {
    let (above, below) = text.split_at(at);
    let last_line = above[note.frontmatter.body_start..].lines().next_back();
    let has_gap = last_line.is_none_or(|line| line.trim().is_empty());

    let addition = if !has_gap {
        appendix(above, &format!("\n{heading}"))
    } else if below.is_empty() {
        appendix(above, heading)
    } else {
        appendix(above, heading) + line_ending(text)
    };

    let mut edited = splice(text, [insertion(at, addition)]);
    keep_apart(text, note, at, &mut edited);
    edited
}

fn one_line(title: &str) -> Result<&str> {
    let title = title.trim();
    if title.is_empty() || title.contains(['\r', '\n']) {
        bail!(
            Invalid,
            "a heading must be one line of text; give it without line breaks"
        );
    }
    Ok(title)
}
