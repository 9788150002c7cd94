//! Finding what a request's path names, within the owner's limits.

use js_sys::Date;
use notes::path::{self, Kind, VaultPath};
use notes::{Result, bail, error};
use wasm_bindgen::JsCast;

use crate::bridge::Bridge;
use crate::js::{self, failed, finished};
use crate::obsidian::{App, TAbstractFile, TFile, TFolder, Vault};

/// How long Obsidian gets to notice a change that another program made.
const INDEX_WAIT_MS: f64 = 2000.0;
const INDEX_POLL_MS: u32 = 15;

/// A path, and what is there.
pub struct PathEntry {
    /// Spelled as the vault spells those parts of it that exist.
    pub path: VaultPath,
    found: Option<TAbstractFile>,
}

impl PathEntry {
    pub fn exists(&self) -> bool {
        self.found.is_some()
    }

    pub fn is_file(&self) -> bool {
        self.found.as_ref().is_some_and(JsCast::has_type::<TFile>)
    }

    /// The file or folder that must be here.
    pub fn file_or_folder(&self) -> Result<&TAbstractFile> {
        self.found.as_ref().ok_or_else(|| {
            error!(
                NotFound,
                "there is no {}; GET /notes lists the paths", self.path
            )
        })
    }

    /// The file that must be here.
    pub fn file(&self) -> Result<&TFile> {
        self.file_or_folder()?
            .dyn_ref()
            .ok_or_else(|| error!(Invalid, "{} is a folder; name a file", self.path))
    }

    /// The Markdown note that must be here.
    pub fn note(&self) -> Result<&TFile> {
        if self.path.kind() != Kind::Note {
            bail!(
                Invalid,
                "{} is not a Markdown note; name a .md file",
                self.path
            );
        }
        self.file()
    }
}

/// How a request's path is to be read.
#[derive(Clone, Copy)]
pub enum Naming {
    /// Nothing is added to it.
    Exact,
    /// It may leave out `.md`.
    MdOptional,
}

/// The entry that a reading request names. A hidden file looks missing.
pub async fn readable(bridge: &Bridge, written: &str) -> Result<PathEntry> {
    let path = VaultPath::parse(written)?;
    let completed = path.with_default_extension();

    let hidden = bridge.hidden();
    if hidden.covers(&completed) || hidden.covers(&path) {
        return Ok(PathEntry {
            path: completed,
            found: None,
        });
    }

    locate_note(&bridge.app, &path).await
}

/// The entry that a writing request names, unless it is off limits.
pub async fn writable(bridge: &Bridge, written: &str, naming: Naming) -> Result<PathEntry> {
    let path = VaultPath::parse(written)?;
    check_writable(bridge, &path)?;

    let entry = match naming {
        Naming::Exact => locate(&bridge.app, &path).await?,
        Naming::MdOptional => locate_note(&bridge.app, &path).await?,
    };

    // The path may have gained `.md`, and the owner may have listed it that way.
    check_writable(bridge, &entry.path)?;
    Ok(entry)
}

/// Whether a file or folder is at `path`, in any letter case.
pub async fn exists(app: &App, path: &VaultPath) -> Result<bool> {
    Ok(locate(app, path).await?.exists())
}

fn check_writable(bridge: &Bridge, path: &VaultPath) -> Result<()> {
    if bridge.off_limits().covers(path) {
        bail!(
            Forbidden,
            "{path} is off limits in My Bridge's settings; only the owner can change that"
        );
    }
    Ok(())
}

/// As [`locate`], with `.md` optional.
async fn locate_note(app: &App, path: &VaultPath) -> Result<PathEntry> {
    let as_written = locate(app, path).await?;
    let completed = path.with_default_extension();
    if as_written.is_file() || completed == *path {
        return Ok(as_written);
    }

    locate(app, &completed).await
}

/// Finds a path in any letter case, once Obsidian's index and the disk agree about it.
async fn locate(app: &App, path: &VaultPath) -> Result<PathEntry> {
    let vault = app.vault();
    let give_up_at = Date::now() + INDEX_WAIT_MS;

    loop {
        let entry = find_in_index(&vault, path)?;
        let on_disk = finished(vault.adapter().exists(&entry.path)).await?;
        if on_disk.is_truthy() == entry.exists() {
            return Ok(entry);
        }

        if Date::now() > give_up_at {
            bail!(
                Conflict,
                "{path} changed on disk and Obsidian has not noticed yet; try again shortly"
            );
        }
        finished(Ok(js::timer(INDEX_POLL_MS))).await?;
    }
}

/// Walks down from the root, and takes the vault's spelling of each name that exists.
fn find_in_index(vault: &Vault, wanted: &VaultPath) -> Result<PathEntry> {
    let mut spelled = String::new();
    let mut found = Some(TAbstractFile::from(vault.root().map_err(failed)?));

    for name in wanted.split('/') {
        spelled = path::join(&spelled, name);
        found = find_child(vault, found.as_ref(), &spelled)?;
        if let Some(child) = &found {
            spelled = child.path();
        }
    }

    Ok(PathEntry {
        path: VaultPath::from_listing(&spelled)?,
        found,
    })
}

/// What is at exactly `child_path`, else the one child of `parent` that differs only in case.
fn find_child(
    vault: &Vault,
    parent: Option<&TAbstractFile>,
    child_path: &str,
) -> Result<Option<TAbstractFile>> {
    if let Some(exact) = vault.by_path(child_path).map_err(failed)? {
        return Ok(Some(exact));
    }
    let Some(folder) = parent.and_then(JsCast::dyn_ref::<TFolder>) else {
        return Ok(None);
    };

    let key = path::key(child_path);
    let mut matches = folder.children();
    matches.retain(|child| path::key(&child.path()) == key);

    if matches.len() > 1 {
        bail!(
            Ambiguous,
            "several names differ from {child_path} only in case; spell it exactly"
        );
    }
    Ok(matches.pop())
}
