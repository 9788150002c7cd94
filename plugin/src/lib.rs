//! My Bridge inside Obsidian: it authenticates, validates and calls the app. `shim.js` calls the
//! functions here.
//!
//! A request arrives at [`handle`]. `http` checks its token, and `endpoints` runs it. There,
//! `lookup` finds what a path names and applies the owner's limits, and `files` reads or writes it.
//! The calls into JavaScript are declared in `js`, `node` and `obsidian`.

#![deny(missing_docs)]

mod bridge;
mod endpoints;
mod files;
mod guard;
mod http;
mod input;
mod installed;
mod js;
mod listener;
mod lookup;
mod node;
mod obsidian;
mod renames;
mod review;
mod settings_file;
mod settings_tab;
mod shown_rows;
mod words;

use std::cell::OnceCell;
use std::panic::{self, PanicHookInfo};
use std::rc::Rc;

use js_sys::Array;
use notes::error;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::console;

use crate::bridge::Bridge;
use crate::node::{Request, Response};
use crate::obsidian::{Element, Plugin};

thread_local! {
    static BRIDGE: OnceCell<Rc<Bridge>> = const { OnceCell::new() };
}

/// `None` until [`start`] has been called.
fn running_bridge() -> Option<Rc<Bridge>> {
    BRIDGE.with(|cell| cell.get().cloned())
}

/// Loads the settings, and listens as soon as Obsidian is ready.
#[wasm_bindgen]
pub async fn start(plugin: Plugin) {
    let bridge = Rc::new(Bridge::new(plugin));
    let bridge = BRIDGE.with(|cell| Rc::clone(cell.get_or_init(|| bridge)));
    panic::set_hook(Box::new(replace_crashed_instance));
    bridge.settings_file.load().await;

    // Until the layout is ready, Obsidian is still listing the vault's files.
    let workspace = bridge.app.workspace();
    let listen = || spawn_local(async move { listener::listen(&bridge).await });
    workspace.on_layout_ready(&Closure::once_into_js(listen));
}

/// Frees the port for good.
#[wasm_bindgen]
pub fn stop() {
    if let Some(bridge) = running_bridge() {
        bridge.stopped.set(true);
        listener::close(&bridge);
    }
}

/// Starts to answer one HTTP request.
#[wasm_bindgen]
pub fn handle(request: Request, response: Response) {
    if let Some(bridge) = running_bridge() {
        spawn_local(async move { http::serve(&bridge, &request, &response).await });
    }
}

/// Reads `data.json` again after another program changed it, and follows a change of port.
#[wasm_bindgen]
pub async fn reload_settings() {
    let Some(bridge) = running_bridge() else {
        return;
    };

    let old_port = bridge.settings().port;
    bridge.settings_file.load().await;
    bridge.shown_rows.refresh();

    if bridge.settings().port != old_port {
        listener::close(&bridge);
        listener::listen(&bridge).await;
    }
}

/// Updates the owner's lists after a file or folder has moved.
#[wasm_bindgen]
pub async fn follow_rename(from: String, to: String, is_folder: bool) {
    if let Some(bridge) = running_bridge() {
        renames::follow(&bridge, &from, &to, is_folder).await;
    }
}

/// What the command palette calls [`open_review`].
#[wasm_bindgen]
pub fn review_command_name() -> String {
    words::REVIEW.local().to_owned()
}

/// Opens the owner's page for this vault.
#[wasm_bindgen]
pub async fn open_review() {
    if let Some(bridge) = running_bridge() {
        review::open_page(&bridge).await;
    }
}

/// The settings tab, as Obsidian 1.13 and later take it.
#[wasm_bindgen]
pub fn setting_definitions() -> Array {
    running_bridge()
        .map(settings_tab::definitions)
        .unwrap_or_default()
}

/// Draws the settings tab into `container`, for an earlier Obsidian.
#[wasm_bindgen]
pub fn display(container: Element) {
    if let Some(bridge) = running_bridge() {
        settings_tab::display(bridge, &container);
    }
}

/// Saves what was being typed when the settings tab closed.
#[wasm_bindgen]
pub fn hide() {
    if let Some(bridge) = running_bridge() {
        bridge.shown_rows.close();
    }
}

/// Lets the tests see a real panic. No request can reach it.
#[wasm_bindgen]
#[expect(clippy::panic)]
pub fn crash() {
    panic!("asked to crash");
}

/// Replaces the wasm instance after a panic, which would otherwise leave its requests hanging.
fn replace_crashed_instance(panic: &PanicHookInfo<'_>) {
    console::error_1(&format!("My Bridge: {panic}").into());
    let Some(bridge) = running_bridge() else {
        return;
    };

    let cause = error!(
        Internal,
        "the plugin crashed and has restarted; check the note, then try again"
    );
    http::refuse_unanswered(&bridge, &cause);
    bridge.shim.start();
}
