//! Durations, which count months apart from days and time because their lengths vary.

use std::fmt;

use jiff::{SignedDuration, Span, ZonedDateTime};

use crate::js::number;

// In milliseconds.
const SECOND: f64 = 1000.0;
const MINUTE: f64 = 60.0 * SECOND;
const HOUR: f64 = 60.0 * MINUTE;
const DAY: f64 = 24.0 * HOUR;
/// The average Gregorian month: 400 years have 146,097 days and 4,800 months.
const MONTH: f64 = DAY * 146_097.0 / 4800.0;

/// Below this many, Moment says "a few seconds".
const FEW_SECONDS: f64 = 45.0;
/// For each unit, the count at which Moment goes on to the next. Years come last.
const UNIT_LIMITS: [(&str, f64); 4] = [
    ("minute", 45.0),
    ("hour", 22.0),
    ("day", 26.0),
    ("month", 11.0),
];

#[derive(Clone, Copy, Default)]
pub(super) struct Duration {
    months: f64,
    days: f64,
    milliseconds: f64,
}

impl Duration {
    fn of_months(months: f64) -> Duration {
        Duration {
            months,
            ..Duration::default()
        }
    }

    fn of_days(days: f64) -> Duration {
        Duration {
            days,
            ..Duration::default()
        }
    }

    fn of_milliseconds(milliseconds: f64) -> Duration {
        Duration {
            milliseconds,
            ..Duration::default()
        }
    }

    pub fn between(earlier: &ZonedDateTime, later: &ZonedDateTime) -> Duration {
        Duration::of_milliseconds(later.duration_since(earlier).as_millis_f64())
    }

    /// Reads `1M`, `2 days` or `1d 4h`.
    pub fn parse(text: &str) -> Option<Duration> {
        let mut rest = text.trim();
        if rest.is_empty() {
            return None;
        }

        let mut total = Duration::default();
        while !rest.is_empty() {
            let (part, after) = Duration::split_first(rest)?;
            total = total.plus(part);
            rest = after;
        }
        Some(total)
    }

    /// The count and unit that `text` starts with, and what follows them.
    fn split_first(text: &str) -> Option<(Duration, &str)> {
        let unit_start = text.find(|c: char| c.is_ascii_alphabetic())?;
        let (count, rest) = text.split_at(unit_start);
        let unit_end = rest.find(|c: char| !c.is_ascii_alphabetic());
        let (unit, rest) = rest.split_at(unit_end.unwrap_or(rest.len()));

        let count = count.trim().parse().ok()?;
        Some((Duration::unit(unit)?.times(count), rest))
    }

    fn unit(name: &str) -> Option<Duration> {
        // `s` and `ms` are no plurals.
        let singular = match name.strip_suffix('s') {
            Some(stem) if stem.len() > 1 => stem,
            _ => name,
        };

        Some(match singular {
            "y" | "year" => Duration::of_months(12.0),
            "M" | "month" => Duration::of_months(1.0),
            "w" | "week" => Duration::of_days(7.0),
            "d" | "day" => Duration::of_days(1.0),
            "h" | "hour" => Duration::of_milliseconds(HOUR),
            "m" | "minute" => Duration::of_milliseconds(MINUTE),
            "s" | "second" => Duration::of_milliseconds(SECOND),
            "ms" | "millisecond" => Duration::of_milliseconds(1.0),
            _ => return None,
        })
    }

    pub fn times(self, factor: f64) -> Duration {
        Duration {
            months: self.months * factor,
            days: self.days * factor,
            milliseconds: self.milliseconds * factor,
        }
    }

    pub fn plus(self, other: Duration) -> Duration {
        Duration {
            months: self.months + other.months,
            days: self.days + other.days,
            milliseconds: self.milliseconds + other.milliseconds,
        }
    }

    pub fn milliseconds(self) -> f64 {
        self.months * MONTH + self.days * DAY + self.milliseconds
    }

    /// The whole duration in one unit, such as `days`.
    pub fn total(self, unit: &str) -> Option<f64> {
        Some(self.milliseconds() / Duration::unit(unit)?.milliseconds())
    }

    pub fn has_time(self) -> bool {
        self.milliseconds != 0.0
    }

    /// The moment that is this long after `start`.
    pub fn after(self, start: &ZonedDateTime) -> Option<ZonedDateTime> {
        let months = Span::new().try_months(self.months.round() as i64).ok()?;
        let days = Span::new().try_days(self.days.round() as i64).ok()?;
        let time = SignedDuration::try_from_secs_f64(self.milliseconds / SECOND).ok()?;

        let in_month = start.checked_add(months).ok()?;
        let on_day = in_month.checked_add(days).ok()?;
        on_day.checked_add(time).ok()
    }

    /// The nearest whole number of `unit`, without a sign.
    fn rounded(self, unit: &str) -> f64 {
        self.total(unit).unwrap_or(0.0).abs().round()
    }

    fn fitting_unit(self) -> &'static str {
        for (unit, limit) in UNIT_LIMITS {
            if self.rounded(unit) < limit {
                return unit;
            }
        }
        "year"
    }
}

/// In words, as Moment says it.
impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rounded("second") < FEW_SECONDS {
            return f.write_str("a few seconds");
        }

        let unit = self.fitting_unit();
        let count = self.rounded(unit);
        match unit {
            _ if count > 1.0 => write!(f, "{} {unit}s", number::text(count)),
            "hour" => f.write_str("an hour"),
            _ => write!(f, "a {unit}"),
        }
    }
}
