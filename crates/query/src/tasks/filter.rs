//! The instructions that pick tasks.

use std::cmp::Ordering;
use std::collections::HashSet;

use jiff::civil::Date;
use notes::task_fields::{Field, Priority};
use notes::{Result, bail, error, path};

use super::boolean::{self, Operator};
use super::settings::StatusType;
use super::task::{DATES, Day, Task, folder_of, rank_of, root_of};
use super::text::{after, after_any};
use super::when::Period;
use super::{pattern, refuse_script};
use crate::js::Regex;
use crate::meter::{Meter, cost};

/// Each fact, with the filter that asks for it and the one that asks for its opposite.
const FACTS: [(Fact, &str, &str); 10] = [
    (Fact::Open, "not done", "done"),
    (Fact::Recurring, "is recurring", "is not recurring"),
    (Fact::Blocked, "is blocked", "is not blocked"),
    (Fact::Blocking, "is blocking", "is not blocking"),
    (Fact::HasId, "has id", "no id"),
    (Fact::Depends, "has depends on", "no depends on"),
    (Fact::HasTag, "has tag", "no tag"),
    (Fact::HasTag, "has tags", "no tags"),
    (Fact::Happens, "has happens date", "no happens date"),
    (Fact::TopLevel, "exclude sub-items", ""),
];
const SUBJECTS: [(&str, Subject); 11] = [
    ("description ", Subject::Description),
    ("heading ", Subject::Heading),
    ("status.name ", Subject::StatusName),
    ("id ", Subject::Id),
    ("recurrence ", Subject::Recurrence),
    ("path ", Subject::Path),
    ("filename ", Subject::Filename),
    ("folder ", Subject::Folder),
    ("root ", Subject::Root),
    ("tags ", Subject::Tags),
    ("tag ", Subject::Tags),
];
const VERBS: [(&str, Verb); 4] = [
    ("includes ", Verb::Includes),
    ("does not include ", Verb::Lacks),
    ("regex matches ", Verb::Matches),
    ("regex does not match ", Verb::DoesNotMatch),
];
const VERBS_OF_TAGS: [(&str, Verb); 2] = [
    ("include ", Verb::Includes),
    ("do not include ", Verb::Lacks),
];

pub(super) enum Filter {
    Not(Box<Filter>),
    Chain(Operator, Vec<Filter>),
    Is(Fact),
    Status(StatusType),
    /// How the rank of the task's priority must compare with this one.
    Priority(Ordering, usize),
    /// The text is in lower case.
    Includes(Subject, String),
    Matches(Subject, Box<Regex>),
    Has(Field),
    IsInvalid(Field),
    Within(Field, Period),
    Happens(Period),
}

#[derive(Clone, Copy)]
pub(super) enum Fact {
    Open,
    Recurring,
    Blocked,
    Blocking,
    HasId,
    Depends,
    HasTag,
    Happens,
    TopLevel,
}

/// A text of a task that a filter can look into.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Subject {
    Description,
    Heading,
    StatusName,
    Id,
    Recurrence,
    Path,
    Filename,
    Folder,
    Root,
    Tags,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verb {
    Includes,
    Lacks,
    Matches,
    DoesNotMatch,
}

/// The three parts of a filter such as `path includes Work`.
pub(super) fn split_text_filter(text: &str) -> Option<(Subject, Verb, &str)> {
    let (subject, rest) = after_any(text, &SUBJECTS)?;
    let plural = || after_any(rest, &VERBS_OF_TAGS).filter(|_| subject == Subject::Tags);

    let (verb, wanted) = after_any(rest, &VERBS).or_else(plural)?;
    Some((subject, verb, wanted))
}

impl Filter {
    pub fn parse(line: &str, today: Date, meter: &Meter<'_>) -> Result<Filter> {
        match boolean::tokens(line) {
            Some(tokens) => boolean::parse(
                tokens,
                &|span| Filter::single(&line[span], today, meter),
                meter,
            ),
            None => Filter::single(line, today, meter),
        }
    }

