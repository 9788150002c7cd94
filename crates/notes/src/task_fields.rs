//! The fields in a task's text, such as `📅 2026-08-03` and `[due:: 2026-08-03]`.

use crate::board::Dates;
use crate::parse::{Note, is_id_char, trailing_id};
use crate::spans::Spans;
use crate::{Result, Span, bail};

/// Each `0` stands for any digit.
const DATE_PATTERN: &str = "0000-00-00";
/// May follow an emoji, to ask for its coloured form.
const VARIATION_SELECTOR: char = '\u{fe0f}';

/// A field that the Tasks plugin knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// The day on which the task was written.
    Created,
    /// The first day on which it can be done.
    Start,
    /// The day for which it is planned.
    Scheduled,
    /// The day by which it must be done.
    Due,
    /// The day on which it was done.
    Done,
    /// The day on which it was cancelled.
    Cancelled,
    /// The rule by which it recurs.
    Repeat,
    /// The name by which other tasks wait for it.
    Id,
    /// The tasks that it waits for.
    DependsOn,
    /// What becomes of it when it is done.
    OnCompletion,
    /// How urgent it is. As an emoji, this has no value.
    Priority,
}

const FIELDS: [Field; 11] = [
    Field::Created,
    Field::Start,
    Field::Scheduled,
    Field::Due,
    Field::Done,
    Field::Cancelled,
    Field::Repeat,
    Field::Id,
    Field::DependsOn,
    Field::OnCompletion,
    Field::Priority,
];

/// How a new field is written. Both ways are always read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `📅 2026-08-03`
    Emoji,
    /// `[due:: 2026-08-03]`
    Dataview,
}

impl Format {
    /// The format of the due dates that a note has.
    pub fn of(note: &str) -> Format {
        if note.contains("[due::") && !note.contains('📅') {
            Format::Dataview
        } else {
            Format::Emoji
        }
    }
}

impl Field {
    /// The first is the one that is written.
    fn emojis(self) -> &'static [&'static str] {
        match self {
            Field::Created => &["➕"],
            Field::Start => &["🛫"],
            Field::Scheduled => &["⏳", "⌛"],
            Field::Due => &["📅", "📆", "🗓"],
            Field::Done => &["✅"],
            Field::Cancelled => &["❌"],
            Field::Repeat => &["🔁"],
            Field::Id => &["🆔"],
            Field::DependsOn => &["⛔"],
            Field::OnCompletion => &["🏁"],
            Field::Priority => &[],
        }
    }

    /// In lower case.
    fn key(self) -> &'static str {
        match self {
            Field::Created => "created::",
            Field::Start => "start::",
            Field::Scheduled => "scheduled::",
            Field::Due => "due::",
            Field::Done => "completion::",
            Field::Cancelled => "cancelled::",
            Field::Repeat => "repeat::",
            Field::Id => "id::",
            Field::DependsOn => "dependson::",
            Field::OnCompletion => "oncompletion::",
            Field::Priority => "priority::",
        }
    }

    /// The value that follows a mark which ends at `start`.
    fn value_at(self, text: &str, start: usize) -> Option<Span> {
        let rest = text[start..].trim_start_matches(can_precede_value);
        let after = match self {
            Field::Repeat => rest.trim_start_matches(is_rule_char),
            Field::Id | Field::DependsOn => after_ids(rest),
            Field::OnCompletion | Field::Priority => rest.trim_start_matches(char::is_alphabetic),
            _ => after_date(rest)?,
        };

        let value = rest[..rest.len() - after.len()].trim_end();
        let start = text.len() - rest.len();
        (self == Field::Repeat || !value.is_empty()).then_some(start..start + value.len())
    }
}

/// A date may be a link to its daily note.
fn can_precede_value(c: char) -> bool {
    c.is_whitespace() || c == VARIATION_SELECTOR || c == '['
}

fn is_rule_char(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, ' ' | ',' | '!')
}

fn after_ids(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(|c| is_id_char(c) || c == '_');
        match text.trim_start().strip_prefix(',') {
            Some(more) => text = more.trim_start(),
            None => return text,
        }
    }
}

fn after_date(text: &str) -> Option<&str> {
    let fits = |(byte, wanted): (u8, u8)| match wanted {
        b'0' => byte.is_ascii_digit(),
        _ => byte == wanted,
    };
    let (date, after) = text.split_at_checked(DATE_PATTERN.len())?;
    date.bytes()
        .zip(DATE_PATTERN.bytes())
        .all(fits)
        .then_some(after)
}

/// Where a field stands in a task's text.
pub(crate) struct Place {
    /// Where its emoji or its opening bracket is.
    start: usize,
    pub value: Span,
}

