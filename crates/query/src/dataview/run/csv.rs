//! The rows of `csv("path")`.

use std::sync::Arc;

use csv::{ReaderBuilder, StringRecord};
use notes::fields::canonical;
use notes::path::{self, VaultPath};
use notes::text::without_bom;
use notes::{Result, bail, error};

use super::rows::{Row, Steps, check_row_count};
use crate::dataview::convert;
use crate::dataview::environment::{Context, Environment};
use crate::dataview::fault::Outcome;
use crate::dataview::link::Origin;
use crate::dataview::value::{Entries, Object, Value};
use crate::js::number::MAX_EXACT;

struct Key {
    written: Arc<str>,
    canonical: Arc<str>,
}

pub fn add_rows(rows: &mut Vec<Row>, written: &str, steps: &Steps<'_>) -> Result<()> {
    let (path, text) = read(written, steps.env)?;
    let unreadable = |cause| {
        error!(
            Invalid,
            "{path} is not valid CSV ({cause}); repair the file"
        )
    };
    let mut reader = ReaderBuilder::new()
        .flexible(true)
        .comment(Some(b'#'))
        .delimiter(delimiter(&text))
        .from_reader(without_bom(&text).as_bytes());

    let mut keys = Vec::new();
    for header in reader.headers().map_err(unreadable)? {
        keys.push(Key {
            written: header.into(),
            canonical: canonical(header).into(),
        });
    }

    for (index, record) in reader.records().enumerate() {
        let cx = steps.env.context();
        let id = Value::text(&format!("{path}#{index}"), &cx.meter)?;
        let record = record.map_err(unreadable)?;
        rows.push(Row::with_id(id, fields(&keys, &record, &cx)?));

        steps.keep(&cx)?;
        check_row_count(rows.len())?;
    }
    Ok(())
}

/// The file beside the query's note, or else from the root.
fn read(written: &str, env: &Environment<'_>) -> Result<(VaultPath, String)> {
    for folder in [path::parent(&env.this_path), ""] {
        if let Some(path) = inside_vault(folder, written)
            && let Some(text) = env.world.csv(&path)?
        {
            return Ok((path, text));
        }
    }
    bail!(
        Invalid,
        "there is no file {written:?} in the vault; give its path from the vault's root"
    )
}

fn inside_vault(mut folder: &str, mut written: &str) -> Option<VaultPath> {
    while let Some(rest) = written.strip_prefix("../") {
        if folder.is_empty() {
            return None;
        }
        folder = path::parent(folder);
        written = rest;
    }
    VaultPath::parse(&path::join(folder, written)).ok()
}

/// A comma, unless the header has none and has another separator that spreadsheets save with.
fn delimiter(text: &str) -> u8 {
    let mut lines = without_bom(text).lines();
    let header = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    let header = header.unwrap_or_default().as_bytes();

    b",\t;"
        .iter()
        .copied()
        .find(|it| header.contains(it))
        .unwrap_or(b',')
}

fn fields(keys: &[Key], record: &StringRecord, cx: &Context<'_>) -> Outcome<Object> {
    let mut entries = Entries::new();

    for (key, cell) in keys.iter().zip(record) {
        let value = typed(cell, cx)?;
        entries.insert(Arc::clone(&key.written), value.clone());
        entries.entry(Arc::clone(&key.canonical)).or_insert(value);
    }
    Object::plain(entries, &cx.meter)
}

fn typed(cell: &str, cx: &Context<'_>) -> Outcome<Value> {
    match (cell, cell.trim().parse::<f64>()) {
        ("", _) => Ok(Value::Null),
        ("true" | "TRUE", _) => Ok(Value::Boolean(true)),
        ("false" | "FALSE", _) => Ok(Value::Boolean(false)),
        // A sign, as on a phone number, or more digits than a number keeps, make it text.
        (_, Ok(number)) if number.abs() <= MAX_EXACT && !cell.starts_with('+') => {
            Ok(Value::Number(number))
        }
        _ => convert::string(cell, Origin::Query, cx),
    }
}
