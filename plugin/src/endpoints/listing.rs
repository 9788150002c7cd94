//! The files that the endpoints for the whole vault may see.

use notes::Result;

use crate::bridge::Bridge;
use crate::js::{Pacer, failed};
use crate::obsidian::TFile;

/// How many files are handled between checks of the clock, each of which is a call into JavaScript.
const FILES_PER_BREATH: usize = 32;

/// A file that is not hidden.
pub struct Visible {
    /// As Obsidian spells it. It is only compared and shown.
    pub path: String,
    pub file: TFile,
}

/// The Markdown notes, in the order of their paths.
pub async fn visible_notes(bridge: &Bridge, pacer: &mut Pacer) -> Result<Vec<Visible>> {
    let notes = bridge.app.vault().markdown_files().map_err(failed)?;
    without_hidden(bridge, notes, pacer).await
}

/// The files of every kind, in the order of their paths.
pub async fn visible_files(bridge: &Bridge, pacer: &mut Pacer) -> Result<Vec<Visible>> {
    let files = bridge.app.vault().files().map_err(failed)?;
    without_hidden(bridge, files, pacer).await
}

async fn without_hidden(
    bridge: &Bridge,
    files: Vec<TFile>,
    pacer: &mut Pacer,
) -> Result<Vec<Visible>> {
    let hidden = bridge.hidden();

    let mut visible = Vec::new();
    for (index, file) in files.into_iter().enumerate() {
        let path = file.path();
        if !hidden.covers(&path) {
            visible.push(Visible { path, file });
        }
        if index % FILES_PER_BREATH == 0 {
            pacer.breathe().await?;
        }
    }

    visible.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    pacer.breathe().await?;
    Ok(visible)
}