    fn single(text: &str, today: Date, meter: &Meter<'_>) -> Result<Filter> {
        refuse_script(text)?;
        if let Some(filter) = fixed(text) {
            return Ok(filter);
        }

        if let Some((subject, verb, wanted)) = split_text_filter(text) {
            let filter = match verb {
                Verb::Includes | Verb::Lacks => Filter::Includes(subject, wanted.to_lowercase()),
                _ => Filter::Matches(subject, Box::new(pattern::parse(wanted, meter)?)),
            };
            Ok(filter.negated_if(matches!(verb, Verb::Lacks | Verb::DoesNotMatch)))
        } else if let Some(rest) = after(text, "status.type is ") {
            by_status_type(rest)
        } else if let Some(rest) = after(text, "priority ") {
            by_priority(after(rest, "is ").unwrap_or(rest))
        } else if let Some(rest) = after(text, "happens ") {
            Period::parse(rest, today).map(Filter::Happens)
        } else if let Some((field, rest)) = date_field(text) {
            Ok(Filter::Within(field, Period::parse(rest, today)?))
        } else {
            bail!(
                Invalid,
                "an instruction is not understood; write one to a line, such as `not done`, \
                 `due before today`, `path includes Work` or `(has tags) OR (priority is high)`"
            )
        }
    }

    pub fn negated(self) -> Filter {
        Filter::Not(Box::new(self))
    }

    fn negated_if(self, is_negated: bool) -> Filter {
        if is_negated { self.negated() } else { self }
    }

    fn holds(&self, task: &Task, others: &Dependencies<'_>, meter: &Meter<'_>) -> Result<bool> {
        meter.step(1)?;
        Ok(match self {
            Filter::Not(inner) => !inner.holds(task, others, meter)?,
            Filter::Chain(operator, operands) => {
                let mut holding = 0;
                for operand in operands {
                    holding += usize::from(operand.holds(task, others, meter)?);
                }
                match operator {
                    Operator::Or => holding > 0,
                    Operator::And => holding == operands.len(),
                    Operator::Xor => holding % 2 == 1,
                }
            }
            Filter::Is(fact) => fact.holds(task, others),
            Filter::Status(kind) => task.status == *kind,
            Filter::Priority(ordering, rank) => task.priority.cmp(rank) == *ordering,
            Filter::Includes(subject, wanted) => subject.any(task, |text| {
                meter.spend(cost::to_fold(text))?;
                Ok(path::nfc(text).to_lowercase().contains(wanted))
            })?,
            Filter::Matches(subject, regex) => {
                subject.any(task, |text| regex.is_match(&path::nfc(text), meter))?
            }
            Filter::Has(field) => task.date(*field) != Day::Missing,
            Filter::IsInvalid(field) => task.date(*field) == Day::Invalid,
            // A task without a start can be begun on any day.
            Filter::Within(Field::Start, _) if task.date(Field::Start) == Day::Missing => true,
            Filter::Within(field, period) => period.holds(task.date(*field)),
            Filter::Happens(period) => task
                .planned_dates()
                .into_iter()
                .any(|day| period.holds(day)),
        })
    }
}

