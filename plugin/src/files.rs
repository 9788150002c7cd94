//! Reading and changing files through Obsidian, around the gaps in its API.

use js_sys::{JsString, Uint8Array};
use notes::path::{self, VaultPath};
use notes::text::{decode, without_bom};
use notes::{Error, Result, bail, error};
use protocol::Guard;
use wasm_bindgen::prelude::*;

use crate::guard::{check_deadline, check_version};
use crate::js::{self, Thrown, failed, finished, settled};
use crate::lookup::{self, PathEntry};
use crate::obsidian::{App, TFile, TextFileView, Vault, private};

/// Thrown from inside Obsidian's `process`, to stop it from writing.
const CALLED_OFF: &str = "my-bridge: changed meanwhile";
const REWRITE_ATTEMPTS: usize = 3;

/// Saves unsaved typing in every editor.
pub async fn save_all_editors(app: &App) -> Result<()> {
    for editor in open_editors(app)? {
        save_typing(&editor).await?;
    }
    Ok(())
}

/// Saves unsaved typing in the editors that show `file`.
pub async fn save_editors_of(app: &App, file: &TFile) -> Result<()> {
    for editor in open_editors(app)? {
        if let Some(shown) = editor.file()
            && shown.path() == file.path()
        {
            save_typing(&editor).await?;
        }
    }
    Ok(())
}

fn open_editors(app: &App) -> Result<Vec<TextFileView>> {
    let mut editors = Vec::new();
    let visited = app.workspace().each_leaf(&mut |leaf| {
        if let Ok(editor) = leaf.view().dyn_into() {
            editors.push(editor);
        }
    });

    visited.map_err(failed)?;
    Ok(editors)
}

async fn save_typing(editor: &TextFileView) -> Result<()> {
    if private::may_be_unsaved(editor) {
        finished(editor.save()).await?;
    }
    Ok(())
}

/// The raw bytes, with any typing saved. The text API would drop a BOM and hide bad UTF-8.
pub async fn read(app: &App, file: &TFile) -> Result<Vec<u8>> {
    save_editors_of(app, file).await?;

    let buffer = finished(app.vault().read_binary(file)).await?;
    Ok(Uint8Array::new(&buffer).to_vec())
}

/// If the guard names a version, checks that the file at `entry` still has it.
pub async fn check_unchanged(app: &App, entry: &PathEntry, guard: &Guard) -> Result<()> {
    if guard.if_version.is_none() {
        return Ok(());
    }

    let bytes = read(app, entry.file()?).await?;
    check_version(&entry.path, Some(&bytes), guard)
}

/// Checks that something can be put at `path`, and makes its folder.
pub async fn make_way_for(app: &App, path: &VaultPath, guard: &Guard) -> Result<()> {
    let vault = app.vault();
    check_names(&vault, path, guard)?;
    check_deadline(guard)?;

    if let Some(folder) = path.parent()
        && !lookup::exists(app, &folder).await?
    {
        finished(vault.create_folder(&folder)).await?;
    }
    Ok(())
}

/// Each name in `path` that is new must be valid, and no file may stand where a folder must be.
fn check_names(vault: &Vault, path: &VaultPath, guard: &Guard) -> Result<()> {
    for part in path::ancestors(path) {
        let is_above = part != path.as_str();

        match vault.by_path(part).map_err(failed)? {
            None if !guard.restoring => path::check_new_name(path::name(part))?,
            Some(found) if is_above && found.has_type::<TFile>() => bail!(
                Exists,
                "{part} is a file, not a folder; choose another path"
            ),
            _ => {}
        }
    }
    Ok(())
}

/// Makes a file, and the folders above it, where there is none.
pub async fn create(app: &App, entry: &PathEntry, bytes: &[u8], guard: &Guard) -> Result<TFile> {
    check_absent(entry)?;
    check_version(&entry.path, None, guard)?;
    make_way_for(app, &entry.path, guard).await?;

    let buffer = Uint8Array::from(bytes).buffer();
    match settled(app.vault().create_binary(&entry.path, &buffer)).await {
        Ok(file) => Ok(file.unchecked_into()),
        // Someone else made it after the path was found free.
        Err(thrown) if js::message(&thrown).contains("already exists") => {
            Err(already_exists(&entry.path))
        }
        Err(thrown) => Err(failed(thrown)),
    }
}

/// Refuses a path that is taken.
pub fn check_absent(entry: &PathEntry) -> Result<()> {
    if entry.exists() {
        return Err(already_exists(&entry.path));
    }
    Ok(())
}

fn already_exists(path: &VaultPath) -> Error {
    error!(
        Exists,
        "{path} already exists; append to it, or choose another path"
    )
}

/// Replaces the bytes of the file at `entry`.
pub async fn rewrite_bytes(
    app: &App,
    entry: &PathEntry,
    bytes: &[u8],
    guard: &Guard,
) -> Result<()> {
    let file = entry.file()?;
    let buffer = Uint8Array::from(bytes).buffer();

    check_unchanged(app, entry, guard).await?;
    check_deadline(guard)?;

    finished(app.vault().modify_binary(file, &buffer)).await?;
    Ok(())
}

/// Replaces a file's text with `change` of it, and starts over if someone else writes in between.
pub async fn rewrite_text(
    app: &App,
    file: &TFile,
    guard: &Guard,
    change: impl Fn(&str) -> Result<String>,
) -> Result<()> {
    let path = file.path();

    for _ in 0..REWRITE_ATTEMPTS {
        let bytes = read(app, file).await?;
        check_version(&path, Some(&bytes), guard)?;

        let old = decode(&path, &bytes)?;
        let new = change(&old)?;
        if new == old {
            return Ok(());
        }

        check_deadline(guard)?;
        match swap_text(app, file, &old, &new, guard).await {
            Ok(()) => return Ok(()),
            Err(thrown) if thrown == CALLED_OFF => continue,
            Err(thrown) => return Err(failed(thrown)),
        }
    }

    bail!(Conflict, "{path} keeps changing; try again shortly")
}

/// Writes `new` if the file still holds `old` and the deadline has not passed, all in one step of
/// Obsidian's. Otherwise it throws [`CALLED_OFF`].
async fn swap_text(app: &App, file: &TFile, old: &str, new: &str, guard: &Guard) -> Thrown<()> {
    // The text keeps its BOM on the way out, though Obsidian may drop it on the way in.
    let expected = without_bom(old).to_owned();
    let new = JsString::from(new);
    let guard = guard.clone();

    let swap = Closure::<dyn Fn(String) -> Thrown<JsString>>::new(move |current: String| {
        let is_unchanged = current == expected || without_bom(&current) == expected;
        if is_unchanged && check_deadline(&guard).is_ok() {
            Ok(new.clone())
        } else {
            Err(CALLED_OFF.into())
        }
    });

    settled(app.vault().process(file, swap.as_ref())).await?;
    Ok(())
}
