//! Keeping an edit from changing how the text around it is parsed.

use super::join::needs_blank_line;
use crate::parse::{Frontmatter, Note};
use crate::text::{Edit, bom_len, line_ending, line_start, next_line, splice};

/// `text` after `edits`, with all around them read as before. `note` was parsed from `text`.
pub(super) fn splice_apart(text: &str, note: &Note, edits: Vec<Edit>) -> String {
    let edit_end = edits.iter().map(|(span, _)| span.end).max();
    let edit_end = edit_end.unwrap_or_default();
    let mut edited = splice(text, edits);

    keep_apart(text, note, edit_end, &mut edited);
    keep_out_of_properties(text, &mut edited);
    edited
}

/// Adds a blank line where the heading, rule, definition or plugin's data that follows an edit
/// would be swallowed by what now precedes it. The edit ended at `edit_end` of `text`.
pub(crate) fn keep_apart(text: &str, note: &Note, edit_end: usize, edited: &mut String) {
    let ends_between_lines = line_start(text, edit_end) == edit_end;
    let following = if ends_between_lines {
        edit_end
    } else {
        next_line(text, edit_end)
    };

    let below = &text[following..];
    let seam = edited.len().saturating_sub(below.len());
    let above = edited.get(note.frontmatter.body_start..seam);
    let Some(above) = above.and_then(|above| above.strip_suffix('\n')) else {
        return;
    };

    let next_line = following..next_line(text, following);
    let follows = |start: &usize| next_line.contains(start);
    let is_heading = note.headings.iter().any(|it| follows(&it.span.start));
    let is_rule = note.rules.iter().any(|rule| follows(&rule.start));
    let is_definition = note.definitions.iter().any(|it| follows(&it.start));

    let is_needed = if is_definition || note.data_starts.iter().any(follows) {
        let last_line = above.rsplit('\n').next().unwrap_or_default();
        !last_line.trim().is_empty()
    } else {
        (is_heading || is_rule) && needs_blank_line(above, below)
    };
    if is_needed {
        edited.insert_str(seam, line_ending(text));
    }
}

/// Adds a blank line above a rule that an edit has put first, where it would open properties.
pub(crate) fn keep_out_of_properties(text: &str, edited: &mut String) {
    let opens_with_fence = |text: &str| {
        let start = bom_len(text);
        text[start..next_line(text, start)].trim_end() == "---"
    };
    let has_properties = |text: &str| Frontmatter::locate(text).yaml.is_some();

    let is_new_fence = opens_with_fence(edited) && !opens_with_fence(text);
    if is_new_fence || (has_properties(edited) && !has_properties(text)) {
        edited.insert_str(bom_len(edited), line_ending(text));
    }
}
