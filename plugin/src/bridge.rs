//! The running plugin's state.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use futures_util::lock::Mutex;
use js_sys::Set;
use protocol::settings::{PathList, Settings};
use wasm_bindgen::JsCast;

use crate::node::Shim;
use crate::obsidian::{App, Plugin};
use crate::settings_file::SettingsFile;
use crate::shown_rows::ShownRows;

const REQUESTS_KEPT: usize = 20;

/// All that one wasm instance knows.
pub struct Bridge {
    pub app: App,
    pub plugin_id: String,
    pub shim: Shim,
    pub settings_file: SettingsFile,
    pub shown_rows: ShownRows,
    /// Held by each write, so that none sees another half done.
    pub writing: Mutex<()>,
    /// The responses that have not been sent yet.
    pub unanswered: Set,
    /// Set once Obsidian has unloaded the plugin.
    pub stopped: Cell<bool>,
    /// When the user was last told that a change waits, in Unix milliseconds.
    pub announced_at: Cell<f64>,
    latest_requests: RefCell<VecDeque<String>>,
}

impl Bridge {
    pub fn new(plugin: Plugin) -> Bridge {
        Bridge {
            app: plugin.app(),
            plugin_id: plugin.manifest().id(),
            shim: plugin.clone().unchecked_into(),
            settings_file: SettingsFile::new(plugin),
            shown_rows: ShownRows::default(),
            writing: Mutex::new(()),
            unanswered: Set::default(),
            stopped: Cell::new(false),
            announced_at: Cell::new(0.0),
            latest_requests: RefCell::default(),
        }
    }

    /// The settings that are in force now.
    pub fn settings(&self) -> Rc<Settings> {
        self.settings_file.current()
    }

    /// Where the vault is, as Obsidian sees the disk.
    pub fn vault_folder(&self) -> String {
        self.app.vault().adapter().base_path()
    }

    /// What no answer may show.
    pub fn hidden(&self) -> PathList {
        PathList::new(&self.settings().hidden, &self.vault_folder())
    }

    /// What no request may change.
    pub fn off_limits(&self) -> PathList {
        let settings = self.settings();
        PathList::new(
            settings.protected.iter().chain(&settings.hidden),
            &self.vault_folder(),
        )
    }

    /// Keeps a line about a request for the settings tab. It is never saved.
    pub fn remember_request(&self, line: String) {
        let mut requests = self.latest_requests.borrow_mut();
        requests.push_front(line);
        requests.truncate(REQUESTS_KEPT);
    }

    /// The lines that were kept, newest first.
    pub fn latest_requests(&self) -> VecDeque<String> {
        self.latest_requests.borrow().clone()
    }
}
