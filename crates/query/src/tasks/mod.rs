//! The Tasks plugin: its settings, its view of a task, and its query language.
//!
//! A query is read in two steps. `source` joins lines and fills in placeholders and presets, and
//! [`Query::parse`] reads each line as a filter, a sort, a group or a limit.

mod boolean;
mod filter;
mod group;
pub(crate) mod mentions;
mod pattern;
mod recurrence;
mod settings;
mod sort;
mod source;
mod task;
mod text;
mod when;

use jiff::civil::Date;
use notes::text::head;
use notes::{Error, Result, bail, error};

use self::filter::{Dependencies, Filter};
pub use self::group::Group;
use self::group::Grouping;
pub use self::recurrence::Rule;
pub use self::settings::{Settings, Status, StatusType};
use self::sort::Sorting;
pub use self::source::This;
pub use self::task::Task;
use self::text::after;
use crate::Budget;
use crate::meter::Meter;

const MAX_QUOTED_CHARS: usize = 200;
/// The work that each task adds to a query's allowance, in nanoseconds.
const WORK_PER_TASK: usize = 50_000;

/// Lines that start so only change how the plugin draws its answer.
const LAYOUTS: [&str; 4] = ["short", "full", "explain", "view list"];
/// What can follow `hide` or `show`.
const ELEMENTS: [&str; 21] = [
    "backlink",
    "nested backlink",
    "edit button",
    "postpone button",
    "task count",
    "group count",
    "toolbar",
    "tree",
    "urgency",
    "tags",
    "id",
    "depends on",
    "priority",
    "recurrence rule",
    "on completion",
    "due date",
    "scheduled date",
    "start date",
    "created date",
    "done date",
    "cancelled date",
];

/// The text of a `tasks` block, read on one day.
pub struct Query {
    today: Date,
    filters: Vec<Filter>,
    sortings: Vec<Sorting>,
    groupings: Vec<Grouping>,
    limit: Option<usize>,
    limit_in_group: Option<usize>,
}

impl Query {
    /// Reads `text` after the global query. `this` is the note that it stands in.
    pub fn parse(
        text: &str,
        this: Option<&This<'_>>,
        settings: &Settings,
        today: Date,
    ) -> Result<Query> {
        let mut query = Query {
            today,
            filters: Vec::new(),
            sortings: Vec::new(),
            groupings: Vec::new(),
            limit: None,
            limit_in_group: None,
        };

        let meter = Meter::default();
        for line in source::instructions(text, this, settings)? {
            query.add(&line, &meter).map_err(|cause| Error {
                message: format!(
                    "in the line {:?}, {}",
                    head(&line, MAX_QUOTED_CHARS),
                    cause.message
                ),
                ..cause
            })?;
        }
        Ok(query)
    }

    fn add(&mut self, line: &str, meter: &Meter<'_>) -> Result<()> {
        refuse_script(line)?;

        if let Some(rest) = after(line, "sort by ") {
            self.sortings.push(Sorting::parse(rest)?);
        } else if let Some(rest) = after(line, "group by ") {
            self.groupings.push(Grouping::parse(rest)?);
        } else if let Some(rest) = after(line, "view columns by ") {
            self.groupings.insert(0, Grouping::parse(rest)?);
        } else if let Some(rest) = after(line, "limit groups ") {
            self.limit_in_group = Some(limit(rest)?);
        } else if let Some(rest) = after(line, "limit ") {
            self.limit = Some(limit(rest)?);
        } else if !is_layout(line) {
            self.filters.push(Filter::parse(line, self.today, meter)?);
        }
        Ok(())
    }

    /// The answer among `tasks`, which are all of the vault's, in order of path and line.
    ///
    /// `is_wanted` is one more filter, by index. A task that it leaves out can still block another.
    pub fn run(
        &self,
        tasks: &[Task],
        is_wanted: impl Fn(usize) -> bool,
        budget: &Budget,
    ) -> Result<Vec<Group>> {
        let meter = Meter::new(budget).with_extra(tasks.len().saturating_mul(WORK_PER_TASK));
        let dependencies = Dependencies::among(tasks);

        let mut found = Vec::new();
        for (index, task) in tasks.iter().enumerate() {
            if is_wanted(index) && filter::all_hold(&self.filters, task, &dependencies, &meter)? {
                found.push(index);
            }
        }

        sort::sort(&mut found, tasks, &self.sortings, self.today, &meter)?;
        found.truncate(self.limit.unwrap_or(usize::MAX));

        let mut groups = group::group(&found, tasks, &self.groupings, self.today, &meter)?;
        if let Some(limit) = self.limit_in_group.filter(|_| !self.groupings.is_empty()) {
            for group in &mut groups {
                group.tasks.truncate(limit);
            }
        }
        groups.retain(|group| !group.tasks.is_empty());
        Ok(groups)
    }
}

fn refuse_script(line: &str) -> Result<()> {
    let scripts = [
        "filter by function",
        "sort by function",
        "group by function",
    ];
    if scripts.iter().any(|start| after(line, start).is_some()) {
        bail!(
            Invalid,
            "`by function` is JavaScript, which is never run; use the other instructions"
        );
    }
    Ok(())
}

fn is_layout(line: &str) -> bool {
    let starts_with_any =
        |text: &str, starts: &[&str]| starts.iter().any(|it| after(text, it).is_some());
    let element = after(line, "hide ").or_else(|| after(line, "show "));

    starts_with_any(line, &LAYOUTS)
        || element.is_some_and(|it| starts_with_any(it.trim_start(), &ELEMENTS))
}

fn limit(text: &str) -> Result<usize> {
    text::leading_number(after(text, "to ").unwrap_or(text))
        .ok_or_else(|| error!(Invalid, "the limit is no number; write it as in `limit 20`"))
}
