//! The endpoint that searches the text and the paths of notes.

use js_sys::{Array, Promise};
use memchr::memmem;
use notes::fold::{WITH_ACCENTS, fold};
use notes::path::{self, VaultPath};
use notes::{Result, text};
use protocol::{MatchedIn, SearchHit};
use wasm_bindgen::prelude::*;

use super::listing::{Visible, visible_notes};
use super::sieve::Sieve;
use crate::bridge::Bridge;
use crate::files;
use crate::input::Input;
use crate::js::{Pacer, failed, field, finished};
use crate::obsidian::Vault;

const DEFAULT_LIMIT: usize = 20;
/// Notes that are read at once, so that the disk works while the wasm scans.
const BATCH: usize = 32;

pub async fn search(bridge: &Bridge, input: &Input) -> Result<Vec<SearchHit>> {
    let mut pacer = Pacer::new();
    let query = Query::new(input.required("query")?);
    let limit = limit_of(input).unwrap_or(DEFAULT_LIMIT);

    files::save_all_editors(&bridge.app).await?;
    let mut notes = visible_notes(bridge, &mut pacer).await?;
    if let Some(folder) = VaultPath::parse_folder(input.optional("folder").unwrap_or_default())? {
        keep_within(&mut notes, &folder);
    }

    let vault = bridge.app.vault();
    let mut hits = Vec::new();
    for batch in notes.chunks(BATCH) {
        let texts = read_all(&vault, batch).await?;

        for (note, text) in batch.iter().zip(&texts) {
            if let Some(hit) = query.find_in(&note.path, text) {
                hits.push(hit);
            }
            if hits.len() == limit {
                return Ok(hits);
            }
            pacer.breathe().await?;
        }
    }
    Ok(hits)
}

/// `None` unless the request's limit is a number of at least one.
fn limit_of(input: &Input) -> Option<usize> {
    let limit: f64 = input.optional("limit")?.parse().ok()?;
    if limit >= 1.0 {
        Some(limit as usize)
    } else {
        None
    }
}

fn keep_within(notes: &mut Vec<Visible>, folder: &VaultPath) {
    let wanted = path::key(folder);
    notes.retain(|note| {
        let parent = path::key(path::parent(&note.path));
        path::is_within(&parent, &wanted)
    });
}

/// The text of each note, still in JavaScript. One that cannot be read gives `undefined`: it can
/// still match by name, and must not fail the search.
async fn read_all(vault: &Vault, notes: &[Visible]) -> Result<Vec<JsValue>> {
    let reads = Array::new();
    for note in notes {
        let read = vault.cached_read(&note.file).map_err(failed)?;
        reads.push(&read);
    }

    let outcomes = finished(Ok(Promise::all_settled(&reads))).await?;
    let outcomes: Array = outcomes.unchecked_into();
    let texts = outcomes.iter().map(|outcome| field(&outcome, "value"));
    Ok(texts.collect())
}

/// What to look for, whatever its case and width.
struct Query {
    folded: String,
    sieve: Sieve,
}

impl Query {
    fn new(written: &str) -> Query {
        let folded = fold(written);
        let sieve = Sieve::new(&folded);
        Query { folded, sieve }
    }

    fn find_in(&self, path: &str, js_text: &JsValue) -> Option<SearchHit> {
        let is_in_name = fold(path).contains(&self.folded);
        if !is_in_name && !self.sieve.passes(js_text) {
            return None;
        }

        let content = js_text.as_string().unwrap_or_default();
        let offset = self.offset_in(&content);
        let matched_in = match offset {
            Some(_) if is_in_name => MatchedIn::Both,
            Some(_) => MatchedIn::Content,
            None if is_in_name => MatchedIn::Name,
            None => return None,
        };

        Some(SearchHit {
            path: path.to_owned(),
            matched_in,
            excerpt: text::excerpt(&content, offset.unwrap_or(0)).to_owned(),
        })
    }

    /// Where in `content` the first match starts.
    fn offset_in(&self, content: &str) -> Option<usize> {
        let folded = fold(content);
        let found = memmem::find(folded.as_bytes(), self.folded.as_bytes())?;
        Some(WITH_ACCENTS.original_offset(content, &folded, found))
    }
}
