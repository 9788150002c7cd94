//! Adding and replacing text in a note's body.

use serde_json::Value;

use super::join::{Gap, fitted_lines, joint, needs_blank_line, without_blank_lines};
use super::matching::{near_miss, occurrences};
use super::seam::{keep_apart, keep_out_of_properties};
use crate::parse::{Frontmatter, Note, split_last_piece};
use crate::text::{
    Edit, Lines, cr_as_lf, head, insertion, line_ending, listing, nearest, splice,
    with_line_ending, without_bom,
};
use crate::{Error, Result, Span, bail, error};

const MAX_GROWTH_BYTES: usize = 64 << 20;
const SUGGESTED_LINES: usize = 3;
const MAX_QUOTED_CHARS: usize = 500;

/// Adds `content` on a new line at the end of the note's own text, and gives the whole new text.
pub fn append(text: &str, content: &str) -> String {
    let (above, last_piece) = split_last_piece(text);
    [above, &append_to_piece(last_piece, content)].concat()
}

fn append_to_piece(text: &str, content: &str) -> String {
    let parsed = Note::parse(text);
    let end = if is_only_definitions(content) {
        parsed.data_start(text)
    } else {
        parsed.text_end(text)
    };

    if end == text.len() {
        return format!("{text}{}", appendix(text, content));
    }
    insert_above(text, &parsed, end, content)
}

/// More definitions go after those that are there.
pub(super) fn is_only_definitions(content: &str) -> bool {
    let parsed = Note::parse_fragment(content);
    !parsed.definitions.is_empty() && content[..parsed.text_end(content)].trim().is_empty()
}

/// Puts `content` under the last text above `end`. The blank lines between the two stay below it.
fn insert_above(text: &str, note: &Note, end: usize, content: &str) -> String {
    let ending = line_ending(text);
    let lines = fitted_lines(content, ending);
    if lines.is_empty() {
        return text.to_owned();
    }

    let own = without_blank_lines(text, note.frontmatter.body_start..end);
    let (at, addition) = if own.is_empty() {
        (end, lines + ending)
    } else {
        let joint = joint(
            &text[own.clone()],
            &lines,
            ending,
            Gap::asked_before(content),
        );
        (own.end, joint + &lines)
    };

    let mut edited = splice(text, [insertion(at, addition)]);
    keep_apart(text, note, at, &mut edited);
    edited
}

/// What to add at the very end of `note` so that `content` starts a new line, in the note's line
/// endings. [`append`] knows where a note's own text ends.
pub fn appendix(note: &str, content: &str) -> String {
    if without_bom(note).is_empty() || content.is_empty() {
        return content.to_owned();
    }

    let ending = line_ending(note);
    let body = without_bom(&note[Frontmatter::locate(note).body_start..]);
    let above = body.strip_suffix('\n').unwrap_or(body);

    let mut addition = String::new();
    if !note.ends_with('\n') {
        addition.push_str(ending);
    }
    if needs_blank_line(above, content) {
        addition.push_str(ending);
    }
    addition + &with_line_ending(content, ending)
}

/// Puts `content` on lines of its own, below any frontmatter.
pub fn prepend(text: &str, content: &str) -> String {
    if content.is_empty() {
        return text.to_owned();
    }

    let start = Frontmatter::locate(text).body_start;
    let (frontmatter, body) = text.split_at(start);
    let ending = line_ending(text);
    let lines = with_line_ending(content, ending);
    let lines = lines.strip_suffix(ending).unwrap_or(&lines);

    let mut addition = String::new();
    let is_fence_unfinished = !without_bom(frontmatter).is_empty() && !frontmatter.ends_with('\n');
    if is_fence_unfinished {
        addition.push_str(ending);
    }
    addition.push_str(lines);
    addition.push_str(ending);
    if needs_blank_line(lines, body) {
        addition.push_str(ending);
    }

    let mut edited = splice(text, [insertion(start, addition)]);
    keep_apart(text, &Note::parse(text), start, &mut edited);
    if !starts_with_properties(content) {
        keep_out_of_properties(text, &mut edited);
    }
    edited
}

fn starts_with_properties(content: &str) -> bool {
    let frontmatter = Frontmatter::parse(content);
    frontmatter.yaml.is_some() && frontmatter.error.is_none()
}

/// Which matches a replacement is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occurrences {
    /// The only one. Several are ambiguous.
    One,
    /// Every one.
    All,
}

