//! Handing steps to a store.

use notes::path;

use crate::app::App;
use crate::files::Files;
use crate::plan::Step;
use crate::reading::Reader;
use crate::store::{AppStore, Applied, DiskStore, Store, folders};

/// The plugin's store while Obsidian runs, and else the disk's.
pub(super) fn store_for<'a>(reader: &Reader<'a>, app: Option<App>) -> Box<dyn Store + 'a> {
    let files = &*reader.parts.files;
    match app {
        Some(app) => Box::new(AppStore { app, files }),
        None => Box::new(DiskStore::new(files)),
    }
}

/// Applies steps that touch different files, and marks those files stale in the index.
pub(super) fn apply_batch(reader: &Reader<'_>, store: &dyn Store, steps: &[Step]) -> Vec<Applied> {
    // Otherwise new notes and their folders would be made in an empty mount point.
    if let Err(cause) = reader.parts.check_present() {
        return vec![Err(cause.into())];
    }
    for step in steps {
        clear_way(&reader.parts.files, step);
    }

    let outcomes = store.apply_batch(steps);

    if steps.iter().any(Step::is_move) {
        reader.parts.files.forget_spellings();
    }
    let applied = steps
        .iter()
        .zip(&outcomes)
        .filter(|(_, outcome)| outcome.is_ok());
    reader
        .parts
        .files
        .note_own_changes(applied.flat_map(|(step, _)| step.paths()));
    for path in steps.iter().flat_map(Step::paths) {
        reader.parts.index.mark_stale(path);
    }
    outcomes
}

/// Removes an empty folder at a move's destination, so that the move can take its name.
fn clear_way(files: &Files, step: &Step) {
    if let Step::Move { from, to, .. } = step
        && path::key(from) != path::key(to)
        && let Ok(place) = files.locate(to)
    {
        folders::remove_if_empty(&place.disk);
    }
}
