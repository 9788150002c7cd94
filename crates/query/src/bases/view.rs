//! One view of a base, parsed: what picks its rows, what sorts them, and what its columns are.

use std::collections::{HashMap, HashSet};

use notes::text::head;
use notes::{Properties, Result, path};
use serde_json::Value as Json;

use super::eval::Formulas;
use super::expr::{Expr, split_column};
use super::summaries::{BuiltIn, Summary};
use super::syntax::{self, Compiler};
use super::written::{self, Chosen, WrittenSort, WrittenView};
use crate::json::spelled;

/// The cell that holds a row's path.
pub(super) const PATH_KEY: &str = "path";
/// The cell that holds a row's group.
pub(super) const GROUP_KEY: &str = "group";

const MAX_TITLE_CHARS: usize = 200;

/// One view of a base, ready to run.
pub struct View {
    pub(super) filter: Expr,
    pub(super) formulas: Formulas,
    pub(super) columns: Vec<Column>,
    pub(super) group: Option<SortKey>,
    /// The values of the only groups that are shown, in order.
    pub(super) group_order: Option<Vec<Json>>,
    pub(super) sort_keys: Vec<SortKey>,
    pub(super) limit: Option<usize>,
    pub(super) summarised: Vec<Summarised>,
    custom_summaries: Formulas,
    /// Display names, by the [`identity`] of their columns.
    titles: HashMap<String, String>,
    /// The names of all the base's views.
    pub names: Vec<String>,
}

pub(super) struct Column {
    /// What its cells are called in a row.
    pub key: String,
    pub expr: Expr,
    identity: String,
}

/// A column that has a summary. It need not be among those that are shown.
pub(super) struct Summarised {
    pub key: String,
    pub expr: Expr,
    /// The summary's name.
    pub summary: String,
    identity: String,
}

pub(super) struct SortKey {
    pub expr: Expr,
    pub direction: Direction,
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Ascending,
    Descending,
}

impl View {
    /// Reads the view called `name`, or the first. The other views are not parsed.
    pub fn parse(yaml: &str, name: Option<&str>) -> Result<View> {
        let mut compiler = Compiler::default();
        let Chosen {
            filter,
            formulas,
            summaries,
            titles: written_titles,
            view,
            view_names,
        } = written::read(yaml, name, &mut compiler)?;

        let mut titles = HashMap::new();
        for (column, title) in written_titles {
            titles.insert(identity(&column), title);
        }
        let columns = columns(&view);

        Ok(View {
            filter,
            formulas: parse_each(formulas, &mut compiler),
            summarised: summarised(&view.summaries, &columns),
            custom_summaries: parse_each(summaries, &mut compiler),
            columns,
            group: view.group_by.as_ref().map(SortKey::new),
            sort_keys: view.sort.iter().flatten().map(SortKey::new).collect(),
            group_order: view.group_order,
            limit: view.limit.filter(|&limit| limit > 0),
            titles,
            names: view_names,
        })
    }

    /// The display name of each column that has one, by the key of its cells or its summary.
    pub fn display_names(&self) -> Properties {
        let shown = self
            .columns
            .iter()
            .map(|column| (&column.key, &column.identity));
        let summed = self
            .summarised
            .iter()
            .map(|column| (&column.key, &column.identity));

        let mut names = Properties::new();
        for (key, identity) in shown.chain(summed) {
            if let Some(title) = self.titles.get(identity) {
                names.insert(key.clone(), head(title, MAX_TITLE_CHARS).into());
            }
        }
        names
    }

    /// The base's own summary of that name, or else the built-in one.
    pub(super) fn summary(&self, name: &str) -> Result<Summary<'_>> {
        match self.custom_summaries.get(name) {
            Some(Ok(formula)) => Ok(Summary::Custom(formula)),
            Some(Err(cause)) => Err(cause.clone()),
            None => BuiltIn::named(name).map(Summary::BuiltIn),
        }
    }
}

fn parse_each(sources: Properties, compiler: &mut Compiler) -> Formulas {
    let mut formulas = Formulas::new();
    for (name, source) in sources {
        formulas.insert(name, syntax::parse(&spelled(&source), compiler));
    }
    formulas
}

/// Equal for all spellings of one column, such as `price` and `note.Price`.
fn identity(column: &str) -> String {
    match split_column(column) {
        ("note", property) => format!("note.{}", path::key(property)),
        _ => column.to_owned(),
    }
}

fn columns(view: &WrittenView) -> Vec<Column> {
    let mut taken_keys = HashSet::from([PATH_KEY.to_owned()]);
    if view.group_by.is_some() {
        taken_keys.insert(GROUP_KEY.to_owned());
    }

    let mut columns = Vec::new();
    for name in view.order.iter().flatten() {
        columns.push(Column {
            key: free_key(name, &mut taken_keys),
            expr: Expr::column(name),
            identity: identity(name),
        });
    }
    columns
}

/// A summary takes the key of its column's cells, however the view spells the two.
fn summarised(summaries: &Json, columns: &[Column]) -> Vec<Summarised> {
    let mut keys = HashMap::new();
    for column in columns {
        keys.entry(&column.identity).or_insert(&column.key);
    }

    let mut summarised = Vec::new();
    for (name, summary) in written::entries(summaries) {
        if summary.is_null() {
            continue;
        }

        let identity = identity(name);
        let key = keys.remove(&identity).unwrap_or(name);
        summarised.push(Summarised {
            key: key.clone(),
            expr: Expr::column(name),
            summary: spelled(summary),
            identity,
        });
    }
    summarised
}

/// A property can be called `path` too.
fn free_key(name: &str, taken: &mut HashSet<String>) -> String {
    let key = if taken.contains(name) {
        format!("note.{name}")
    } else {
        name.to_owned()
    };

    taken.insert(key.clone());
    key
}

impl SortKey {
    fn new(written: &WrittenSort) -> SortKey {
        let direction = if written.direction.to_lowercase().starts_with("desc") {
            Direction::Descending
        } else {
            Direction::Ascending
        };

        SortKey {
            expr: Expr::column(&written.property),
            direction,
        }
    }
}
