//! The plugin's `data.json`.

use std::collections::BTreeMap;
use std::iter;

use jiff::civil::Date;
use notes::path;
use notes::task_fields::{Format, Reading};
use serde_json::Value;

use crate::dates;

const DEFAULT_PRESETS: [(&str, &str); 8] = [
    ("this_file", "path includes {{query.file.path}}"),
    ("this_folder", "folder includes {{query.file.folder}}"),
    ("this_root", "root includes {{query.file.root}}"),
    (
        "this_folder_only",
        "filter by function task.file.folder === query.file.folder",
    ),
    // These only change the layout.
    ("hide_date_fields", ""),
    ("hide_non_date_fields", ""),
    ("hide_query_elements", ""),
    ("hide_everything", ""),
];

/// What a status means, in the order in which tasks sort.
#[allow(missing_docs, reason = "they are the plugin's own names")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatusType {
    InProgress = 1,
    Todo,
    OnHold,
    Done,
    Cancelled,
    NonTask,
}

impl StatusType {
    const NAMES: [(&str, StatusType); 6] = [
        ("IN_PROGRESS", StatusType::InProgress),
        ("TODO", StatusType::Todo),
        ("ON_HOLD", StatusType::OnHold),
        ("DONE", StatusType::Done),
        ("CANCELLED", StatusType::Cancelled),
        ("NON_TASK", StatusType::NonTask),
    ];

    pub(super) fn named(name: &str) -> Option<StatusType> {
        let found = StatusType::NAMES
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|&(_, kind)| kind)
    }

    pub(super) fn name(self) -> &'static str {
        StatusType::NAMES[self as usize - 1].0
    }

    /// Whether there is still something to do.
    pub fn is_open(self) -> bool {
        matches!(
            self,
            StatusType::InProgress | StatusType::Todo | StatusType::OnHold
        )
    }
}

/// What one mark between the brackets stands for.
pub struct Status {
    mark: String,
    pub(super) name: String,
    /// What it means.
    pub kind: StatusType,
    /// The mark that a click leads to.
    next: String,
}

impl Status {
    fn new(mark: &str, name: &str, kind: StatusType, next: &str) -> Status {
        Status {
            mark: mark.to_owned(),
            name: name.to_owned(),
            kind,
            next: next.to_owned(),
        }
    }

    fn list(saved: &Value) -> Option<Vec<Status>> {
        let read = |status: &Value| {
            let text = |key: &str| status[key].as_str().unwrap_or_default();
            let kind = StatusType::named(text("type")).unwrap_or(StatusType::Todo);
            Status::new(text("symbol"), text("name"), kind, text("nextStatusSymbol"))
        };
        Some(saved.as_array()?.iter().map(read).collect())
    }
}

/// The owner's choices, with the plugin's defaults for the rest.
pub struct Settings {
    /// How fields are read and written.
    pub reading: Reading,
    /// Whether the next occurrence gets today as its created date.
    pub sets_created_date: bool,
    /// Whether a task that is done gets the date.
    pub sets_done_date: bool,
    /// Whether one that is cancelled does.
    pub sets_cancelled_date: bool,
    /// Whether the next occurrence goes below the task.
    pub puts_next_below: bool,
    /// Whether it loses its scheduled date, if it has another.
    pub drops_scheduled_date: bool,
    /// What a checkbox's text must hold for the plugin to count it. It may be empty.
    pub(super) global_filter: String,
    pub(super) global_query: String,
    pub(super) presets: BTreeMap<String, String>,
    statuses: Vec<Status>,
    unknown_status: Status,
    dates_in_names: Option<DatesInNames>,
}

/// The notes whose names schedule their tasks.
struct DatesInNames {
    format: String,
    /// All notes, if there is none.
    folders: Vec<String>,
}

impl Settings {
    /// `saved` is `null` if nothing has been saved.
    pub fn new(saved: &Value) -> Settings {
        let text = |key: &str| saved[key].as_str().unwrap_or_default().to_owned();
        let folders = saved["filenameAsDateFolders"]
            .as_array()
            .into_iter()
            .flatten();

        Settings {
            reading: Reading::Plugin(match saved["taskFormat"].as_str() {
                Some("dataview") => Format::Dataview,
                _ => Format::Emoji,
            }),
            sets_created_date: saved["setCreatedDate"] == true,
            sets_done_date: saved["setDoneDate"] != false,
            sets_cancelled_date: saved["setCancelledDate"] != false,
            puts_next_below: saved["recurrenceOnNextLine"] == true,
            drops_scheduled_date: saved["removeScheduledDateOnRecurrence"] == true,
            global_filter: text("globalFilter").trim().to_owned(),
            global_query: text("globalQuery"),
            presets: presets(&saved["presets"]),
            statuses: statuses(&saved["statusSettings"]),
            unknown_status: Status::new("", "Unknown", StatusType::Todo, "x"),
            dates_in_names: (saved["useFilenameAsScheduledDate"] == true).then(|| DatesInNames {
                format: text("filenameAsScheduledDateFormat"),
                folders: folders
                    .filter_map(|it| Some(it.as_str()?.to_owned()))
                    .collect(),
            }),
        }
    }

    /// Whether the plugin takes a checkbox with this text for a task.
    pub fn governs(&self, text: &str) -> bool {
        text.contains(&self.global_filter)
    }

    /// A mark that is not defined, even `X`, is still to do.
    pub fn status(&self, mark: &str) -> &Status {
        let defined = self.statuses.iter().find(|status| status.mark == mark);
        defined.unwrap_or(&self.unknown_status)
    }

    /// The mark of the next occurrence of a task that has just got the mark `done`.
    pub fn mark_after<'a>(&'a self, done: &'a str) -> &'a str {
        let cycle = iter::successors(Some(done), |mark| Some(self.status(mark).next.as_str()));
        let later = cycle
            .skip(1)
            .take(self.statuses.len())
            .filter(|mark| mark.chars().count() == 1);

        let first = |kind| later.clone().find(|mark| self.status(mark).kind == kind);
        first(StatusType::Todo)
            .or_else(|| first(StatusType::InProgress))
            .unwrap_or(" ")
    }

    /// The day on which the name of `note` schedules those of its tasks that have no date.
    pub fn date_in_name(&self, note: &str) -> Option<Date> {
        let DatesInNames { format, folders } = self.dates_in_names.as_ref()?;
        let is_covered = |folder: &String| path::is_within(note, folder);
        if !folders.is_empty() && !folders.iter().any(is_covered) {
            return None;
        }

        let name = path::stem(note);
        dates::read(name, format).or_else(|| dates::first_in(name))
    }
}

fn presets(saved: &Value) -> BTreeMap<String, String> {
    match saved.as_object() {
        Some(own) => own
            .iter()
            .filter_map(|(name, lines)| Some((name.clone(), lines.as_str()?.to_owned())))
            .collect(),
        None => DEFAULT_PRESETS
            .map(|(name, lines)| (name.to_owned(), lines.to_owned()))
            .into(),
    }
}

fn statuses(saved: &Value) -> Vec<Status> {
    let core = Status::list(&saved["coreStatuses"]).unwrap_or_else(|| {
        vec![
            Status::new(" ", "Todo", StatusType::Todo, "x"),
            Status::new("x", "Done", StatusType::Done, " "),
        ]
    });
    let custom = Status::list(&saved["customStatuses"]).unwrap_or_else(|| {
        vec![
            Status::new("/", "In Progress", StatusType::InProgress, "x"),
            Status::new("-", "Cancelled", StatusType::Cancelled, " "),
        ]
    });
    core.into_iter().chain(custom).collect()
}
