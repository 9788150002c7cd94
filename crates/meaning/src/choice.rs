//! The model that the owner chose last.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use vault::write_private;

use crate::json;

const FILE: &str = "model.json";
const FORMAT_VERSION: u32 = 3;
/// Version 2 has a file of its own, which comes before a `model.json` of version 1.
const FILE_OF_VERSION_2: &str = "model-2.json";

#[derive(Serialize, Deserialize)]
struct Choice {
    version: u32,
    folder: PathBuf,
}

/// The chosen model's folder, if one has been chosen.
pub fn read(state_dir: &Path) -> Result<Option<PathBuf>> {
    let files = [FILE_OF_VERSION_2, FILE].map(|name| state_dir.join(name));
    let Some(file) = files.iter().find(|file| file.exists()) else {
        return Ok(None);
    };

    let choice: Choice = json::read(file)?;
    ensure!(
        choice.version <= FORMAT_VERSION,
        "{} is from a newer My Bridge",
        file.display()
    );
    Ok(Some(choice.folder))
}

/// Chooses the model in `folder` for every server.
pub fn write(state_dir: &Path, folder: PathBuf) -> Result<()> {
    let choice = Choice {
        version: FORMAT_VERSION,
        folder,
    };
    write_private(&state_dir.join(FILE), &serde_json::to_vec(&choice)?)
        .context("the choice of model cannot be saved")?;

    let earlier = state_dir.join(FILE_OF_VERSION_2);
    if earlier.exists() {
        fs::remove_file(earlier).context("the earlier choice of model cannot be removed")?;
    }
    Ok(())
}
