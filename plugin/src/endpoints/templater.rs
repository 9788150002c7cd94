//! The endpoint that makes a note with Templater. A template may wait for the user for any length
//! of time, so it runs without the write lock, and may outlive its request.

use std::pin::pin;
use std::rc::Rc;

use futures_util::future::{Either, select};
use notes::Result;
use notes::edit::property;
use notes::parse::Frontmatter;
use notes::path::VaultPath;
use notes::text::{decode, line_ending, without_bom};
use protocol::{Guard, Switch, Templated};
use serde::Deserialize;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;

use crate::bridge::Bridge;
use crate::files;
use crate::input::Input;
use crate::js::{self, failed, finished};
use crate::lookup::{self, Naming};
use crate::obsidian::templater::Templater;
use crate::obsidian::{App, TFile};
use crate::words::notify;

/// How long a request waits for its template.
const PATIENCE_MS: u32 = 2000;
/// Templater's trigger looks at a new note after 300 ms. Timers fire in order, however late.
const TRIGGER_DELAY_MS: u32 = 350;

/// A note that is there, still empty, and the template that is to fill it.
struct Job {
    bridge: Rc<Bridge>,
    templater: Templater,
    template: TFile,
    text: String,
    note: TFile,
    /// Where the note was made. The template may move it.
    first_path: VaultPath,
    /// The folders that were made for it, the deepest first.
    new_folders: Vec<VaultPath>,
}

pub async fn templater(bridge: &Rc<Bridge>, input: &Input) -> Result<Templated> {
    let job = Job::begin(bridge, input.body()?).await?;
    let note: TFile = job.note.clone();
    let first_path = job.first_path.to_string();

    let running = Box::pin(job.run());
    let patience = pin!(finished(Ok(js::timer(PATIENCE_MS))));

    let waiting = match select(running, patience).await {
        Either::Left((outcome, _)) => {
            outcome?;
            false
        }
        Either::Right((_, running)) => {
            spawn_local(notify_of_failure(running));
            true
        }
    };

    // Do not reveal the new path if the template moved the note to a hidden one.
    let moved = Some(note.path()).filter(|path| !bridge.hidden().covers(path));
    let path = moved.unwrap_or(first_path);
    Ok(Templated {
        ok: true,
        path,
        waiting,
    })
}

/// For work that no request waits for any more.
async fn notify_of_failure(work: impl Future<Output = Result<()>>) {
    if let Err(cause) = work.await {
        notify(&cause.message);
    }
}

impl Job {
    async fn begin(bridge: &Rc<Bridge>, request: protocol::Templater) -> Result<Job> {
        let app = &bridge.app;
        bridge.settings().check_on(Switch::Create)?;
        // A template can run any code, as a command can.
        bridge.settings().check_on(Switch::Command)?;
        let templater = Templater::find(app)?;

        let _one_write_at_a_time = bridge.writing.lock().await;
        let source = lookup::readable(bridge, &request.template).await?;
        let template = source.file()?;
        let text = match request.text {
            Some(text) => text,
            None => decode(&source.path, &files::read(app, template).await?)?,
        };

        let target = lookup::writable(bridge, &request.path, Naming::MdOptional).await?;
        // An earlier template may still be running for that path, and its task must not be ended.
        files::check_absent(&target)?;
        let new_folders = missing_folders(app, &target.path).await?;

        templater.begin_task(&target.path)?;
        let created = files::create(app, &target, &[], &Guard::default()).await;
        if created.is_err() {
            templater.end_task(&target.path).await?;
        }

        Ok(Job {
            bridge: Rc::clone(bridge),
            templater,
            template: template.clone(),
            text: without_bom(&text).to_owned(),
            note: created?,
            first_path: target.path,
            new_folders,
        })
    }

    async fn run(self) -> Result<()> {
        let filled = self.fill().await;
        if filled.is_err() {
            notify_of_failure(self.remove_if_empty()).await;
        }

        notify_of_failure(self.templater.end_task(&self.first_path)).await;
        filled
    }

    async fn fill(&self) -> Result<()> {
        let app = &self.bridge.app;

        // Templater's trigger skips only the note's first path, so wait for it before a template
        // can move the note. Otherwise it would run the output, or add the folder's template.
        if self.templater.has_trigger(app) {
            finished(Ok(js::timer(TRIGGER_DELAY_MS))).await?;
        }
        let output = self
            .templater
            .render(&self.template, &self.text, &self.note)
            .await?;

        let _one_write_at_a_time = self.bridge.writing.lock().await;
        let unite = |meanwhile: &str| Ok(united(&output, meanwhile));
        files::rewrite_text(app, &self.note, &Guard::default(), unite).await?;

        self.templater.announce(app, &self.note, &output)
    }

    /// Takes back the note and its new folders, as far as nobody has put anything there.
    async fn remove_if_empty(&self) -> Result<()> {
        let app = &self.bridge.app;
        let vault = app.vault();
        let _one_write_at_a_time = self.bridge.writing.lock().await;

        let bytes = files::read(app, &self.note).await;
        if !bytes.is_ok_and(|bytes| bytes.is_empty()) {
            return Ok(());
        }
        finished(vault.delete(&self.note, true)).await?;

        for path in &self.new_folders {
            if let Some(folder) = vault.by_path(path).map_err(failed)?
                && !folder.has_type::<TFile>()
                && is_empty_on_disk(app, path).await?
            {
                finished(vault.delete(&folder, true)).await?;
            }
        }
        Ok(())
    }
}

async fn missing_folders(app: &App, note: &VaultPath) -> Result<Vec<VaultPath>> {
    let mut missing = Vec::new();
    for folder in note.folders_above() {
        if !lookup::exists(app, &folder).await? {
            missing.push(folder);
        }
    }
    Ok(missing)
}

/// Obsidian's index would not show a dot file.
async fn is_empty_on_disk(app: &App, folder: &VaultPath) -> Result<bool> {
    #[derive(Deserialize)]
    struct Listed {
        files: Vec<String>,
        folders: Vec<String>,
    }

    let listed: Listed = js::typed(finished(app.vault().adapter().list(folder)).await?)?;
    Ok(listed.files.is_empty() && listed.folders.is_empty())
}

/// The template's output, then whatever was written into the note while the template ran.
fn united(output: &str, meanwhile: &str) -> String {
    let front = Frontmatter::parse(meanwhile);

    match with_properties_of(output, &front) {
        Ok(text) => followed_by(&text, &meanwhile[front.body_start..]),
        // Properties that cannot be united are still kept, as text.
        Err(_) => followed_by(output, meanwhile),
    }
}

fn with_properties_of(output: &str, front: &Frontmatter) -> Result<String> {
    if let Some(cause) = &front.error {
        return Err(cause.clone());
    }

    let mut text = output.to_owned();
    for (key, value) in front.properties() {
        text = property::edit(&text, &key, property::Action::Set, &value)?;
    }
    Ok(text)
}

/// `body::appendix` would bring a whole Markdown parser into the wasm.
fn followed_by(text: &str, more: &str) -> String {
    let needs_break = !text.is_empty() && !more.is_empty() && !text.ends_with('\n');
    let line_break = if needs_break { line_ending(text) } else { "" };
    format!("{text}{line_break}{more}")
}
