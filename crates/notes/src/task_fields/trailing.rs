//! Finding fields as the Tasks plugin does: it peels them and tags off the end of a line, until
//! something else is last.

use super::field::{Field, Priority, VARIATION_SELECTOR, after_date, is_id_char};
use super::{FieldSpan, Format};

const TAG_ENDS: &str = " !@#$%^&*(),.?\":{}|<>";
/// The plugin gives up too. Each step may scan the whole line.
const MAX_PEELED: usize = 64;

/// A line, taken apart. The lists run from left to right.
pub(super) struct Peeled<'a> {
    rest: &'a str,
    tags: Vec<&'a str>,
    pub fields: Vec<FieldSpan>,
}

impl Peeled<'_> {
    pub fn description(&self) -> String {
        let description = [&[self.rest], &self.tags[..]].concat().join(" ");
        description.trim_start().to_owned()
    }
}

pub(super) fn peel(text: &str, format: Format) -> Peeled<'_> {
    let mut peeled = Peeled {
        rest: text.trim_end(),
        tags: Vec::new(),
        fields: Vec::new(),
    };

    for _ in 0..MAX_PEELED {
        let rest = peeled.rest;
        let field = match format {
            Format::Emoji => last_with_sign(rest),
            Format::Dataview => last_in_brackets(rest),
        };

        if let Some(span) = field {
            peeled.rest = rest[..span.whole.start].trim_end();
            peeled.fields.insert(0, span);
        } else if let Some(tag) = last_tag(rest) {
            peeled.rest = rest[..rest.len() - tag.len()].trim_end();
            peeled.tags.insert(0, tag);
        } else {
            break;
        }
    }
    peeled
}

/// The tag whose `#` is at `at`, if one starts there.
pub(super) fn tag_at(text: &str, at: usize) -> Option<&str> {
    let name = &text[at + 1..];
    let length = name.find(|c| TAG_ENDS.contains(c)).unwrap_or(name.len());

    let stands_apart = at == 0 || text[..at].ends_with(char::is_whitespace);
    (stands_apart && length > 0).then(|| &text[at..at + 1 + length])
}

fn last_tag(text: &str) -> Option<&str> {
    let at = text.rfind('#')?;
    tag_at(text, at).filter(|tag| at + tag.len() == text.len())
}

/// Values are ASCII, so the sign is the last character that is not.
fn last_with_sign(text: &str) -> Option<FieldSpan> {
    let before_value = text.trim_end_matches(|c: char| c.is_ascii());
    let value = text[before_value.len()..].trim_start_matches(' ');
    let with_sign = before_value
        .strip_suffix(VARIATION_SELECTOR)
        .unwrap_or(before_value);

    let (start, _) = with_sign.char_indices().next_back()?;
    let field = Field::ALL
        .into_iter()
        .find(|field| field.signs().contains(&&with_sign[start..]))?;

    let value = match field {
        Field::Priority => value.is_empty().then_some(start..with_sign.len()),
        _ => is_value(field, value).then_some(text.len() - value.len()..text.len()),
    };
    Some(FieldSpan {
        field,
        whole: start..text.len(),
        value: value?,
    })
}

fn last_in_brackets(text: &str) -> Option<FieldSpan> {
    let closed = text.strip_suffix(',').unwrap_or(text).trim_end_matches(' ');
    let (unclosed, opening) = match closed.strip_suffix(']') {
        Some(unclosed) => (unclosed, '['),
        None => (closed.strip_suffix(')')?, '('),
    };
    let unclosed = unclosed.trim_end_matches(' ');
    let start = unclosed.rfind(opening)?;

    let (key, value) = unclosed[start + 1..].split_once("::")?;
    let value = value.trim_start_matches(' ');
    let field = Field::ALL
        .into_iter()
        .find(|field| field.key() == key.trim_start_matches(' '))?;

    is_value(field, value).then_some(FieldSpan {
        field,
        whole: start..text.len(),
        value: unclosed.len() - value.len()..unclosed.len(),
    })
}

fn is_value(field: Field, value: &str) -> bool {
    let is_all =
        |text: &str, is_allowed: fn(char) -> bool| !text.is_empty() && text.chars().all(is_allowed);

    match field {
        Field::Id => is_all(value, is_id_char),
        Field::DependsOn => value
            .split(',')
            .all(|id| is_all(id.trim_matches(' '), is_id_char)),
        Field::Priority => Priority::named(value).is_some_and(|it| it.name() == value),
        Field::Repeat => is_all(value, |c| c.is_ascii_alphanumeric() || " ,!".contains(c)),
        Field::OnCompletion => is_all(value, |c| c.is_ascii_alphabetic()),
        _ => after_date(value) == Some(""),
    }
}
