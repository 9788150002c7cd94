//! Finding fields anywhere in a line, in either format, as people and Dataview read them.

use super::FieldSpan;
use super::field::{Field, VARIATION_SELECTOR, after_date, is_id_char};
use crate::Span;
use crate::parse::Note;
use crate::spans::Spans;

/// Most tasks have no field, and this tells so quickly.
pub(super) fn may_have_fields(text: &str) -> bool {
    !text.is_ascii() || text.contains("::")
}

/// The span of everything that looks like a field, from its mark to the end of its value.
pub(crate) fn spans(text: &str) -> Vec<Span> {
    if !may_have_fields(text) {
        return Vec::new();
    }
    let marks = marks(text).into_iter();
    marks
        .filter_map(|(field, mark)| Some(mark.start..value_after(text, field, &mark)?.end))
        .collect()
}

/// The first of each field that has a value, from left to right. One in code or in a link is only text.
pub(super) fn field_spans(text: &str) -> Vec<FieldSpan> {
    let marks = marks(text);
    if marks.is_empty() {
        return Vec::new();
    }
    let literal = code_and_links(text);

    let mut spans: Vec<FieldSpan> = Vec::new();
    for (field, mark) in marks {
        let is_new = spans.iter().all(|span| span.field != field);
        if is_new
            && !literal.overlaps(&(mark.start..mark.start))
            && let Some(value) = value_after(text, field, &mark)
        {
            let whole = mark.start..end_of(text, mark.start, &value);
            spans.push(FieldSpan {
                field,
                whole,
                value,
            });
        }
    }
    spans.sort_by_key(|span| span.whole.start);
    spans
}

/// Each occurrence of `field`, from left to right. One in brackets counts whatever value it holds.
pub(super) fn all_of(text: &str, field: Field) -> Vec<FieldSpan> {
    let mut marks = marks(text);
    marks.retain(|(marked, _)| *marked == field);
    marks.sort_by_key(|(_, mark)| mark.start);
    let literal = code_and_links(text);

    let mut spans: Vec<FieldSpan> = Vec::new();
    for (_, mark) in marks {
        let is_nested = spans.last().is_some_and(|last| mark.start < last.whole.end);
        if !is_nested && !literal.overlaps(&(mark.start..mark.start)) {
            spans.extend(span_at(text, field, &mark));
        }
    }
    spans
}

fn span_at(text: &str, field: Field, mark: &Span) -> Option<FieldSpan> {
    let value = value_after(text, field, mark);
    let (value, end) = if text[mark.clone()].ends_with(':') {
        let closer = closer_after(text, mark.end)?;
        let inside = &text[mark.end..closer];
        let start = closer - inside.trim_start().len();

        // A date may have a link around it or a time after it, and those stay.
        let date = value.filter(|_| field != Field::Priority);
        (
            date.unwrap_or(start..start + inside.trim().len()),
            closer + 1,
        )
    } else {
        let value = value?;
        let end = end_of(text, mark.start, &value);
        (value, end)
    };

    Some(FieldSpan {
        field,
        whole: mark.start..end,
        value,
    })
}

/// Where the bracket that is open at `from` closes.
fn closer_after(text: &str, from: usize) -> Option<usize> {
    let mut depth = 0;
    for (offset, bracket) in text[from..].match_indices(['[', '(', ']', ')']) {
        match bracket {
            "[" | "(" => depth += 1,
            _ if depth == 0 => return Some(from + offset),
            _ => depth -= 1,
        }
    }
    None
}

/// Each field's signs, then its keys with their opening brackets.
fn marks(text: &str) -> Vec<(Field, Span)> {
    let lowercase = text.contains("::").then(|| text.to_ascii_lowercase());

    let mut marks = Vec::new();
    for field in Field::ALL {
        for sign in field.signs() {
            marks.extend(
                text.match_indices(sign)
                    .map(|(at, _)| (field, at..at + sign.len())),
            );
        }

        let Some(lowercase) = &lowercase else {
            continue;
        };
        for (at, key) in lowercase.match_indices(&(field.key().to_ascii_lowercase() + "::")) {
            if let Some(before) = text[..at].trim_end().strip_suffix(['[', '(']) {
                marks.push((field, before.len()..at + key.len()));
            }
        }
    }
    marks
}

fn value_after(text: &str, field: Field, mark: &Span) -> Option<Span> {
    if field == Field::Priority && !text[mark.clone()].ends_with(':') {
        return Some(mark.clone());
    }

    // A date may be a link to its daily note.
    let can_precede_value = |c: char| c.is_whitespace() || c == VARIATION_SELECTOR || c == '[';
    let rest = text[mark.end..].trim_start_matches(can_precede_value);
    let after = match field {
        Field::Repeat => {
            rest.trim_start_matches(|c: char| c.is_alphanumeric() || " ,!".contains(c))
        }
        Field::Id | Field::DependsOn => after_ids(rest),
        Field::OnCompletion | Field::Priority => rest.trim_start_matches(char::is_alphabetic),
        _ => after_date(rest)?,
    };

    let value = rest[..rest.len() - after.len()].trim_end();
    let start = text.len() - rest.len();
    (field == Field::Repeat || !value.is_empty()).then_some(start..start + value.len())
}

fn after_ids(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(is_id_char);
        match text.trim_start().strip_prefix(',') {
            Some(more) => text = more.trim_start(),
            None => return text,
        }
    }
}

/// A field ends where its brackets close, which may be after a time of day.
fn end_of(text: &str, start: usize, value: &Span) -> usize {
    let opened = text[start..value.start].matches(['[', '(']).count();
    let rest = &text[value.end..];

    let last_closer = opened
        .checked_sub(1)
        .and_then(|last| rest.match_indices([']', ')']).nth(last));
    match last_closer {
        Some((closer, _)) => value.end + closer + 1,
        None => text.len() - rest.trim_start_matches(VARIATION_SELECTOR).len(),
    }
}

fn code_and_links(text: &str) -> Spans {
    if !text.contains('`') && !text.contains("[[") && !text.contains("](") {
        return Spans::default();
    }

    let note = Note::parse_fragment(text);
    let code = note.markup.code.into_iter().map(|code| code.span);
    let links = note.links.into_iter().map(|link| link.span);
    code.chain(links).collect()
}
