//! `display`, which gives the words of a value without their markup.

use std::sync::LazyLock;

use notes::path;
use regex::{Captures, Regex};

use super::call::Call;
use crate::dataview::fault::Outcome;
use crate::dataview::text::Writer;
use crate::dataview::value::Value;

/// Markup, in the order that it is removed. The first group, if any, is the text that stays.
const MARKUP: [&str; 12] = [
    r"\[\[[^\[\]|]*\|([^\[\]]*)\]\]",
    r"\[\[(?<path>[^\[\]]*)\]\]",
    r"!?\[([^\[\]]*)\]\([^()]*\)",
    r"\[\^[^\[\]]+\]",
    r"</?[A-Za-z][^<>]*>",
    r"(?m)^[ \t]*(?:> ?)*(?:(?:#{1,6}|[-*+]|[0-9]+\.) +)?",
    r"\*\*+([^\s*](?:.*?\S)??)\*\*+",
    r"\*([^\s*](?:[^*]*[^\s*])?)\*",
    r"\b_+([^\s_](?:.*?[^\s_])??)_+\b",
    r"~~([^~]+)~~",
    r"==([^=]+)==",
    r"`+([^`]+)`+",
];

static PATTERNS: LazyLock<Vec<Regex>> =
    LazyLock::new(|| MARKUP.into_iter().flat_map(Regex::new).collect());

pub fn display(call: &Call<'_>, arguments: &[Value]) -> Outcome<Value> {
    let mut writer = Writer::new(call.cx.env.world.settings(), call.cx);
    write_each(&mut writer, arguments, call)?;

    call.text(&writer.finish())
}

fn write_each(writer: &mut Writer<'_>, values: &[Value], call: &Call<'_>) -> Outcome<()> {
    let _level = call.meter().descend()?;

    for (index, value) in values.iter().enumerate() {
        if index > 0 {
            writer.push(", ")?;
        }
        match value {
            Value::Null => {}
            Value::Text(text) => writer.push(&without_markup(text, call)?)?,
            Value::Link(link) => {
                let shown = call.cx.env.stored(link).shown();
                writer.push(&without_markup(&shown, call)?)?;
            }
            Value::List(items) => write_each(writer, items, call)?,
            _ => writer.value(value)?,
        }
    }
    Ok(())
}

fn without_markup(text: &str, call: &Call<'_>) -> Outcome<String> {
    let mut text = text.to_owned();

    for pattern in PATTERNS.iter() {
        call.meter().step(text.len())?;
        text = pattern.replace_all(&text, kept).into_owned();
    }
    Ok(text)
}

fn kept(found: &Captures<'_>) -> String {
    let text = found.get(1).map_or("", |group| group.as_str());

    match found.name("path") {
        Some(_) => path::without_md(path::name(text)).to_owned(),
        None => text.to_owned(),
    }
}
