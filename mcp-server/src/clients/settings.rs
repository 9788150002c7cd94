//! A client's settings files, which are the user's and hold much that is not ours.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use notes::text::without_bom;
use serde_json::{Map, Value, json};

/// `None` if there is no such file.
pub(super) fn read(file: &Path) -> Result<Option<String>> {
    match fs::read_to_string(file) {
        Err(cause) if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        text => {
            Ok(Some(text.with_context(|| {
                format!("{} cannot be read", file.display())
            })?))
        }
    }
}

/// Replaces the file whole. It keeps its permissions, and stays behind any symlink.
pub(super) fn write(file: &Path, text: &str) -> Result<()> {
    if read(file)?.unwrap_or_default() == text {
        return Ok(());
    }
    let real = vault::resolved(file);
    let permissions = fs::metadata(&real).map(|it| it.permissions());

    vault::write_private(&real, text.as_bytes())
        .and_then(|()| permissions.map_or(Ok(()), |it| fs::set_permissions(&real, it)))
        .with_context(|| format!("{} cannot be written", file.display()))
}

/// Removes a file or a whole folder, which need not be there.
pub(super) fn remove(path: &Path) -> Result<()> {
    let removed: io::Result<()> = match path.is_dir() {
        true => fs::remove_dir_all(path),
        false => fs::remove_file(path),
    };
    match removed {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("{} cannot be removed", path.display())),
    }
}

/// An empty file is an empty object.
pub(super) fn parse(text: &str) -> Result<Value> {
    let text = without_bom(text).trim();
    if text.is_empty() {
        return Ok(json!({}));
    }

    let value: Value = serde_json::from_str(text).context("it is not valid JSON; repair it")?;
    ensure!(value.is_object(), "it is not a JSON object; repair it");
    Ok(value)
}

pub(super) fn read_json(file: &Path) -> Result<Value> {
    parse(&read(file)?.unwrap_or_default()).with_context(|| file.display().to_string())
}

pub(super) fn pretty(value: &Value) -> String {
    format!("{value:#}\n")
}

/// The object at `key`, which is made if it is missing.
pub(super) fn object_at<'a>(parent: &'a mut Value, key: &str) -> Result<&'a mut Value> {
    let child = &mut parent[key];
    if child.is_null() {
        *child = json!({});
    }
    ensure!(child.is_object(), "its {key:?} is not an object; repair it");
    Ok(child)
}

/// The list that `keys` lead to, which is made if it is missing.
pub(super) fn list_at<'a>(mut value: &'a mut Value, keys: &[&str]) -> Result<&'a mut Vec<Value>> {
    let (last, above) = keys.split_last().context("no list is named")?;
    for key in above {
        value = object_at(value, key)?;
    }

    let list = &mut value[*last];
    if list.is_null() {
        *list = json!([]);
    }
    let not_a_list = || format!("its {} is not a list; repair it", keys.join("."));
    list.as_array_mut().with_context(not_a_list)
}

/// Removes the list or object at `pointer` if it is empty, unless `original` had it too.
pub(super) fn prune(value: &mut Value, original: &Value, pointer: &str) {
    let is_empty = |it: &Value| *it == json!({}) || *it == json!([]);
    if value.pointer(pointer).is_some_and(is_empty)
        && original.pointer(pointer).is_none()
        && let Some((parent, key)) = pointer.rsplit_once('/')
        && let Some(Value::Object(parent)) = value.pointer_mut(parent)
    {
        parent.shift_remove(key);
    }
}

/// Rewrites a JSON file if `change` alters it.
pub(super) fn edit(file: &Path, change: impl FnOnce(&mut Value)) -> Result<()> {
    let before = read_json(file)?;
    let mut value = before.clone();
    change(&mut value);

    match value == before {
        true => Ok(()),
        false => write(file, &pretty(&value)),
    }
}

pub(super) fn servers_in(settings: &Value) -> Map<String, Value> {
    let servers = settings["mcpServers"].as_object();
    servers.cloned().unwrap_or_default()
}