pub(super) fn all_hold(
    filters: &[Filter],
    task: &Task,
    others: &Dependencies<'_>,
    meter: &Meter<'_>,
) -> Result<bool> {
    for filter in filters {
        if !filter.holds(task, others, meter)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A filter that takes no value.
fn fixed(text: &str) -> Option<Filter> {
    let text = text.to_ascii_lowercase();
    for (fact, yes, no) in FACTS {
        if !text.is_empty() && (text == yes || text == no) {
            return Some(Filter::Is(fact).negated_if(text == no));
        }
    }

    let date_named = |name: &str| {
        DATES
            .iter()
            .find(|(known, _)| *known == name)
            .map(|&(_, field)| field)
    };
    match text.split(' ').collect::<Vec<_>>()[..] {
        ["has", name, "date"] => date_named(name).map(Filter::Has),
        ["no", name, "date"] => Some(Filter::Has(date_named(name)?).negated()),
        [name, "date", "is", "invalid"] => date_named(name).map(Filter::IsInvalid),
        _ => None,
    }
}

fn date_field(text: &str) -> Option<(Field, &str)> {
    DATES.into_iter().find_map(|(name, field)| {
        let keyword = if field == Field::Start {
            "starts"
        } else {
            name
        };
        Some((field, after(text, keyword)?.strip_prefix(' ')?))
    })
}

fn by_status_type(text: &str) -> Result<Filter> {
    let negated = after(text, "not ");
    let kind = StatusType::named(negated.unwrap_or(text)).ok_or_else(|| error!(
        Invalid,
        "the status type is unknown; use TODO, IN_PROGRESS, ON_HOLD, DONE, CANCELLED or NON_TASK"
    ))?;
    Ok(Filter::Status(kind).negated_if(negated.is_some()))
}

fn by_priority(text: &str) -> Result<Filter> {
    let negated = after(text, "not ");
    let compared = after_any(
        text,
        &[("above ", Ordering::Less), ("below ", Ordering::Greater)],
    );
    let (ordering, name) = compared.unwrap_or((Ordering::Equal, negated.unwrap_or(text)));

    let priority = Priority::named(name);
    if priority.is_none() && !name.eq_ignore_ascii_case("none") {
        bail!(
            Invalid,
            "the priority is unknown; use highest, high, medium, none, low or lowest"
        );
    }
    Ok(Filter::Priority(ordering, rank_of(priority)).negated_if(negated.is_some()))
}

impl Fact {
    fn holds(self, task: &Task, others: &Dependencies<'_>) -> bool {
        let is_open = task.status.is_open();
        match self {
            Fact::Open => is_open,
            Fact::Recurring => task.rule.is_some(),
            Fact::Blocked => {
                is_open
                    && task
                        .depends_on
                        .iter()
                        .any(|id| others.open.contains(id.as_str()))
            }
            Fact::Blocking => is_open && others.awaited.contains(task.id.as_str()),
            Fact::HasId => !task.id.is_empty(),
            Fact::Depends => !task.depends_on.is_empty(),
            Fact::HasTag => !task.tags.is_empty(),
            Fact::Happens => task.planned_dates() != [Day::Missing; 3],
            Fact::TopLevel => !task.is_sub_item,
        }
    }
}

impl Subject {
    /// Only tags give more than one text, or none.
    fn any(self, task: &Task, test: impl Fn(&str) -> Result<bool>) -> Result<bool> {
        test(match self {
            Subject::Description => &task.description,
            Subject::Heading => task.heading.as_deref().unwrap_or_default(),
            Subject::StatusName => &task.status_name,
            Subject::Id => &task.id,
            Subject::Recurrence => task.rule.as_deref().unwrap_or_default(),
            Subject::Path => &task.path,
            Subject::Filename => path::name(&task.path),
            Subject::Folder => folder_of(&task.path),
            Subject::Root => root_of(&task.path),
            Subject::Tags => {
                return task
                    .tags
                    .iter()
                    .try_fold(false, |any, tag| Ok(any || test(tag)?));
            }
        })
    }
}

/// The ids by which open tasks wait for each other.
pub(super) struct Dependencies<'a> {
    open: HashSet<&'a str>,
    awaited: HashSet<&'a str>,
}

impl<'a> Dependencies<'a> {
    pub fn among(tasks: &'a [Task]) -> Dependencies<'a> {
        let open = tasks.iter().filter(|task| task.status.is_open());
        Dependencies {
            open: open.clone().map(|task| task.id.as_str()).collect(),
            awaited: open
                .flat_map(|task| &task.depends_on)
                .map(String::as_str)
                .collect(),
        }
    }
}
