//! `WHERE`, `SORT`, `LIMIT`, `FLATTEN` and `GROUP BY`.

use std::cmp::Ordering;
use std::sync::Arc;
use std::sync::atomic::{self, AtomicUsize};

use notes::{Result, bail};

use super::rows::{Row, Steps, check_row_count};
use crate::dataview::compare::{self, compare};
use crate::dataview::environment::Context;
use crate::dataview::eval::evaluate;
use crate::dataview::fault::Outcome;
use crate::dataview::syntax::{Clause, Column, Direction, Expr, SortKey};
use crate::dataview::value::{Entries, Object, SLOT_BYTES, Value};
use crate::js::number::position;

/// The rows between two clauses.
pub struct Pipeline {
    pub rows: Vec<Row>,
    /// The names of the groupings in force, innermost last.
    pub group_names: Vec<Arc<str>>,
}

impl Pipeline {
    pub fn new(rows: Vec<Row>) -> Pipeline {
        Pipeline {
            rows,
            group_names: Vec::new(),
        }
    }

    pub(super) fn apply(&mut self, clause: &Clause, steps: &mut Steps<'_>) -> Result<()> {
        match clause {
            Clause::Where(test) => self.rows = filter(&self.rows, test, steps)?,
            Clause::Sort(keys) => self.rows = sort(&self.rows, keys, steps)?,
            Clause::Limit(count) => limit(&mut self.rows, count, steps)?,
            Clause::Flatten(column) => {
                self.rows = flatten(&self.rows, column, steps)?;
                self.group_names.pop_if(|name| *name == column.name);
            }
            Clause::GroupBy(column) => {
                self.rows = group(&self.rows, column, steps)?;
                self.group_names.push(Arc::clone(&column.name));
            }
        }
        Ok(())
    }
}

fn filter(rows: &[Row], test: &Expr, steps: &mut Steps<'_>) -> Result<Vec<Row>> {
    let tested = steps.each(rows, |row, cx| {
        let passes = evaluate(test, Some(&row.fields), cx)?.is_truthy();
        cx.meter.release_above(0);
        Ok(passes.then_some(row))
    })?;

    Ok(tested.into_iter().flatten().cloned().collect())
}

fn sort(rows: &[Row], keys: &[SortKey], steps: &mut Steps<'_>) -> Result<Vec<Row>> {
    let keyed = steps.each(rows, |row, cx| {
        cx.meter.allocate(keys.len() * SLOT_BYTES)?;
        let mut values = Vec::with_capacity(keys.len());

        for key in keys {
            let value = evaluate(&key.expr, Some(&row.fields), cx)?;
            values.push(compare::sort_key(&value, cx)?);
        }
        Ok((values, row))
    })?;

    let cx = steps.env.sorting_context(keyed.len());
    let sorted = compare::sorted(&keyed, |(left, _), (right, _)| {
        by_keys(keys, left, right, &cx)
    })?;
    Ok(sorted.into_iter().map(|&(_, row)| row.clone()).collect())
}

fn by_keys(
    keys: &[SortKey],
    left: &[Value],
    right: &[Value],
    cx: &Context<'_>,
) -> Outcome<Ordering> {
    for (index, key) in keys.iter().enumerate() {
        let order = compare(&left[index], &right[index], cx)?;

        match key.direction {
            _ if order.is_eq() => {}
            Direction::Ascending => return Ok(order),
            Direction::Descending => return Ok(order.reverse()),
        }
    }
    Ok(Ordering::Equal)
}

fn limit(rows: &mut Vec<Row>, count: &Expr, steps: &Steps<'_>) -> Result<()> {
    match evaluate(count, None, &steps.env.context())? {
        Value::Number(count) => rows.truncate(position(count, rows.len())),
        other => bail!(
            Invalid,
            "LIMIT was given {}; give it a number",
            other.type_name()
        ),
    }
    Ok(())
}

fn flatten(rows: &[Row], column: &Column, steps: &mut Steps<'_>) -> Result<Vec<Row>> {
    let made = AtomicUsize::new(0);

    let flattened = steps.each(rows, |row, cx| {
        let value = evaluate(&column.expr, Some(&row.fields), cx)?;
        let items = match &value {
            Value::List(items) => items,
            _ => std::slice::from_ref(&value),
        };
        check_row_count(made.fetch_add(items.len(), atomic::Ordering::Relaxed) + items.len())?;

        let mut new_rows = Vec::with_capacity(items.len());
        for item in items {
            let fields = row.fields.with(&column.name, item.clone(), &cx.meter)?;
            new_rows.push(row.with_fields(fields));
        }
        Ok(new_rows)
    })?;

    Ok(flattened.into_iter().flatten().collect())
}

struct Keyed<'a> {
    key: Value,
    sort_key: Value,
    row: &'a Row,
}

fn group(rows: &[Row], column: &Column, steps: &mut Steps<'_>) -> Result<Vec<Row>> {
    let keyed = steps.each(rows, |row, cx| {
        let key = evaluate(&column.expr, Some(&row.fields), cx)?;
        let sort_key = compare::sort_key(&key, cx)?;
        Ok(Keyed { key, sort_key, row })
    })?;

    let sorting = steps.env.sorting_context(keyed.len());
    let groups = compare::grouped(&keyed, |a, b| compare(&a.sort_key, &b.sort_key, &sorting))?;

    let mut new_rows = Vec::with_capacity(groups.len());
    for members in groups {
        let cx = steps.env.context();
        new_rows.push(group_row(&members, &column.name, &cx)?);
        steps.keep(&cx)?;
    }
    Ok(new_rows)
}

fn group_row(members: &[&Keyed<'_>], name: &Arc<str>, cx: &Context<'_>) -> Outcome<Row> {
    let key = &members[0].key;
    let rows = members
        .iter()
        .map(|member| Value::Object(member.row.fields.clone()));

    let entries = Entries::from([
        ("key".into(), key.clone()),
        ("rows".into(), Value::list(rows.collect(), &cx.meter)?),
        (Arc::clone(name), key.clone()),
    ]);
    let fields = Object::plain(entries, &cx.meter)?;
    Ok(Row::with_id(key.clone(), fields))
}
