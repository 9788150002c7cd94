//! Writes dates and durations in Luxon's formats, in American English.

use jiff::civil::DateTime;

use super::date::Date;
use super::duration::{Duration, Unit};
use crate::dataview::scan;
use crate::dates::MONTHS;
use crate::js::number;

/// The longest format, in bytes, that a query may give.
pub const MAX_BYTES: usize = 1000;

pub(super) const WEEKDAYS: [&str; 7] = [
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
];

#[derive(Clone, Copy)]
pub(super) enum Token<'a> {
    /// One character, as often as it is repeated.
    Run(&'a str),
    Quoted(&'a str),
}

fn tokens(mut format: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();

    while let Some(first) = format.chars().next() {
        if scan::symbol(&mut format, "'") {
            tokens.push(Token::Quoted(scan::run(&mut format, |c| c != '\'')));
            scan::symbol(&mut format, "'");
        } else {
            tokens.push(Token::Run(scan::run(&mut format, |c| c == first)));
        }
    }
    tokens
}

/// The tokens of a date's format, with those that stand for a whole format spelled out.
pub(super) fn date_tokens(format: &str) -> Vec<Token<'_>> {
    let mut all = Vec::new();

    for token in tokens(format) {
        match preset(token) {
            Some(format) => all.extend(date_tokens(format)),
            None => all.push(token),
        }
    }
    all
}

fn preset(token: Token<'_>) -> Option<&'static str> {
    let Token::Run(run) = token else {
        return None;
    };

    Some(match run {
        "D" => "M/d/y",
        "DD" => "MMM d, y",
        "DDD" => "MMMM d, y",
        "DDDD" => "EEEE, MMMM d, y",
        "t" => "h:mm a",
        "tt" => "h:mm:ss a",
        "ttt" => "tt ZZZZ",
        "T" => "HH:mm",
        "TT" => "HH:mm:ss",
        "TTT" => "TT ZZZZ",
        "f" => "D, t",
        "ff" => "DD, t",
        "fff" => "DDD 'at' t ZZZZ",
        "F" => "D, tt",
        "FF" => "DD, tt",
        "FFF" => "DDD 'at' ttt",
        _ => return None,
    })
}

pub fn date(date: &Date, format: &str) -> String {
    let clock = date.clock();
    let mut text = String::new();

    for token in date_tokens(format) {
        match token {
            Token::Quoted(quoted) => text.push_str(quoted),
            Token::Run(run) => {
                if let Some((number, width)) = numeric(run, clock) {
                    text.push_str(&format!("{number:0width$}"));
                } else if let Some(name) = name(run, clock) {
                    text.push_str(name);
                } else {
                    text.push_str(absolute(run, date).as_deref().unwrap_or(run));
                }
            }
        }
    }
    text
}

/// The number that `run` stands for, and the width that it is padded to.
fn numeric(run: &str, clock: DateTime) -> Option<(i16, usize)> {
    let number = match run {
        "y" | "yyyy" | "yyyyyy" => clock.year(),
        "yy" => clock.year() % 100,
        "kkkk" => clock.iso_week_date().year(),
        "kk" => clock.iso_week_date().year() % 100,
        "q" | "qq" => ((clock.month() + 2) / 3).into(),
        "M" | "MM" | "L" | "LL" => clock.month().into(),
        "W" | "WW" => clock.iso_week_date().week().into(),
        "o" | "ooo" => clock.day_of_year(),
        "d" | "dd" => clock.day().into(),
        "E" | "c" => clock.weekday().to_monday_one_offset().into(),
        "H" | "HH" => clock.hour().into(),
        "h" | "hh" => ((clock.hour() + 11) % 12 + 1).into(),
        "m" | "mm" => clock.minute().into(),
        "s" | "ss" => clock.second().into(),
        "S" | "SSS" => clock.millisecond(),
        "u" => return Some((clock.millisecond(), 3)),
        "uu" => clock.millisecond() / 10,
        "uuu" => return Some((clock.millisecond() / 100, 1)),
        _ => return None,
    };
    Some((number, run.len()))
}

fn name(run: &str, clock: DateTime) -> Option<&'static str> {
    let month = MONTHS[clock.month() as usize - 1];
    let weekday = WEEKDAYS[clock.weekday().to_monday_zero_offset() as usize];

    Some(match run {
        "MMM" | "LLL" => &month[..3],
        "MMMM" | "LLLL" => month,
        "MMMMM" | "LLLLL" => &month[..1],
        "EEE" | "ccc" => &weekday[..3],
        "EEEE" | "cccc" => weekday,
        "EEEEE" | "ccccc" => &weekday[..1],
        "a" if clock.hour() < 12 => "AM",
        "a" => "PM",
        "G" if clock.year() > 0 => "AD",
        "G" => "BC",
        _ => return None,
    })
}

/// The tokens that need more than the clock: the instant and the zone.
fn absolute(run: &str, date: &Date) -> Option<String> {
    let info = date.zone().to_offset_info(date.instant());
    let offset = info.offset().seconds() / 60;
    let sign = if offset < 0 { '-' } else { '+' };
    let hours = offset.abs() / 60;
    let minutes = offset.abs() % 60;

    Some(match run {
        "X" => date.instant().as_millisecond().div_euclid(1000).to_string(),
        "x" => date.instant().as_millisecond().to_string(),
        "Z" if minutes == 0 => format!("{sign}{hours}"),
        "Z" => format!("{sign}{hours}:{minutes:02}"),
        "ZZ" => format!("{sign}{hours:02}:{minutes:02}"),
        "ZZZ" => format!("{sign}{hours:02}{minutes:02}"),
        "ZZZZ" => info.abbreviation().to_owned(),
        "z" => date
            .zone()
            .iana_name()
            .unwrap_or(info.abbreviation())
            .to_owned(),
        _ => return None,
    })
}

pub fn duration(duration: &Duration, format: &str) -> String {
    let tokens = tokens(format);
    let mut units: Vec<Unit> = tokens.iter().copied().filter_map(unit).collect();
    units.sort_unstable();
    units.dedup();

    let shifted = duration.in_units(&units);
    let mut text = String::new();
    for token in tokens {
        let (Token::Run(written) | Token::Quoted(written)) = token;
        let Some(unit) = unit(token) else {
            text.push_str(written);
            continue;
        };

        let count = shifted[unit].floor();
        text.push_str(number::sign(count));
        text.push_str(&format!("{:01$}", count.abs(), written.len()));
    }
    text
}

fn unit(token: Token<'_>) -> Option<Unit> {
    let Token::Run(run) = token else {
        return None;
    };

    Some(match run.chars().next()? {
        'y' => Unit::Year,
        'M' => Unit::Month,
        'w' => Unit::Week,
        'd' => Unit::Day,
        'h' => Unit::Hour,
        'm' => Unit::Minute,
        's' => Unit::Second,
        'S' => Unit::Millisecond,
        _ => return None,
    })
}
