//! Runs a query: its source gives rows, each clause reshapes them, and the header picks the cells.

mod clauses;
mod csv;
mod rows;
mod source;

use std::collections::HashMap;
use std::sync::Arc;

use notes::Result;

use self::clauses::Pipeline;
pub use self::rows::{Dropped, Row};
use self::rows::{Steps, check_row_count};
use super::environment::{Context, Environment};
use super::eval::evaluate;
use super::fault::Outcome;
use super::objects;
use super::syntax::{Column, Header, Ids, Statement};
use super::value::{ItemId, Object, SLOT_BYTES, Value};

/// What a query gives, before it is encoded.
pub struct Output {
    pub body: Body,
    pub dropped: Option<Dropped>,
}

pub enum Body {
    Table { headers: Vec<String>, cells: Cells },
    List(Cells),
    Calendar(Cells),
    Tasks(Vec<TaskEntry>),
}

/// The rows of a table, list or calendar.
pub struct Cells {
    ids: Ids,
    pub rows: Vec<(Row, Vec<Value>)>,
}

impl Cells {
    /// A row's values, after its id if that is shown.
    pub fn shown(&self, row: &Row, values: &[Value], env: &Environment<'_>) -> Vec<Value> {
        let mut shown = Vec::with_capacity(values.len() + 1);

        if self.ids == Ids::Shown {
            shown.push(row.id(env));
        }
        shown.extend_from_slice(values);
        shown
    }
}

/// One line of a `TASK` query's outline.
pub enum TaskEntry {
    /// The tasks that follow, up to the next heading, are one group. Levels count from 1.
    Heading { key: Value, level: usize },
    /// A task, and its row, which may have more fields.
    Task { id: ItemId, row: Object },
}

impl TaskEntry {
    pub fn task(&self) -> Option<ItemId> {
        match self {
            TaskEntry::Heading { .. } => None,
            TaskEntry::Task { id, .. } => Some(*id),
        }
    }
}

pub fn run(statement: &Statement, env: &Environment<'_>) -> Result<Output> {
    let mut steps = Steps::new(env);
    let members = source::select(&statement.source, env)?;
    let rows = match statement.header {
        Header::Task => source::task_rows(&members, env)?,
        _ => source::page_rows(&members, &steps)?,
    };

    let mut pipeline = Pipeline::new(rows);
    for clause in &statement.clauses {
        pipeline.apply(clause, &mut steps)?;
    }
    let Pipeline { rows, group_names } = pipeline;

    let body = match &statement.header {
        Header::Table(ids, columns) => Body::Table {
            headers: headers(*ids, columns, &group_names, env),
            cells: cells(*ids, columns, &rows, &mut steps)?,
        },
        // A list without an expression has only its ids to show.
        Header::List(_, None) => Body::List(cells(Ids::Shown, &[], &rows, &mut steps)?),
        Header::List(ids, column) => Body::List(cells(*ids, column.as_slice(), &rows, &mut steps)?),
        Header::Calendar(column) => {
            let columns = std::slice::from_ref(column);
            Body::Calendar(cells(Ids::Shown, columns, &rows, &mut steps)?)
        }
        Header::Task => Body::Tasks(outline(&rows, env)?),
    };

    Ok(Output {
        body,
        dropped: steps.dropped,
    })
}

fn headers(
    ids: Ids,
    columns: &[Column],
    group_names: &[Arc<str>],
    env: &Environment<'_>,
) -> Vec<String> {
    let mut headers = Vec::new();

    if ids == Ids::Shown {
        headers.push(match group_names.last() {
            Some(name) => name.to_string(),
            None => env.world.settings().table_id_column_name.clone(),
        });
    }
    headers.extend(columns.iter().map(|column| column.name.to_string()));
    headers
}

fn cells(ids: Ids, columns: &[Column], rows: &[Row], steps: &mut Steps<'_>) -> Result<Cells> {
    // Columns of one name all show the last of them.
    let indexes = columns.iter().enumerate();
    let last_named: HashMap<&str, usize> = indexes.map(|(at, it)| (&*it.name, at)).collect();
    let shown: Vec<usize> = columns.iter().map(|it| last_named[&*it.name]).collect();

    let rows = steps.each(rows, |row, cx| {
        cx.meter.allocate(columns.len() * SLOT_BYTES)?;
        let mut values = Vec::with_capacity(columns.len());

        for column in columns {
            values.push(evaluate(&column.expr, Some(&row.fields), cx)?);
        }
        for (index, &last) in shown.iter().enumerate() {
            values[index] = values[last].clone();
        }
        Ok((row.clone(), values))
    })?;
    Ok(Cells { ids, rows })
}

fn outline(rows: &[Row], env: &Environment<'_>) -> Result<Vec<TaskEntry>> {
    let cx = env.context();
    let mut entries = Vec::new();

    for row in rows {
        add_to_outline(&mut entries, &Value::Object(row.fields.clone()), 1, &cx)?;
    }
    Ok(entries)
}

/// Adds a task, a group of them, or the `rows` of a group.
fn add_to_outline(
    entries: &mut Vec<TaskEntry>,
    value: &Value,
    level: usize,
    cx: &Context<'_>,
) -> Outcome<()> {
    let _level = cx.meter.descend()?;
    check_row_count(entries.len())?;

    match value {
        Value::List(members) => {
            for member in members.iter() {
                add_to_outline(entries, member, level, cx)?;
            }
        }
        Value::Object(row) => match *row.base() {
            Object::Task(id) => entries.push(TaskEntry::Task {
                id,
                row: row.clone(),
            }),
            _ => {
                let key = objects::field(row, "key", cx)?;
                entries.push(TaskEntry::Heading { key, level });
                add_to_outline(entries, &objects::field(row, "rows", cx)?, level + 1, cx)?;
            }
        },
        _ => {}
    }
    Ok(())
}