impl Place {
    /// The first `field` that has a value. One in code or in a link is only text.
    pub(crate) fn of(text: &str, field: Field) -> Option<Place> {
        let marks = marks(text, field);
        if marks.is_empty() {
            return None;
        }

        let literal = code_and_links(text);
        for mark in marks {
            let is_literal = literal.overlaps(&(mark.start..mark.start));

            if !is_literal && let Some(value) = field.value_at(text, mark.end) {
                return Some(Place {
                    start: mark.start,
                    value,
                });
            }
        }
        None
    }

    /// The value with its mark, the space before that, and any brackets.
    fn whole(&self, text: &str) -> Span {
        let start = text[..self.start].trim_end().len();

        // The field ends where its brackets close, which may be after a time of day.
        let opened = text[self.start..self.value.start]
            .matches(['[', '('])
            .count();
        let mut closers = text[self.value.end..].match_indices([']', ')']);
        if opened > 0
            && let Some((closer, _)) = closers.nth(opened - 1)
        {
            return start..self.value.end + closer + 1;
        }
        start..self.value.end
    }
}

/// Where the fields of a task's text stand, each from its mark to the end of its value.
pub(crate) fn spans(text: &str) -> Vec<Span> {
    if text.is_ascii() && !text.contains("::") {
        return Vec::new();
    }

    let mut spans = Vec::new();
    for field in FIELDS {
        let marks = marks(text, field).into_iter();
        spans
            .extend(marks.filter_map(|mark| Some(mark.start..field.value_at(text, mark.end)?.end)));
    }
    spans
}

/// Each emoji of `field`, then each key with its opening bracket.
fn marks(text: &str, field: Field) -> Vec<Span> {
    let mut marks = Vec::new();
    for emoji in field.emojis() {
        for (at, _) in text.match_indices(emoji) {
            marks.push(at..at + emoji.len());
        }
    }

    for (at, key) in text.to_ascii_lowercase().match_indices(field.key()) {
        if let Some(before) = text[..at].trim_end().strip_suffix(['[', '(']) {
            marks.push(before.len()..at + key.len());
        }
    }
    marks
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

/// What follows a task's checkbox on its first line, to be changed field by field.
#[derive(Clone)]
pub struct TaskText(String);

impl TaskText {
    /// Takes [`Task::text`](crate::tasks::Task::text).
    pub fn new(text: &str) -> TaskText {
        TaskText(text.to_owned())
    }

    /// The text as it now stands.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The value of `field`, as it is written.
    pub fn get(&self, field: Field) -> Option<&str> {
        Some(&self.0[Place::of(&self.0, field)?.value])
    }

    /// Changes the value of `field` in place, or else adds the field in `format`.
    pub fn set(&mut self, field: Field, value: &str, format: Format) {
        if let Some(place) = Place::of(&self.0, field) {
            self.0.replace_range(place.value, value);
            return;
        }

        self.push(match (format, field.emojis().first()) {
            (Format::Emoji, Some(emoji)) => format!("{emoji} {value}"),
            _ => format!("[{} {value}]", field.key()),
        });
    }

    /// Gives a card the `date`, or with `None` removes it. Tells whether the card needs nothing
    /// more: one that has fields of the Tasks plugin, and no date of the board's, gets none.
    pub(crate) fn set_card_date(&mut self, date: Option<&str>, dates: &Dates) -> Result<bool> {
        let found = dates.find(&self.0);
        if found.is_none() && !spans(&self.0).is_empty() {
            return Ok(false);
        }

        match (found, date.map(|date| dates.spell(date))) {
            (_, Some(None)) => bail!(
                Invalid,
                "this board writes its dates with more than digits; write it with str_replace_note"
            ),
            (Some(found), Some(Some(new))) => self.0.replace_range(found.value, &new),
            (None, Some(Some(new))) => self.push(dates.enclose(&new)),
            (Some(found), None) => {
                self.cut(self.0[..found.whole.start].trim_end().len()..found.whole.end)
            }
            (None, None) => {}
        }
        Ok(self.get(Field::Due).is_none())
    }

    fn push(&mut self, mut written: String) {
        // A block id must stay last.
        let at = self.end_before_block_id();
        if at > 0 {
            written.insert(0, ' ');
        }
        if self.0[at..].starts_with('^') {
            written.push(' ');
        }
        self.0.insert_str(at, &written);
    }

    /// Takes `field` out, if it is there.
    pub fn remove(&mut self, field: Field) {
        if let Some(place) = Place::of(&self.0, field) {
            self.cut(place.whole(&self.0));
        }
    }

    fn cut(&mut self, span: Span) {
        self.0.replace_range(span, "");
        self.0 = self.0.trim_start().to_owned();
    }

    /// Takes out the `^id` at the end, if there is one.
    pub fn remove_block_id(&mut self) {
        self.0.truncate(self.end_before_block_id());
    }

    fn end_before_block_id(&self) -> usize {
        let block = trailing_id(&self.0, &(0..self.0.len()));
        block.map_or(self.0.len(), |block| block.content.end)
    }
}
