//! Days and times as properties and tasks write them.

/// Whether `text` is a real day, written `YYYY-MM-DD`.
pub fn is_date(text: &str) -> bool {
    let Some([year, month, day]) = numbers(text, '-', [4, 2, 2]) else {
        return false;
    };
    (1..=12).contains(&month) && (1..=days_in_month(year, month)).contains(&day)
}

fn days_in_month(year: u32, month: u32) -> u32 {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 if is_leap => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// Whether `text` is a day, with or without a time.
pub(crate) fn is_datetime(text: &str) -> bool {
    match text.split_once(['T', ' ']) {
        Some((date, time)) => is_date(date) && is_time(time),
        None => is_date(text),
    }
}

/// Whether `text` is `HH:MM` or `HH:MM:SS`, before any fraction or time zone.
fn is_time(text: &str) -> bool {
    let clock = text.split(['Z', '+', '-', '.']).next().unwrap_or(text);

    if let Some([hour, minute, second]) = numbers(clock, ':', [2, 2, 2]) {
        hour < 24 && minute < 60 && second < 60
    } else if let Some([hour, minute]) = numbers(clock, ':', [2, 2]) {
        hour < 24 && minute < 60
    } else {
        false
    }
}

/// The numbers in `text`, if they have exactly these widths.
fn numbers<const N: usize>(text: &str, separator: char, widths: [usize; N]) -> Option<[u32; N]> {
    let mut parts = text.split(separator);
    let mut numbers = [0; N];

    for (number, width) in numbers.iter_mut().zip(widths) {
        let part = parts.next()?;
        if part.len() != width || !part.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        *number = part.parse().ok()?;
    }

    if parts.next().is_some() {
        None
    } else {
        Some(numbers)
    }
}
