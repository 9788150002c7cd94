//! The model that the owner chose last.
//!
//! Servers of the first release share the state folder, and run only a plain BERT. Any other model
//! is recorded in a file that they never read, so that they go on with the one they had.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use vault::write_private;

use crate::json;
use crate::model::Model;

/// A file that can hold a choice.
struct Format {
    file: &'static str,
    version: u32,
}

const FOR_ALL_RELEASES: Format = Format {
    file: "model.json",
    version: 1,
};
const FOR_LATER_RELEASES: Format = Format {
    file: "model-2.json",
    version: 2,
};

#[derive(Serialize, Deserialize)]
struct Choice {
    version: u32,
    folder: PathBuf,
}

/// The chosen model's folder, if one has been chosen.
pub fn read(state_dir: &Path) -> Result<Option<PathBuf>> {
    match FOR_LATER_RELEASES.read(state_dir)? {
        Some(folder) => Ok(Some(folder)),
        None => FOR_ALL_RELEASES.read(state_dir),
    }
}

/// Chooses `model`, which was loaded from `folder`, for every server that can run it.
pub fn write(state_dir: &Path, model: &Model, folder: PathBuf) -> Result<()> {
    if model.is_plain_bert() {
        FOR_ALL_RELEASES.write(state_dir, folder)?;
        FOR_LATER_RELEASES.remove(state_dir)
    } else {
        FOR_LATER_RELEASES.write(state_dir, folder)
    }
}

impl Format {
    fn read(&self, state_dir: &Path) -> Result<Option<PathBuf>> {
        let file = state_dir.join(self.file);
        if !file.exists() {
            return Ok(None);
        }

        let choice: Choice = json::read(&file)?;
        ensure!(
            choice.version <= self.version,
            "{} is from a newer My Bridge",
            file.display()
        );
        Ok(Some(choice.folder))
    }

    fn write(&self, state_dir: &Path, folder: PathBuf) -> Result<()> {
        let choice = Choice {
            version: self.version,
            folder,
        };
        let bytes = serde_json::to_vec(&choice)?;
        write_private(&state_dir.join(self.file), &bytes)
            .context("the choice of model cannot be saved")
    }

    fn remove(&self, state_dir: &Path) -> Result<()> {
        let file = state_dir.join(self.file);
        if file.exists() {
            fs::remove_file(file).context("the earlier choice of model cannot be removed")?;
        }
        Ok(())
    }
}
