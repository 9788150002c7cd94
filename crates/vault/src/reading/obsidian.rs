//! What only the running app can tell or show. None of it changes the vault.

use notes::path::VaultPath;
use notes::{Result, bail};
use protocol::{Active, Command, Dataview, Open, SearchHit};
use serde::de::IgnoredAny;

use super::reader::Reader;
use crate::app::App;
use crate::policy::Readable;

/// The running app, within the owner's limits.
pub struct Obsidian<'a> {
    reader: &'a Reader<'a>,
    app: App,
}

impl<'a> Obsidian<'a> {
    /// Fails with `app_closed` if this vault's plugin is not running, and with `conflict` if
    /// Obsidian is too busy to answer.
    pub fn connect(reader: &'a Reader<'a>) -> Result<Obsidian<'a>> {
        Ok(Obsidian {
            reader,
            app: reader.app.require()?,
        })
    }

    /// The port that the plugin answers on.
    pub fn port(&self) -> u16 {
        self.app.port()
    }

    /// The active note and its selection, unless that note is hidden or outside the vault.
    pub fn active(&self) -> Result<Active> {
        let active: Active = self.app.get("/active", &[])?;
        let is_visible = active
            .path
            .as_ref()
            .is_some_and(|path| self.is_in_vault(path) && self.reader.can_see(path));
        Ok(if is_visible {
            active
        } else {
            Active::default()
        })
    }

    fn is_in_vault(&self, path: &str) -> bool {
        let place =
            VaultPath::from_listing(path).and_then(|path| self.reader.parts.files.locate(&path));
        place.is_ok_and(|place| place.disk.is_file())
    }

    /// Every command, but for those that are named after a hidden note.
    pub fn commands(&self) -> Result<Vec<Command>> {
        let mut commands: Vec<Command> = self.app.get("/commands", &[])?;
        commands.retain(|command| {
            note_in_id(&command.id).is_none_or(|note| !self.reader.policy.is_hidden(note))
        });
        Ok(commands)
    }

    /// Shows a file to the user, at a heading as the note spells it.
    pub fn open(&self, file: &Readable, heading: Option<String>) -> Result<()> {
        self.app.post::<IgnoredAny>(
            "/open",
            &Open {
                path: file.to_string(),
                heading,
            },
        )?;
        Ok(())
    }

    /// The plugin's own search, which is not ranked.
    pub fn search(&self, query: &str, folder: Option<&str>) -> Result<Vec<SearchHit>> {
        // Every hit is fetched, because the total must be true.
        let arguments = [
            ("query", query),
            ("folder", folder.unwrap_or("")),
            ("limit", "1000000"),
        ];

        let mut hits: Vec<SearchHit> = self.app.get("/search", &arguments)?;
        hits.retain(|hit| self.reader.can_see(&hit.path));
        Ok(hits)
    }

    /// The Dataview plugin's answer, as Markdown.
    pub fn dataview(reader: &Reader<'_>, query: &str) -> Result<String> {
        if reader.policy.hides_anything() {
            bail!(
                Forbidden,
                "Dataview would see the notes that the owner has hidden; give `this` or format=json, which the server answers itself"
            );
        }

        let request = Dataview {
            query: query.to_owned(),
        };
        for file in request.csv_files()? {
            if !reader.can_see(&file) {
                bail!(
                    Forbidden,
                    "{file} leads out of the vault; give csv() one of the vault's own files"
                );
            }
        }
        reader.app.require()?.post("/dataview", &request)
    }
}

/// Templater and others make a command for each of some notes, with the path in its id.
fn note_in_id(id: &str) -> Option<&str> {
    let (_plugin, name) = id.split_once(':')?;
    Some(name.trim_start_matches("create-")).filter(|name| name.ends_with(".md"))
}
