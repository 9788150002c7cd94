//! Runs one view of a base: which files are its rows, in what order, and with what cells.

use std::cmp::Ordering;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use notes::text::head;
use notes::{Code, Error, Properties, Result, bail};
use serde_json::{Value as Json, json};

use super::eval::Evaluator;
use super::rank::Rank;
use super::summaries::Summary;
use super::value::Value;
use super::view::{Direction, GROUP_KEY, PATH_KEY, Summarised, View};
use super::world::World;

/// What all rows together may hold. This also bounds the time that sorting them takes.
const MAX_HELD_BYTES: usize = 100_000_000;
/// An error can quote a value of any size.
const MAX_ERROR_CHARS: usize = 1000;

/// A view, as it is run once. Threads can share it.
pub struct Run<'a> {
    view: &'a View,
    world: &'a dyn World,
    this: Option<&'a str>,
    group_order: Option<Vec<Value>>,
    held_bytes: AtomicUsize,
}

/// A file that passed the filters.
pub struct Row {
    path: String,
    group: Option<Box<Group>>,
    /// One for each of the view's sort keys.
    positions: Vec<Position>,
}

struct Group {
    value: Value,
    position: Position,
    /// Groups that differ only in case must not mingle.
    spelling: String,
}

/// Where a row stands by one key.
struct Position {
    is_empty: bool,
    rank: Rank,
    direction: Direction,
}

impl<'a> Run<'a> {
    /// `this` is the path of the note that `this` stands for in expressions.
    pub fn new(view: &'a View, world: &'a dyn World, this: Option<&'a str>) -> Self {
        let zone = world.now().time_zone();
        let value_of = |json| Value::of_property(json, this.unwrap_or_default(), zone);
        let group_order = view.group_order.as_ref();

        Run {
            view,
            world,
            this,
            group_order: group_order.map(|listed| listed.iter().map(value_of).collect()),
            held_bytes: AtomicUsize::new(0),
        }
    }

    /// The row for the file at `path`, if it passes the filters.
    pub fn row(&self, path: &str) -> Result<Option<Row>> {
        let evaluator = self.evaluator(path)?;
        let row = self.evaluate_row(&evaluator, path);
        let row = row.map_err(|cause| on_file(path, &cause))?;

        if let Some(row) = &row {
            self.hold(row.weight())?;
        }
        Ok(row)
    }

    fn evaluate_row(&self, evaluator: &Evaluator<'_>, path: &str) -> Result<Option<Row>> {
        if !evaluator.holds(&self.view.filter)? {
            return Ok(None);
        }

        let mut group = None;
        if let Some(key) = &self.view.group {
            let value = evaluator.eval_to_read(&key.expr)?;
            group = Some(Box::new(match &self.group_order {
                None => Group::sorted(value, key.direction),
                Some(listed) => match evaluator.place_of_group(&value, listed)? {
                    Some(place) => Group::listed(value, place),
                    None => return Ok(None),
                },
            }));
        }

        let mut positions = Vec::with_capacity(self.view.sort_keys.len());
        for key in &self.view.sort_keys {
            let value = evaluator.eval_to_read(&key.expr)?;
            positions.push(Position::new(&value, key.direction));
        }

        Ok(Some(Row {
            path: path.to_owned(),
            group,
            positions,
        }))
    }

    /// Groups, sorts and limits the rows. Empty values come last in either direction.
    pub fn arrange(&self, rows: &mut Vec<Row>) {
        rows.sort_by(Row::order);

        if let Some(limit) = self.view.limit {
            rows.truncate(limit);
        }
    }

    /// The row's path, its group and its columns. A column that is faulty holds its error, but
    /// one that does too much work fails the row.
    pub fn cells(&self, row: &Row) -> Result<Properties> {
        let mut cells = Properties::new();
        cells.insert(PATH_KEY.to_owned(), row.path.as_str().into());
        if let Some(group) = &row.group {
            cells.insert(GROUP_KEY.to_owned(), group.value.to_json());
        }

        let evaluator = self.evaluator(&row.path)?;
        for column in &self.view.columns {
            let outcome = evaluator.eval_to_read(&column.expr);
            evaluator
                .check()
                .map_err(|cause| on_file(&row.path, &cause))?;

            cells.insert(column.key.clone(), shown(outcome));
        }
        Ok(cells)
    }

