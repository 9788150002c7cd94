//! The days that a question names, in English or Japanese, and the day that a note's path names.

use jiff::ToSpan;
use jiff::civil::Date;
use query::dates::MONTHS;
use query::dates::english::{day_of_month, month, weekday, year};

use crate::words::fold;

/// Other numbers of four digits are seldom years.
const YEARS: std::ops::Range<i16> = 1900..2100;
/// People write of a day for about a week after it, and on the day before.
const TOLD_WITHIN: std::ops::RangeInclusive<i32> = -1..=7;
/// The score of a note from those days, where one from the day itself scores 1.
const NEAR_WORTH: f32 = 0.5;

/// Days that were named.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Days {
    /// The first and the last.
    Between(Date, Date),
    /// A month, or a day of it, in any year.
    Yearly(i8, Option<i8>),
}

impl Days {
    fn one(day: Date) -> Days {
        Days::Between(day, day)
    }

    fn new(year: Option<i16>, month: i8, day: Option<i8>) -> Option<Days> {
        // A leap year has every day that any year has.
        let first = Date::new(year.unwrap_or(2000), month, day.unwrap_or(1)).ok()?;
        Some(match (year, day) {
            (None, _) => Days::Yearly(month, day),
            (_, Some(_)) => Days::one(first),
            (_, None) => Days::Between(first, first.last_of_month()),
        })
    }

    fn whole_year(day: Date) -> Days {
        Days::Between(day.first_of_year(), day.last_of_year())
    }

    /// How well a note of `day` fits, from 0 to 1. A match with a shorter range scores more.
    pub fn fit(self, day: Date) -> f32 {
        let (first, last) = match self {
            Days::Between(first, last) => (first, last),
            Days::Yearly(month, own) => {
                return Days::new(Some(day.year()), month, own).map_or(0.0, |it| it.fit(day));
            }
        };

        let precision = match (last - first).get_days() {
            ..7 => 1.0,
            7..31 => 0.7,
            _ => 0.3,
        };
        match (day - day.clamp(first, last)).get_days() {
            0 => precision,
            distance if TOLD_WITHIN.contains(&distance) => precision * NEAR_WORTH,
            _ => 0.0,
        }
    }

    /// How notes write these days, so that one with no other word of the question is found too.
    pub fn spellings(self) -> Vec<String> {
        match self {
            Days::Between(first, last) if first == last => vec![first.to_string()],
            Days::Between(first, last) if (last - first).get_days() > 31 => {
                vec![first.year().to_string()]
            }
            Days::Between(first, last) => [first, last]
                .map(|day| day.strftime("%Y-%m").to_string())
                .into(),
            Days::Yearly(month, Some(day)) => {
                vec![format!("{month:02}-{day:02}"), format!("{month}月{day}日")]
            }
            Days::Yearly(month, None) => vec![format!("-{month:02}-")],
        }
    }
}

/// `today` is asked only for words such as `yesterday`.
pub(crate) fn named_in(text: &str, today: impl Fn() -> Date) -> Vec<Days> {
    let folded = fold(text);
    let words = words_of(&folded);

    let mut named = Vec::new();
    let mut rest = &words[..];
    while !rest.is_empty() {
        let found = absolute(rest).or_else(|| relative(rest, &today));
        named.extend(found.map(|(days, _)| days));
        rest = &rest[found.map_or(1, |(_, length)| length)..];
    }
    named
}

/// The last whole date in `path`, as in `2031/05/07.md` or `May 7, 2031.md`.
pub(crate) fn day_of(path: &str) -> Option<Date> {
    if !path.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let lowercase = path.to_lowercase();
    let words = words_of(&lowercase);

    (0..words.len())
        .rev()
        .find_map(|start| match absolute(&words[start..])? {
            (Days::Between(first, last), _) if first == last => Some(first),
            _ => None,
        })
}

/// Runs of ASCII letters and digits, and each other letter by itself.
fn words_of(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let run = rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let (word, later) = rest.split_at(run.max(first.len_utf8()));
        if first.is_alphanumeric() {
            words.push(word);
        }
        rest = later;
    }
    words
}

