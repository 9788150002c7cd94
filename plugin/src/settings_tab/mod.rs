//! The settings tab. No row is ever drawn anew by another, since that would swallow a click.

mod controls;
mod layout;
mod lists;
mod switches;
mod token;

use std::rc::Rc;

use js_sys::Array;
use protocol::Switch;
use protocol::settings::List;

use crate::bridge::Bridge;
use crate::listener;
use crate::obsidian::{Element, Setting};
use crate::words;
use controls::add_button;
use layout::{Group, Row};

/// The tab, as Obsidian 1.13 and later take it.
pub fn definitions(bridge: Rc<Bridge>) -> Array {
    layout::definitions(&bridge, groups())
}

/// Draws the tab into `container`, in place of what is there.
pub fn display(bridge: Rc<Bridge>, container: &Element) {
    layout::draw(&bridge, groups(), container);
}

fn groups() -> Vec<Group> {
    let switch_row = |switch| {
        Row::new(words::for_switch(switch), move |bridge, row| {
            switches::draw(bridge, row, switch)
        })
    };
    let list_row = |list| {
        Row::new(words::for_list(list), move |bridge, row| {
            lists::draw(bridge, row, list)
        })
    };

    vec![
        Group {
            heading: None,
            rows: vec![
                Row::new(words::STATUS, draw_status),
                Row::new(words::TOKEN, token::draw),
                Row::new(words::TEST, token::draw_test_command),
            ],
        },
        Group {
            heading: Some(words::SWITCHES),
            rows: Switch::ALL.map(switch_row).into(),
        },
        Group {
            heading: Some(words::FOLDERS),
            rows: List::ALL.map(list_row).into(),
        },
        Group {
            heading: None,
            rows: vec![Row::new(words::REQUESTS, draw_latest_requests)],
        },
    ]
}

fn draw_status(bridge: &Rc<Bridge>, row: &Setting) {
    let status = if let Some(cause) = bridge.settings_file.failure() {
        cause.message
    } else if let Some(address) = listener::address(bridge) {
        format!("{} {address}", words::LISTENING.local())
    } else {
        words::NO_PORT.local().to_owned()
    };

    row.description(&status);
}

fn draw_latest_requests(bridge: &Rc<Bridge>, row: &Setting) {
    row.description(words::REQUESTS_HELP.local());
    let lines = row.description_element().add_div();

    let bridge = Rc::clone(bridge);
    let refresh = move || {
        lines.empty();
        for request in bridge.latest_requests() {
            lines.add_div().set_text(&request);
        }
    };

    refresh();
    add_button(row, words::REFRESH, refresh);
}
