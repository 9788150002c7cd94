//! The endpoint that moves a file or folder.

use notes::path::{self, VaultPath};
use notes::{Result, bail};
use protocol::{Rename, Switch};
use wasm_bindgen::JsCast;

use super::reply::{DONE, Done};
use crate::bridge::Bridge;
use crate::files;
use crate::input::Input;
use crate::js::{self, Pacer, field, finished};
use crate::lookup::{self, Naming, PathEntry};
use crate::obsidian::{TAbstractFile, TFolder, private};

pub async fn rename(bridge: &Bridge, input: &Input) -> Result<Done> {
    let app = &bridge.app;
    let request: Rename = input.body()?;

    let from = find_source(bridge, &request).await?;
    let moving = from.file_or_folder()?;
    let to = find_destination(bridge, &request, &from).await?;
    check_contents_movable(bridge, moving, &from.path, &to).await?;

    files::save_all_editors(app).await?;
    files::check_unchanged(app, &from, &request.guard).await?;

    let updates_links = request.update_links.unwrap_or(true);
    if updates_links {
        private::wait_for_clean_cache(app).await?;
        check_linkers_writable(bridge, &from.path)?;
        files::make_way_for(app, &to, &request.guard).await?;
        private::rename_with_links(app, moving, &to).await?;
    } else {
        files::make_way_for(app, &to, &request.guard).await?;
        finished(app.vault().rename(moving, &to)).await?;
    }
    Ok(DONE)
}

fn ends_in_slash(written: &str) -> bool {
    written.ends_with(['/', '\\'])
}

/// What `from` names: a file or folder of exactly that name, else the note.
async fn find_source(bridge: &Bridge, request: &Rename) -> Result<PathEntry> {
    let exact = lookup::writable(bridge, &request.from, Naming::Exact).await?;
    if !exact.exists() {
        return lookup::writable(bridge, &request.from, Naming::MdOptional).await;
    }

    let is_clear = exact.is_file() || request.guard.restoring || ends_in_slash(&request.from);
    if is_clear {
        return Ok(exact);
    }

    let note_of_that_name = lookup::readable(bridge, &request.from).await?;
    if note_of_that_name.is_file() {
        bail!(
            Ambiguous,
            "{0} is both a folder and a note; write {0}/ or {0}.md",
            exact.path
        );
    }
    Ok(exact)
}

/// The free path to move to: its folders as the vault spells them, its name as the caller does.
async fn find_destination(
    bridge: &Bridge,
    request: &Rename,
    from: &PathEntry,
) -> Result<VaultPath> {
    let wanted = wanted_path(request, from)?;
    let entry = lookup::writable(bridge, &wanted, Naming::Exact).await?;
    let destination = entry.path.with_name_of(&wanted);

    let changes_case_only = entry.path == from.path && destination != from.path;
    if entry.exists() && !changes_case_only {
        bail!(Exists, "{} already exists; choose another path", entry.path);
    }

    if path::is_within(path::parent(&destination), &from.path) {
        bail!(
            Invalid,
            "a folder cannot move into itself; choose another path"
        );
    }
    Ok(destination)
}

/// What `to` means. For a file it may name only the folder, or leave out the extension.
fn wanted_path(request: &Rename, from: &PathEntry) -> Result<VaultPath> {
    if request.guard.restoring || !from.is_file() {
        VaultPath::parse(&request.to)
    } else if ends_in_slash(&request.to) {
        from.path.moved_into(&request.to)
    } else {
        VaultPath::parse(&request.to)?.with_extension_of(&from.path)
    }
}

/// A folder's move must carry nothing out of the owner's limits, or into them.
async fn check_contents_movable(
    bridge: &Bridge,
    moving: &TAbstractFile,
    from: &VaultPath,
    to: &VaultPath,
) -> Result<()> {
    let off_limits = bridge.off_limits();
    if off_limits.is_empty() {
        return Ok(());
    }

    // A glob can match a file without naming its folder, so check each file's old and new path too.
    let is_covered =
        |old: &str| off_limits.covers(old) || off_limits.covers(&path::moved(old, from, to));
    let reaches_in = off_limits.reaches_into(from) || off_limits.reaches_into(to);

    if reaches_in || holds_any(moving, is_covered).await? {
        bail!(
            Forbidden,
            "that folder holds something that is off limits in My Bridge's settings; \
             move its notes one by one"
        );
    }
    Ok(())
}

/// Whether `is_wanted` holds for the path of `top`, or of anything below it.
async fn holds_any(top: &TAbstractFile, is_wanted: impl Fn(&str) -> bool) -> Result<bool> {
    let mut pacer = Pacer::new();
    let mut waiting = vec![top.clone()];

    while let Some(found) = waiting.pop() {
        if is_wanted(&found.path()) {
            return Ok(true);
        }
        if let Some(folder) = found.dyn_ref::<TFolder>() {
            waiting.extend(folder.children());
        }
        pacer.breathe().await?;
    }
    Ok(false)
}

/// Obsidian would rewrite every note that links to what moves, whatever the owner's limits.
fn check_linkers_writable(bridge: &Bridge, moving: &VaultPath) -> Result<()> {
    let off_limits = bridge.off_limits();
    let may_rewrite = bridge.settings().is_on(Switch::Rewrite);
    if may_rewrite && off_limits.is_empty() {
        return Ok(());
    }

    let targets_by_note = bridge.app.metadata_cache().resolved_links();
    for note in js::keys(&targets_by_note) {
        if may_rewrite && !off_limits.covers(&note) {
            continue;
        }

        let mut targets = js::keys(field(&targets_by_note, &note).unchecked_ref());
        if targets.any(|target| path::is_within(&target, moving)) {
            bail!(
                Forbidden,
                "a note that may not be edited links to {moving}; \
                 send updateLinks: false to leave all links as they are"
            );
        }
    }
    Ok(())
}
