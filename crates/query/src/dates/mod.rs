//! Moment's date formats, which name daily notes and fill templates.

pub mod english;
mod locale;
mod read;
mod tokens;

use jiff::ZonedDateTime;
pub(crate) use locale::DAYS;
use locale::{Language, Week};
pub use locale::{Locale, MONTHS, weekday_named};
use notes::{Result, bail};
pub(crate) use read::{first_in, read};
use tokens::{Piece, pieces};

/// A token such as `llll` stands for many others, so a long format is slow to write.
const MAX_FORMAT_BYTES: usize = 10_000;

/// Writes `time` in a format such as `YYYY-MM-DD`.
///
/// Fails if the format is very long, or needs names or weeks that are not known for `locale`.
pub fn format(time: &ZonedDateTime, format: &str, locale: &Locale) -> Result<String> {
    if format.len() > MAX_FORMAT_BYTES {
        bail!(
            TooLarge,
            "the date format is longer than {MAX_FORMAT_BYTES} bytes; shorten it"
        );
    }

    let mut written = String::new();
    for piece in pieces(format) {
        match piece {
            Piece::Literal(text) => written.push_str(text),
            Piece::Token(token) => written.push_str(&spell(time, token, locale)?),
        }
    }
    Ok(written)
}

fn spell(time: &ZonedDateTime, token: &str, locale: &Locale) -> Result<String> {
    if let Language::Other(name) = &locale.language
        && depends_on_language(token)
    {
        bail!(
            Invalid,
            "the date token {token} is not known in the language {name:?}; \
             give the note's own path, or start with --locale en"
        );
    }

    if let Some(long_format) = locale.long_format(token) {
        return format(time, long_format, locale);
    }
    let spelled = as_text(time, token, locale).or_else(|| as_number(time, token, locale));
    Ok(spelled.unwrap_or_default())
}

fn depends_on_language(token: &str) -> bool {
    let is_ordinal = token.ends_with('o');
    let is_name = token.starts_with("MMM") || token.starts_with("dd") || matches!(token, "A" | "a");
    let counts_local_weeks = token.starts_with(['g', 'w', 'e']);
    let is_long_format = token.starts_with(['L', 'l']);

    is_ordinal || is_name || counts_local_weeks || is_long_format
}

/// Spells a token that is neither padded nor made an ordinal.
fn as_text(time: &ZonedDateTime, token: &str, locale: &Locale) -> Option<String> {
    Some(match token {
        "MMM" | "MMMM" => locale.month_name(time.date(), token),
        "dd" | "ddd" | "dddd" => locale.day_name(time.date(), token),
        "A" => locale.half_of_day(time.hour()).to_owned(),
        "a" => locale.half_of_day(time.hour()).to_lowercase(),
        "Z" => time.strftime("%:z").to_string(),
        "ZZ" => time.strftime("%z").to_string(),
        "X" => time.timestamp().as_second().to_string(),
        "x" => time.timestamp().as_millisecond().to_string(),
        "S" | "SS" | "SSS" => {
            let fraction = format!("{:03}", time.millisecond());
            fraction[..token.len()].to_owned()
        }
        _ => return None,
    })
}

/// Spells a token that stands for a number, which mostly has a digit for each of its letters.
fn as_number(time: &ZonedDateTime, token: &str, locale: &Locale) -> Option<String> {
    if let Some(cardinal) = token.strip_suffix('o') {
        let number = number(time, cardinal, locale)?;
        let suffix = locale.ordinal_suffix(number, token);
        return Some(format!("{number}{suffix}"));
    }

    let number = number(time, token, locale)?;
    let width = match token {
        "DDD" => 1,
        "DDDD" => 3,
        _ => token.len(),
    };
    Some(format!("{number:0width$}"))
}

fn number(time: &ZonedDateTime, token: &str, locale: &Locale) -> Option<i16> {
    let date = time.date();
    let weekday = date.weekday();
    let month = i16::from(date.month());
    let hour = i16::from(time.hour());

    Some(match token {
        "Y" | "YYYY" => date.year(),
        "YY" => date.year() % 100,
        "Q" => (month - 1) / 3 + 1,
        "M" | "MM" => month,
        "D" | "DD" => date.day().into(),
        "DDD" | "DDDD" => date.day_of_year(),

        "gggg" => locale.week(date).year,
        "gg" => locale.week(date).year % 100,
        "w" | "ww" => locale.week(date).number,
        "GGGG" => Week::iso(date).year,
        "GG" => Week::iso(date).year % 100,
        "W" | "WW" => Week::iso(date).number,

        "d" => weekday.to_sunday_zero_offset().into(),
        "e" => weekday.since(locale.first_weekday()).into(),
        "E" => weekday.to_monday_one_offset().into(),

        "H" | "HH" => hour,
        "h" | "hh" => (hour + 11) % 12 + 1,
        "k" | "kk" => (hour + 23) % 24 + 1,
        "m" | "mm" => time.minute().into(),
        "s" | "ss" => time.second().into(),
        _ => return None,
    })
}
