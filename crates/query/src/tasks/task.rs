//! A task as the plugin's queries see it.

use std::sync::Arc;

use jiff::civil::Date;
use notes::parse::Note;
use notes::path;
use notes::task_fields::{Field, Priority, TaskText, tags_in};
use notes::text::{cr_as_lf, line_start, without_bom};

use super::recurrence::Rule;
use super::settings::{Settings, StatusType};

/// The dates of a task, by their names in a query.
pub(super) const DATES: [(&str, Field); 6] = [
    ("due", Field::Due),
    ("scheduled", Field::Scheduled),
    ("start", Field::Start),
    ("created", Field::Created),
    ("done", Field::Done),
    ("cancelled", Field::Cancelled),
];

/// One date of a task, in the order in which they sort.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Day {
    /// Such as `2031-02-30`.
    Invalid,
    On(Date),
    Missing,
}

impl Day {
    pub fn valid(self) -> Option<Date> {
        match self {
            Day::On(date) => Some(date),
            Day::Invalid | Day::Missing => None,
        }
    }
}

/// A checkbox that the plugin counts as a task.
pub struct Task {
    /// Its note.
    pub path: Arc<str>,
    /// The number of its line, from 1.
    pub line: usize,
    /// The character between the brackets.
    pub mark: String,
    /// The rest of its line.
    pub text: String,
    pub(super) status: StatusType,
    pub(super) status_name: String,
    pub(super) heading: Option<Arc<str>>,
    /// Without the global filter.
    pub(super) description: String,
    pub(super) tags: Vec<String>,
    /// From 0 for the highest.
    pub(super) priority: usize,
    /// In the plugin's wording.
    pub(super) rule: Option<String>,
    pub(super) id: String,
    pub(super) depends_on: Vec<String>,
    pub(super) is_sub_item: bool,
    /// In the order of [`DATES`].
    dates: [Day; 6],
}

impl Task {
    /// The tasks of the note at `path`. `note` was parsed from `text`.
    pub fn all_in(path: &Arc<str>, text: &str, note: &Note, settings: &Settings) -> Vec<Task> {
        let with_lf = cr_as_lf(text);
        let titles: Vec<Arc<str>> = note
            .headings
            .iter()
            .map(|it| text[it.text.clone()].into())
            .collect();
        let date_in_name = settings.date_in_name(path);

        let mut tasks = Vec::new();
        for found in notes::tasks::list(text, note) {
            let opening = &text[line_start(&with_lf, found.offset())..found.offset()];
            let Some(indent) =
                indent_of(without_bom(opening)).filter(|_| settings.governs(found.text))
            else {
                continue;
            };
            let above = note
                .headings
                .partition_point(|it| it.span.start < found.offset());

            let mut task = Task::read(path, &found, settings);
            task.heading = titles[..above].last().cloned();
            task.is_sub_item = is_nested(indent);
            task.schedule_if_undated(date_in_name);
            tasks.push(task);
        }
        tasks
    }

    fn read(path: &Arc<str>, found: &notes::tasks::Task<'_>, settings: &Settings) -> Task {
        let fields = TaskText::new(found.text, settings.reading);
        let description = fields.description();
        let status = settings.status(found.status);

        let tags = tags_in(&description)
            .into_iter()
            .filter(|&tag| tag != settings.global_filter);
        let ids = fields
            .get(Field::DependsOn)
            .into_iter()
            .flat_map(|ids| ids.split(','));
        let day = |field| match fields.get(field) {
            Some(written) => written.parse().map_or(Day::Invalid, Day::On),
            None => Day::Missing,
        };

        Task {
            path: Arc::clone(path),
            line: found.line,
            mark: found.status.to_owned(),
            text: found.text.to_owned(),
            status: status.kind,
            status_name: status.name.clone(),
            heading: None,
            tags: tags.map(str::to_owned).collect(),
            description: description
                .replacen(&settings.global_filter, "", 1)
                .trim()
                .to_owned(),
            priority: rank_of(fields.priority()),
            rule: fields
                .get(Field::Repeat)
                .and_then(Rule::parse)
                .map(|rule| rule.to_string()),
            id: fields.get(Field::Id).unwrap_or_default().to_owned(),
            depends_on: ids.map(|id| id.trim().to_owned()).collect(),
            is_sub_item: false,
            dates: DATES.map(|(_, field)| day(field)),
        }
    }

    fn schedule_if_undated(&mut self, day: Option<Date>) {
        if let (Some(day), [Day::Missing, scheduled @ Day::Missing, Day::Missing, ..]) =
            (day, &mut self.dates)
        {
            *scheduled = Day::On(day);
        }
    }

    pub(super) fn date(&self, field: Field) -> Day {
        let index = DATES.iter().position(|&(_, known)| known == field);
        index.map_or(Day::Missing, |index| self.dates[index])
    }

    /// The dates on which it "happens".
    pub(super) fn planned_dates(&self) -> [Day; 3] {
        [Field::Start, Field::Scheduled, Field::Due].map(|field| self.date(field))
    }

    /// The earliest of those that is valid.
    pub(super) fn happens(&self) -> Day {
        let valid = self.planned_dates().into_iter().filter_map(Day::valid);
        valid.min().map_or(Day::Missing, Day::On)
    }

    /// The order of the sums is the plugin's, since rounding decides ties.
    pub(super) fn urgency(&self, today: Date) -> f64 {
        const BY_PRIORITY: [f64; 6] = [1.5, 1.0, 0.65, 0.325, 0.0, -0.3];

        let mut urgency = 0.0;
        if let Day::On(due) = self.date(Field::Due) {
            urgency += 12.0
                * match (today - due).get_days() {
                    7.. => 1.0,
                    ..-14 => 0.2,
                    overdue => f64::from(overdue + 14) * 0.8 / 21.0 + 0.2,
                };
        }
        if self
            .date(Field::Scheduled)
            .valid()
            .is_some_and(|day| day <= today)
        {
            urgency += 5.0;
        }
        if self
            .date(Field::Start)
            .valid()
            .is_some_and(|day| day > today)
        {
            urgency -= 3.0;
        }
        urgency + 6.0 * BY_PRIORITY[self.priority]
    }
}

/// From 0 for the highest.
pub(super) fn rank_of(priority: Option<Priority>) -> usize {
    match priority {
        Some(Priority::Highest) => 0,
        Some(Priority::High) => 1,
        Some(Priority::Medium) => 2,
        None => 3,
        Some(Priority::Low) => 4,
        Some(Priority::Lowest) => 5,
    }
}

/// As `a/b/`, or `/` at the vault's top.
pub(super) fn folder_of(note: &str) -> &str {
    note.strip_suffix(path::name(note))
        .filter(|folder| !folder.is_empty())
        .unwrap_or("/")
}

/// As `a/`, or `/` at the vault's top.
pub(super) fn root_of(note: &str) -> &str {
    note.find('/').map_or("/", |slash| &note[..=slash])
}

/// What stands before the list marker. `None` if `opening` has more than a margin, one marker,
/// spaces and `[`.
fn indent_of(opening: &str) -> Option<&str> {
    let marked = opening.trim_start_matches(|c: char| c.is_whitespace() || c == '>');
    let marker = marked.strip_suffix(" [")?.trim_end_matches(' ');

    (!marker.contains([' ', '\t'])).then(|| &opening[..opening.len() - marked.len()])
}

fn is_nested(indent: &str) -> bool {
    match indent.rsplit_once('>') {
        Some((_, after_quote)) => !matches!(after_quote, "" | " "),
        None => !indent.is_empty(),
    }
}
