//! The row for a switch.

use std::rc::Rc;

use protocol::Switch;
use protocol::settings::Settings;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

use crate::bridge::Bridge;
use crate::obsidian::{Setting, ToggleComponent};
use crate::shown_rows::ShownRow;
use crate::words::{self, notify};

struct SwitchRow {
    bridge: Rc<Bridge>,
    switch: Switch,
    toggle: ToggleComponent,
}

pub fn draw(bridge: &Rc<Bridge>, row: &Setting, switch: Switch) {
    let about = words::about_switch(switch).local();
    row.description(&format!("{about} POST /{switch}"));

    row.add_toggle(&mut |toggle| {
        let shown = Rc::new(SwitchRow {
            bridge: Rc::clone(bridge),
            switch,
            toggle,
        });
        shown.refresh();
        bridge.shown_rows.add(switch.name(), shown.clone());

        let flipped = Rc::clone(&shown);
        let on_flip = move |is_on: bool| spawn_local(Rc::clone(&flipped).flip(is_on));
        shown
            .toggle
            .on_change(&Closure::<dyn Fn(bool)>::new(on_flip).into_js_value());
    });
}

impl SwitchRow {
    async fn flip(self: Rc<Self>, is_on: bool) {
        let switch = self.switch;
        // Obsidian also reports a value that `refresh` has set.
        let flip = |settings: &mut Settings| match (settings.is_on(switch), is_on) {
            (false, true) => settings.switch_on(switch),
            (true, false) => settings.switch_off(switch),
            _ => {}
        };

        if let Err(cause) = self.bridge.settings_file.change(flip).await {
            notify(&cause.message);
            self.refresh();
        }
    }
}

impl ShownRow for SwitchRow {
    fn refresh(&self) {
        self.toggle
            .set_value(self.bridge.settings().is_on(self.switch));
    }
}
