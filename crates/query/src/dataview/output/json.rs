//! Values as JSON.

use serde_json::{Map, Value as Json, json};

use crate::dataview::environment::Context;
use crate::dataview::fault::Outcome;
use crate::dataview::objects;
use crate::dataview::time::{Date, Unit, format};
use crate::dataview::value::{ItemId, Object, Value};
use crate::js::number::{self, MAX_EXACT};

pub fn task(id: ItemId, cx: &Context<'_>) -> Outcome<Json> {
    let item = cx.env.item(id)?;

    Ok(json!({
        "path": string(cx.env.path(id.note), cx)?,
        "line": item.start.line + 1,
        "text": string(&item.text, cx)?,
        "status": item.status,
    }))
}

pub fn array(values: &[Value], cx: &Context<'_>) -> Outcome<Json> {
    cx.meter.allocate(values.len() * size_of::<Json>())?;
    let mut items = Vec::with_capacity(values.len());

    for value in values {
        items.push(encode(value, cx)?);
    }
    Ok(Json::Array(items))
}

fn encode(value: &Value, cx: &Context<'_>) -> Outcome<Json> {
    let _level = cx.meter.descend()?;

    match value {
        Value::List(items) => array(items, cx),
        Value::Object(inner) => object(inner, cx),
        Value::Null => Ok(Json::Null),
        Value::Boolean(boolean) => Ok(Json::Bool(*boolean)),
        Value::Number(value) => number(*value, cx),
        Value::Text(text) => string(text, cx),
        Value::Date(value) => date(value, cx),
        Value::Duration(duration) => {
            let seconds = duration.length(Unit::Second);
            record([("seconds", number(seconds, cx)?)], cx)
        }
        Value::Link(link) => string(&cx.env.resolved(link).wikilink(), cx),
        Value::ExternalLink(link) => {
            let url = string(&link.url, cx)?;
            record([("url", url), ("display", string(&link.display, cx)?)], cx)
        }
        Value::Function(_) => string("<function>", cx),
    }
}

fn object(object: &Object, cx: &Context<'_>) -> Outcome<Json> {
    let mut entries = Map::new();

    for (key, value) in &objects::entries(object, cx)? {
        cx.meter.allocate(size_of::<Json>())?;
        entries.insert(key.to_string(), encode(value, cx)?);
    }
    Ok(Json::Object(entries))
}

fn record<const N: usize>(entries: [(&str, Json); N], cx: &Context<'_>) -> Outcome<Json> {
    cx.meter.allocate(N * size_of::<(String, Json)>())?;

    Ok(entries.into_iter().collect())
}

fn string(text: &str, cx: &Context<'_>) -> Outcome<Json> {
    cx.meter.allocate(text.len())?;

    Ok(text.into())
}

fn number(number: f64, cx: &Context<'_>) -> Outcome<Json> {
    if !number.is_finite() {
        return record([("number", number::text(number).into())], cx);
    }
    if number.fract() == 0.0 && number.abs() <= MAX_EXACT {
        return Ok((number as i64).into());
    }
    Ok(number.into())
}

fn date(date: &Date, cx: &Context<'_>) -> Outcome<Json> {
    let local = Date::local(date.instant(), cx.env.zone());
    let clock = local.clock();

    let format = if clock == clock.start_of_day() {
        "yyyy-MM-dd"
    } else if clock.millisecond() == 0 {
        "yyyy-MM-dd'T'HH:mm:ss"
    } else {
        "yyyy-MM-dd'T'HH:mm:ss.SSS"
    };
    string(&format::date(&local, format), cx)
}
