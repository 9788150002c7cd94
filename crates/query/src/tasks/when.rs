//! The days that a filter names, such as `before next week` or `in 3 days`.

use std::ops::Bound::{self, Excluded, Included, Unbounded};
use std::ops::RangeBounds;

use jiff::Span;
use jiff::civil::{Date, Weekday};
use notes::{Result, bail};

use super::task::Day;
use super::text::after_any;
use crate::dates::english::{day_of_month, month, weekday, year};
use crate::dates::read;

const COMPARISONS: [(&str, Comparison); 8] = [
    ("on or before ", Comparison::Until),
    ("in or before ", Comparison::Until),
    ("on or after ", Comparison::Since),
    ("in or after ", Comparison::Since),
    ("before ", Comparison::Before),
    ("after ", Comparison::After),
    ("on ", Comparison::Within),
    ("in ", Comparison::Within),
];
const DIRECTIONS: [(&str, i64); 3] = [("last", -1), ("this", 0), ("next", 1)];
const NUMBERS: [&str; 12] = [
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve",
];
const NUMERIC_FORMATS: [&str; 3] = ["YYYY-M-D", "YYYY/M/D", "M/D/YYYY"];

#[derive(Clone, Copy)]
enum Comparison {
    Before,
    Until,
    Within,
    Since,
    After,
}

/// A run of days, which may have no start or no end.
pub(super) struct Period(Bound<Date>, Bound<Date>);

impl Period {
    pub fn parse(text: &str, today: Date) -> Result<Period> {
        if text.contains("<%") || text.contains("YYYY-MM-DD") {
            bail!(
                Invalid,
                "the date is still a template's text; write the date itself"
            );
        }
        let (comparison, when) =
            after_any(text, &COMPARISONS).unwrap_or((Comparison::Within, text));

        let days = calendar_period(when, today)
            .or_else(|| numbered_period(when.trim()))
            .or_else(|| between_dates(when, today))
            // In `in 3 days`, the comparison is a part of the date.
            .or_else(|| between_dates(text, today));
        let Some((first, last)) = days else {
            bail!(
                Invalid,
                "the date is not understood; write it as 2031-02-14, today, next week or in 3 days"
            );
        };

        Ok(match comparison {
            Comparison::Before => Period(Unbounded, Excluded(first)),
            Comparison::Until => Period(Unbounded, Included(last)),
            Comparison::Within => Period(Included(first), Included(last)),
            Comparison::Since => Period(Included(first), Unbounded),
            Comparison::After => Period(Excluded(last), Unbounded),
        })
    }

    pub fn holds(&self, day: Day) -> bool {
        day.valid()
            .is_some_and(|date| (self.0, self.1).contains(&date))
    }
}

/// `next week` and the like, anywhere in `text`, in lower case only.
fn calendar_period(text: &str, today: Date) -> Option<(Date, Date)> {
    for (direction, count) in DIRECTIONS {
        for unit in ["week", "month", "quarter", "year"] {
            if text.contains(&format!("{direction} {unit}")) {
                let start = start_of(unit, today, Weekday::Monday)?;
                return period_from(shifted(start, count, unit)?, unit);
            }
        }
    }
    None
}

/// `2031`, `2031-Q1`, `2031-02` or `2031-W07`.
fn numbered_period(text: &str) -> Option<(Date, Date)> {
    if let Some((year, quarter @ ("1" | "2" | "3" | "4"))) = text.split_once("-Q") {
        let start = shifted(
            read(year, "YYYY")?,
            quarter.parse::<i64>().ok()? - 1,
            "quarter",
        )?;
        return period_from(start, "quarter");
    }

    let formats = [
        ("YYYY", "year"),
        ("YYYY-MM", "month"),
        ("GGGG-[W]WW", "week"),
    ];
    formats
        .into_iter()
        .find_map(|(format, unit)| period_from(read(text, format)?, unit))
}

fn period_from(start: Date, unit: &str) -> Option<(Date, Date)> {
    Some((start, shifted(start, 1, unit)?.yesterday().ok()?))
}

fn start_of(unit: &str, day: Date, first_weekday: Weekday) -> Option<Date> {
    match unit {
        "week" => shifted(day, -i64::from(day.weekday().since(first_weekday)), "day"),
        "month" => Some(day.first_of_month()),
        "quarter" => Date::new(day.year(), (day.month() - 1) / 3 * 3 + 1, 1).ok(),
        "year" => Some(day.first_of_year()),
        _ => None,
    }
}

/// A month that lacks the day ends on its last. `None` if `unit` is none.
fn shifted(day: Date, count: i64, unit: &str) -> Option<Date> {
    let span = match unit.strip_suffix('s').unwrap_or(unit) {
        "day" => Span::new().try_days(count),
        "week" => Span::new().try_weeks(count),
        "month" => Span::new().try_months(count),
        "quarter" => Span::new().try_months(count.saturating_mul(3)),
        "year" => Span::new().try_years(count),
        _ => return None,
    };
    day.checked_add(span.ok()?).ok()
}

