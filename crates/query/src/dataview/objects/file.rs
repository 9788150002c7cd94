//! A page's `file`.

use std::sync::Arc;

use indexmap::IndexSet;
use jiff::{Timestamp, civil};
use notes::path;

use crate::dataview::environment::Context;
use crate::dataview::fault::Outcome;
use crate::dataview::link::{Link, Origin};
use crate::dataview::note::{Facts, Notation};
use crate::dataview::time::Date;
use crate::dataview::value::{ItemId, Object, Value};
use crate::dataview::{convert, scan};

/// All but `day`, which not every file has.
const KEYS: [&str; 19] = [
    "path",
    "folder",
    "name",
    "link",
    "outlinks",
    "inlinks",
    "etags",
    "tags",
    "aliases",
    "lists",
    "tasks",
    "ctime",
    "cday",
    "mtime",
    "mday",
    "size",
    "starred",
    "frontmatter",
    "ext",
];

pub fn keys(note: usize, cx: &Context<'_>) -> Outcome<Vec<Arc<str>>> {
    let mut keys = KEYS.map(Arc::from).to_vec();

    if day(note, cx)?.is_some() {
        keys.push("day".into());
    }
    Ok(keys)
}

pub fn get(note: usize, key: &str, cx: &Context<'_>) -> Outcome<Option<Value>> {
    let Context { env, meter } = cx;
    let file = env.world.note(note);
    let facts = || env.world.facts(note);
    let item = |id: ItemId| Ok(Value::Object(Object::Item(id)));

    let value = match key {
        "path" => Value::text(file.path, meter),
        "folder" => Value::text(path::parent(file.path), meter),
        "name" => Value::text(path::stem(file.path), meter),
        "ext" => Value::text(path::extension(file.path), meter),
        "link" => Value::link(env.link_to(note), meter),
        "size" => Ok(Value::Number(file.size as f64)),
        "starred" => Ok(Value::Boolean(env.world.is_bookmarked(file.path))),
        "ctime" => Ok(Value::Date(Date::local(file.created, env.zone()))),
        "mtime" => Ok(Value::Date(Date::local(file.modified, env.zone()))),
        "cday" => Ok(midnight(file.created, cx)),
        "mday" => Ok(midnight(file.modified, cx)),
        "day" => return Ok(day(note, cx)?.map(Value::Date)),
        "etags" => Value::texts(&facts().tags, meter),
        "tags" => tags_with_parents(facts(), cx),
        "aliases" => Value::texts(&facts().aliases, meter),
        "frontmatter" => frontmatter(facts(), cx),
        "outlinks" => outlinks(note, cx),
        "inlinks" => Value::list_of(env.inlinks(note), meter, |&source| {
            Value::link(env.link_to(source), meter)
        }),
        "tasks" => Value::list_of(env.tasks(note)?, meter, item),
        "lists" => {
            let indexes = 0..env.lists(note)?.len();
            Value::list_of(indexes.map(|index| ItemId { note, index }), meter, item)
        }
        _ => return Ok(None),
    };
    value.map(Some)
}

fn midnight(instant: Timestamp, cx: &Context<'_>) -> Value {
    let zone = cx.env.zone();

    Date::local(instant, zone)
        .midnight(zone)
        .map_or(Value::Null, Value::Date)
}

fn outlinks(note: usize, cx: &Context<'_>) -> Outcome<Value> {
    Value::list_of(&cx.env.world.facts(note).outlinks, &cx.meter, |target| {
        Ok(Value::Link(Link {
            target: Arc::clone(target),
            origin: Origin::Note(note),
        }))
    })
}

fn tags_with_parents(facts: &Facts, cx: &Context<'_>) -> Outcome<Value> {
    let mut tags = IndexSet::new();

    for tag in &facts.tags {
        let parents = tag.rmatch_indices('/').map(|(at, _)| &tag[..at]);
        for name in std::iter::once(&**tag).chain(parents) {
            cx.meter.read(name)?;
            tags.insert(name);
        }
    }
    Value::texts(tags, &cx.meter)
}

fn frontmatter(facts: &Facts, cx: &Context<'_>) -> Outcome<Value> {
    let mut entries = Vec::new();

    for field in facts
        .fields
        .iter()
        .take_while(|it| it.notation == Notation::Frontmatter)
    {
        cx.meter.allocate(field.key().len())?;
        entries.push((field.key(), convert::unconverted(field, cx)?));
    }
    Value::object(entries, &cx.meter)
}

fn day(note: usize, cx: &Context<'_>) -> Outcome<Option<Date>> {
    let fields = &cx.env.world.facts(note).fields;
    let mut spellings_seen = Vec::new();
    cx.meter.step(fields.len())?;

    for field in fields {
        let key = field.key();
        let names_day = key.eq_ignore_ascii_case("date") || key.eq_ignore_ascii_case("day");
        if !names_day || spellings_seen.contains(&key) {
            continue;
        }

        spellings_seen.push(key);
        if let Value::Date(date) = convert::field(field, Origin::Note(note), cx)? {
            return Ok(Some(date));
        }
    }

    let name = path::stem(cx.env.path(note));
    let day = day_in_name(name, "-").or_else(|| day_in_name(name, ""));
    Ok(day.and_then(|day| Date::on_clock(day.into(), cx.env.zone())))
}

/// The first eight digits in `name` that are grouped as a day's are, if there is such a day.
fn day_in_name(name: &str, separator: &str) -> Option<civil::Date> {
    let numbers = |mut rest: &str| {
        let year = scan::digits(&mut rest, "", 4)?;
        let month = scan::digits(&mut rest, separator, 2)?;
        Some([year, month, scan::digits(&mut rest, separator, 2)?])
    };

    let [year, month, day] = name
        .char_indices()
        .find_map(|(at, _)| numbers(&name[at..]))?;
    civil::Date::new(year as i16, month as i8, day as i8).ok()
}
