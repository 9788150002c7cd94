//! Applies steps through the plugin, each at its own endpoint.

use std::thread::sleep;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use notes::path::{Kind, VaultPath};
use notes::{Code, Error, Result, error};
use protocol::{Delete, Guard, Rename, SetProperty, Switch, Version, Write};
use serde::Serialize;
use serde::de::IgnoredAny;

use super::{Applied, DiskStore, Failure, SideEffect, Store};
use crate::app::App;
use crate::files::Files;
use crate::plan::{Content, Edit, PropertyChange, Step, Via};

/// How long the plugin may take to start a write. After that it refuses.
const DEADLINE: Duration = Duration::from_secs(10);
/// How long a write that has started may take to show on disk.
const SETTLING: Duration = Duration::from_millis(300);

pub(crate) struct AppStore<'a> {
    pub app: App,
    pub files: &'a Files,
}

/// A file's text on either side of an edit. Both are empty for other steps.
#[derive(Default)]
struct EditTexts {
    old: String,
    new: String,
}

impl Store for AppStore<'_> {
    fn apply(&self, step: &Step) -> Applied {
        // No editor can have an empty folder open, and Obsidian sees it come and go by itself.
        let is_folder = matches!(step, Step::MakeFolder { .. } | Step::RemoveFolder { .. });
        if is_folder || makes_name_that_obsidian_refuses(step) {
            return DiskStore::new(self.files).apply(step);
        }

        let texts = self.texts_of(step)?;
        let deadline = Instant::now() + DEADLINE;
        match self.send(step, &texts) {
            // Neither a lost reply nor a crash tells whether the write happened.
            Err(cause) if matches!(cause.code, Code::AppClosed | Code::Internal) => {
                self.find_out(step, &texts, cause, deadline)
            }
            // A plugin such as Folder notes may just have made the same move by itself.
            Err(cause)
                if matches!(cause.code, Code::NotFound | Code::Exists)
                    && step.is_move()
                    && self.shows(step) =>
            {
                Ok(())
            }
            outcome => Ok(outcome?),
        }
    }
}

/// Plans never create such a name, but an undo may have to restore one.
fn makes_name_that_obsidian_refuses(step: &Step) -> bool {
    match step {
        Step::Create { path, .. } | Step::Move { to: path, .. } => path.contains(':'),
        _ => false,
    }
}

