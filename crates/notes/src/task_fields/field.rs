//! The fields that the Tasks plugin knows, and how each is spelt.

use super::Format;

/// May follow an emoji, to ask for its coloured form.
pub(super) const VARIATION_SELECTOR: char = '\u{fe0f}';
/// Each `0` stands for any digit.
const DATE_PATTERN: &str = "0000-00-00";
/// In the order of [`Priority`].
const PRIORITY_SIGNS: [&str; 5] = ["🔺", "⏫", "🔼", "🔽", "⏬"];
const PRIORITY_NAMES: [&str; 5] = ["highest", "high", "medium", "low", "lowest"];

/// A field of a task. They are in the order in which the plugin writes them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    /// The name by which other tasks wait for it.
    Id,
    /// The tasks that it waits for.
    DependsOn,
    /// How urgent it is.
    Priority,
    /// The rule by which it recurs.
    Repeat,
    /// What becomes of it when it is done.
    OnCompletion,
    /// The day on which the task was written.
    Created,
    /// The first day on which it can be done.
    Start,
    /// The day for which it is planned.
    Scheduled,
    /// The day by which it must be done.
    Due,
    /// The day on which it was cancelled.
    Cancelled,
    /// The day on which it was done.
    Done,
}

impl Field {
    pub(super) const ALL: [Field; 11] = [
        Field::Id,
        Field::DependsOn,
        Field::Priority,
        Field::Repeat,
        Field::OnCompletion,
        Field::Created,
        Field::Start,
        Field::Scheduled,
        Field::Due,
        Field::Cancelled,
        Field::Done,
    ];

    /// The first is the one that is written.
    pub(super) fn signs(self) -> &'static [&'static str] {
        match self {
            Field::Id => &["🆔"],
            Field::DependsOn => &["⛔"],
            Field::Priority => &PRIORITY_SIGNS,
            Field::Repeat => &["🔁"],
            Field::OnCompletion => &["🏁"],
            Field::Created => &["➕"],
            Field::Start => &["🛫"],
            Field::Scheduled => &["⏳", "⌛"],
            Field::Due => &["📅", "📆", "🗓"],
            Field::Cancelled => &["❌"],
            Field::Done => &["✅"],
        }
    }

    /// Its name in Dataview's format.
    pub(super) fn key(self) -> &'static str {
        match self {
            Field::Id => "id",
            Field::DependsOn => "dependsOn",
            Field::Priority => "priority",
            Field::Repeat => "repeat",
            Field::OnCompletion => "onCompletion",
            Field::Created => "created",
            Field::Start => "start",
            Field::Scheduled => "scheduled",
            Field::Due => "due",
            Field::Cancelled => "cancelled",
            Field::Done => "completion",
        }
    }

    pub(super) fn spell(self, value: &str, format: Format) -> String {
        match format {
            Format::Emoji if self == Field::Priority => value.to_owned(),
            Format::Emoji => format!("{} {value}", self.signs()[0]),
            Format::Dataview => format!("[{}:: {value}]", self.key()),
        }
    }
}

/// How urgent a task is. One without a priority lies between medium and low.
#[allow(missing_docs, reason = "the names say it all")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Priority {
    Highest,
    High,
    Medium,
    Low,
    Lowest,
}

impl Priority {
    const ALL: [Priority; 5] = [
        Priority::Highest,
        Priority::High,
        Priority::Medium,
        Priority::Low,
        Priority::Lowest,
    ];

    /// The priority of this name, in any case.
    pub fn named(name: &str) -> Option<Priority> {
        Priority::ALL
            .into_iter()
            .find(|it| it.name().eq_ignore_ascii_case(name))
    }

    pub(super) fn with_sign(sign: &str) -> Option<Priority> {
        Priority::ALL.into_iter().find(|it| it.sign() == sign)
    }

    /// In lower case.
    pub fn name(self) -> &'static str {
        PRIORITY_NAMES[self as usize]
    }

    pub(super) fn sign(self) -> &'static str {
        PRIORITY_SIGNS[self as usize]
    }
}

/// What follows the `YYYY-MM-DD` that `text` starts with. The day need not exist.
pub(super) fn after_date(text: &str) -> Option<&str> {
    let fits = |(byte, wanted): (u8, u8)| match wanted {
        b'0' => byte.is_ascii_digit(),
        _ => byte == wanted,
    };
    let (date, after) = text.split_at_checked(DATE_PATTERN.len())?;
    date.bytes()
        .zip(DATE_PATTERN.bytes())
        .all(fits)
        .then_some(after)
}

pub(super) fn is_id_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_')
}
