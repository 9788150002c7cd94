//! The endpoints that read notes.

use notes::tags::Counter;
use notes::{Result, text};
use protocol::{CachedHeading, FileDetails, NoteText, Version};
use serde::Serialize;
use serde_json::{Map, Value};

use super::listing::{Visible, visible_files, visible_notes};
use crate::bridge::Bridge;
use crate::input::Input;
use crate::js::{self, Pacer, failed};
use crate::obsidian::{self, App, private};
use crate::{files, lookup};

/// The reply of `/notes`.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Listing {
    Paths(Vec<String>),
    Details(Vec<FileDetails>),
}

pub async fn notes(bridge: &Bridge, input: &Input) -> Result<Listing> {
    let mut pacer = Pacer::new();

    match input.optional("details") {
        None | Some("false") => {
            let notes = visible_notes(bridge, &mut pacer).await?;
            let paths = notes.into_iter().map(|note| note.path);
            Ok(Listing::Paths(paths.collect()))
        }
        Some(_) => {
            let files = visible_files(bridge, &mut pacer).await?;
            let details = files.into_iter().map(details_of);
            Ok(Listing::Details(details.collect()))
        }
    }
}

fn details_of(visible: Visible) -> FileDetails {
    FileDetails {
        path: visible.path,
        modified: visible.file.stat().mtime(),
    }
}

pub async fn note(bridge: &Bridge, input: &Input) -> Result<NoteText> {
    let entry = lookup::readable(bridge, input.required("path")?).await?;
    let bytes = files::read(&bridge.app, entry.file()?).await?;

    Ok(NoteText {
        content: text::decode(&entry.path, &bytes)?,
        version: Version::of(&bytes),
    })
}

pub async fn headings(bridge: &Bridge, input: &Input) -> Result<Vec<CachedHeading>> {
    let app = &bridge.app;
    let entry = lookup::readable(bridge, input.required("path")?).await?;
    let file = entry.file()?;

    files::save_editors_of(app, file).await?;
    require_clean_cache(app, input).await?;

    let Some(cache) = app.metadata_cache().file_cache(file).map_err(failed)? else {
        return Ok(Vec::new());
    };
    let headings: Option<Vec<CachedHeading>> = js::typed(cache.headings())?;
    Ok(headings.unwrap_or_default())
}

/// Counted here, because Obsidian's own count cannot leave out hidden notes.
pub async fn tags(bridge: &Bridge, input: &Input) -> Result<Map<String, Value>> {
    let app = &bridge.app;
    files::save_all_editors(app).await?;
    require_clean_cache(app, input).await?;

    let mut counter = Counter::default();
    let mut pacer = Pacer::new();
    for note in visible_notes(bridge, &mut pacer).await? {
        for tag in tags_to_count(app, &note)? {
            counter.add(&tag);
        }
        pacer.breathe().await?;
    }

    let counts = counter.finish().into_iter();
    Ok(counts.map(|(tag, count)| (tag, count.into())).collect())
}

/// A caller that has an index of its own would rather be refused than wait.
async fn require_clean_cache(app: &App, input: &Input) -> Result<()> {
    match input.optional("wait") {
        Some("false") => private::check_clean_cache(app),
        _ => private::wait_for_clean_cache(app).await,
    }
}

/// Each use of a tag in `note`. As in Obsidian, the user's "Excluded files" have none.
fn tags_to_count(app: &App, note: &Visible) -> Result<Vec<String>> {
    let cache = app.metadata_cache().file_cache(&note.file);
    let Some(cache) = cache.map_err(failed)? else {
        return Ok(Vec::new());
    };
    if private::is_excluded(app, &note.path)? {
        return Ok(Vec::new());
    }

    let tags: Option<Vec<String>> = js::typed(obsidian::all_tags(&cache).map_err(failed)?)?;
    Ok(tags.unwrap_or_default())
}
