//! The rows for the token, and for trying it.

use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;

use super::controls::{add_button, on_edit};
use crate::bridge::Bridge;
use crate::js::finished;
use crate::listener;
use crate::node::copy_to_clipboard;
use crate::obsidian::{AbstractTextComponent, Setting};
use crate::settings_file::new_token;
use crate::words::{self, notify};

const MIN_TOKEN_LENGTH: usize = 16;
const MASKED_TOKEN: &str = "••••••••";

#[derive(Clone)]
struct TokenField {
    bridge: Rc<Bridge>,
    field: AbstractTextComponent,
}

pub fn draw(bridge: &Rc<Bridge>, row: &Setting) {
    row.description(words::TOKEN_HELP.local());

    let mut added = None;
    row.add_text(&mut |field| added = Some(field));
    let Some(field) = added else {
        return;
    };
    field.input().set_attribute("type", "password");

    let token = TokenField {
        bridge: Rc::clone(bridge),
        field,
    };
    token.show();

    let edited = token.clone();
    on_edit(&token.field, "change", move |text| edited.set(text));

    let bridge = Rc::clone(bridge);
    add_button(row, words::COPY, move || {
        copy(bridge.settings().token.clone())
    });
    add_button(row, words::REGENERATE, move || token.set(&new_token()));
}

pub fn draw_test_command(bridge: &Rc<Bridge>, row: &Setting) {
    let Some(address) = listener::address(bridge) else {
        row.description(words::NO_PORT.local());
        return;
    };
    row.description(&curl_command(&address, MASKED_TOKEN));

    let bridge = Rc::clone(bridge);
    add_button(row, words::COPY, move || {
        copy(curl_command(&address, &bridge.settings().token));
    });
}

impl TokenField {
    /// Shows the token that is in force.
    fn show(&self) {
        self.field.set_value(&self.bridge.settings().token);
    }

    /// Saves the token if it is valid. It is masked, so the user is told either way.
    fn set(&self, written: &str) {
        let token = written.trim().to_owned();
        if !is_valid_token(&token) {
            notify(words::BAD_TOKEN.local());
            self.show();
            return;
        }

        let this = self.clone();
        spawn_local(async move {
            let file = &this.bridge.settings_file;
            match file.change(|settings| settings.token = token).await {
                Ok(()) => notify(words::TOKEN_SAVED.local()),
                Err(cause) => notify(&cause.message),
            }
            this.show();
        });
    }
}

/// A token goes into a header and a shell command, so it stays plain.
fn is_valid_token(token: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_');
    token.len() >= MIN_TOKEN_LENGTH && token.chars().all(is_plain)
}

fn curl_command(address: &str, token: &str) -> String {
    format!("curl -H \"Authorization: Bearer {token}\" http://{address}/notes")
}

/// Puts `text` on the clipboard, and tells the user how that went.
fn copy(text: String) {
    spawn_local(async move {
        match finished(copy_to_clipboard(&text)).await {
            Ok(_) => notify(words::COPIED.local()),
            Err(cause) => notify(&cause.message),
        }
    });
}
