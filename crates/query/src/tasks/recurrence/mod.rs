//! The rules by which tasks recur, as the Tasks plugin writes them after `🔁`.

mod wording;

use jiff::Span;
use jiff::civil::{Date, Weekday};

use crate::dates::english::{month, weekday};

/// How far to look for a day that fits. The 29th of February can be eight years off.
const MAX_SEARCHED_DAYS: usize = 30 * 366;
const WORKING_DAYS: [Weekday; 5] = [
    Weekday::Monday,
    Weekday::Tuesday,
    Weekday::Wednesday,
    Weekday::Thursday,
    Weekday::Friday,
];
const ORDINAL_WORDS: [&str; 3] = ["first", "second", "third"];
const ORDINAL_SUFFIXES: [&str; 4] = ["st", "nd", "rd", "th"];

/// A rule such as `every 2 weeks on Monday when done`.
pub struct Rule {
    pattern: Pattern,
    /// Whether it counts from the day on which the task is done, not from the task's own date.
    pub counts_from_done: bool,
}

enum Pattern {
    /// `every 3 days`. Where a month lacks the day, its last day stands in.
    After(Span),
    /// `every 2 weeks on Monday and Friday`
    Weekly { interval: i32, days: Vec<Weekday> },
    /// `every month on the 1st and the last Friday`
    Monthly { interval: i32, days: Vec<MonthDay> },
    /// `every April and October on the 15th`. Without days, the task keeps its own.
    Yearly {
        months: Vec<i8>,
        days: Vec<MonthDay>,
    },
}

/// `the 15th` or `the 2nd last Friday`.
struct MonthDay {
    /// From 1, or from -1 at the month's end.
    place: i8,
    weekday: Option<Weekday>,
}

impl Rule {
    /// `None` unless every word is understood.
    pub fn parse(text: &str) -> Option<Rule> {
        let text = text.to_lowercase().replace(',', " , ");
        let words: Vec<&str> = text.split_whitespace().collect();
        let words = words.strip_prefix(&["every"])?;
        let before_done = words.strip_suffix(&["when", "done"]);

        Some(Rule {
            pattern: Pattern::parse(before_done.unwrap_or(words))?,
            counts_from_done: before_done.is_some(),
        })
    }

    /// The first day after `start` on which the task recurs, if there is one.
    pub fn next_after(&self, start: Date) -> Option<Date> {
        if let Pattern::After(span) = self.pattern {
            return start.checked_add(span).ok();
        }

        let later = start.series(Span::new().days(1)).skip(1);
        later
            .take(MAX_SEARCHED_DAYS)
            .find(|&day| self.pattern.fits(day, start))
    }
}

impl Pattern {
    fn parse(words: &[&str]) -> Option<Pattern> {
        let (first, rest) = words.split_first()?;
        match first.parse() {
            Ok(interval @ 1..) => Pattern::with_unit(interval, rest),
            Ok(_) => None,
            Err(_) => Pattern::with_unit(1, words).or_else(|| Pattern::with_names(words)),
        }
    }

    fn with_unit(interval: i32, words: &[&str]) -> Option<Pattern> {
        let (unit, rest) = words.split_first()?;
        let after = |span: Result<Span, _>| span.ok().map(Pattern::After);

        match (unit.strip_suffix('s').unwrap_or(unit), rest) {
            ("day", []) => after(Span::new().try_days(interval)),
            ("week", []) => after(Span::new().try_weeks(interval)),
            ("month", []) => after(Span::new().try_months(interval)),
            ("year", []) => after(Span::new().try_years(interval)),
            ("weekday", []) if interval == 1 => Some(Pattern::Weekly {
                interval,
                days: WORKING_DAYS.to_vec(),
            }),
            ("week", ["on", days @ ..]) => Some(Pattern::Weekly {
                interval,
                days: each_name(days, weekday)?,
            }),
            ("month", ["on", days @ ..]) => Some(Pattern::Monthly {
                interval,
                days: month_days(days)?,
            }),
            _ => None,
        }
    }

    /// A rule that starts with the names of days or of months.
    fn with_names(words: &[&str]) -> Option<Pattern> {
        if let Some(days) = each_name(words, weekday) {
            return Some(Pattern::Weekly { interval: 1, days });
        }

        let on = words.iter().position(|&word| word == "on");
        let months = each_name(&words[..on.unwrap_or(words.len())], month)?;
        let days = match on {
            Some(on) => month_days(&words[on + 1..])?,
            None => Vec::new(),
        };
        Some(Pattern::Yearly { months, days })
    }

    /// Whether the task recurs on `day`, when intervals count from `start`.
    fn fits(&self, day: Date, start: Date) -> bool {
        let is_among = |days: &[MonthDay]| days.iter().any(|wanted| wanted.fits(day));

        match self {
            Pattern::After(_) => false,
            Pattern::Weekly { interval, days } => {
                // The plugin's weeks start on Monday in every language.
                let into_week = i32::from(start.weekday().to_monday_zero_offset());
                let weeks = ((day - start).get_days() + into_week) / 7;
                weeks % interval == 0 && days.contains(&day.weekday())
            }
            Pattern::Monthly { interval, days } => {
                let years = i32::from(day.year() - start.year());
                let months = years * 12 + i32::from(day.month() - start.month());
                months % interval == 0 && is_among(days)
            }
            Pattern::Yearly { months, days } => {
                let keeps_own_day = days.is_empty() && day.day() == start.day();
                months.contains(&day.month()) && (keeps_own_day || is_among(days))
            }
        }
    }
}