/// The days that `words` start with, and how many words that takes.
fn absolute(words: &[&str]) -> Option<(Days, usize)> {
    let word = |index: usize| words.get(index).copied().unwrap_or_default();
    let year_at = |index| year(word(index)).filter(|year| YEARS.contains(year));
    let number_at = |index| day_of_month(word(index));
    // The year, if any, is the next word.
    let with_year = |month, day, length: usize| {
        let year = year_at(length);
        Some((
            Days::new(year, month, day)?,
            length + usize::from(year.is_some()),
        ))
    };

    if let Some(year) = year_at(0) {
        let with_month = match words[1..] {
            ["年", _, "月", _, "日", ..] => number_at(2).map(|month| (month, number_at(4), 6)),
            ["年", _, "月", ..] => number_at(2).map(|month| (month, None, 4)),
            _ => number_at(1)
                .map(|month| (month, number_at(2), 2 + usize::from(number_at(2).is_some()))),
        };
        let narrow = with_month
            .and_then(|(month, day, length)| Some((Days::new(Some(year), month, day)?, length)));
        return narrow.or(Some((Days::whole_year(Date::new(year, 1, 1).ok()?), 1)));
    }

    match *words {
        [_, "月", _, "日", ..] => Some((Days::new(None, number_at(0)?, number_at(2))?, 4)),
        [_, "月", ..] => Some((Days::new(None, number_at(0)?, None)?, 2)),
        [_, "of", name, ..] if number_at(0).is_some() => with_year(month(name)?, number_at(0), 3),
        [_, name, ..] if number_at(0).is_some() => with_year(month(name)?, number_at(0), 2),
        [name, ..] if number_at(1).is_some() && month(name).is_some() => {
            with_year(month(name)?, number_at(1), 2)
        }
        [name, ..] if year_at(1).is_some() && month(name).is_some() => {
            with_year(month(name)?, None, 1)
        }
        // By itself, `may` or `april` need not be a month.
        [
            "in" | "during" | "of" | "since" | "early" | "late" | "mid",
            name,
            ..,
        ] if number_at(2).is_none() && MONTHS.iter().any(|it| it.eq_ignore_ascii_case(name)) => {
            with_year(month(name)?, None, 2)
        }
        [digits, ..] => {
            let day: Date = digits
                .get(..8)
                .filter(|it| it.starts_with(['1', '2']))?
                .parse()
                .ok()?;
            YEARS.contains(&day.year()).then_some((Days::one(day), 1))
        }
        [] => None,
    }
}

fn relative(words: &[&str], today: &impl Fn() -> Date) -> Option<(Days, usize)> {
    let days_ago = |count: i16| today().checked_sub(count.days()).ok();
    let week = |back: i16| {
        let monday = days_ago(7 * back + i16::from(today().weekday().to_monday_zero_offset()))?;
        Some(Days::Between(monday, monday.checked_add(6.days()).ok()?))
    };
    let month_of = |day: Date| Days::Between(day.first_of_month(), day.last_of_month());

    Some(match *words {
        ["today", ..] => (Days::one(today()), 1),
        ["yesterday", ..] => (Days::one(days_ago(1)?), 1),
        ["今", "日", ..] => (Days::one(today()), 2),
        ["昨", "日", ..] => (Days::one(days_ago(1)?), 2),
        ["一", "昨", "日", ..] => (Days::one(days_ago(2)?), 3),
        [count, "days", "ago", ..] | [count, "日", "前", ..] => {
            (Days::one(days_ago(count.parse().ok()?)?), 3)
        }
        ["this", "week", ..] | ["今", "週", ..] => (week(0)?, 2),
        ["last", "week", ..] | ["先", "週", ..] => (week(1)?, 2),
        ["this", "month", ..] | ["今", "月", ..] => (month_of(today()), 2),
        ["last", "month", ..] | ["先", "月", ..] => {
            (month_of(today().first_of_month().yesterday().ok()?), 2)
        }
        ["this", "year", ..] | ["今", "年", ..] => (Days::whole_year(today()), 2),
        ["last", "year", ..] | ["去" | "昨", "年", ..] => (
            Days::whole_year(today().first_of_year().yesterday().ok()?),
            2,
        ),
        ["last", name, ..] => {
            let wanted = weekday(name)?;
            (Days::one(today().nth_weekday(-1, wanted).ok()?), 2)
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn days_are_read_in_both_languages() {
        let seventh = Days::one(date(2031, 5, 7));
        let may = Days::Between(date(2031, 5, 1), date(2031, 5, 31));

        for (text, days) in [
            ("on 7 May, 2031?", Some(seventh)),
            ("by May 7th 2031", Some(seventh)),
            ("２０３１年５月７日の会議", Some(seventh)),
            ("2031/5/7", Some(seventh)),
            ("in May 2031", Some(may)),
            ("先月の会議", Some(may)),
            ("during May", Some(Days::Yearly(5, None))),
            ("5月7日に", Some(Days::Yearly(5, Some(7)))),
            (
                "last week",
                Some(Days::Between(date(2031, 5, 26), date(2031, 6, 1))),
            ),
            ("may I use port 8080 for 3 things", None),
        ] {
            assert_eq!(
                named_in(text, || date(2031, 6, 4)),
                Vec::from_iter(days),
                "{text}"
            );
        }
    }

    #[test]
    fn a_path_gives_its_day() {
        for path in [
            "2031/05/07.md",
            "2030/2031-05-07 2.md",
            "203105071230 Idea.md",
            "May 7, 2031.md",
            "2031年5月7日.md",
        ] {
            assert_eq!(day_of(path), Some(date(2031, 5, 7)), "{path}");
        }
        assert_eq!(day_of("2031-05.md"), None);
    }
}
