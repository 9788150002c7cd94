//! Reading the day in a note's name.

use jiff::civil::{Date, ISOWeekDate, Weekday};

use super::english;
use super::tokens::{Piece, pieces};

/// The parts of a day that have been read so far.
#[derive(Default)]
struct Parts {
    year: Option<i16>,
    month: Option<i16>,
    day: Option<i16>,
    iso_week: Option<i16>,
}

/// The day that all of `text` spells in a format such as `DD MMM YYYY`, with English names. A month
/// or an ISO week stands for its first day. `None` for a format with other tokens.
pub fn read(text: &str, format: &str) -> Option<Date> {
    let mut parts = Parts::default();
    let mut rest = text;
    for piece in pieces(format) {
        match piece {
            Piece::Literal(literal) => rest = rest.strip_prefix(literal)?,
            Piece::Token(token) => parts.read(token, &mut rest)?,
        }
    }

    let year = parts.year.filter(|_| rest.is_empty())?;
    match parts.iso_week {
        Some(week) => Some(
            ISOWeekDate::new(year, week as i8, Weekday::Monday)
                .ok()?
                .date(),
        ),
        None => Date::new(
            year,
            parts.month.unwrap_or(1) as i8,
            parts.day.unwrap_or(1) as i8,
        )
        .ok(),
    }
}

impl Parts {
    fn read(&mut self, token: &str, rest: &mut &str) -> Option<()> {
        match token {
            "YYYY" | "GGGG" => self.year = Some(number(rest, 4, 4)?),
            "YY" => self.year = Some(2000 + number(rest, 2, 2)?),
            "M" | "MM" => self.month = Some(number(rest, token.len(), 2)?),
            "D" | "DD" => self.day = Some(number(rest, token.len(), 2)?),
            "W" | "WW" => self.iso_week = Some(number(rest, token.len(), 2)?),
            "MMM" | "MMMM" => self.month = Some(english::month(letters(rest))?.into()),
            "ddd" | "dddd" => _ = english::weekday(letters(rest))?,
            "Do" => {
                self.day = Some(number(rest, 1, 2)?);
                letters(rest);
            }
            _ => return None,
        }
        Some(())
    }
}

fn number(rest: &mut &str, fewest: usize, most: usize) -> Option<i16> {
    let length = rest
        .bytes()
        .take(most)
        .take_while(u8::is_ascii_digit)
        .count();
    let (digits, after) = rest.split_at(length);
    *rest = after;
    digits.parse().ok().filter(|_| length >= fewest)
}

fn letters<'a>(rest: &mut &'a str) -> &'a str {
    let (word, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_alphabetic).count());
    *rest = after;
    word
}

/// The first `YYYY-MM-DD` in `name`, or else the first `YYYYMMDD`, if that day exists.
pub fn first_in(name: &str) -> Option<Date> {
    let with_shape = |shape: &str| {
        let fits = |(byte, wanted): (&u8, u8)| match wanted {
            b'0' => byte.is_ascii_digit(),
            _ => *byte == wanted,
        };
        let mut windows = name.as_bytes().windows(shape.len());
        let start = windows.position(|window| window.iter().zip(shape.bytes()).all(fits))?;
        Some(&name[start..start + shape.len()])
    };
    with_shape("0000-00-00")
        .or_else(|| with_shape("00000000"))?
        .parse()
        .ok()
}
