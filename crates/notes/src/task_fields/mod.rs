//! The fields in a task's text, such as `📅 2026-08-03` and `[due:: 2026-08-03]`.

mod anywhere;
mod field;
mod overwrite;
mod trailing;

pub(crate) use self::anywhere::spans;
pub use self::field::{Field, Priority};
use crate::board::Dates;
use crate::parse::trailing_id;
use crate::{Result, Span, bail};

/// How a field is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `📅 2026-08-03`
    Emoji,
    /// `[due:: 2026-08-03]`
    Dataview,
}

/// Which text counts as a field. New fields are written in the given format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reading {
    /// As the Tasks plugin reads: only in its format, and only at the end of the line.
    Plugin(Format),
    /// Where no plugin has a say: in either format, anywhere in the line.
    Anywhere(Format),
}

impl Reading {
    /// Without the plugin, new fields are written as those that `task` has, or else as the due dates
    /// in its `note`.
    pub fn without_plugin(note: &str, task: &str) -> Reading {
        let is_dataview = match &anywhere::field_spans(task)[..] {
            [] => note.contains("[due::") && !note.contains('📅'),
            own => own.iter().all(|span| span.is_in_brackets(task)),
        };
        Reading::Anywhere(if is_dataview {
            Format::Dataview
        } else {
            Format::Emoji
        })
    }

    fn format(self) -> Format {
        let (Reading::Plugin(format) | Reading::Anywhere(format)) = self;
        format
    }
}

/// Where a field stands in a task's text.
struct FieldSpan {
    field: Field,
    /// From its sign or opening bracket to its end.
    whole: Span,
    /// The sign itself, for a priority that is an emoji.
    value: Span,
}

impl FieldSpan {
    /// Whether the field is in Dataview's format.
    fn is_in_brackets(&self, text: &str) -> bool {
        text[self.whole.start..].starts_with(['[', '('])
    }
}

/// What follows a task's checkbox on its first line, to be read and changed field by field.
#[derive(Clone)]
pub struct TaskText {
    text: String,
    reading: Reading,
}

impl TaskText {
    /// Takes [`Task::text`](crate::tasks::Task::text).
    pub fn new(text: &str, reading: Reading) -> TaskText {
        TaskText {
            text: text.to_owned(),
            reading,
        }
    }

    /// The text as it now stands.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The value of `field`, as it is written. Of a repeated field, the leftmost counts.
    pub fn get(&self, field: Field) -> Option<&str> {
        Some(&self.text[self.span_of(field)?.value])
    }

    /// As [`TaskText::get`], with one reading of the line for all.
    pub fn get_each<const N: usize>(&self, fields: [Field; N]) -> [Option<&str>; N] {
        let spans = self.spans();
        fields.map(|field| {
            let span = spans.iter().find(|span| span.field == field)?;
            Some(&self.text[span.value.clone()])
        })
    }

    /// Its priority, if it has one.
    pub fn priority(&self) -> Option<Priority> {
        let written = self.get(Field::Priority)?;
        Priority::with_sign(written).or_else(|| Priority::named(written))
    }

    /// The text without the block id and the fields at its end. Tags among those stay.
    pub fn description(&self) -> String {
        trailing::peel(self.before_block_id(), self.reading.format()).description()
    }

    /// Changes the value of `field` in place, or else adds the field.
    pub fn set(&mut self, field: Field, value: &str) {
        match self.span_of(field) {
            Some(span) => self.text.replace_range(span.value, value),
            None => self.add(field, value),
        }
    }

    /// Changes the priority in the form that it has, or else adds it.
    pub fn set_priority(&mut self, priority: Priority) {
        let is_sign = match self.get(Field::Priority) {
            Some(written) => Priority::with_sign(written).is_some(),
            None => self.reading.format() == Format::Emoji,
        };
        let value = if is_sign {
            priority.sign()
        } else {
            priority.name()
        };
        self.set(Field::Priority, value);
    }

    /// Takes `field` out, if it is there.
    pub fn remove(&mut self, field: Field) {
        // A repeat of the field would count once the first is gone.
        let mut spans = self.spans();
        spans.retain(|span| span.field == field);
        self.cut_all(spans);
    }

    /// Takes out the `^id` at the end, if there is one.
    pub fn remove_block_id(&mut self) {
        self.text.truncate(self.before_block_id().len());
    }

    /// Gives a card the `date`, or with `None` removes it. Tells whether the card needs nothing
    /// more: one that has fields of the Tasks plugin, and no date of the board's, gets none.
    pub(crate) fn set_card_date(&mut self, date: Option<&str>, dates: &Dates) -> Result<bool> {
        let found = dates.find(&self.text);
        if found.is_none() && !spans(&self.text).is_empty() {
            return Ok(false);
        }

        match (found, date.map(|date| dates.spell(date))) {
            (_, Some(None)) => bail!(
                Invalid,
                "this board writes its dates with more than digits; write it with str_replace_note"
            ),
            (Some(found), Some(Some(new))) => self.text.replace_range(found.value, &new),
            (None, Some(Some(new))) => self.push(dates.enclose(&new)),
            (Some(found), None) => self.cut(found.whole),
            (None, None) => {}
        }
        Ok(self.get(Field::Due).is_none())
    }

