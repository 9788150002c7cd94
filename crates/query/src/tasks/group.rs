//! `group by`.

use std::collections::BTreeMap;

use jiff::civil::Date;
use notes::task_fields::Field;
use notes::{Result, bail, error, path};

use super::task::{DATES, Day, Task, folder_of, root_of};
use super::text::{Collated, after_any};
use crate::meter::Meter;

/// A name comes before the shorter ones that it starts with.
const KEYS: [(&str, Key); 16] = [
    ("status.name", Key::StatusName),
    ("status.type", Key::StatusType),
    ("status", Key::Status),
    ("happens", Key::Happens),
    ("id", Key::Id),
    ("priority", Key::Priority),
    ("urgency", Key::Urgency),
    ("recurring", Key::Recurring),
    ("recurrence", Key::Recurrence),
    ("tags", Key::Tags),
    ("path", Key::Path),
    ("folder", Key::Folder),
    ("root", Key::Root),
    ("filename", Key::Filename),
    ("heading", Key::Heading),
    ("backlink", Key::Backlink),
];
const PRIORITIES: [&str; 6] = ["Highest", "High", "Medium", "Normal", "Low", "Lowest"];
/// Real queries nest a few. Each level of `tags` multiplies the rows.
const MAX_LEVELS: usize = 20;

/// The tasks under one innermost heading of an answer.
pub struct Group {
    /// The outermost first. There is none if the query does not group.
    pub names: Vec<String>,
    /// Indices of the tasks that the query was given.
    pub tasks: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Status,
    StatusName,
    StatusType,
    Date(Field),
    Happens,
    Id,
    Priority,
    Urgency,
    Recurring,
    Recurrence,
    Tags,
    Path,
    Folder,
    Root,
    Filename,
    Heading,
    Backlink,
}

pub(super) struct Grouping {
    key: Key,
    is_reversed: bool,
}

impl Grouping {
    /// Reads what follows `group by`.
    pub fn parse(text: &str) -> Result<Grouping> {
        let by_date = after_any(text, &DATES).map(|(field, rest)| (Key::Date(field), rest));
        let found = by_date.or_else(|| after_any(text, &KEYS));
        let found =
            found.filter(|(_, rest)| rest.is_empty() || rest.eq_ignore_ascii_case(" reverse"));

        let (key, rest) = found.ok_or_else(|| {
            let names = KEYS.map(|(name, _)| name).join(", ");
            error!(
                Invalid,
                "tasks cannot be grouped by that; use a date such as due, or {names}"
            )
        })?;
        // The most urgent come first.
        Ok(Grouping {
            key,
            is_reversed: rest.is_empty() == (key == Key::Urgency),
        })
    }
}

/// Groups `found`, which are indices of `tasks`. Within a group they keep their order.
pub(super) fn group(
    found: &[usize],
    tasks: &[Task],
    groupings: &[Grouping],
    today: Date,
    meter: &Meter<'_>,
) -> Result<Vec<Group>> {
    if groupings.len() > MAX_LEVELS {
        bail!(
            TooLarge,
            "the query groups over {MAX_LEVELS} levels deep; use fewer"
        );
    }

    let mut groups = vec![Group {
        names: Vec::new(),
        tasks: found.to_vec(),
    }];
    for grouping in groupings {
        let mut parts = Vec::new();
        for group in groups {
            parts.extend(grouping.part(&group, tasks, today, meter)?);
        }
        groups = parts;
    }
    Ok(groups)
}

impl Grouping {
    fn part(
        &self,
        whole: &Group,
        tasks: &[Task],
        today: Date,
        meter: &Meter<'_>,
    ) -> Result<Vec<Group>> {
        let mut by_name: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for &index in &whole.tasks {
            for name in self.key.names(&tasks[index], today) {
                meter.read(&name)?;
                meter.allocate(size_of::<usize>())?;
                by_name.entry(name).or_default().push(index);
            }
        }

        let mut parts = Vec::from_iter(by_name);
        parts.sort_by_cached_key(|(name, _)| Collated::new(name));
        if self.is_reversed {
            parts.reverse();
        }

        let inner = |(name, tasks): (String, Vec<usize>)| {
            let mut names = whole.names.clone();
            names.push(without_rank(&name).to_owned());
            meter.allocate(
                names
                    .iter()
                    .map(|name| size_of::<String>() + name.len())
                    .sum(),
            )?;
            Ok(Group { names, tasks })
        };
        parts.into_iter().map(inner).collect()
    }
}

/// The plugin puts a comment such as `%%2%%` before a name, only to sort it.
fn without_rank(name: &str) -> &str {
    let ranked = name
        .strip_prefix("%%")
        .and_then(|rest| rest.split_once("%%"));
    match ranked {
        Some((rank, shown)) if rank.parse::<u8>().is_ok() => shown.trim_start(),
        _ => name,
    }
}

impl Key {
    fn names(self, task: &Task, today: Date) -> Vec<String> {
        let escaped = |text: &str| text.replace('\\', "\\\\").replace('_', "\\_");
        let note = path::stem(&task.path);

        vec![match self {
            Key::Tags if !task.tags.is_empty() => return task.tags.clone(),
            Key::Tags => "(No tags)".to_owned(),
            Key::Status => if task.status.is_open() {
                "Todo"
            } else {
                "Done"
            }
            .to_owned(),
            Key::StatusName => task.status_name.clone(),
            Key::StatusType => format!("%%{}%%{}", task.status as u8, task.status.name()),
            Key::Date(field) => {
                let named = DATES.iter().find(|&&(_, known)| known == field);
                day_name(task.date(field), named.map_or("", |(name, _)| name))
            }
            Key::Happens => day_name(task.happens(), "happens"),
            Key::Id => task.id.clone(),
            Key::Priority => format!(
                "%%{}%%{} priority",
                task.priority, PRIORITIES[task.priority]
            ),
            Key::Urgency => format!("{:.2}", task.urgency(today)),
            Key::Recurring => if task.rule.is_some() {
                "Recurring"
            } else {
                "Not Recurring"
            }
            .to_owned(),
            Key::Recurrence => task.rule.as_deref().unwrap_or("None").to_owned(),
            Key::Path => escaped(&task.path.replacen(".md", "", 1)),
            Key::Folder => escaped(folder_of(&task.path)),
            Key::Root => escaped(root_of(&task.path)),
            Key::Heading => task
                .heading
                .as_deref()
                .filter(|it| !it.is_empty())
                .unwrap_or("(No heading)")
                .to_owned(),
            Key::Backlink | Key::Filename => match &task.heading {
                Some(heading) if self == Key::Backlink && !heading.is_empty() => {
                    format!("[[{note}#{heading}|{note} > {heading}]]")
                }
                _ => format!("[[{note}]]"),
            },
        }]
    }
}

fn day_name(day: Day, field: &str) -> String {
    match day {
        Day::Invalid => format!("%%0%% Invalid {field} date"),
        Day::On(date) => date.strftime("%Y-%m-%d %A").to_string(),
        Day::Missing => format!("No {field} date"),
    }
}
