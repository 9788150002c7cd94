//! A base as its YAML has it, and checks for mistakes that would give the wrong rows.

use std::{iter, slice};

use notes::text::{listing, splice, without_bom};
use notes::yaml::{self, Node, Shape};
use notes::{Error, Properties, Result, bail, error, path};
use serde::Deserialize;
use serde_json::Value as Json;

use super::expr::Expr;
use super::syntax::{self, Compiler};
use crate::json::spelled;

const VIEW_KEYS: [&str; 5] = ["order", "sort", "groupBy", "groupOrder", "limit"];

/// One view of a base, with what it shares with the others.
pub(super) struct Chosen {
    /// The filters of the base and of the view together.
    pub filter: Expr,
    pub formulas: Properties,
    /// The custom summaries, by name.
    pub summaries: Properties,
    /// The display name of each column that has one.
    pub titles: Vec<(String, String)>,
    pub view: WrittenView,
    pub view_names: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    filters: Json,
    formulas: Option<Properties>,
    summaries: Json,
    properties: Json,
    /// Where early versions of Bases kept display names.
    display: Json,
    views: Option<Vec<Json>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct WrittenView {
    filters: Json,
    pub order: Option<Vec<String>>,
    pub sort: Option<Vec<WrittenSort>>,
    pub group_by: Option<WrittenSort>,
    pub group_order: Option<Vec<Json>>,
    pub limit: Option<usize>,
    pub summaries: Json,
}

#[derive(Deserialize)]
pub(super) struct WrittenSort {
    #[serde(alias = "column")]
    pub property: String,
    #[serde(default)]
    pub direction: String,
}

/// Reads the view called `name`, or the first.
pub(super) fn read(source: &str, name: Option<&str>, compiler: &mut Compiler) -> Result<Chosen> {
    let source = without_bom(source);
    let tree = yaml::parse(source, 0..source.len())?;
    let root = tree.as_ref().map_or(Json::Null, Node::to_value);
    check_spelling_of_filters(&root)?;
    check_place_of_view_keys(&root)?;

    let base = Option::<Written>::deserialize(root).map_err(malformed)?;
    let base = base.unwrap_or_default();
    let titles = titles(&base);
    let views = base.views.unwrap_or_default();
    let view_names: Vec<String> = views.iter().map(|view| spelled(&view["name"])).collect();

    let chosen = match name {
        Some(name) => find_view(&view_names, name)?,
        None => 0,
    };
    if let Some(tree) = &tree {
        check_negations(&without_other_views(source, tree, chosen))?;
    }
    let view = match views.get(chosen) {
        Some(view) => WrittenView::deserialize(view).map_err(malformed)?,
        None => WrittenView::default(),
    };

    let shared_filter = filter(&base.filters, compiler)?;
    let own_filter = filter(&view.filters, compiler)?;
    Ok(Chosen {
        filter: Expr::All(vec![shared_filter, own_filter]),
        formulas: base.formulas.unwrap_or_default(),
        summaries: base.summaries.as_object().cloned().unwrap_or_default(),
        titles,
        view,
        view_names,
    })
}

/// Of two titles for one column, the later counts.
fn titles(base: &Written) -> Vec<(String, String)> {
    let early = entries(&base.display);
    let current = entries(&base.properties).map(|(column, about)| (column, &about["displayName"]));

    let mut titles = Vec::new();
    for (column, title) in early.chain(current) {
        if !title.is_null() && title != "" {
            titles.push((column.clone(), spelled(title)));
        }
    }
    titles
}

/// The entries of a mapping. Any other value has none.
pub(super) fn entries(value: &Json) -> impl Iterator<Item = (&String, &Json)> {
    value.as_object().into_iter().flatten()
}

fn malformed(cause: serde_json::Error) -> Error {
    error!(
        Invalid,
        "the base is malformed ({cause}); see Obsidian's Bases syntax"
    )
}

fn find_view(names: &[String], name: &str) -> Result<usize> {
    let wanted = path::key(name);
    let found = names.iter().position(|known| path::key(known) == wanted);

    found.ok_or_else(|| {
        let known = listing(names);
        error!(NotFound, "the base has no view {name:?}; it has {known}")
    })
}

/// Unknown keys belong to layouts and plugins, but one such as `Filter` is a typo.
fn check_spelling_of_filters(root: &Json) -> Result<()> {
    let views = root["views"].as_array().into_iter().flatten();
    let parts = iter::once(root).chain(views).filter_map(Json::as_object);

    for key in parts.flat_map(Properties::keys) {
        let is_alike = matches!(key.to_lowercase().as_str(), "filter" | "filters");
        if is_alike && key != "filters" {
            bail!(Invalid, "the base has the key `{key}`; write `filters`");
        }
    }
    Ok(())
}

fn check_place_of_view_keys(root: &Json) -> Result<()> {
    if root.get("views").is_some() {
        return Ok(());
    }

    for key in VIEW_KEYS {
        if root.get(key).is_some() {
            bail!(
                Invalid,
                "`{key}` belongs to a view; put it in an item under `views`"
            );
        }
    }
    Ok(())
}

/// The text of the base, less the views that are not run, whose faults do not matter.
fn without_other_views(source: &str, tree: &Node, chosen: usize) -> String {
    let entry = tree.entries().iter().find(|entry| entry.key == "views");
    let views = match entry.map(|entry| &entry.value.shape) {
        Some(Shape::List { items, .. }) => &items[..],
        _ => &[],
    };

    let mut removals = Vec::new();
    for (index, view) in views.iter().enumerate() {
        if index != chosen {
            removals.push((view.span.clone(), String::new()));
        }
    }
    splice(source, removals)
}

/// YAML drops a leading `!` as a tag, which would turn a filter into its opposite.
fn check_negations(source: &str) -> Result<()> {
    for line in source.lines() {
        if line.trim_start().starts_with("- !") || line.contains("filters: !") {
            bail!(
                Invalid,
                "YAML takes the ! in {:?} for a tag; put that expression in quotes",
                line.trim()
            );
        }
    }
    Ok(())
}

/// Reads an expression, or groups of filters under `and`, `or` and `not`.
fn filter(written: &Json, compiler: &mut Compiler) -> Result<Expr> {
    match written {
        Json::Null => Ok(Expr::All(Vec::new())),
        Json::Object(groups) => {
            let mut parts = Vec::new();
            for (name, members) in groups {
                parts.push(filter_group(name, members, compiler)?);
            }
            Ok(Expr::All(parts))
        }
        Json::Array(_) => bail!(
            Invalid,
            "a list of filters has no group; put it under and, or or not"
        ),
        expression => syntax::parse(&spelled(expression), compiler),
    }
}

fn filter_group(name: &str, members: &Json, compiler: &mut Compiler) -> Result<Expr> {
    let members = match members {
        Json::Array(list) => list,
        single => slice::from_ref(single),
    };

    let mut parts = Vec::new();
    for member in members {
        if !member.is_null() {
            parts.push(filter(member, compiler)?);
        }
    }

    match name {
        "and" => Ok(Expr::All(parts)),
        // An empty group of any kind lets every file pass.
        "or" if parts.is_empty() => Ok(Expr::All(parts)),
        "or" => Ok(Expr::Any(parts)),
        "not" => Ok(Expr::Not(Box::new(Expr::Any(parts)))),
        other => bail!(
            Invalid,
            "{other:?} is not a filter group; use and, or or not"
        ),
    }
}
