//! The file locks that coordinate the servers of one cache. The system frees them when a server exits.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;

use protocol::Version;
use serde_json::json;

use super::PdfCache;
use crate::files::create_private_dir;

impl PdfCache {
    /// Whether any server has cached a PDF of this vault.
    pub fn exists(&self) -> bool {
        self.folder.is_dir()
    }

    /// Takes the lock for reading a PDF, until the file is closed. `None` while another server holds it.
    pub fn try_turn(&self) -> io::Result<Option<File>> {
        let file = open_private(&self.folder.join("turn"))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            // On a disk without locks, each server works for itself.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Some(file)),
        }
    }

    /// Tells other servers, until the file is closed, to keep the text of every PDF that `hide`
    /// leaves visible.
    pub fn announce(&self, hide: &[String]) -> io::Result<File> {
        let globs = json!(hide).to_string();
        let name = Version::of(&globs).to_string();
        let path = self.folder.join("servers").join(name);

        let mut file = open_private(&path)?;
        if fs::read(&path).ok().as_deref() != Some(globs.as_bytes()) {
            file.set_len(0)?;
            file.write_all(globs.as_bytes())?;
        }
        file.lock_shared()?;
        Ok(file)
    }

    /// The `--hide` globs of each running server.
    pub fn announced(&self) -> Vec<Vec<String>> {
        let if_running = |name: String| {
            let path = self.folder.join("servers").join(name);
            let Err(TryLockError::WouldBlock) = open_private(&path).ok()?.try_lock() else {
                return None;
            };
            serde_json::from_slice(&fs::read(path).ok()?).ok()
        };

        let names = self.names_in("servers").into_iter();
        names.filter_map(if_running).collect()
    }
}

fn open_private(path: &Path) -> io::Result<File> {
    create_private_dir(path.parent().unwrap_or(path))?;

    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).write(true).create(true).open(path)
}
