//! A rule in the plugin's own words.

use std::fmt;

use jiff::civil::Weekday;

use super::{MonthDay, Pattern, Rule, WORKING_DAYS};
use crate::dates::{DAYS, MONTHS};

/// Queries filter and group by this text.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let when_done = if self.counts_from_done {
            " when done"
        } else {
            ""
        };
        write!(f, "every {}{when_done}", self.pattern.wording())
    }
}

impl Pattern {
    fn wording(&self) -> String {
        match self {
            Pattern::After(span) => {
                let counts = [
                    (span.get_years().into(), "year"),
                    (span.get_months(), "month"),
                    (span.get_weeks(), "week"),
                ];
                let used = counts.into_iter().find(|&(count, _)| count > 0);
                let (count, unit) = used.unwrap_or((span.get_days(), "day"));
                counted(count, unit)
            }
            Pattern::Weekly { interval, days } => weekly_wording(*interval, days),
            Pattern::Monthly { interval, days } => counted(*interval, "month") + &on_the(days),
            Pattern::Yearly { months, days } => {
                let named = (1..)
                    .zip(MONTHS)
                    .filter(|(month, _)| months.contains(month));
                with_and(named.map(|(_, name)| name.to_owned()).collect()) + &on_the(days)
            }
        }
    }
}

fn counted(count: i32, unit: &str) -> String {
    match count {
        1 => unit.to_owned(),
        _ => format!("{count} {unit}s"),
    }
}

fn weekly_wording(interval: i32, days: &[Weekday]) -> String {
    let week = Weekday::Monday.cycle_forward().take(DAYS.len());
    let days: Vec<Weekday> = week.filter(|day| days.contains(day)).collect();

    match interval {
        1 if days == WORKING_DAYS => "weekday".to_owned(),
        1 if days.len() == DAYS.len() => "day".to_owned(),
        _ if days == WORKING_DAYS => counted(interval, "week") + " on weekdays",
        _ => {
            let names: Vec<&str> = days.into_iter().map(name_of).collect();
            format!("{} on {}", counted(interval, "week"), names.join(", "))
        }
    }
}

fn name_of(weekday: Weekday) -> &'static str {
    DAYS[weekday.to_sunday_zero_offset() as usize]
}

fn on_the(days: &[MonthDay]) -> String {
    if days.is_empty() {
        return String::new();
    }
    let mut days: Vec<&MonthDay> = days.iter().collect();
    days.sort_by_key(|day| {
        day.weekday
            .is_none()
            .then_some((day.place < 0, day.place.abs()))
    });

    let wording = |day: &MonthDay| {
        let place = match day.place {
            -1 => "last".to_owned(),
            ..0 => nth(-day.place) + " last",
            _ => nth(day.place),
        };
        day.weekday
            .iter()
            .fold(place, |place, &it| format!("{place} {}", name_of(it)))
    };
    format!(
        " on the {}",
        with_and(days.into_iter().map(wording).collect())
    )
}

fn nth(place: i8) -> String {
    let suffix = match place {
        1 | 21 | 31 => "st",
        2 | 22 => "nd",
        3 | 23 => "rd",
        _ => "th",
    };
    format!("{place}{suffix}")
}

fn with_and(items: Vec<String>) -> String {
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}
