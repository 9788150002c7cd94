//! The limits that `data.json` last had, which hold while that file is gone.
//!
//! A sync tool, a switch of git branch or reinstalling the plugin can take it away, and none of
//! these is the owner lifting a limit.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use notes::{Result, error};
use parking_lot::Mutex;
use protocol::settings::Settings;

use crate::files::{while_in_use, write_private};

pub(super) struct LastLimits {
    /// In the format of `data.json`. All servers share it.
    file: PathBuf,
    seen: Mutex<CachedLimits>,
}

/// What this server last saw, for when the state folder cannot keep it.
#[derive(Default)]
struct CachedLimits {
    limits: Settings,
    is_unsaved: bool,
}

impl LastLimits {
    pub fn new(folder: &Path) -> LastLimits {
        LastLimits {
            file: folder.join("limits.json"),
            seen: Mutex::default(),
        }
    }

    pub fn remember(&self, settings: &Settings) {
        let limits = settings.only_limits();
        let mut seen = self.seen.lock();

        let is_stored = self
            .stored()
            .is_ok_and(|stored| stored.unwrap_or_default() == limits);
        seen.is_unsaved = !is_stored && self.save(&limits).is_err();
        seen.limits = limits;
    }

    pub fn recall(&self) -> Result<Settings> {
        let mut seen = self.seen.lock();
        if !seen.is_unsaved
            && let Some(stored) = self.stored()?
        {
            seen.limits = stored;
        }
        Ok(seen.limits.clone())
    }

    fn stored(&self) -> Result<Option<Settings>> {
        let limits = match while_in_use(|| fs::read_to_string(&self.file)) {
            Ok(json) => Settings::parse(&json).ok(),
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            Err(_) => None,
        };
        limits.map(Some).ok_or_else(|| {
            error!(
                Forbidden,
                "My Bridge's data.json is gone and {} cannot be read, so the owner's limits are \
                 unknown; enable the plugin and set them again",
                self.file.display()
            )
        })
    }

    fn save(&self, limits: &Settings) -> io::Result<()> {
        write_private(&self.file, &serde_json::to_vec(limits)?)
    }
}