impl AppStore<'_> {
    fn send(&self, step: &Step, texts: &EditTexts) -> Result<()> {
        let guard = guard(expected_version(step));
        match step {
            Step::Create { path, content, .. } => {
                self.post(step, &write_request(path, &content.0, guard))
            }
            Step::Edit {
                edit,
                via: Via::Property(PropertyChange { key, action, value }),
            } => {
                let path = edit.path.to_string();
                self.post(
                    step,
                    &SetProperty {
                        path,
                        key: key.clone(),
                        value: value.clone(),
                        action: *action,
                        guard,
                    },
                )
            }
            Step::Edit { edit, via } => match (via, texts.new.strip_prefix(&texts.old)) {
                (Via::Append, Some(added)) => {
                    self.post(step, &write_request(&edit.path, added.as_bytes(), guard))
                }
                // `/append` adds only at the very end, which may be past the note's own text.
                _ => {
                    let request = write_request(&edit.path, texts.new.as_bytes(), guard);
                    self.post_to(Switch::Rewrite, &request)
                }
            },
            Step::Move { from, to, .. } => {
                // The plan has the link edits as steps of their own.
                let update_links = Some(false);
                self.post(
                    step,
                    &Rename {
                        from: from.to_string(),
                        to: to.to_string(),
                        update_links,
                        guard,
                    },
                )
            }
            Step::MakeFolder { path } | Step::RemoveFolder { path } => Err(error!(
                Internal,
                "the plugin has no endpoint for the folder {path}"
            )),
            Step::Trash { path, .. } => self.post(
                step,
                &Delete {
                    path: path.to_string(),
                    guard,
                },
            ),
        }
    }

    fn post(&self, step: &Step, request: &impl Serialize) -> Result<()> {
        self.post_to(step.switch(), request)
    }

    fn post_to(&self, endpoint: Switch, request: &impl Serialize) -> Result<()> {
        self.app
            .post::<IgnoredAny>(&format!("/{endpoint}"), request)?;
        Ok(())
    }

    fn texts_of(&self, step: &Step) -> Result<EditTexts> {
        let Step::Edit { edit, .. } = step else {
            return Ok(EditTexts::default());
        };

        let old = self.files.read(&edit.path)?;
        let new = edit.apply(old.as_deref())?;
        Ok(EditTexts {
            old: String::from_utf8(old.unwrap_or_default()).unwrap_or_default(),
            new,
        })
    }

    /// After a lost reply, polls the disk until the step's result appears or the plugin's deadline
    /// has passed.
    fn find_out(&self, step: &Step, texts: &EditTexts, cause: Error, deadline: Instant) -> Applied {
        let may_still_land = || cause.code == Code::AppClosed && Instant::now() < deadline;
        while may_still_land() && !self.shows(step) && self.app.is_running() {
            sleep(SETTLING);
        }
        sleep(SETTLING);

        if self.shows(step) {
            return Ok(());
        }
        let path = step.path();
        if expected_version(step).is_none_or(|expected| self.is_at(path, &expected)) {
            return Err(cause.into());
        }
        if cause.code == Code::Internal
            && let Some(torn) = self.torn(step, texts)
        {
            return Err(Failure {
                cause,
                effect: SideEffect::Torn(Box::new(torn)),
            });
        }

        let cause = error!(
            Conflict,
            "Obsidian's answer was lost and {path} has changed since; read it before trying again"
        );
        Err(Failure {
            cause,
            effect: SideEffect::Unknown,
        })
    }

    /// What a failed write did, if it left the start of the new content.
    fn torn(&self, step: &Step, texts: &EditTexts) -> Option<Step> {
        let path = step.path().clone();
        let left = self.files.read(&path).ok()??;

        match step {
            Step::Create { content, .. } if content.0.starts_with(&left) => Some(Step::Create {
                path,
                content: Content(left.into()),
                via: Via::Whole,
            }),
            Step::Edit { .. } if texts.new.as_bytes().starts_with(&left) => Some(Step::Edit {
                edit: Edit::cut_short(&path, &texts.old, &left),
                via: Via::Whole,
            }),
            _ => None,
        }
    }

    fn shows(&self, step: &Step) -> bool {
        self.files.forget_spellings();
        match step {
            Step::Move { from, to, .. } => self.files.shows_move(from, to),
            _ => step
                .version_after()
                .is_some_and(|after| self.is_at(step.path(), &after)),
        }
    }

    fn is_at(&self, path: &VaultPath, version: &Version) -> bool {
        self.files
            .version(path)
            .is_ok_and(|found| found == *version)
    }
}

/// The version that the step's file must have. A move expects none.
fn expected_version(step: &Step) -> Option<Version> {
    match step {
        Step::Create { .. } => Some(Version::absent()),
        Step::Edit { edit, .. } => Some(edit.before.clone()),
        Step::Move { .. } | Step::MakeFolder { .. } | Step::RemoveFolder { .. } => None,
        Step::Trash { content, .. } => Some(content.version()),
    }
}

fn guard(if_version: Option<Version>) -> Guard {
    let now = jiff::Timestamp::now().as_millisecond();
    Guard {
        if_version,
        deadline: Some(now as f64 + DEADLINE.as_millis() as f64),
        // The draft has checked any new name already.
        restoring: true,
    }
}

fn write_request(path: &VaultPath, bytes: &[u8], guard: Guard) -> Write {
    let text = str::from_utf8(bytes)
        .ok()
        .filter(|_| path.kind() != Kind::Attachment);
    Write {
        path: path.to_string(),
        content: text.map_or_else(|| BASE64_STANDARD.encode(bytes), str::to_owned),
        base64: text.is_none(),
        guard,
    }
}
