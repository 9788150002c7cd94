//! Fetches one revision of a model, going on from where an earlier try at it stopped.

mod hub;
mod revision;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use vault::create_private_dir;

use crate::model::{FILES, OPTIONAL_FILES, WEIGHTS_FILE};
use hub::{Hub, Outcome};
pub use revision::DEFAULT_MODEL;
use revision::Revision;

/// Holds the commit that the files beside it are from.
const COMMIT_FILE: &str = "commit";

/// Fetches the files of the model that are not here yet, and gives the folder that holds them.
pub fn model(name: &str, state_dir: &Path) -> Result<PathBuf> {
    ensure!(
        name.split('/').all(is_plain),
        "{name:?} is neither a folder nor a model's name; give one like owner/model"
    );

    let folder = state_dir.join("models").join(name.replace('/', "--"));
    create_private_dir(&folder).with_context(|| format!("{} cannot be made", folder.display()))?;
    let lock = File::create(folder.join("download.lock"))?;
    lock.lock()?;

    let hub = Hub::of_model(name);
    let revision = if name == DEFAULT_MODEL {
        Revision::of_default_model()
    } else if folder.join(WEIGHTS_FILE).exists() {
        return Ok(folder);
    } else {
        hub.latest()?
    };

    keep_only(&revision, &folder)
        .with_context(|| format!("{} cannot be written", folder.display()))?;
    for file in FILES {
        let outcome = fetch(&hub, &revision, file, &folder)?;

        let is_needed = !OPTIONAL_FILES.contains(&file) || revision.checksums.contains_key(file);
        if outcome == Outcome::NotOnHub && is_needed {
            bail!(
                "the hub has no public {file} for {name} at {}; check the model's name and HF_ENDPOINT",
                revision.name()
            );
        }
    }
    Ok(folder)
}

/// Whether a part of a model's name is safe both in an address and as a folder's name.
fn is_plain(part: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
    part.starts_with(char::is_alphanumeric) && part.chars().all(is_allowed)
}

/// Removes all that is not known to be from `revision`, so that two are never mixed.
fn keep_only(revision: &Revision, folder: &Path) -> io::Result<()> {
    let commit_file = folder.join(COMMIT_FILE);
    let held = fs::read_to_string(&commit_file).ok();
    if revision.commit.is_some() && revision.commit == held {
        return Ok(());
    }

    // The weights go first, since they mark the folder as whole.
    for file in FILES.iter().rev() {
        let target = folder.join(file);
        for path in [partial_of(&target), target] {
            if path.exists() {
                fs::remove_file(path)?;
            }
        }
    }
    fs::write(commit_file, revision.name())
}

/// The file appears in `folder` only once it is whole and checked.
fn fetch(hub: &Hub, revision: &Revision, file: &str, folder: &Path) -> Result<Outcome> {
    let target = folder.join(file);
    if target.exists() {
        return Ok(Outcome::Fetched);
    }

    let partial = partial_of(&target);
    if hub.fetch(revision, file, &partial)? == Outcome::NotOnHub {
        return Ok(Outcome::NotOnHub);
    }

    if !revision.admits(file, &partial)? {
        fs::remove_file(partial)?;
        bail!(
            "{file} has the wrong checksum and was thrown away; run this again, or check HF_ENDPOINT"
        );
    }
    fs::rename(partial, target)?;
    Ok(Outcome::Fetched)
}

fn partial_of(target: &Path) -> PathBuf {
    target.with_added_extension("part")
}
