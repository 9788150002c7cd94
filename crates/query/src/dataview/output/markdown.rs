//! Tables, lists and tasks as Markdown.

use std::collections::HashSet;
use std::sync::Arc;

use crate::dataview::environment::Context;
use crate::dataview::fault::Outcome;
use crate::dataview::objects;
use crate::dataview::run::{Cells, TaskEntry};
use crate::dataview::settings::Settings;
use crate::dataview::text::{Writer, text_form};
use crate::dataview::value::{ItemId, Object, Value};

const INDENT: &str = "    ";
/// A wider cell sticks out, so that one long value does not pad every row.
const MAX_PADDED_WIDTH: usize = 80;
/// Only so many rows set the widths, so that a page of a long table need not render all of it.
const MEASURED_ROWS: usize = 1000;

/// It may stop at the end of a row, once it has `enough` characters.
pub fn table(
    headers: &[String],
    cells: &Cells,
    enough: usize,
    cx: &Context<'_>,
) -> Outcome<String> {
    let headers = headers.iter().map(|header| escaped(header, cx));
    let mut top: Vec<Vec<String>> = vec![headers.collect::<Outcome<_>>()?];

    let mut rows = cells.rows.iter().map(|(row, values)| {
        let shown = cells.shown(row, values, cx.env);
        shown.iter().map(|value| cell(value, cx)).collect()
    });
    for row in rows.by_ref().take(MEASURED_ROWS) {
        top.push(row?);
    }

    let widths = column_widths(&top);
    top.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());

    let mut writer = Writer::new(cx.env.world.settings(), cx);
    for line in top.into_iter().map(Ok).chain(rows) {
        // The cells are freed as the text takes their place.
        cx.meter.release_above(0);
        write_row(&mut writer, &line?, &widths)?;

        if writer.surely_has(enough) {
            break;
        }
    }
    Ok(writer.finish())
}

fn column_widths(lines: &[Vec<String>]) -> Vec<usize> {
    let mut widths = vec![1; lines.first().map_or(0, Vec::len)];
    for line in lines {
        for (width, cell) in widths.iter_mut().zip(line) {
            *width = cell.chars().take(MAX_PADDED_WIDTH).count().max(*width);
        }
    }
    widths
}

fn write_row(writer: &mut Writer<'_>, cells: &[String], widths: &[usize]) -> Outcome<()> {
    for (cell, width) in cells.iter().zip(widths) {
        writer.push(&format!("| {cell:width$} "))?;
    }
    writer.push("|\n")
}

fn cell(value: &Value, cx: &Context<'_>) -> Outcome<String> {
    let settings = cx.env.world.settings();
    let mut writer = Writer::new(settings, cx);

    if settings.allow_html {
        write_html(&mut writer, value, cx)?;
    } else {
        writer.value(value)?;
    }
    escaped(&writer.finish(), cx)
}

fn write_html(writer: &mut Writer<'_>, value: &Value, cx: &Context<'_>) -> Outcome<()> {
    let Some(bullets) = bullets(value, cx)? else {
        return writer.value(value);
    };
    let _level = cx.meter.descend()?;

    writer.push("<ul>")?;
    for bullet in bullets {
        writer.push("<li>")?;
        if let Some(key) = bullet.key {
            writer.push(&format!("<b>{key}</b>: "))?;
        }
        write_html(writer, &bullet.value, cx)?;
        writer.push("</li>")?;
    }
    writer.push("</ul>")
}

/// `text` as it stays inside one cell.
fn escaped(text: &str, cx: &Context<'_>) -> Outcome<String> {
    let allow_html = cx.env.world.settings().allow_html;
    let line_break = if allow_html { "<br>" } else { " " };

    let piped = text.replace("\\|", "|").replace('|', "\\|");
    let escaped = piped.replace('\r', "").replace('\n', line_break);
    cx.meter.allocate(size_of::<String>() + escaped.len())?;
    Ok(escaped)
}

/// An element of a list, or a field of an object.
struct Bullet {
    key: Option<Arc<str>>,
    value: Value,
}