impl MonthDay {
    fn parse(words: &[&str]) -> Option<MonthDay> {
        let (place, rest) = match words.strip_prefix(&["the"]).unwrap_or(words) {
            ["last", rest @ ..] => (-1, rest),
            [nth, "last", rest @ ..] => (-ordinal(nth)?, rest),
            [nth, rest @ ..] => (ordinal(nth)?, rest),
            [] => return None,
        };
        let weekday = match rest {
            [] | ["day"] => None,
            [name] => Some(weekday(name)?),
            _ => return None,
        };
        Some(MonthDay { place, weekday })
    }

    fn fits(&self, day: Date) -> bool {
        let days_before = day.day() - 1;
        let days_after = day.days_in_month() - day.day();
        let step = match self.weekday {
            Some(weekday) if weekday != day.weekday() => return false,
            Some(_) => 7,
            None => 1,
        };

        self.place == days_before / step + 1 || -self.place == days_after / step + 1
    }
}

fn is_separator(word: &&str) -> bool {
    matches!(*word, "," | "and")
}

fn month_days(words: &[&str]) -> Option<Vec<MonthDay>> {
    let items = words.split(is_separator).filter(|item| !item.is_empty());
    let days: Vec<MonthDay> = items.map(MonthDay::parse).collect::<Option<_>>()?;

    // `the 1st and 3rd Friday` can be read in two ways.
    let names_weekdays = days.first()?.weekday.is_some();
    let is_uniform = days
        .iter()
        .all(|day| day.weekday.is_some() == names_weekdays);
    is_uniform.then_some(days)
}

/// Reads a list of one or more names.
fn each_name<T>(words: &[&str], read: fn(&str) -> Option<T>) -> Option<Vec<T>> {
    let names = words.iter().copied().filter(|word| !is_separator(word));
    let all: Vec<T> = names.map(read).collect::<Option<_>>()?;
    (!all.is_empty()).then_some(all)
}

fn ordinal(word: &str) -> Option<i8> {
    if let Some(index) = ORDINAL_WORDS.iter().position(|&known| known == word) {
        return Some(index as i8 + 1);
    }

    let digits = ORDINAL_SUFFIXES
        .iter()
        .find_map(|suffix| word.strip_suffix(suffix))?;
    digits.parse().ok().filter(|&place| place > 0)
}

#[cfg(test)]
mod tests {
    use super::Rule;

    #[test]
    fn each_kind_of_rule_gives_its_next_day() {
        // 3 February 2031 is a Monday.
        for (rule, start, next) in [
            ("every day", "2031-02-28", "2031-03-01"),
            ("Every 2 Weeks", "2031-02-03", "2031-02-17"),
            ("every month", "2031-01-31", "2031-02-28"),
            ("every year", "2032-02-29", "2033-02-28"),
            ("every weekday", "2031-02-07", "2031-02-10"),
            ("every Sunday", "2031-02-03", "2031-02-09"),
            ("every week on Tue, Fri", "2031-02-04", "2031-02-07"),
            ("every 2 weeks on Monday", "2031-02-09", "2031-02-17"),
            ("every 2 weeks on Sunday", "2031-02-03", "2031-02-09"),
            (
                "every month on the 1st and 15th",
                "2031-02-03",
                "2031-02-15",
            ),
            ("every month on the 31st", "2031-01-31", "2031-03-31"),
            ("every month on the last", "2031-01-31", "2031-02-28"),
            ("every 3 months on the 2nd", "2031-11-02", "2032-02-02"),
            (
                "every month on the 2nd last Friday",
                "2031-02-03",
                "2031-02-21",
            ),
            (
                "every month on the first Monday",
                "2031-02-03",
                "2031-03-03",
            ),
            (
                "every April and December on the 24th",
                "2031-04-24",
                "2031-12-24",
            ),
            ("every January", "2031-02-03", "2032-01-03"),
        ] {
            let found = Rule::parse(rule)
                .unwrap()
                .next_after(start.parse().unwrap());
            assert_eq!(found.unwrap().to_string(), next, "{rule}");
        }
    }

    #[test]
    fn a_rule_with_any_unknown_word_is_not_guessed_at() {
        for rule in [
            "",
            "every",
            "weekly",
            "every 0 days",
            "every 99999999 years",
            "every full moon",
            "every week for 3 times",
            "every week on",
            "every month on the 1st and 3rd Friday",
        ] {
            assert!(Rule::parse(rule).is_none(), "{rule}");
        }
    }

    #[test]
    fn a_rule_is_worded_as_the_plugin_words_it() {
        for (written, worded) in [
            ("Every 1 Day", "every day"),
            ("every 3 years when done", "every 3 years when done"),
            ("every sun and tue", "every week on Tuesday, Sunday"),
            (
                "every month on the last, 22nd, 3rd",
                "every month on the 3rd, 22nd and last",
            ),
            (
                "every oct, may on the 2nd last fri",
                "every May and October on the 2nd last Friday",
            ),
        ] {
            assert_eq!(Rule::parse(written).unwrap().to_string(), worded);
        }
    }

    #[test]
    fn a_day_that_never_comes_ends_the_search() {
        let rule = Rule::parse("every February on the 30th").unwrap();
        assert!(rule.next_after("2031-02-03".parse().unwrap()).is_none());
    }
}
