//! One call's connection to the plugin, and the fallback to the disk.

use notes::{Code, Result, bail};
use parking_lot::Mutex;
use serde::de::IgnoredAny;

use super::client::{App, busy};
use super::finder::{Finder, Probe};
use crate::config::Config;
use crate::options::Backend;

/// Looks for the plugin when it is first needed, and keeps the outcome for the rest of the call.
pub(crate) struct Connection<'a> {
    backend: Backend,
    finder: &'a Finder,
    config: &'a Config,
    found: Mutex<Option<LastSearch>>,
}

struct LastSearch {
    app: Result<App>,
    probe: Probe,
}

impl<'a> Connection<'a> {
    pub fn new(backend: Backend, finder: &'a Finder, config: &'a Config) -> Connection<'a> {
        Connection {
            backend,
            finder,
            config,
            found: Mutex::default(),
        }
    }

    /// The plugin, for what cannot be done without it.
    pub fn require(&self) -> Result<App> {
        self.connect(Probe::Always)
    }

    /// Asks the plugin. `None` means that the disk or the index is to answer.
    pub fn ask<T>(&self, question: impl FnOnce(&App) -> Result<T>) -> Result<Option<T>> {
        if self.backend == Backend::App {
            return question(&self.require()?).map(Some);
        }

        match self
            .connect(Probe::UnlessJustClosed)
            .and_then(|app| question(&app))
        {
            // A conflict is an Obsidian that is busy, or has not noticed the file yet.
            Err(cause) if matches!(cause.code, Code::AppClosed | Code::Conflict) => Ok(None),
            answer => answer.map(Some),
        }
    }

    /// The query parameter that says whether an endpoint waits for Obsidian's index. Waiting is
    /// worthwhile only if the server may not fall back to its own index.
    pub fn wait_for_index(&self) -> (&'static str, &'static str) {
        match self.backend {
            Backend::App => ("wait", "true"),
            Backend::Auto | Backend::Disk => ("wait", "false"),
        }
    }

    /// Looks for the plugin afresh, for a write. `None` means that the disk is to be used.
    pub fn renew(&self) -> Result<Option<App>> {
        *self.found.lock() = None;

        match self.require() {
            Err(cause) if cause.code == Code::AppClosed && self.backend != Backend::App => Ok(None),
            found => found.map(Some),
        }
    }

    /// As [`Self::renew`], and has Obsidian save its open editors, since plans read the disk.
    pub fn renew_and_save_typing(&self) -> Result<Option<App>> {
        let Some(app) = self.renew()? else {
            return Ok(None);
        };

        match app.post::<IgnoredAny>("/save", &()) {
            Ok(_) => Ok(Some(app)),
            Err(cause) if cause.code == Code::AppClosed && !app.is_running() => self.renew(),
            Err(cause) if cause.code == Code::AppClosed => Err(busy()),
            Err(cause) => Err(cause),
        }
    }

    fn connect(&self, probe: Probe) -> Result<App> {
        if self.backend == Backend::Disk {
            bail!(
                AppClosed,
                "this needs Obsidian, and the server was started with --backend disk; start it without that"
            );
        }

        let mut found = self.found.lock();
        if let Some(earlier) = &*found {
            let is_sure_enough =
                earlier.app.is_ok() || earlier.probe == Probe::Always || earlier.probe == probe;
            if is_sure_enough {
                return earlier.app.clone();
            }
        }

        let app = self.finder.find(self.config, probe);
        *found = Some(LastSearch {
            app: app.clone(),
            probe,
        });
        app
    }
}
