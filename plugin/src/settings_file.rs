//! Loading and saving `data.json`.

use std::cell::RefCell;
use std::rc::Rc;

use futures_util::lock::Mutex;
use notes::{Error, Result, bail};
use protocol::settings::Settings;
use wasm_bindgen::JsValue;

use crate::js::{self, finished};
use crate::node;
use crate::obsidian::{self, Plugin, private};
use crate::words::{self, notify};

const TOKEN_BYTES: usize = 24;
/// Where the app keeps a copy of the limits on this device, for when the file is gone.
const LAST_LIMITS: &str = "my-bridge-limits";

/// A random token, in hexadecimal.
pub fn new_token() -> String {
    hex::encode(rand::random::<[u8; TOKEN_BYTES]>())
}

/// The settings in force, and the file that they come from.
pub struct SettingsFile {
    plugin: Plugin,
    current: RefCell<Rc<Settings>>,
    failure: RefCell<Option<Error>>,
    /// Held from reading the file until it is saved again.
    turn: Mutex<()>,
}

impl SettingsFile {
    /// Until the file is loaded there is no token, so every request is refused.
    pub fn new(plugin: Plugin) -> SettingsFile {
        SettingsFile {
            plugin,
            current: RefCell::default(),
            failure: RefCell::default(),
            turn: Mutex::new(()),
        }
    }

    pub fn current(&self) -> Rc<Settings> {
        self.current.borrow().clone()
    }

    /// Why the file could not be loaded.
    pub fn failure(&self) -> Option<Error> {
        self.failure.borrow().clone()
    }

    /// A file that cannot be parsed leaves the settings as they were, and the user is told.
    pub async fn load(&self) {
        let is_starting = self.current().token.is_empty();
        let fill_in = |settings: &mut Settings| {
            // Only at start, or two synced devices in different languages would keep overwriting
            // each other's setting.
            if is_starting || settings.locale.is_none() {
                settings.locale = Some(obsidian::language());
            }
        };

        let failure = self.change(fill_in).await.err();
        if let Some(cause) = &failure {
            notify(&cause.message);
        }
        self.failure.replace(failure);
    }

    /// Changes what the file holds now, which sync may have changed since it was loaded. After an
    /// error the change is not in force, since the servers obey only the file.
    pub async fn change(&self, change: impl FnOnce(&mut Settings)) -> Result<()> {
        let _turn = self.turn.lock().await;
        let stored = self.read().await?;

        let mut settings = stored.clone().unwrap_or_else(|| self.last_known());
        self.put_in_force(settings.clone());
        if settings.token.is_empty() {
            settings.token = new_token();
        }
        change(&mut settings);

        if Some(&settings) != stored.as_ref() {
            self.save(&settings).await?;
            self.put_in_force(settings);
        }
        Ok(())
    }

    /// When the system last saw the file change, in Unix milliseconds. Obsidian's own `ctime` is
    /// when it was made, which a copy can keep and a sandbox does not show.
    pub fn ctime(&self) -> Option<f64> {
        let vault_folder = self.plugin.app().vault().adapter().base_path();
        let stats = node::stat(&format!("{vault_folder}/{}", self.path().ok()?)).ok()?;
        js::field(&stats, "ctimeMs").as_f64()
    }

    fn path(&self) -> Result<String> {
        let Some(folder) = self.plugin.manifest().dir() else {
            bail!(Internal, "the plugin has no folder; reinstall it");
        };
        Ok(format!("{folder}/data.json"))
    }

    /// Obsidian's `loadData` would not tell a missing file from a broken one.
    async fn read(&self) -> Result<Option<Settings>> {
        let path = self.path()?;
        let adapter = self.plugin.app().vault().adapter();

        let exists = finished(adapter.exists(&path)).await?.is_truthy();
        if !exists {
            return Ok(None);
        }

        let json: String = js::typed(finished(adapter.read(&path)).await?)?;
        Settings::parse(&json).map(Some)
    }

    /// The file is read back, since `saveData` need not report a failure.
    async fn save(&self, settings: &Settings) -> Result<()> {
        let saved = finished(self.plugin.save_data(&js::plain_value(settings)?)).await;
        if self.read().await.ok().flatten().as_ref() == Some(settings) {
            return Ok(());
        }

        let why = saved.err().map(|cause| format!(" ({})", cause.message));
        bail!(
            Internal,
            "{}{}",
            words::NOT_SAVED.local(),
            why.unwrap_or_default()
        )
    }

    /// The limits that this device last knew. Reinstalling the plugin or a sync tool can remove the
    /// file, which must not remove any limit.
    fn last_known(&self) -> Settings {
        let current = self.current();
        if !current.token.is_empty() {
            return Settings::clone(&current);
        }

        let kept = private::local_storage(&self.plugin.app(), LAST_LIMITS).ok();
        let json = kept.and_then(|kept| kept.as_string());
        json.and_then(|json| Settings::parse(&json).ok())
            .unwrap_or_default()
    }

    fn put_in_force(&self, settings: Settings) {
        let limits = settings.only_limits();
        let json = serde_json::to_string(&limits).ok();
        let kept = json.filter(|_| limits != Settings::default());

        // The servers keep their own copy, so an app that refuses this is no reason to stop.
        _ = private::set_local_storage(
            &self.plugin.app(),
            LAST_LIMITS,
            &kept.map_or(JsValue::NULL, JsValue::from),
        );
        self.current.replace(Rc::new(settings));
    }
}
