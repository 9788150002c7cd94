//! Telling the owner that a change waits, and starting the server's page on which they decide.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Array, Date, Promise};
use notes::text::head;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::bridge::Bridge;
use crate::installed::{find_server, state_folder_outside_flatpak};
use crate::js::{self, Thrown, settled};
use crate::node::{self, Child};
use crate::words::{self, notify};

/// The least time between two notices.
const QUIET_MS: f64 = 60_000.0;
/// A server that exits later than this counts as having started.
const STARTING_MS: u32 = 10_000;
const MAX_COMPLAINT_CHARS: usize = 400;

/// Shows a notice, unless one was shown a moment ago.
pub fn announce_waiting(bridge: &Bridge) {
    let now = Date::now();

    // The clock can also be set back.
    let since_last = (now - bridge.announced_at.get()).abs();
    if since_last < QUIET_MS {
        return;
    }

    bridge.announced_at.set(now);
    let waiting = words::WAITING.local();
    notify(&format!("{waiting} \"{}\"", words::REVIEW.local()));
}

/// Starts `my-bridge review`, which opens the browser. The user is told of any failure.
pub async fn open_page(bridge: &Bridge) {
    let Some(server) = find_server() else {
        notify(words::NOT_INSTALLED.local());
        return;
    };

    if let Err(thrown) = start(bridge, &server).await {
        let what = words::NOT_OPENED.local();
        let why = js::message(&thrown);
        notify(&format!("{what} ({why})\n{}", words::TRY_TERMINAL.local()));
    }
}

async fn start(bridge: &Bridge, server: &str) -> Thrown<()> {
    let mut arguments = vec![
        "review".to_owned(),
        bridge.vault_folder(),
        format!("--config-dir={}", bridge.app.vault().config_dir()),
    ];
    arguments.extend(state_folder_outside_flatpak().map(|folder| format!("--state-dir={folder}")));

    // Standard output has the page's key, so it is not read.
    let options = js::plain_value(&json!({
        "detached": true,
        "shell": false,
        "windowsHide": true,
        "stdio": ["ignore", "ignore", "pipe"],
    }))
    .map_err(|cause| cause.message)?;

    let child = node::spawn(server, arguments, &options)?;
    child.unref();
    check_started(&child).await
}

/// Fails if `child` could not be started, or soon ends in failure.
async fn check_started(child: &Child) -> Thrown<()> {
    let complaint = collect_stderr(child);
    let ended = Promise::new(&mut |resolve, reject| {
        child.on("error", &reject);
        child.on("close", &resolve);
    });

    let ended_or_not = Promise::race(&Array::of2(&ended, &js::timer(STARTING_MS)));
    let exit_code = settled(Ok(ended_or_not)).await?;

    let is_still_running = exit_code.is_undefined();
    if is_still_running || exit_code == 0 {
        return Ok(());
    }

    let complaint = complaint.take();
    let why = match (complaint.trim(), exit_code.as_f64()) {
        ("", Some(code)) => format!("exit code {code}"),
        ("", None) => "ended by a signal".to_owned(),
        (said, _) => said.to_owned(),
    };
    Err(why.into())
}

/// The start of what `child` writes to stderr. The rest is read too, so that the pipe never fills.
fn collect_stderr(child: &Child) -> Rc<RefCell<String>> {
    let collected = Rc::new(RefCell::new(String::new()));
    let Some(stderr) = child.stderr() else {
        return collected;
    };

    let so_far = Rc::clone(&collected);
    let add = move |more: String| {
        let all = so_far.take() + &more;
        so_far.replace(head(&all, MAX_COMPLAINT_CHARS).to_owned());
    };

    stderr.set_encoding("utf8");
    stderr.on("data", &Closure::<dyn Fn(String)>::new(add).into_js_value());
    collected
}
