//! A page: its `file`, and the fields beside that.

use std::sync::Arc;

use crate::dataview::convert;
use crate::dataview::environment::Context;
use crate::dataview::fault::Outcome;
use crate::dataview::link::Origin;
use crate::dataview::note::Field;
use crate::dataview::value::{Object, Value};

pub fn get(note: usize, key: &str, cx: &Context<'_>) -> Outcome<Option<Value>> {
    if key == "file" {
        return Ok(Some(Value::Object(Object::File(note))));
    }
    let fields = &cx.env.world.facts(note).fields;
    cx.meter.step(fields.len())?;

    let mut found: Vec<&Field> = fields.iter().filter(|field| field.key() == key).collect();
    if found.is_empty() && !key.is_empty() {
        found.extend(fields.iter().filter(|field| field.canonical_key() == key));
    }
    convert::pooled(&found, Origin::Note(note), cx)
}

/// With repeats.
pub fn keys(note: usize, cx: &Context<'_>) -> Vec<Arc<str>> {
    let fields = &cx.env.world.facts(note).fields;
    let canonical = fields.iter().map(Field::canonical_key);

    let mut keys = vec!["file".into()];
    keys.extend(fields.iter().map(|field| field.key().into()));
    keys.extend(canonical.filter(|key| !key.is_empty()).map(Arc::from));
    keys
}
