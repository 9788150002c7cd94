//! Points in time as callers write them.

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use notes::Result;

use crate::refusal::Refusal;

/// A stretch of time, open at either end. The default is all of time.
#[derive(Clone, Copy, Default)]
pub struct TimeRange {
    since: Option<Timestamp>,
    until: Option<Timestamp>,
}

/// Which end of its day a date alone stands for.
#[derive(Clone, Copy)]
enum End {
    Start,
    Finish,
}

impl TimeRange {
    /// Each end is a date, a date and time, `today`, `yesterday`, or an age such as `7d`. A date includes its whole day.
    pub fn parse(since: Option<&str>, until: Option<&str>) -> Result<TimeRange> {
        Ok(TimeRange {
            since: since.map(|text| moment(text, End::Start)).transpose()?,
            until: until.map(|text| moment(text, End::Finish)).transpose()?,
        })
    }

    /// Whether `time` lies in it.
    pub fn contains(&self, time: Timestamp) -> bool {
        self.since.is_none_or(|since| time >= since) && self.until.is_none_or(|until| time <= until)
    }
}

/// The moment that `text` names. A date alone stands for the start of its day.
pub(crate) fn start_of(text: &str) -> Result<Timestamp> {
    moment(text, End::Start)
}

fn moment(text: &str, end: End) -> Result<Timestamp> {
    let text = text.trim();
    let moment = age(text)
        .or_else(|| text.parse().ok())
        .or_else(|| local_time(text, end));

    moment.ok_or_else(|| Refusal::NotATime(text.to_owned()).into())
}

fn age(text: &str) -> Option<Timestamp> {
    let unit = text.chars().next_back()?;
    let count: u32 = text.strip_suffix(unit)?.trim_end().parse().ok()?;
    let seconds = match unit {
        's' => 1,
        'm' => 60,
        'h' => 3600,
        'd' => 24 * 3600,
        'w' => 7 * 24 * 3600,
        'y' => 365 * 24 * 3600,
        _ => return None,
    };

    Timestamp::now()
        .checked_sub(SignedDuration::from_secs(i64::from(count) * seconds))
        .ok()
}

fn local_time(text: &str, end: End) -> Option<Timestamp> {
    let time = match (day(text), end) {
        (Some(day), End::Start) => day.at(0, 0, 0, 0),
        (Some(day), End::Finish) => day.at(23, 59, 59, 999_999_999),
        (None, _) => {
            let with_slashes = || DateTime::strptime("%Y/%m/%d %H:%M", text).ok();
            text.parse().ok().or_else(with_slashes)?
        }
    };
    TimeZone::system().to_timestamp(time).ok()
}

fn day(text: &str) -> Option<Date> {
    let today = || {
        Timestamp::now()
            .to_zoned_datetime(TimeZone::system())
            .date()
    };
    match text.to_lowercase().as_str() {
        "today" | "今日" => Some(today()),
        "yesterday" | "昨日" => today().yesterday().ok(),
        _ => ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y年%m月%d日"]
            .into_iter()
            .find_map(|format| Date::strptime(format, text).ok()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::assert_refused;

    #[test]
    fn a_date_includes_its_whole_day() {
        let day = TimeRange::parse(Some("2026-08-03"), Some("2026-08-03")).unwrap();
        let holds = |time| day.contains(local_time(time, End::Start).unwrap());

        assert!(holds("2026-08-03 00:00") && holds("2026-08-03T23:59"));
        assert!(!holds("2026-08-02T23:59") && !holds("2026-08-04T00:00"));
    }

    #[test]
    fn a_day_is_read_as_people_write_it() {
        for text in ["2026/08/03", "2026/8/3", "2026年8月3日", "2026/8/3 0:00"] {
            let start = local_time("2026-08-03T00:00", End::Start);
            assert_eq!(local_time(text, End::Start), start, "{text}");
        }

        let yesterday = TimeRange::parse(Some("Yesterday"), Some("昨日")).unwrap();
        let today = TimeRange::parse(Some("today"), None).unwrap();
        let just_before = today.since.unwrap() - SignedDuration::from_secs(1);
        assert!(yesterday.contains(just_before) && !yesterday.contains(Timestamp::now()));
    }

    #[test]
    fn an_age_counts_back_from_now() {
        let range = TimeRange::parse(Some("2w"), Some("1h")).unwrap();
        let holds = |text| range.contains(age(text).unwrap());

        assert_eq!(
            [holds("15d"), holds("13d"), holds("61m"), holds("59m")],
            [false, true, true, false]
        );
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["lately", "7", "-7d", "2026-13-01", "9999999y", "語"] {
            assert_refused(TimeRange::parse(Some(text), None), "invalid");
        }
    }
}