    /// From left to right.
    fn spans(&self) -> Vec<FieldSpan> {
        match self.reading {
            _ if !anywhere::may_have_fields(&self.text) => Vec::new(),
            Reading::Plugin(format) => trailing::peel(self.before_block_id(), format).fields,
            Reading::Anywhere(_) => anywhere::field_spans(&self.text),
        }
    }

    fn span_of(&self, field: Field) -> Option<FieldSpan> {
        self.spans().into_iter().find(|span| span.field == field)
    }

    /// Adds a field where the plugin would write it among those at the end.
    fn add(&mut self, field: Field, value: &str) {
        let format = self.reading.format();
        let written = field.spell(value, format);

        let at_end = trailing::peel(self.before_block_id(), format).fields;
        match at_end.iter().find(|span| span.field > field) {
            Some(later) => self.text.insert_str(later.whole.start, &(written + " ")),
            None => self.push(written),
        }
    }

    fn push(&mut self, mut written: String) {
        // A block id must stay last.
        let at = self.before_block_id().len();
        if at > 0 {
            written.insert(0, ' ');
        }
        if self.text[at..].starts_with('^') {
            written.push(' ');
        }
        self.text.insert_str(at, &written);
    }

    /// `places` run from left to right.
    fn cut_all(&mut self, spans: Vec<FieldSpan>) {
        for span in spans.into_iter().rev() {
            self.cut(span.whole);
        }
    }

    /// Removes `span` with the space before it.
    fn cut(&mut self, span: Span) {
        let start = self.text[..span.start].trim_end().len();
        let end = match start {
            0 => self.text.len() - self.text[span.end..].trim_start().len(),
            _ => span.end,
        };
        self.text.replace_range(start..end, "");
    }

    fn before_block_id(&self) -> &str {
        let block = trailing_id(&self.text, &(0..self.text.len()));
        &self.text[..block.map_or(self.text.len(), |block| block.content.end)]
    }
}

/// The tags in a description, with their `#`. The plugin has a looser rule than Obsidian.
pub fn tags_in(description: &str) -> Vec<&str> {
    let marks = description.match_indices('#');
    marks
        .filter_map(|(at, _)| trailing::tag_at(description, at))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const EMOJI: Reading = Reading::Plugin(Format::Emoji);
    const DATAVIEW: Reading = Reading::Plugin(Format::Dataview);
    const ANYWHERE: Reading = Reading::Anywhere(Format::Emoji);

    #[test]
    fn the_plugin_reads_only_its_format_at_the_end() {
        for (reading, text, due) in [
            (EMOJI, "a 📅 2031-05-06 #x ⏫ ^id", Some("2031-05-06")),
            (
                EMOJI,
                "a🗓\u{fe0f}2031-05-06 📅 2031-05-07",
                Some("2031-05-06"),
            ),
            (EMOJI, "a 📅 2031-05-06 at noon", None),
            (EMOJI, "a [due:: 2031-05-06]", None),
            (
                DATAVIEW,
                "a ( due::2031-05-06 ), [id:: k]",
                Some("2031-05-06"),
            ),
            (DATAVIEW, "a [due:: 2031-05-06)", None),
            (DATAVIEW, "a 📅 2031-05-06", None),
            (ANYWHERE, "a [due:: 2031-05-06] at noon", Some("2031-05-06")),
        ] {
            assert_eq!(TaskText::new(text, reading).get(Field::Due), due, "{text}");
        }
    }

    #[test]
    fn a_description_keeps_the_tags_among_the_fields() {
        let text = TaskText::new("mow (#no) 🔼  #lawn/front 📅 2031-05-06 #7 ^id", EMOJI);
        assert_eq!(text.description(), "mow (#no) #lawn/front #7");
        assert_eq!(tags_in(&text.description()), ["#lawn/front", "#7"]);
    }

    #[test]
    fn fields_are_added_in_order_and_removed_with_their_repeats() {
        let mut text = TaskText::new("mow 📅 2031-05-06 📅 2031-05-07 ^id", EMOJI);
        text.set(Field::Start, "2031-05-01");
        text.set_priority(Priority::Low);
        text.set_priority(Priority::High);
        text.remove(Field::Due);
        assert_eq!(text.as_str(), "mow ⏫ 🛫 2031-05-01 ^id");

        let mut text = TaskText::new("mow [priority:: low] now", ANYWHERE);
        text.set_priority(Priority::High);
        assert_eq!(text.as_str(), "mow [priority:: high] now");
    }
}
