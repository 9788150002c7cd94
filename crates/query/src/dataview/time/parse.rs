//! Reads a date that is written in one of Luxon's formats.

use jiff::civil::{self, ISOWeekDate, Time, Weekday};
use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};

use super::date::{Date, scan_offset};
use super::format::{Token, WEEKDAYS, date_tokens};
use crate::dataview::scan;
use crate::dates::MONTHS;

/// A two-digit year above this is in the 1900s.
const LAST_YEAR_OF_THIS_CENTURY: i64 = 60;

/// `None` if `text` does not fit `format`, or names a day that does not exist.
pub fn date(text: &str, format: &str, now: &ZonedDateTime) -> Option<Date> {
    if let "X" | "x" = format {
        let scale = if format == "X" { 1000.0 } else { 1.0 };
        let millis = scan::whole(text, scan::number)? * scale;
        let instant = Timestamp::from_millisecond(millis as i64).ok()?;
        return Some(Date::local(instant, now.time_zone()));
    }

    let tokens = date_tokens(format);
    let mut found = DateParts::default();
    let mut rest = text;
    for (index, &token) in tokens.iter().enumerate() {
        found.read(&mut rest, token, &tokens[index + 1..])?;
    }
    if !rest.is_empty() {
        return None;
    }

    let clock = found.day(now.date())?.to_datetime(found.time(now.time())?);
    let zone = found.zone.as_ref().unwrap_or(now.time_zone());
    Some(Date::local(zone.to_timestamp(clock).ok()?, now.time_zone()))
}

/// The fewest and most digits that a numeric token takes.
fn widths(token: Token<'_>) -> Option<(usize, usize)> {
    let Token::Run(run) = token else {
        return None;
    };

    Some(match run {
        "E" | "c" => (1, 1),
        "M" | "L" | "d" | "H" | "h" | "m" | "s" | "W" | "q" => (1, 2),
        "MM" | "LL" | "dd" | "HH" | "hh" | "mm" | "ss" | "WW" | "qq" => (2, 2),
        "o" | "S" => (1, 3),
        "ooo" | "SSS" => (3, 3),
        "y" => (1, 6),
        "yy" | "kk" => (2, 4),
        "yyyy" | "kkkk" => (4, 4),
        _ => return None,
    })
}

#[derive(Default)]
struct DateParts {
    year: Option<i64>,
    month: Option<i64>,
    day: Option<i64>,
    day_of_year: Option<i64>,
    week_year: Option<i64>,
    week: Option<i64>,
    weekday: Option<i64>,
    hour: Option<i64>,
    /// What AM or PM adds to the hour.
    meridiem: Option<i64>,
    minute: Option<i64>,
    second: Option<i64>,
    millisecond: Option<i64>,
    zone: Option<TimeZone>,
}

