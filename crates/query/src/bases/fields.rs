//! The fields that values have, such as `file.name`, `due.year` and `list[0]`.

use jiff::{Timestamp, ZonedDateTime};
use notes::summary::{LinkSummary, Summary};
use notes::{Result, bail, error, path};

use super::context::Context;
use super::cost;
use super::value::{Link, Precision, Value};

pub(super) fn of_value(context: &Context<'_>, owner: &Value, key: &Value) -> Result<Value> {
    let name = key.to_string();

    let found = match (owner, key) {
        (Value::File(path), _) => return of_file(context, path, &name),
        (Value::Null, _) => Some(Value::Null),
        (Value::List(items), Value::Number(index)) => Some(item_at(items, *index)),
        (Value::List(items), _) if name == "length" => Some(count(items.len())),
        // As in JavaScript, an emoji counts twice.
        (Value::Text(text), _) if name == "length" => Some(count(text.encode_utf16().count())),
        (Value::Object(entries), _) => Some(entry_named(entries, &name)),
        (Value::Duration(duration), _) => duration.total(&name).map(Value::Number),
        (Value::Date(time, _), _) => of_date(time, &name),
        _ => None,
    };

    found.ok_or_else(|| {
        error!(
            Invalid,
            "a {} has no field {name:?}; correct the expression",
            owner.type_name()
        )
    })
}

fn count(count: usize) -> Value {
    Value::Number(count as f64)
}

fn item_at(items: &[Value], index: f64) -> Value {
    match items.get(index as usize) {
        Some(item) if index >= 0.0 => item.clone(),
        _ => Value::Null,
    }
}

fn entry_named(entries: &[(String, Value)], name: &str) -> Value {
    match entries.iter().find(|(key, _)| key == name) {
        Some((_, value)) => value.clone(),
        None => Value::Null,
    }
}

fn of_date(time: &ZonedDateTime, name: &str) -> Option<Value> {
    let number: f64 = match name {
        "year" => time.year().into(),
        "month" => time.month().into(),
        "day" => time.day().into(),
        "hour" => time.hour().into(),
        "minute" => time.minute().into(),
        "second" => time.second().into(),
        "millisecond" => time.millisecond().into(),
        _ => return None,
    };
    Some(Value::Number(number))
}

pub(super) fn of_file(context: &Context<'_>, path: &str, name: &str) -> Result<Value> {
    let Some(file) = context.world.file(path) else {
        return Ok(Value::Null);
    };
    let summary = file.summary;

    // Charge for all of the file's tags or links, even if the resulting list is short.
    match name {
        "tags" => context.meter.spend(cost::of_tags(summary))?,
        "embeds" => context.meter.spend(summary.links.len())?,
        _ => {}
    }

    Ok(match name {
        "file" => Value::File(path.to_owned()),
        "name" => path::name(path::without_md(path)).into(),
        "fullname" => path::name(path).into(),
        "basename" => path::stem(path).into(),
        "path" => path.into(),
        "folder" => match path::parent(path) {
            "" => "/".into(),
            folder => folder.into(),
        },
        "ext" => path::extension(path).into(),
        "size" => Value::Number(file.size as f64),
        "ctime" => local_time(context, file.created),
        "mtime" => local_time(context, file.modified),
        "tags" => tags(summary),
        "links" => links_then_embeds(summary, path),
        "embeds" => embeds(summary, path),
        "backlinks" => backlinks(context, path),
        "properties" => Value::of_property(&context.properties(path).into(), path, context.zone()),
        _ => bail!(
            Invalid,
            "a file has no field {name:?}; correct the expression"
        ),
    })
}

fn local_time(context: &Context<'_>, instant: Timestamp) -> Value {
    let time = instant.to_zoned_datetime(context.zone().clone());
    Value::Date(time, Precision::Time)
}

fn tags(summary: &Summary) -> Value {
    let uses = summary.tags.iter().map(|tag| Value::Tag(tag.to_string()));
    Value::unique(uses.collect())
}

fn links_then_embeds(summary: &Summary, source: &str) -> Value {
    let links = summary.links.iter().filter(|link| !link.embed);
    let embeds = summary.links.iter().filter(|link| link.embed);

    let all = links.chain(embeds);
    all.map(|link| labelled(link, source)).collect()
}

fn embeds(summary: &Summary, source: &str) -> Value {
    let embeds = summary.links.iter().filter(|link| link.embed);
    embeds.map(|link| labelled(link, source)).collect()
}

/// A link with the label that Obsidian shows: its own, or else one such as `Note > Heading`.
fn labelled(link: &LinkSummary, source: &str) -> Value {
    let label = match link.label() {
        Some(own) => own.to_owned(),
        None => {
            let parts = link.target().split('#').filter(|part| !part.is_empty());
            parts.collect::<Vec<_>>().join(" > ")
        }
    };

    Value::Link(Link {
        label: Some(label),
        ..Link::new(link.target(), source)
    })
}

fn backlinks(context: &Context<'_>, path: &str) -> Value {
    let mut links = Vec::new();
    for source in context.world.backlinks(path) {
        let label = path::stem(&source).to_owned();
        links.push(Value::Link(Link::to_file(&source, Some(label))));
    }
    Value::List(links)
}
