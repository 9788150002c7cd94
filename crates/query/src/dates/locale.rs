//! What a language decides about dates: names, ordinals, weeks and whole formats.

use jiff::Span;
use jiff::civil::{Date, Weekday};

use super::tokens::{Piece, pieces};

/// The English names of the months.
pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub(crate) const DAYS: [&str; 7] = [
    "Sunday",
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
];
const JAPANESE_DAYS: [&str; 7] = ["日", "月", "火", "水", "木", "金", "土"];

/// The day that `name` spells in English, in any case.
pub fn weekday_named(name: &str) -> Option<Weekday> {
    let from_sunday = DAYS.iter().position(|day| day.eq_ignore_ascii_case(name))?;
    Weekday::from_sunday_zero_offset(from_sunday as i8).ok()
}

/// The app's language, and the day on which its weeks start.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Locale {
    pub(super) language: Language,
    /// Where the owner has chosen another than the language's own.
    first_weekday: Option<Weekday>,
}

/// Names and weeks are known for English and Japanese.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Language {
    /// American English, whose weeks start on Sunday.
    #[default]
    English,
    /// British English, whose weeks are those of ISO 8601.
    British,
    /// Japanese, whose weeks start on Sunday.
    Japanese,
    /// Any other, by its name. Only the tokens that are alike in all languages work in it.
    Other(String),
}

/// A week, whose year near New Year is not that of all its days.
pub(super) struct Week {
    pub year: i16,
    pub number: i16,
}

impl Week {
    pub fn iso(date: Date) -> Week {
        let iso = date.iso_week_date();

        Week {
            year: iso.year(),
            number: iso.week().into(),
        }
    }
}

impl Locale {
    /// American English.
    pub const ENGLISH: Locale = Locale {
        language: Language::English,
        first_weekday: None,
    };

    /// The language of a name such as `en-GB` or `ja_JP`.
    pub fn new(name: &str) -> Locale {
        let language = match name.to_lowercase().replace('_', "-").as_str() {
            "en" | "en-us" => Language::English,
            "en-gb" => Language::British,
            "ja" | "ja-jp" => Language::Japanese,
            _ => Language::Other(name.to_owned()),
        };
        Locale {
            language,
            first_weekday: None,
        }
    }

    /// The same language with weeks that start on this day, or on its own for `None`.
    pub fn with_first_weekday(self, first_weekday: Option<Weekday>) -> Locale {
        Locale {
            first_weekday,
            ..self
        }
    }

    /// The first day of the week that holds `date`, as `format` counts weeks.
    pub fn week_start(&self, date: Date, format: &str) -> Date {
        let counts_iso_weeks =
            pieces(format).any(|piece| matches!(piece, Piece::Token("W" | "WW" | "Wo")));
        let first_weekday = if counts_iso_weeks {
            Weekday::Monday
        } else {
            self.first_weekday()
        };

        last_on_or_before(first_weekday, date)
    }

    pub(crate) fn first_weekday(&self) -> Weekday {
        self.first_weekday.unwrap_or(match self.language {
            Language::British => Weekday::Monday,
            _ => Weekday::Sunday,
        })
    }

    /// The day of January that the first week holds. In Moment it moves with the first weekday.
    fn day_in_first_week(&self) -> i8 {
        let with_weeks_from_sunday = match self.language {
            Language::British => 3,
            _ => 1,
        };
        with_weeks_from_sunday + self.first_weekday().to_sunday_zero_offset()
    }

    pub(super) fn week(&self, date: Date) -> Week {
        // The first week of a year is the first whose last day is not before that day of January.
        let start = last_on_or_before(self.first_weekday(), date);
        let deciding_day = start.saturating_add(Span::new().days(7 - self.day_in_first_week()));

        Week {
            year: deciding_day.year(),
            number: (deciding_day.day_of_year() - 1) / 7 + 1,
        }
    }