impl DateParts {
    fn read(&mut self, rest: &mut &str, token: Token<'_>, later: &[Token<'_>]) -> Option<()> {
        let run = match token {
            Token::Quoted(text) => return scan::word(rest, text).then_some(()),
            Token::Run(run) => run,
        };

        if let Some((fewest, most)) = widths(token) {
            // Digits are left for the numbers that follow with nothing between.
            let adjacent = later.iter().copied().map_while(widths);
            let reserved: usize = adjacent.map(|(fewest, _)| fewest).sum();
            let digits = rest.bytes().take(most + reserved);
            let available = digits.take_while(u8::is_ascii_digit).count();

            let count = available.saturating_sub(reserved).max(fewest);
            self.store(run, scan::digits(rest, "", count)?);
            return Some(());
        }

        match run {
            "MMM" | "LLL" => self.month = Some(name(rest, &MONTHS.map(|name| &name[..3]))?),
            "MMMM" | "LLLL" => self.month = Some(name(rest, &MONTHS)?),
            "EEE" | "ccc" => self.weekday = Some(name(rest, &WEEKDAYS.map(|name| &name[..3]))?),
            "EEEE" | "cccc" => self.weekday = Some(name(rest, &WEEKDAYS)?),
            "a" => self.meridiem = Some((name(rest, &["AM", "PM"])? - 1) * 12),
            "Z" | "ZZ" => self.zone = Some(scan_offset(rest)?),
            "ZZZ" => self.zone = Some(compact_offset(rest)?),
            "z" => {
                let name = scan::run(rest, |c| c.is_ascii_alphanumeric() || "/_+-".contains(c));
                self.zone = Some(TimeZone::get(name).ok()?);
            }
            _ => return scan::word(rest, run).then_some(()),
        }
        Some(())
    }

    fn store(&mut self, run: &str, number: i64) {
        match run {
            "y" | "yyyy" => self.year = Some(number),
            "yy" => self.year = Some(full_year(number)),
            "kkkk" => self.week_year = Some(number),
            "kk" => self.week_year = Some(full_year(number)),
            "q" | "qq" => self.month = Some(number * 3 - 2),
            "M" | "MM" | "L" | "LL" => self.month = Some(number),
            "W" | "WW" => self.week = Some(number),
            "o" | "ooo" => self.day_of_year = Some(number),
            "d" | "dd" => self.day = Some(number),
            "E" | "c" => self.weekday = Some(number),
            "H" | "HH" | "h" | "hh" => self.hour = Some(number),
            "m" | "mm" => self.minute = Some(number),
            "s" | "ss" => self.second = Some(number),
            _ => self.millisecond = Some(number),
        }
    }

    fn names_calendar_day(&self) -> bool {
        self.year
            .or(self.month)
            .or(self.day)
            .or(self.day_of_year)
            .is_some()
    }

    fn names_week(&self) -> bool {
        self.week_year.or(self.week).is_some()
    }

    fn day(&self, today: civil::Date) -> Option<civil::Date> {
        if !self.names_calendar_day() {
            return self.day_in_week(today.iso_week_date());
        }
        if self.names_week() {
            return None;
        }

        let [year, month, day] = fill(
            [self.year, self.month, self.day],
            [today.year(), today.month().into(), today.day().into()],
            1,
        )?;
        let mut date = civil::Date::new(year, narrow(month)?, narrow(day)?).ok()?;
        if let Some(day) = self.day_of_year {
            date = date.with().day_of_year(day as i16).build().ok()?;
        }

        let weekday = i64::from(date.weekday().to_monday_one_offset());
        self.weekday
            .is_none_or(|named| named == weekday)
            .then_some(date)
    }

    fn day_in_week(&self, today: ISOWeekDate) -> Option<civil::Date> {
        let this_weekday = today.weekday().to_monday_one_offset();
        let [year, week, weekday] = fill(
            [self.week_year, self.week, self.weekday],
            [today.year(), today.week().into(), this_weekday.into()],
            1,
        )?;

        let weekday = Weekday::from_monday_one_offset(narrow(weekday)?).ok()?;
        Some(ISOWeekDate::new(year, narrow(week)?, weekday).ok()?.date())
    }

    fn time(&self, now: Time) -> Option<Time> {
        let hour = match (self.hour, self.meridiem) {
            (Some(hour @ ..=12), Some(added)) => Some(hour % 12 + added),
            (hour, _) => hour,
        };
        let names_day = self.names_calendar_day() || self.names_week() || self.weekday.is_some();
        let now = if names_day { Time::midnight() } else { now };

        let [hour, minute, second, millisecond] = fill(
            [hour, self.minute, self.second, self.millisecond],
            [
                now.hour().into(),
                now.minute().into(),
                now.second().into(),
                now.millisecond(),
            ],
            0,
        )?;
        let nanoseconds = i32::from(millisecond) * 1_000_000;
        Time::new(narrow(hour)?, narrow(minute)?, narrow(second)?, nanoseconds).ok()
    }
}

/// Units above the largest that was found come from `current`, and those below it are `lowest`.
fn fill<const N: usize>(
    found: [Option<i64>; N],
    current: [i16; N],
    lowest: i16,
) -> Option<[i16; N]> {
    let mut filled = current;
    let largest = found.iter().position(Option::is_some).unwrap_or(N);

    for index in largest..N {
        filled[index] = found[index].unwrap_or(lowest.into()).try_into().ok()?;
    }
    Some(filled)
}

fn narrow(number: i16) -> Option<i8> {
    number.try_into().ok()
}

fn full_year(year: i64) -> i64 {
    match year {
        100.. => year,
        ..=LAST_YEAR_OF_THIS_CENTURY => 2000 + year,
        _ => 1900 + year,
    }
}

/// Which of `names` comes next, counted from 1.
fn name(rest: &mut &str, names: &[&str]) -> Option<i64> {
    let index = names.iter().position(|name| scan::word(rest, name))?;

    Some(index as i64 + 1)
}

/// `±HHmm`
fn compact_offset(rest: &mut &str) -> Option<TimeZone> {
    let digits = scan::digits(rest, "+", 4).or_else(|| Some(-scan::digits(rest, "-", 4)?))?;
    let minutes = digits / 100 * 60 + digits % 100;

    Some(TimeZone::fixed(
        Offset::from_seconds(minutes as i32 * 60).ok()?,
    ))
}