/// From the first two dates in `text`, in either order. Other words are ignored.
fn between_dates(text: &str, today: Date) -> Option<(Date, Date)> {
    let text = text.to_lowercase();
    let words = text.split(|c: char| !c.is_alphanumeric() && !"-/".contains(c));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();

    let (first, rest) = next_date(&words, today)?;
    // The plugin takes `A to B` for one date with an end, and looks only at its start.
    let has_end = matches!(rest, ["to" | "-" | "until" | "through" | "till", ..]);
    let second = next_date(rest, today)
        .filter(|_| !has_end)
        .map_or(first, |(date, _)| date);
    Some((first.min(second), first.max(second)))
}

/// A date, and the words after it.
type DateAndRest<'a> = Option<(Date, &'a [&'a str])>;

fn next_date<'a>(words: &'a [&'a str], today: Date) -> DateAndRest<'a> {
    for start in 0..words.len() {
        let words = &words[start..];
        if let Some(found) = absolute(words, today).or_else(|| relative(words, today)) {
            return Some(found);
        }
        // An impossible day must not be read as its month.
        if matches!(words, [day, name, ..] if day_of_month(day).and(month(name)).is_some()) {
            return None;
        }
    }
    None
}

fn absolute<'a>(words: &'a [&'a str], today: Date) -> DateAndRest<'a> {
    let (first, later) = words.split_first()?;
    if let Some(date) = NUMERIC_FORMATS
        .iter()
        .find_map(|format| read(first, format))
    {
        return Some((date, later));
    }

    let (day, name, rest) = match words {
        [day, "of", name, rest @ ..] | [day, name, rest @ ..] if day_of_month(day).is_some() => {
            (day_of_month(day)?, name, rest)
        }
        [name, day, rest @ ..] if day_of_month(day).is_some() => (day_of_month(day)?, name, rest),
        _ => (1, first, later),
    };
    let month = month(name)?;

    if let Some(year) = rest.first().and_then(|word| year(word)) {
        return Some((Date::new(year, month, day).ok()?, &rest[1..]));
    }
    let near_years = [0, 1, -1]
        .into_iter()
        .filter_map(|step| Date::new(today.year() + step, month, day).ok());
    Some((
        near_years.min_by_key(|&date| (date - today).get_days().abs())?,
        rest,
    ))
}

fn relative<'a>(words: &'a [&'a str], today: Date) -> DateAndRest<'a> {
    let by = |count: &str, sign: i64, unit: &str| shifted(today, sign * number(count)?, unit);

    match words {
        ["today" | "now" | "tonight", rest @ ..] => Some((today, rest)),
        ["tomorrow", rest @ ..] => Some((today.tomorrow().ok()?, rest)),
        ["yesterday", rest @ ..] => Some((today.yesterday().ok()?, rest)),
        [count, unit, "ago" | "before" | "earlier", rest @ ..]
        | ["last" | "past", count, unit, rest @ ..]
            if by(count, -1, unit).is_some() =>
        {
            Some((by(count, -1, unit)?, rest))
        }
        ["in" | "within" | "after" | "next", count, unit, rest @ ..]
        | [count, unit, "later" | "after", rest @ ..]
        | [count, unit, "from", "now", rest @ ..]
            if by(count, 1, unit).is_some() =>
        {
            Some((by(count, 1, unit)?, rest))
        }
        [name, rest @ ..] if weekday(name).is_some() => {
            let ahead = (weekday(name)?.since(today.weekday()) + 3) % 7 - 3;
            // As in `Friday 14 February`, where the name adds nothing.
            let with_month =
                absolute(rest, today).filter(|(_, later)| later.len() + 1 < rest.len());
            with_month.or(Some((shifted(today, ahead.into(), "day")?, rest)))
        }
        [direction, name, rest @ ..] => {
            let &(_, count) = DIRECTIONS.iter().find(|(known, _)| known == direction)?;
            Some((named_day(count, name, today)?, rest))
        }
        _ => None,
    }
}

/// `next friday`, or `Next Week` with its capitals. Here weeks start on Sunday.
fn named_day(count: i64, name: &str, today: Date) -> Option<Date> {
    match weekday(name) {
        Some(day) => {
            let days = 7 * count + i64::from(day.to_sunday_zero_offset());
            shifted(start_of("week", today, Weekday::Sunday)?, days, "day")
        }
        None if count == 0 => start_of(name, today, Weekday::Sunday),
        None => shifted(today, count, name),
    }
}

fn number(word: &str) -> Option<i64> {
    match NUMBERS.iter().position(|&known| known == word) {
        Some(index) => Some(index as i64 + 1),
        None if matches!(word, "a" | "an") => Some(1),
        None => word.parse::<u32>().ok().map(i64::from),
    }
}
