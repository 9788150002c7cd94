//! What the rows' controls share.

use wasm_bindgen::prelude::*;

use crate::obsidian::{AbstractTextComponent, Setting};
use crate::words::Words;

pub fn add_button(row: &Setting, label: Words, clicked: impl Fn() + 'static) {
    let on_click = Closure::<dyn Fn()>::new(clicked).into_js_value();

    row.add_button(&mut |button| {
        button.set_text(label.local());
        button.on_click(&on_click);
    });
}

/// Calls `edited` with the field's text each time that the field sends `event`.
pub fn on_edit(field: &AbstractTextComponent, event: &str, edited: impl Fn(&str) + 'static) {
    let input = field.input();
    let field = field.clone();

    let listener = Closure::<dyn Fn()>::new(move || edited(&field.value()));
    input.add_listener(event, &listener.into_js_value());
}