    /// The view's summaries of `rows`, by column. Like a cell, one that is faulty holds its error.
    pub fn summaries(&self, rows: &[Row]) -> Result<Properties> {
        let mut summaries = Properties::new();
        for column in &self.view.summarised {
            let outcome = self.summary(column, rows);
            self.world.budget().check()?;

            match &outcome {
                Ok(value) => self.hold(value.held_bytes())?,
                Err(cause) if cause.code == Code::TooLarge => return Err(cause.clone()),
                Err(_) => {}
            }
            summaries.insert(column.key.clone(), shown(outcome));
        }
        Ok(summaries)
    }

    fn summary(&self, column: &Summarised, rows: &[Row]) -> Result<Value> {
        let summary = self.view.summary(&column.summary)?;

        let mut values = Vec::with_capacity(rows.len());
        for row in rows {
            let value = self.evaluator(&row.path)?.eval_to_read(&column.expr);
            let value = value.map_err(|cause| on_file(&row.path, &cause))?;
            self.hold(value.held_bytes())?;
            values.push(value);
        }

        match summary {
            Summary::BuiltIn(built_in) => Ok(built_in.of(&values)),
            Summary::Custom(formula) => {
                // A summary belongs to no row, so its links are looked up from where it is shown.
                let evaluator = self.evaluator(self.this.unwrap_or_default())?;
                evaluator.with_values(values).eval_to_read(formula)
            }
        }
    }

    pub(super) fn view(&self) -> &'a View {
        self.view
    }

    fn evaluator<'row>(&'row self, path: &'row str) -> Result<Evaluator<'row>> {
        self.world.budget().check()?;

        let formulas = &self.view.formulas;
        Ok(Evaluator::new(self.world, formulas, self.this, path))
    }

    fn hold(&self, bytes: usize) -> Result<()> {
        if self.held_bytes.fetch_add(bytes, Relaxed) + bytes > MAX_HELD_BYTES {
            bail!(
                TooLarge,
                "the rows hold too much to sort or summarise; \
                 filter them further, or use shorter values"
            );
        }
        Ok(())
    }
}

fn shown(outcome: Result<Value>) -> Json {
    match outcome {
        Ok(value) => value.to_json(),
        Err(cause) => json!({ "error": head(&cause.message, MAX_ERROR_CHARS) }),
    }
}

fn on_file(path: &str, cause: &Error) -> Error {
    Error {
        message: format!("on {path}, {}", head(&cause.message, MAX_ERROR_CHARS)),
        ..cause.clone()
    }
}

impl Row {
    /// About how many bytes its keys take.
    fn weight(&self) -> usize {
        let group = self.group.as_deref().map_or(0, Group::weight);
        group + self.positions.iter().map(Position::weight).sum::<usize>()
    }

    fn order(&self, other: &Row) -> Ordering {
        if let (Some(own), Some(other)) = (&self.group, &other.group) {
            let order = own.order(other);
            if order.is_ne() {
                return order;
            }
        }

        for (own, other) in self.positions.iter().zip(&other.positions) {
            let order = own.order(other);
            if order.is_ne() {
                return order;
            }
        }
        self.path.cmp(&other.path)
    }
}

impl Group {
    /// The group that is at `place` in the view's `groupOrder`, however its rows spell it.
    fn listed(value: Value, place: usize) -> Group {
        Group {
            position: Position::new(&Value::Number(place as f64), Direction::Ascending),
            spelling: String::new(),
            value,
        }
    }

    fn sorted(value: Value, direction: Direction) -> Group {
        Group {
            position: Position::new(&value, direction),
            spelling: value.to_string(),
            value,
        }
    }

    fn weight(&self) -> usize {
        self.value.held_bytes() + self.position.weight() + self.spelling.len()
    }

    fn order(&self, other: &Group) -> Ordering {
        let order = self.position.order(&other.position);
        order.then_with(|| self.spelling.cmp(&other.spelling))
    }
}

impl Position {
    fn new(value: &Value, direction: Direction) -> Position {
        Position {
            is_empty: value.is_empty(),
            rank: Rank::of(value),
            direction,
        }
    }

    fn weight(&self) -> usize {
        size_of::<Position>() + self.rank.weight()
    }

    fn order(&self, other: &Position) -> Ordering {
        let empty_last = self.is_empty.cmp(&other.is_empty);

        empty_last.then_with(|| match self.direction {
            Direction::Ascending => self.rank.cmp(&other.rank),
            Direction::Descending => other.rank.cmp(&self.rank),
        })
    }
}
