//! The English words for days and months, as people write them in lower case.

use jiff::civil::Weekday;

use super::{DAYS, MONTHS};

/// A name may be cut down to this many letters.
const SHORTEST_NAME: usize = 3;

/// `mon` or `monday`.
pub fn weekday(word: &str) -> Option<Weekday> {
    Weekday::from_sunday_zero_offset(index_of_name(&DAYS, word)?).ok()
}

/// From 1.
pub fn month(word: &str) -> Option<i8> {
    Some(index_of_name(&MONTHS, word)? + 1)
}

/// `14` or `14th`.
pub fn day_of_month(word: &str) -> Option<i8> {
    let digits = ["st", "nd", "rd", "th"]
        .iter()
        .find_map(|suffix| word.strip_suffix(suffix));
    let day = digits.unwrap_or(word).parse().ok();
    day.filter(|day| (1..=31).contains(day))
}

/// Four digits.
pub fn year(word: &str) -> Option<i16> {
    let is_year = word.len() == 4 && word.bytes().all(|byte| byte.is_ascii_digit());
    word.parse().ok().filter(|_| is_year)
}

fn index_of_name(names: &[&str], word: &str) -> Option<i8> {
    let starts_with_word = |name: &&str| {
        name.get(..word.len())
            .is_some_and(|it| it.eq_ignore_ascii_case(word))
    };
    let index = names.iter().position(starts_with_word)?;
    (word.len() >= SHORTEST_NAME).then_some(index as i8)
}
