//! Durations, which keep a count for each unit.

use std::ops::{Index, IndexMut};

use crate::dataview::scan;
use crate::js::number;

/// Largest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Year,
    Month,
    Week,
    Day,
    Hour,
    Minute,
    Second,
    Millisecond,
}

const UNITS: [Unit; 8] = [
    Unit::Year,
    Unit::Month,
    Unit::Week,
    Unit::Day,
    Unit::Hour,
    Unit::Minute,
    Unit::Second,
    Unit::Millisecond,
];

/// The spellings that may end in `s`. None comes before a longer one that starts with it.
const WORDS: [(&str, Unit); 13] = [
    ("year", Unit::Year),
    ("yr", Unit::Year),
    ("month", Unit::Month),
    ("mo", Unit::Month),
    ("week", Unit::Week),
    ("wk", Unit::Week),
    ("day", Unit::Day),
    ("hour", Unit::Hour),
    ("hr", Unit::Hour),
    ("minute", Unit::Minute),
    ("min", Unit::Minute),
    ("second", Unit::Second),
    ("sec", Unit::Second),
];
const LETTERS: [(&str, Unit); 5] = [
    ("w", Unit::Week),
    ("d", Unit::Day),
    ("h", Unit::Hour),
    ("m", Unit::Minute),
    ("s", Unit::Second),
];

impl Unit {
    fn name(self) -> &'static str {
        match self {
            Unit::Year => "year",
            Unit::Month => "month",
            Unit::Week => "week",
            Unit::Day => "day",
            Unit::Hour => "hour",
            Unit::Minute => "minute",
            Unit::Second => "second",
            Unit::Millisecond => "millisecond",
        }
    }

    fn milliseconds(self) -> f64 {
        const DAY: f64 = 86_400_000.0;

        match self {
            Unit::Year => 365.0 * DAY,
            Unit::Month => 30.0 * DAY,
            Unit::Week => 7.0 * DAY,
            Unit::Day => DAY,
            Unit::Hour => 3_600_000.0,
            Unit::Minute => 60_000.0,
            Unit::Second => 1000.0,
            Unit::Millisecond => 1.0,
        }
    }

    /// How many of `smaller` make one of this unit.
    fn holds(self, smaller: Unit) -> f64 {
        match (self, smaller) {
            (Unit::Year, Unit::Month) => 12.0,
            (Unit::Year, Unit::Week) => 52.0,
            (Unit::Month, Unit::Week) => 4.0,
            _ => self.milliseconds() / smaller.milliseconds(),
        }
    }

    fn convert(self, count: f64, to: Unit) -> f64 {
        if self <= to {
            count * self.holds(to)
        } else {
            count / to.holds(self)
        }
    }

    fn scan(rest: &mut &str) -> Option<Unit> {
        for (word, unit) in WORDS {
            if scan::symbol(rest, word) {
                scan::symbol(rest, "s");
                return Some(unit);
            }
        }
        for (letter, unit) in LETTERS {
            if scan::symbol(rest, letter) {
                return Some(unit);
            }
        }
        None
    }
}

/// Two durations are equal only if every count is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Duration([f64; UNITS.len()]);

impl Index<Unit> for Duration {
    type Output = f64;

    fn index(&self, unit: Unit) -> &f64 {
        &self.0[unit as usize]
    }
}

impl IndexMut<Unit> for Duration {
    fn index_mut(&mut self, unit: Unit) -> &mut f64 {
        &mut self.0[unit as usize]
    }
}

impl Duration {
    /// `1 day, 2 hours` or `1h30m`.
    pub fn scan(rest: &mut &str) -> Option<Duration> {
        let mut found: Option<Duration> = None;
        let mut ahead = *rest;

        while let Some(count) = scan::number(&mut ahead) {
            ahead = ahead.trim_start();
            let Some(unit) = Unit::scan(&mut ahead) else {
                break;
            };
            found.get_or_insert_default()[unit] += count;
            *rest = ahead;

            ahead = ahead.trim_start();
            scan::symbol(&mut ahead, ",");
            ahead = ahead.trim_start();
        }
        found
    }

    /// The whole length in `unit`.
    pub fn length(&self, unit: Unit) -> f64 {
        UNITS.iter().map(|&own| own.convert(self[own], unit)).sum()
    }

    /// What `duration.name` gives.
    pub fn component(&self, name: &str) -> Option<f64> {
        let singular = name.strip_suffix('s').unwrap_or(name);
        let unit = UNITS.into_iter().find(|unit| unit.name() == singular)?;

        (name != "week").then(|| self.length(unit))
    }

    pub fn is_finite(&self) -> bool {
        self.length(Unit::Millisecond).is_finite()
    }

    pub fn map(&self, change: impl Fn(f64) -> f64) -> Duration {
        Duration(self.0.map(change))
    }

    pub fn negated(&self) -> Duration {
        self.map(|count| -count)
    }

    pub fn plus(&self, other: &Duration) -> Duration {
        Duration(UNITS.map(|unit| self[unit] + other[unit]))
    }

    pub fn normalized(&self) -> Duration {
        self.in_units(&UNITS)
    }

    /// The same length in only `units`, which are largest first. Only the last keeps a fraction.
    pub fn in_units(&self, units: &[Unit]) -> Duration {
        let mut left = *self;
        let mut shifted = Duration::default();

        for &unit in units {
            let mut count = 0.0;
            for larger in UNITS.into_iter().filter(|&other| other <= unit) {
                count += larger.convert(std::mem::take(&mut left[larger]), unit);
            }
            shifted[unit] = count.trunc();
            // Scaling first keeps the 0.1 of 1.1 exact.
            left[unit] = (count * 1000.0 - count.trunc() * 1000.0) / 1000.0;
        }
        if let Some(&smallest) = units.last() {
            shifted[smallest] += left.length(smallest);
        }

        shifted.carry_upward(units);
        shifted
    }

    fn carry_upward(&mut self, units: &[Unit]) {
        let is_negative = self.length(Unit::Millisecond) < 0.0;
        let sign = if is_negative { -1.0 } else { 1.0 };

        for &[larger, smaller] in units.array_windows().rev() {
            let size = larger.holds(smaller);
            let carried = (self[smaller] * sign / size).floor() * sign;
            self[larger] += carried;
            self[smaller] -= carried * size;
        }
    }

    /// As in `1 hour, 30 minutes`.
    pub fn text(&self) -> String {
        const MAX_DIGITS: usize = 3;
        let normalized = self.normalized();
        let mut parts = Vec::new();

        for unit in UNITS.into_iter().filter(|&unit| normalized[unit] != 0.0) {
            let sign = number::sign(normalized[unit]);
            let count = number::grouped(normalized[unit], MAX_DIGITS);
            let count = count.trim_end_matches('0').trim_end_matches('.');
            let plural = if count == "1" { "" } else { "s" };
            parts.push(format!("{sign}{count} {}{plural}", unit.name()));
        }
        parts.join(", ")
    }
}
