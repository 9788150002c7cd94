//! The endpoints for what only the running app knows or can do.

use notes::path::VaultPath;
use notes::{Result, bail};
use protocol::{Active, Command, Dataview, Open, PROTOCOL, RunCommand, Status};
use serde_json::json;
use wasm_bindgen::JsValue;

use super::reply::{DONE, Done};
use crate::bridge::Bridge;
use crate::files;
use crate::input::Input;
use crate::js::{self, failed, finished};
use crate::lookup;
use crate::obsidian::templater::Templater;
use crate::obsidian::{self, App, MarkdownFileInfo, TFile, Workspace, private};
use crate::review;

pub async fn commands(bridge: &Bridge, _: &Input) -> Result<Vec<Command>> {
    let mut described = Vec::new();
    for command in private::commands(&bridge.app)? {
        if is_owners_command(bridge, &command.id()) {
            continue;
        }

        described.push(Command {
            id: command.id(),
            name: command.name().unwrap_or_default(),
            available: is_available(&bridge.app, &command),
        });
    }
    Ok(described)
}

pub async fn command(bridge: &Bridge, input: &Input) -> Result<Done> {
    let app = &bridge.app;
    let RunCommand { id } = input.body()?;

    if is_owners_command(bridge, &id) {
        bail!(Forbidden, "{id} is for the owner alone; ask them to run it");
    }

    let commands = private::commands(app)?;
    let Some(command) = commands.iter().find(|command| command.id() == id) else {
        bail!(
            NotFound,
            "there is no command {id:?}; list the commands to see their ids"
        );
    };

    // Obsidian can report success for a command that did not run, so ask first.
    if !is_available(app, command) {
        bail!(Conflict, "{id} cannot run now; it may need an open note");
    }

    let succeeded = private::execute_command(app, &id)?;
    if !succeeded {
        bail!(Conflict, "{id} failed; see Obsidian's developer console");
    }
    Ok(DONE)
}

/// Whether `id` is one of this plugin's own commands. Obsidian puts the plugin's id before each.
fn is_owners_command(bridge: &Bridge, id: &str) -> bool {
    id.starts_with(&format!("{}:", bridge.plugin_id))
}

fn is_available(app: &App, command: &obsidian::Command) -> bool {
    if let Some(check) = command.check_callback() {
        // Given `true`, the callback only says whether it could run.
        let answer = check.call1(command, &JsValue::TRUE);
        return answer.is_ok_and(|can_run| can_run.is_truthy());
    }

    let needs_editor = command.editor_callback().is_some();
    !needs_editor || app.workspace().active_editor().is_some()
}

pub async fn status(bridge: &Bridge, _: &Input) -> Result<Status> {
    let templater = Templater::find(&bridge.app).ok();

    Ok(Status {
        protocol: PROTOCOL,
        version: env!("CARGO_PKG_VERSION").to_owned(),
        vault: bridge.vault_folder(),
        templater: templater.is_some(),
        templater_trigger: templater.is_some_and(|it| it.has_trigger(&bridge.app)),
        settings_ctime: bridge.settings_file.ctime(),
    })
}

pub async fn save(bridge: &Bridge, _: &Input) -> Result<Done> {
    files::save_all_editors(&bridge.app).await?;
    Ok(DONE)
}

pub async fn waiting(bridge: &Bridge, _: &Input) -> Result<Done> {
    review::announce_waiting(bridge);
    Ok(DONE)
}

pub async fn active(bridge: &Bridge, _: &Input) -> Result<Active> {
    let workspace = bridge.app.workspace();
    let Some(file) = workspace.active_file().map_err(failed)? else {
        return Ok(Active::default());
    };

    if !may_show(bridge, &file) {
        return Ok(Active::default());
    }

    Ok(Active {
        path: Some(file.path()),
        selection: selected_text(bridge, &workspace)?,
    })
}

/// From 1.14 on, Obsidian also opens files that are outside the vault or in a dot folder.
fn may_show(bridge: &Bridge, file: &TFile) -> bool {
    let path = file.path();
    let is_external = js::has(file, "getRealPath");
    !is_external && VaultPath::from_listing(&path).is_ok() && !bridge.hidden().covers(&path)
}

fn selected_text(bridge: &Bridge, workspace: &Workspace) -> Result<Option<String>> {
    // The editor can be of another file than the active one, as in a canvas or a pop-over.
    let is_shown = |info: &MarkdownFileInfo| info.file().is_none_or(|file| may_show(bridge, &file));
    let info = workspace.active_editor().filter(is_shown);
    let Some(editor) = info.and_then(|info| info.editor()) else {
        return Ok(None);
    };

    let selection = String::from(editor.selection().map_err(failed)?);
    if selection.is_empty() {
        return Ok(None);
    }
    Ok(Some(selection))
}

pub async fn open(bridge: &Bridge, input: &Input) -> Result<Done> {
    let Open { path, heading } = input.body()?;
    let entry = lookup::readable(bridge, &path).await?;
    let file = entry.file()?;

    if !private::can_show(&bridge.app, file)? {
        bail!(
            Invalid,
            "Obsidian cannot show {} itself, and the system might run it; ask the user to open it",
            entry.path
        );
    }

    let scroll_to = heading.map(|heading| json!({ "subpath": format!("#{heading}") }));
    let state = js::plain_value(&json!({ "eState": scroll_to }))?;

    // `openLinkText` would create a note that is missing.
    let in_new_tab = false;
    let leaf = bridge.app.workspace().leaf(in_new_tab).map_err(failed)?;
    finished(leaf.open_file(file, &state)).await?;
    Ok(DONE)
}

pub async fn dataview(bridge: &Bridge, input: &Input) -> Result<String> {
    let request: Dataview = input.body()?;
    if !bridge.hidden().is_empty() {
        bail!(
            Forbidden,
            "Dataview cannot leave out hidden notes; use a search or a base"
        );
    }

    // Dataview reads from the disk, also what Obsidian does not list.
    for path in request.csv_files()? {
        if !lookup::exists(&bridge.app, &path).await? {
            bail!(
                NotFound,
                "there is no {path}; give csv() a path from the vault's root"
            );
        }
    }

    private::query_dataview(&bridge.app, &request.query).await
}
