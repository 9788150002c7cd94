//! The fields of objects, including those that stand for a page, a file or a list item.

mod file;
mod item;
mod page;

use std::sync::Arc;

use indexmap::IndexSet;

use super::environment::Context;
use super::fault::Outcome;
use super::value::{ENTRY_BYTES, Entries, Object, Value};

pub type Keys = IndexSet<Arc<str>>;

/// `None` if the object has no such field, which differs from one that is null.
pub fn get(object: &Object, key: &str, cx: &Context<'_>) -> Outcome<Option<Value>> {
    match object {
        Object::Plain(entries) => Ok(entries.get(key).cloned()),
        Object::Page(note) => page::get(*note, key, cx),
        Object::File(note) => file::get(*note, key, cx),
        Object::Item(id) => item::get(*id, key, cx),
        Object::Task(id) => match item::get(*id, key, cx)? {
            None => page::get(id.note, key, cx),
            own => Ok(own),
        },
        Object::Extended(extended) if *extended.name == *key => Ok(Some(extended.value.clone())),
        Object::Extended(extended) => get(&extended.base, key, cx),
    }
}

/// The field, or null.
pub fn field(object: &Object, key: &str, cx: &Context<'_>) -> Outcome<Value> {
    get(object, key, cx).map(Option::unwrap_or_default)
}

pub fn keys(object: &Object, cx: &Context<'_>) -> Outcome<Keys> {
    let mut keys = Keys::new();

    match object {
        Object::Plain(entries) => keys.extend(entries.keys().cloned()),
        Object::Page(note) => keys.extend(page::keys(*note, cx)),
        Object::File(note) => keys.extend(file::keys(*note, cx)?),
        Object::Item(id) => keys.extend(item::keys(*id, cx)?),
        Object::Task(id) => {
            keys.extend(item::keys(*id, cx)?);
            keys.extend(page::keys(id.note, cx));
        }
        Object::Extended(extended) => {
            keys = self::keys(&extended.base, cx)?;
            keys.insert(Arc::clone(&extended.name));
        }
    }

    for key in &keys {
        cx.meter.read(key)?;
    }
    Ok(keys)
}

/// Every field. Objects inside them stay as they are.
pub fn entries(object: &Object, cx: &Context<'_>) -> Outcome<Entries> {
    let mut entries = Entries::new();

    for key in keys(object, cx)? {
        cx.meter.allocate(ENTRY_BYTES + key.len())?;
        let value = field(object, &key, cx)?;
        entries.insert(key, value);
    }
    Ok(entries)
}