    /// Spells `MMM` or `MMMM`.
    pub(super) fn month_name(&self, date: Date, token: &str) -> String {
        let english = MONTHS[date.month() as usize - 1];

        match (&self.language, token) {
            (Language::Japanese, _) => format!("{}月", date.month()),
            (_, "MMMM") => english.to_owned(),
            _ => english[..token.len()].to_owned(),
        }
    }

    /// Spells `dd`, `ddd` or `dddd`.
    pub(super) fn day_name(&self, date: Date, token: &str) -> String {
        let day = date.weekday().to_sunday_zero_offset() as usize;

        match (&self.language, token) {
            (Language::Japanese, "dddd") => format!("{}曜日", JAPANESE_DAYS[day]),
            (Language::Japanese, _) => JAPANESE_DAYS[day].to_owned(),
            (_, "dddd") => DAYS[day].to_owned(),
            _ => DAYS[day][..token.len()].to_owned(),
        }
    }

    /// Spells `A`.
    pub(super) fn half_of_day(&self, hour: i8) -> &'static str {
        match (&self.language, hour) {
            (Language::Japanese, ..12) => "午前",
            (Language::Japanese, _) => "午後",
            (_, ..12) => "AM",
            _ => "PM",
        }
    }

    /// What follows the number of a token such as `Do`.
    pub(super) fn ordinal_suffix(&self, number: i16, token: &str) -> &'static str {
        match self.language {
            Language::Japanese if token.starts_with(['D', 'd']) => "日",
            Language::Japanese => "",
            _ => english_ordinal_suffix(number),
        }
    }

    /// The format that a token such as `LL` stands for.
    pub(super) fn long_format(&self, token: &str) -> Option<&'static str> {
        match self.language {
            Language::Japanese => japanese_format(token),
            Language::British => british_format(token),
            _ => american_format(token),
        }
    }
}

fn last_on_or_before(weekday: Weekday, date: Date) -> Date {
    let days_gone = date.weekday().since(weekday);
    date.saturating_sub(Span::new().days(days_gone))
}

fn english_ordinal_suffix(number: i16) -> &'static str {
    match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    }
}

fn american_format(token: &str) -> Option<&'static str> {
    Some(match token {
        "L" => "MM/DD/YYYY",
        "LL" => "MMMM D, YYYY",
        "LLL" => "MMMM D, YYYY h:mm A",
        "LLLL" => "dddd, MMMM D, YYYY h:mm A",
        "l" => "M/D/YYYY",
        "ll" => "MMM D, YYYY",
        "lll" => "MMM D, YYYY h:mm A",
        "llll" => "ddd, MMM D, YYYY h:mm A",
        "LT" => "h:mm A",
        "LTS" => "h:mm:ss A",
        _ => return None,
    })
}

fn british_format(token: &str) -> Option<&'static str> {
    Some(match token {
        "L" => "DD/MM/YYYY",
        "LL" => "D MMMM YYYY",
        "LLL" => "D MMMM YYYY HH:mm",
        "LLLL" => "dddd, D MMMM YYYY HH:mm",
        "l" => "D/M/YYYY",
        "ll" => "D MMM YYYY",
        "lll" => "D MMM YYYY HH:mm",
        "llll" => "ddd, D MMM YYYY HH:mm",
        "LT" => "HH:mm",
        "LTS" => "HH:mm:ss",
        _ => return None,
    })
}

fn japanese_format(token: &str) -> Option<&'static str> {
    Some(match token {
        "L" | "l" => "YYYY/MM/DD",
        "LL" | "ll" => "YYYY年M月D日",
        "LLL" | "lll" => "YYYY年M月D日 HH:mm",
        "LLLL" => "YYYY年M月D日 dddd HH:mm",
        "llll" => "YYYY年M月D日(ddd) HH:mm",
        "LT" => "HH:mm",
        "LTS" => "HH:mm:ss",
        _ => return None,
    })
}
