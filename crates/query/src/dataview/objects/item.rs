//! A list item or a task.

use std::sync::Arc;

use crate::dataview::convert;
use crate::dataview::environment::Context;
use crate::dataview::fault::Outcome;
use crate::dataview::link::{Kind, Link, Origin, Parts};
use crate::dataview::note::{Field, ListItem, TextPosition};
use crate::dataview::value::{ItemId, Object, Value};

const KEYS: [&str; 17] = [
    "symbol",
    "link",
    "section",
    "text",
    "tags",
    "line",
    "lineCount",
    "list",
    "outlinks",
    "path",
    "children",
    "task",
    "annotated",
    "position",
    "subtasks",
    "real",
    "header",
];
/// The built-in keys that not every item has.
const OPTIONAL_KEYS: [&str; 9] = [
    "parent",
    "blockId",
    "status",
    "checked",
    "completed",
    "fullyCompleted",
    "created",
    "due",
    "completion",
];

/// With repeats.
pub fn keys(id: ItemId, cx: &Context<'_>) -> Outcome<Vec<Arc<str>>> {
    let mut keys = KEYS.map(Arc::from).to_vec();
    keys.extend(
        cx.env
            .item(id)?
            .fields
            .iter()
            .map(|field| field.key().into()),
    );

    for key in OPTIONAL_KEYS {
        if get(id, key, cx)?.is_some() {
            keys.push(key.into());
        }
    }
    Ok(keys)
}

pub fn get(id: ItemId, key: &str, cx: &Context<'_>) -> Outcome<Option<Value>> {
    let item = cx.env.item(id)?;
    cx.meter.step(item.fields.len())?;

    if let Some(value) = of_any_item(id, item, key, cx)? {
        return Ok(Some(value));
    }
    if let Some(value) = of_task(item, key, cx)? {
        return Ok(Some(value));
    }

    let written: Vec<&Field> = item.fields.iter().filter(|it| it.key() == key).collect();
    convert::pooled(&written, Origin::Query, cx)
}

fn of_any_item(id: ItemId, item: &ListItem, key: &str, cx: &Context<'_>) -> Outcome<Option<Value>> {
    let Context { env, meter } = cx;
    let path = env.path(id.note);
    let section = || {
        item.heading
            .as_deref()
            .map(|heading| (Kind::Header, heading))
    };
    let block = || item.block_id.as_deref().map(|id| (Kind::Block, id));

    let value = match key {
        "text" => Value::Text(Arc::clone(&item.text)),
        "symbol" => Value::Text(Arc::clone(&item.symbol)),
        "path" => Value::text(path, meter)?,
        "line" => Value::count(item.start.line),
        "lineCount" => Value::count(item.end.line - item.start.line + 1),
        "list" => item.list.map_or(Value::Number(-1.0), Value::count),
        "position" => {
            let ends = [
                ("start", position(item.start, cx)?),
                ("end", position(item.end, cx)?),
            ];
            Value::object(ends, meter)?
        }
        "task" | "real" => Value::Boolean(item.status.is_some()),
        "annotated" => Value::Boolean(!item.fields.is_empty()),
        "section" | "header" => link(path, section(), cx)?,
        "link" => link(path, block().or_else(section), cx)?,
        "tags" => {
            meter.read(&item.text)?;
            Value::texts(item.tags(), meter)?
        }
        "outlinks" => Value::list_of(item.outlinks.iter().cloned(), meter, |target| {
            let origin = Origin::Query;
            Ok(Value::Link(Link { target, origin }))
        })?,
        "children" | "subtasks" => Value::list_of(&item.children, meter, |&index| {
            Ok(Value::Object(Object::Item(ItemId { index, ..id })))
        })?,
        "parent" => match item.parent {
            Some(index) => Value::count(env.item(ItemId { index, ..id })?.start.line),
            None => return Ok(None),
        },
        "blockId" => return Ok(item.block_id.clone().map(Value::Text)),
        _ => return Ok(None),
    };
    Ok(Some(value))
}

fn of_task(item: &ListItem, key: &str, cx: &Context<'_>) -> Outcome<Option<Value>> {
    let Some(status) = &item.status else {
        return Ok(None);
    };

    let value = match key {
        "status" => Value::Text(Arc::clone(status)),
        "checked" => Value::Boolean(&**status != " "),
        "completed" => Value::Boolean(item.is_completed()),
        "fullyCompleted" => Value::Boolean(!item.holds_open_task),
        "created" => return first_of(item, &["created", "ctime", "cday"], cx),
        "due" => return first_of(item, &["due", "duetime", "dueday"], cx),
        "completion" => {
            return first_of(
                item,
                &["completed", "completion", "comptime", "compday"],
                cx,
            );
        }
        _ => return Ok(None),
    };
    Ok(Some(value))
}

fn first_of(item: &ListItem, keys: &[&str], cx: &Context<'_>) -> Outcome<Option<Value>> {
    for &key in keys {
        if let Some(field) = item.fields.iter().find(|field| field.key() == key) {
            return convert::field(field, Origin::Query, cx).map(Some);
        }
    }
    Ok(None)
}

fn link(path: &str, part: Option<(Kind, &str)>, cx: &Context<'_>) -> Outcome<Value> {
    let (kind, subpath) = part.unwrap_or((Kind::File, ""));
    let parts = Parts {
        kind,
        subpath,
        ..Parts::file(path)
    };

    Value::link(Link::new(parts, Origin::Resolved), &cx.meter)
}

fn position(position: TextPosition, cx: &Context<'_>) -> Outcome<Value> {
    let entries = [
        ("line", Value::count(position.line)),
        ("col", Value::count(position.column)),
        ("offset", Value::count(position.offset)),
    ];

    Value::object(entries, &cx.meter)
}