/// Replaces literal text, whichever line endings the two sides use.
pub fn replace(text: &str, old: &str, new: &str, which: Occurrences) -> Result<String> {
    replace_matches(text, literal_matches(text, old, new, which)?, which, None)
}

/// An edit for each place that has `old`. There is at least one. With [`Occurrences::One`], those
/// that overlap count too, since they make the choice unclear.
pub fn literal_matches(text: &str, old: &str, new: &str, which: Occurrences) -> Result<Vec<Edit>> {
    if old.is_empty() {
        bail!(Invalid, "`old` is empty; give the exact text to replace");
    }

    let mut found = occurrences(text, old);
    if found.is_empty() && old.contains('\r') {
        // The caller has copied it from a note whose lines end in CR alone.
        found = occurrences(text, &cr_as_lf(old));
    }
    if found.is_empty() {
        return Err(not_found(text, old));
    }
    if let (Occurrences::One, [only]) = (which, found.as_slice()) {
        found.extend(overlapping(text, old, only));
    }
    replacements(text, found, new)
}

/// Makes those of the `matches` that start on `line`, or without one, on any.
pub fn replace_matches(
    text: &str,
    mut matches: Vec<Edit>,
    which: Occurrences,
    line: Option<usize>,
) -> Result<String> {
    let lines = Lines::new(text);
    let line_of = |(span, _): &Edit| lines.number(span.start);

    if let Some(line) = line {
        let others = listing(matches.iter().map(line_of));
        matches.retain(|edit| line_of(edit) == line);
        if matches.is_empty() {
            bail!(
                NotFound,
                "`old` is not on line {line}, but on {others}; give that `line`"
            );
        }
    }

    if which == Occurrences::One && matches.len() > 1 {
        bail!(
            Ambiguous,
            "`old` occurs {} times, on lines {}; add text around it, give `line`, or set replace_all",
            matches.len(),
            listing(matches.iter().map(line_of))
        );
    }
    Ok(splice(text, matches))
}

/// A match that starts inside `first`, as the second `aa` in `aaa` does.
fn overlapping(note: &str, old: &str, first: &Span) -> Option<Span> {
    let matched = &note[first.clone()];
    let step = if matched.starts_with("\r\n") {
        "\r\n".len()
    } else {
        matched.chars().next()?.len_utf8()
    };

    let from = first.start + step;
    let next = occurrences(&note[from..], old).into_iter().next()?;
    Some(from + next.start..from + next.end)
}

/// The edits that put `new` at each span, in the line endings of the text that it replaces, or else the note's.
pub(super) fn replacements(note: &str, spans: Vec<Span>, new: &str) -> Result<Vec<Edit>> {
    if spans.len().saturating_mul(new.len()) > MAX_GROWTH_BYTES {
        bail!(
            TooLarge,
            "the replacements would add over 64 MB; replace less"
        );
    }

    let usual = line_ending(note);
    let with_lf = with_line_ending(new, "\n");
    let with_crlf = with_line_ending(new, "\r\n");

    let mut edits = Vec::new();
    for span in spans {
        let old = &note[span.clone()];
        let ending = if old.contains('\n') {
            line_ending(old)
        } else {
            usual
        };
        let fitted = if ending == "\n" { &with_lf } else { &with_crlf };
        edits.push((span, fitted.clone()));
    }
    Ok(edits)
}

/// Says where `note` has `old` with other quotes, dashes or spaces, and how it is written there.
pub fn describe_near_miss(note: &str, old: &str) -> Option<String> {
    let span = near_miss(note, old)?;
    let line = Lines::new(note).number(span.start);
    // As JSON, the text can be copied into the next call.
    let written = Value::from(head(&note[span], MAX_QUOTED_CHARS));

    Some(format!(
        "line {line} has it with other quotes or spaces: {written}"
    ))
}

/// Suggests the lines that resemble the first line of `old` that the note lacks.
fn not_found(note: &str, old: &str) -> Error {
    if let Some(place) = describe_near_miss(note, old) {
        return error!(
            NotFound,
            "`old` is not in the note, but {place}; copy it from there"
        );
    }

    let missing = old.lines().find(|line| !note.contains(line.trim()));
    let wanted = missing.or(old.lines().next()).unwrap_or(old);

    let numbered = (1usize..).zip(note.lines());
    let alike = nearest(wanted, numbered, |(_, line)| line, SUGGESTED_LINES);
    let near = listing(
        alike
            .iter()
            .map(|(number, line)| format!("line {number}: {line:?}")),
    );

    error!(
        NotFound,
        "`old` is not in the note (nearest: {near}); copy the text exactly from read_note"
    )
}