/// `None` for a value that has no parts.
fn bullets(value: &Value, cx: &Context<'_>) -> Outcome<Option<Vec<Bullet>>> {
    let mut bullets = Vec::new();

    match value {
        Value::List(items) => {
            for value in items.iter().cloned() {
                bullets.push(Bullet { key: None, value });
            }
        }
        Value::Object(object) => {
            for (key, value) in objects::entries(object, cx)? {
                bullets.push(Bullet {
                    key: Some(key),
                    value,
                });
            }
        }
        _ => return Ok(None),
    }
    Ok(Some(bullets))
}

/// It may stop as [`table`] does.
pub fn list(cells: &Cells, enough: usize, cx: &Context<'_>) -> Outcome<String> {
    // Dataview does not apply its settings to lists or tasks.
    let settings = Settings::default();
    let mut writer = Writer::new(&settings, cx);

    for (row, values) in &cells.rows {
        match &cells.shown(row, values, cx.env)[..] {
            [id, value] => write_bullet(&mut writer, Some(id), value, 0, cx)?,
            shown => {
                writer.push("- ")?;
                writer.value(&shown[0])?;
                writer.push("\n")?;
            }
        }
        if writer.surely_has(enough) {
            break;
        }
    }
    Ok(writer.finish())
}

fn write_bullet(
    writer: &mut Writer<'_>,
    label: Option<&Value>,
    value: &Value,
    depth: usize,
    cx: &Context<'_>,
) -> Outcome<()> {
    let _level = cx.meter.descend()?;
    writer.push(&INDENT.repeat(depth))?;
    writer.push("-")?;

    if let Some(label) = label {
        writer.push(" ")?;
        writer.value(label)?;
        writer.push(":")?;
    }
    let Some(bullets) = bullets(value, cx)? else {
        writer.push(" ")?;
        writer.value(value)?;
        return writer.push("\n");
    };

    writer.push("\n")?;
    for bullet in bullets {
        let label = bullet.key.map(Value::Text);
        write_bullet(writer, label.as_ref(), &bullet.value, depth + 1, cx)?;
    }
    Ok(())
}

pub fn tasks(entries: &[TaskEntry], cx: &Context<'_>) -> Outcome<String> {
    let settings = Settings::default();
    let mut writer = Writer::new(&settings, cx);
    let mut after_tasks = false;

    for group in entries.chunk_by(|a, b| a.task().is_some() && b.task().is_some()) {
        let matched: HashSet<ItemId> = group.iter().filter_map(TaskEntry::task).collect();

        for entry in group {
            match entry {
                TaskEntry::Heading { key, level } => {
                    writer.push(if after_tasks { "\n" } else { "" })?;
                    writer.push(&format!("{} ", "#".repeat(*level)))?;
                    writer.value(key)?;
                    writer.push("\n\n")?;
                }
                TaskEntry::Task { id, row } => {
                    if !has_ancestor_among(*id, &matched, cx)? {
                        write_item(&mut writer, *id, row, 0, cx)?;
                    }
                }
            }
        }
        after_tasks = !matched.is_empty();
    }
    Ok(writer.finish())
}

fn has_ancestor_among(mut id: ItemId, tasks: &HashSet<ItemId>, cx: &Context<'_>) -> Outcome<bool> {
    while let Some(parent) = cx.env.item(id)?.parent {
        cx.meter.step(1)?;
        id.index = parent;
        if tasks.contains(&id) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn write_item(
    writer: &mut Writer<'_>,
    id: ItemId,
    row: &Object,
    depth: usize,
    cx: &Context<'_>,
) -> Outcome<()> {
    let _level = cx.meter.descend()?;
    let item = cx.env.item(id)?;

    writer.push(&INDENT.repeat(depth))?;
    writer.push("- ")?;
    if let Some(status) = &item.status {
        writer.push(&format!("[{status}] "))?;
    }

    let text = match objects::field(row, "visual", cx)? {
        Value::Null => objects::field(row, "text", cx)?,
        visual => visual,
    };
    writer.push(&text_form(&text, cx)?.replace('\n', " "))?;
    writer.push("\n")?;

    for &index in &item.children {
        let child = ItemId { index, ..id };
        write_item(writer, child, &Object::Item(child), depth + 1, cx)?;
    }
    Ok(())
}
