//! Rows, and evaluating something for each of them.

use std::sync::atomic::{AtomicUsize, Ordering};

use notes::text::head;
use notes::{Result, bail};
use rayon::prelude::*;

use crate::dataview::environment::{Context, Environment};
use crate::dataview::fault::{Fault, Outcome};
use crate::dataview::value::{Object, Value};

/// The most rows that any step of a query may give.
const MAX_ROWS: usize = 1_000_000;
/// The most bytes that the values of all rows may hold.
const MAX_QUERY_BYTES: usize = 512 << 20;
const MAX_CAUSE_CHARS: usize = 200;

#[derive(Clone)]
pub struct Row {
    pub fields: Object,
    /// A group's key or a record's name. A page's id is its link, which is made only if it is shown.
    own_id: Option<Value>,
}

impl Row {
    pub(super) fn of_note(fields: Object) -> Row {
        Row {
            fields,
            own_id: None,
        }
    }

    pub(super) fn with_id(id: Value, fields: Object) -> Row {
        Row {
            fields,
            own_id: Some(id),
        }
    }

    pub(super) fn with_fields(&self, fields: Object) -> Row {
        Row {
            fields,
            own_id: self.own_id.clone(),
        }
    }

    pub fn id(&self, env: &Environment<'_>) -> Value {
        match self.note() {
            Some(note) => Value::Link(env.link_to(note)),
            None => self.own_id.clone().unwrap_or_default(),
        }
    }

    fn note(&self) -> Option<usize> {
        match self.fields.base() {
            Object::Page(note) => Some(*note),
            Object::Task(id) => Some(id.note),
            _ => None,
        }
    }
}

/// The rows that were left out because an expression failed for them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dropped {
    /// How many.
    pub rows: usize,
    /// Why the first of them failed, and in which note.
    pub cause: String,
}

pub(super) fn check_row_count(count: usize) -> Result<()> {
    if count > MAX_ROWS {
        bail!(
            TooLarge,
            "the query makes over {MAX_ROWS} rows; narrow it with FROM or WHERE, or FLATTEN less"
        );
    }
    Ok(())
}

/// What the steps of one query have dropped and kept so far.
pub(super) struct Steps<'a> {
    pub env: &'a Environment<'a>,
    pub dropped: Option<Dropped>,
    bytes: AtomicUsize,
}

impl<'a> Steps<'a> {
    pub fn new(env: &'a Environment<'a>) -> Steps<'a> {
        Steps {
            env,
            dropped: None,
            bytes: AtomicUsize::new(0),
        }
    }

    /// Counts what `cx` has made as kept until the query ends.
    pub fn keep(&self, cx: &Context<'_>) -> Result<()> {
        let bytes = cx.meter.bytes();

        if bytes > 0 && self.bytes.fetch_add(bytes, Ordering::Relaxed) + bytes > MAX_QUERY_BYTES {
            bail!(
                TooLarge,
                "the rows hold over {} MB; narrow the query with FROM or WHERE, or ask for less",
                MAX_QUERY_BYTES >> 20
            );
        }
        Ok(())
    }

    /// What `step` gives for each row, in order, without the rows for which it fails.
    pub fn each<'r, T: Send>(
        &mut self,
        rows: &'r [Row],
        step: impl Fn(&'r Row, &Context<'_>) -> Outcome<T> + Sync,
    ) -> Result<Vec<T>> {
        let attempt = |row: &'r Row| {
            self.env.budget.check()?;
            let cx = self.env.context();
            match step(row, &cx) {
                Ok(value) => self.keep(&cx).map(|()| Ok(value)),
                Err(Fault::Row(cause)) => Ok(Err(head(&cause, MAX_CAUSE_CHARS).to_owned())),
                Err(Fault::Query(error)) => Err(error),
            }
        };
        let attempts: Vec<Result<T, String>> =
            rows.par_iter().map(attempt).collect::<Result<_>>()?;

        let mut kept = Vec::with_capacity(rows.len());
        let mut first_cause = None;
        for (row, attempt) in rows.iter().zip(attempts) {
            match attempt {
                Ok(value) => kept.push(value),
                Err(cause) if first_cause.is_none() => first_cause = Some(self.placed(cause, row)),
                Err(_) => {}
            }
        }

        if let Some(cause) = first_cause {
            if kept.is_empty() {
                bail!(
                    Invalid,
                    "every row failed, the first because {cause}; correct the expression"
                );
            }
            self.dropped.get_or_insert(Dropped { rows: 0, cause }).rows += rows.len() - kept.len();
        }
        Ok(kept)
    }

    fn placed(&self, cause: String, row: &Row) -> String {
        match row.note() {
            Some(note) => format!("{cause}, in {}", self.env.path(note)),
            None => cause,
        }
    }
}
