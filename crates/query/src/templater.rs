//! The commands of Templater that need no JavaScript: dates, the title and the cursor, with literal
//! arguments.

use jiff::civil::Time;
use jiff::{Span, ZonedDateTime};

use crate::dates::{self, Locale};

const DAY_FORMAT: &str = "YYYY-MM-DD";
const TIME_FORMAT: &str = "YYYY-MM-DD HH:mm";
const TITLE: &str = "tp.file.title";

/// What the commands can know of a new note.
pub struct Templater<'a> {
    /// Its name.
    pub title: &'a str,
    /// When it is made, even if it is the note of another day.
    pub now: &'a ZonedDateTime,
    /// The language of names and weeks.
    pub locale: &'a Locale,
}

enum Argument<'a> {
    Text(&'a str),
    Number(i64),
}

impl Templater<'_> {
    /// Fills in the commands that it knows. Any other `<% %>` stays as it is.
    pub fn fill(&self, template: &str) -> String {
        let mut filled = String::new();
        let mut rest = template;

        while let Some((before, opened)) = rest.split_once("<%")
            && let Some((command, after)) = opened.split_once("%>")
        {
            let expression = command.strip_prefix(['-', '_']).unwrap_or(command);
            let expression = expression.strip_suffix(['-', '_']).unwrap_or(expression);

            if let Some(value) = self.value(expression.trim()) {
                filled.extend([trimmed_before(before, command), &value]);
                rest = trimmed_after(after, command);
            } else {
                filled.extend([before, "<%", command, "%>"]);
                rest = after;
            }
        }
        filled + rest
    }

    fn value(&self, expression: &str) -> Option<String> {
        if expression == TITLE {
            return Some(self.title.to_owned());
        }
        let (function, list) = expression.strip_suffix(')')?.split_once('(')?;
        let arguments = self.arguments(list)?;
        if function == "tp.file.cursor" {
            return Some(String::new());
        }

        let (format, rest) = match arguments.split_first() {
            Some((Argument::Text(format), rest)) => (*format, rest),
            Some((Argument::Number(_), _)) => return None,
            None if function == "tp.file.creation_date" => (TIME_FORMAT, &[][..]),
            None => (DAY_FORMAT, &[][..]),
        };
        dates::format(&self.time(function, rest)?, format, self.locale).ok()
    }

    /// `arguments` are those after the format.
    fn time(&self, function: &str, arguments: &[Argument<'_>]) -> Option<ZonedDateTime> {
        let days = |count: i64| Span::new().try_days(count).ok();

        let (start, offset) = match (function, arguments) {
            ("tp.date.now" | "tp.file.creation_date", []) => (self.now.clone(), Span::new()),
            ("tp.date.tomorrow", []) => (self.now.clone(), days(1)?),
            ("tp.date.yesterday", []) => (self.now.clone(), days(-1)?),
            ("tp.date.now", [Argument::Number(count), from @ ..]) => {
                (self.reference(from)?, days(*count)?)
            }
            ("tp.date.now", [Argument::Text(offset), from @ ..]) => {
                (self.reference(from)?, duration(offset)?)
            }
            ("tp.date.weekday", [Argument::Number(place), from @ ..]) => {
                let start = self.reference(from)?;
                let own_place = start.weekday().since(self.locale.first_weekday());
                (start, days(place.checked_sub(own_place.into())?)?)
            }
            _ => return None,
        };
        start.checked_add(offset).ok()
    }

    /// The day to count from, such as the one in the note's title.
    fn reference(&self, arguments: &[Argument<'_>]) -> Option<ZonedDateTime> {
        let day = match arguments {
            [] => return Some(self.now.clone()),
            [Argument::Text(day)] => dates::read(day, DAY_FORMAT)?,
            [Argument::Text(day), Argument::Text(format)] => dates::read(day, format)?,
            _ => return None,
        };
        self.now
            .with()
            .date(day)
            .time(Time::midnight())
            .build()
            .ok()
    }

    fn arguments<'a>(&'a self, list: &'a str) -> Option<Vec<Argument<'a>>> {
        let mut arguments = Vec::new();
        let mut rest = list.trim();

        while let Some(first) = rest.chars().next() {
            let (argument, after) = if matches!(first, '"' | '\'') {
                let (text, after) = rest[1..]
                    .split_once(first)
                    .filter(|(text, _)| !text.contains('\\'))?;
                (Argument::Text(text), after)
            } else if let Some(after) = rest.strip_prefix(TITLE) {
                (Argument::Text(self.title), after)
            } else {
                let (number, after) = rest.split_at(rest.find(',').unwrap_or(rest.len()));
                (Argument::Number(number.trim().parse().ok()?), after)
            };

            arguments.push(argument);
            rest = match after.trim_start() {
                "" => "",
                more => more.strip_prefix(',')?.trim_start(),
            };
        }
        Some(arguments)
    }
}

/// An ISO 8601 duration. Moment also takes the sign of `P-1M`.
fn duration(text: &str) -> Option<Span> {
    match text.strip_prefix("P-") {
        Some(one_unit) if one_unit.matches(char::is_alphabetic).count() == 1 => {
            format!("-P{one_unit}").parse().ok()
        }
        _ if text.trim_start_matches('-').starts_with('P') => text.parse().ok(),
        _ => None,
    }
}

/// A `-` at the start of a command takes one line break with it, and a `_` all white space.
fn trimmed_before<'a>(text: &'a str, command: &str) -> &'a str {
    match command.chars().next() {
        Some('_') => text.trim_end(),
        Some('-') => text
            .strip_suffix("\r\n")
            .or(text.strip_suffix('\n'))
            .unwrap_or(text),
        _ => text,
    }
}

fn trimmed_after<'a>(text: &'a str, command: &str) -> &'a str {
    match command.chars().next_back() {
        Some('_') => text.trim_start(),
        Some('-') => text
            .strip_prefix("\r\n")
            .or(text.strip_prefix('\n'))
            .unwrap_or(text),
        _ => text,
    }
}
