//! `sort by`.

use jiff::civil::Date;
use notes::task_fields::Field;
use notes::{Result, error, path};

use super::task::{DATES, Day, Task};
use super::text::{Collated, after, after_any, leading_number};
use crate::meter::{Meter, cost};

/// A name comes before the shorter ones that it starts with.
const KEYS: [(&str, Key); 14] = [
    ("status.name", Key::StatusName),
    ("status.type", Key::StatusType),
    ("status", Key::Status),
    ("urgency", Key::Urgency),
    ("priority", Key::Priority),
    ("recurring", Key::Recurring),
    ("happens", Key::Happens),
    ("id", Key::Id),
    ("path", Key::Path),
    ("filename", Key::Filename),
    ("heading", Key::Heading),
    ("description", Key::Description),
    ("tag", Key::Tag(1)),
    ("random", Key::Random),
];
/// These decide what the query's own sorts leave tied.
const LAST_KEYS: [Key; 5] = [
    Key::StatusType,
    Key::Urgency,
    Key::Date(Field::Due),
    Key::Priority,
    Key::Path,
];

#[derive(Clone, Copy)]
enum Key {
    Status,
    StatusName,
    StatusType,
    Urgency,
    Priority,
    Recurring,
    Date(Field),
    Happens,
    Id,
    Path,
    Filename,
    Heading,
    Description,
    /// Which of a task's tags, from 1.
    Tag(usize),
    Random,
}

#[derive(Clone, Copy)]
pub(super) struct Sorting {
    key: Key,
    is_reversed: bool,
}

/// Where one key puts a task. Text comes before any number.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Value {
    Text(Collated),
    Number(i64),
    Day(Day),
}

impl Sorting {
    /// Reads what follows `sort by`. As in the plugin, any text after the known words is ignored.
    pub fn parse(text: &str) -> Result<Sorting> {
        let by_date = after_any(text, &DATES).map(|(field, rest)| (Key::Date(field), rest));
        let (mut key, rest) = by_date.or_else(|| after_any(text, &KEYS)).ok_or_else(|| {
            let names = KEYS.map(|(name, _)| name).join(", ");
            error!(
                Invalid,
                "tasks cannot be sorted by that; use a date such as due, or {names}"
            )
        })?;

        let reversed = after(rest, " reverse");
        if let (Key::Tag(_), Some(nth)) =
            (key, leading_number(reversed.unwrap_or(rest).trim_start()))
        {
            key = Key::Tag(nth.max(1));
        }
        Ok(Sorting {
            key,
            is_reversed: reversed.is_some(),
        })
    }
}

/// Sorts `found`, which are indices of `tasks`.
pub(super) fn sort(
    found: &mut [usize],
    tasks: &[Task],
    sortings: &[Sorting],
    today: Date,
    meter: &Meter<'_>,
) -> Result<()> {
    let last = LAST_KEYS.map(|key| Sorting {
        key,
        is_reversed: false,
    });

    // Stable sorts from the last key to the first hold only one key's values at a time.
    for sorting in sortings.iter().chain(&last).rev() {
        let mut keyed = Vec::with_capacity(found.len());
        for &index in &*found {
            meter.spend(cost::to_fold(&tasks[index].text))?;
            keyed.push((sorting.key.value(&tasks[index], today), index));
        }

        keyed.sort_by(|(a, _), (b, _)| {
            if sorting.is_reversed {
                b.cmp(a)
            } else {
                a.cmp(b)
            }
        });
        for (place, (_, index)) in found.iter_mut().zip(keyed) {
            *place = index;
        }
    }
    Ok(())
}

impl Key {
    fn value(self, task: &Task, today: Date) -> Value {
        let text = |text: &str| Value::Text(Collated::new(text));
        match self {
            Key::Status => Value::Number((!task.status.is_open()).into()),
            Key::StatusName => text(&task.status_name),
            Key::StatusType => Value::Number(task.status as i64),
            Key::Urgency => Value::Number(-in_order(task.urgency(today))),
            Key::Priority => Value::Number(task.priority as i64),
            Key::Recurring => Value::Number(task.rule.is_none().into()),
            Key::Date(field) => Value::Day(task.date(field)),
            Key::Happens => Value::Day(task.happens()),
            Key::Id => text(&task.id),
            Key::Path => text(&task.path),
            Key::Filename => text(path::name(&task.path)),
            Key::Heading => text(task.heading.as_deref().unwrap_or_default()),
            Key::Description => text(&without_leading_markup(&task.description)),
            Key::Tag(nth) => match task.tags.get(nth - 1) {
                Some(tag) => text(tag),
                None => Value::Number(task.tags.is_empty().into()),
            },
            Key::Random => Value::Number(daily_hash(&task.description, today).into()),
        }
    }
}

/// An integer that compares as `number` does, to the last bit.
fn in_order(number: f64) -> i64 {
    let size = number.abs().to_bits() as i64;
    if number < 0.0 { -size } else { size }
}

fn without_leading_markup(description: &str) -> String {
    let mut text = description.to_owned();
    if let Some((inside, rest)) = description
        .strip_prefix('[')
        .and_then(|it| it.split_once(']'))
    {
        let inside = inside.strip_prefix('[').unwrap_or(inside);
        let label = inside.split_once('|').map_or(inside, |(_, label)| label);
        text = [label, rest.strip_prefix(']').unwrap_or(rest)].concat();
    }

    for mark in ["**", "*", "==", "__", "_"] {
        if let Some((inside, rest)) = text.strip_prefix(mark).and_then(|it| it.split_once(mark))
            && !inside.is_empty()
            && !inside.contains(&mark[..1])
        {
            text = [inside, rest].concat();
        }
    }
    text
}

/// The plugin's own hash, so that a day's random order is the one that the owner sees.
fn daily_hash(description: &str, today: Date) -> i32 {
    let seeded = format!("{today} {description}");
    let hash = seeded.encode_utf16().fold(9_u32, |hash, unit| {
        (hash ^ u32::from(unit)).wrapping_mul(9_u32.pow(9))
    });
    (hash ^ (hash >> 9)) as i32
}
