//! The row for a list of paths, which shows what each entry covers.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use notes::Result;
use protocol::settings::{Entry, Key, List, ListEdit, Settings};
use wasm_bindgen_futures::spawn_local;

use super::controls::on_edit;
use crate::bridge::Bridge;
use crate::js::{Pacer, failed};
use crate::obsidian::{AbstractTextComponent, Element, Setting};
use crate::shown_rows::ShownRow;
use crate::words::{self, notify};

/// How many files are handled between checks of the clock, each of which is a call into JavaScript.
const FILES_PER_BREATH: usize = 256;
const VISIBLE_LINES: &str = "4";

/// The lines beside a list that say what its entries cover.
struct Counts {
    bridge: Rc<Bridge>,
    element: Element,
    /// A count of a large vault takes a while, and stops once a later one has begun.
    counts_begun: Cell<u64>,
}

/// What is said of one entry.
enum Verdict {
    Fine(String),
    Warning(String),
}

struct ListRow {
    list: List,
    field: AbstractTextComponent,
    counts: Rc<Counts>,
    /// The edit that has begun and is not finished.
    edit: RefCell<Option<Rc<RefCell<ListEdit>>>>,
    /// The entries that were last put into the field.
    shown: RefCell<Vec<String>>,
}

pub fn draw(bridge: &Rc<Bridge>, row: &Setting, list: List) {
    let about = words::about_list(list).local();
    row.description(&format!("{about} {}", words::LIST_HELP.local()));

    let counts = Rc::new(Counts {
        bridge: Rc::clone(bridge),
        element: row.description_element().add_div(),
        counts_begun: Cell::new(0),
    });

    row.add_text_area(&mut |field| {
        field.input().set_attribute("rows", VISIBLE_LINES);
        let row = Rc::new(ListRow {
            list,
            field: field.clone(),
            counts: Rc::clone(&counts),
            edit: RefCell::default(),
            shown: RefCell::default(),
        });
        row.refresh();
        bridge.shown_rows.add(list.name(), row.clone());

        let typed_in = Rc::clone(&row);
        on_edit(&field, "input", move |_| Rc::clone(&typed_in).save_typing());
        on_edit(&field, "blur", move |_| Rc::clone(&row).finish());
    });
}

impl ListRow {
    fn save_typing(self: Rc<Self>) {
        let begin = || Rc::new(RefCell::new(ListEdit::new(&self.shown.borrow())));
        let edit = Rc::clone(self.edit.borrow_mut().get_or_insert_with(begin));
        let typed = ListEdit::entries_in(&self.field.value());

        spawn_local(async move {
            match self
                .save(&edit, |edit, saved| edit.typed(&typed, saved))
                .await
            {
                Ok(()) => recount(&self.counts, typed),
                Err(cause) => self.counts.show_failure(&cause.message),
            }
        });
    }

    /// `edit` is updated only if the save succeeds.
    async fn save(
        &self,
        edit: &RefCell<ListEdit>,
        merge: impl FnOnce(&mut ListEdit, &[String]) -> Vec<String>,
    ) -> Result<()> {
        let mut next = ListEdit::default();
        let change = |settings: &mut Settings| {
            next = edit.borrow().clone();
            let entries = merge(&mut next, settings.entries(self.list));
            settings.set_entries(self.list, entries);
        };

        self.counts.bridge.settings_file.change(change).await?;
        edit.replace(next);
        Ok(())
    }
}

impl ShownRow for ListRow {
    fn refresh(&self) {
        if self.edit.borrow().is_some() {
            return;
        }

        let entries = self.counts.bridge.settings().entries(self.list).to_vec();
        self.field.set_value(&entries.join("\n"));
        self.shown.replace(entries.clone());
        recount(&self.counts, entries);
    }

    fn finish(self: Rc<Self>) {
        let Some(edit) = self.edit.take() else {
            return;
        };
        let typed = ListEdit::entries_in(&self.field.value());
        self.shown.replace(typed.clone());

        spawn_local(async move {
            if let Err(cause) = self
                .save(&edit, |edit, saved| edit.finished(&typed, saved))
                .await
            {
                notify(&cause.message);
            }
            self.refresh();
        });
    }
}

fn recount(counts: &Rc<Counts>, entries: Vec<String>) {
    let counts = Rc::clone(counts);
    spawn_local(async move {
        if let Err(cause) = counts.show(&entries).await {
            notify(&cause.message);
        }
    });
}

impl Counts {
    async fn show(&self, entries: &[String]) -> Result<()> {
        let this_count = self.counts_begun.get() + 1;
        self.counts_begun.set(this_count);
        let is_outdated = || self.counts_begun.get() != this_count;
        let mut pacer = Pacer::new();

        let mut keys = Vec::new();
        let files = self.bridge.app.vault().files().map_err(failed)?;
        for some_files in files.chunks(FILES_PER_BREATH) {
            keys.extend(some_files.iter().map(|file| Key::of(&file.path())));
            pacer.breathe().await?;
            if is_outdated() {
                return Ok(());
            }
        }

        let mut verdicts = Vec::new();
        for written in entries {
            let entry = Entry::read(written, &self.bridge.vault_folder());
            verdicts.push(judge(&entry, &keys));
            pacer.breathe().await?;
            if is_outdated() {
                return Ok(());
            }
        }

        self.element.empty();
        for (written, verdict) in entries.iter().zip(verdicts) {
            self.add_line(written, verdict);
        }
        Ok(())
    }

    fn show_failure(&self, message: &str) {
        self.counts_begun.set(self.counts_begun.get() + 1);
        self.element.empty();
        self.add_warning(message);
    }

    fn add_warning(&self, text: &str) {
        let line = self.element.add_div();
        line.set_attribute("class", "mod-warning");
        line.set_text(&format!("⚠ {text}"));
    }

    fn add_line(&self, written: &str, verdict: Verdict) {
        match verdict {
            Verdict::Fine(text) => self
                .element
                .add_div()
                .set_text(&format!("{written}: {text}")),
            Verdict::Warning(text) => self.add_warning(&format!("{written}: {text}")),
        }
    }
}

fn judge(entry: &Entry, files: &[Key]) -> Verdict {
    let covered = files.iter().filter(|file| entry.covers(file)).count();
    let count = match covered {
        0 => return Verdict::Warning(words::NO_FILE.local().to_owned()),
        1 => format!("1 {}", words::ONE_FILE.local()),
        _ => format!("{covered} {}", words::FILES.local()),
    };
    if covered == files.len() {
        return Verdict::Warning(format!("{count}; {}", words::EVERY_FILE.local()));
    }

    let idle = entry.idle_parts(files);
    if idle.is_empty() {
        return Verdict::Fine(count);
    }
    let none_for = words::NO_FILE_FOR.local();
    Verdict::Warning(format!("{count}; {none_for} {}", idle.join(", ")))
}
