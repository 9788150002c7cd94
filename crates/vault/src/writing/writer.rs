//! The holder of the write lock, who alone applies plans.

use std::time::Duration;

use notes::{Code, Result};

use super::apply::apply;
use super::batch::store_for;
use super::lock::Lock;
use super::planner::WritePlanner;
use super::recover::recover_interrupted;
use crate::draft::{Draft, Outcome};
use crate::files::Files;
use crate::history::{Author, Journal};
use crate::plan::Step;
use crate::reading::Reader;
use crate::store::{Failure, SideEffect};
use crate::tracking::{ScanScope, Tracker};

/// The most times that a plan is made, if a file changes under it or Obsidian closes.
const ATTEMPTS: usize = 4;
const JUST_NOW: Duration = Duration::from_millis(300);

/// The right to change a vault. It exists only while this process holds the vault's write lock.
pub struct Writer<'a> {
    pub(super) reader: Reader<'a>,
    pub(super) journal: &'a Journal,
    pub(super) tracker: &'a Tracker,
    pub(super) author: Author,
    _lock: Lock,
}

impl<'a> Writer<'a> {
    /// First recovers any operation that the lock's last holder left unfinished.
    pub(crate) fn new(
        lock: Lock,
        reader: Reader<'a>,
        journal: &'a Journal,
        tracker: &'a Tracker,
        author: Author,
    ) -> Result<Writer<'a>> {
        reader.parts.files.forget_spellings();
        recover_interrupted(&reader, journal)?;
        trust_last_write(&reader.parts.files, journal);

        Ok(Writer {
            reader: reader.limited_by(&author.limits)?,
            journal,
            tracker,
            author,
            _lock: lock,
        })
    }

    /// The vault as this writer sees it.
    pub fn reader(&self) -> &Reader<'a> {
        &self.reader
    }

    /// In a tracked vault, records outside changes, so that they do not become part of the next
    /// write.
    pub(crate) fn record_outside(&self) -> Result<()> {
        self.tracker
            .record_outside(&self.reader, self.journal, ScanScope::Vault)
    }

    /// Makes a plan with `plan`, and applies it whole or not at all. `plan` may be called again.
    pub fn write(&self, plan: impl Fn(&mut Draft<'_>) -> Result<()>) -> Result<Outcome> {
        let planner = WritePlanner {
            reader: &self.reader,
            journal: self.journal,
            author: &self.author,
        };

        let mut attempts = 1;
        let mut templated: Vec<Outcome> = Vec::new();
        loop {
            let app = self.reader.app.renew_and_save_typing()?;
            // Saving the open editors is an outside change too, and so is whatever made the last
            // attempt fail.
            if app.is_some() || attempts > 1 {
                self.record_outside()?;
            }
            let planned = planner.make_plan(&plan)?;
            if planned.checked.plan.is_empty() {
                return Ok(planned.checked.outcome.after(templated));
            }

            // The last point at which the call can be cancelled. Applying a plan is never
            // interrupted.
            self.reader.budget().check()?;
            if planner.must_wait(&planned) {
                return self.add_waiting(planned, app.as_ref());
            }

            // If Templater creates notes here, plan again on their new content.
            if templated.is_empty() {
                templated = self.make_periodic_notes(&planned.checked.for_templater)?;
                if !templated.is_empty() {
                    continue;
                }
            }

            let store = store_for(&self.reader, app);
            match apply(
                &self.reader,
                self.journal,
                &*store,
                &self.author,
                planned.checked,
            ) {
                Ok(outcome) => return Ok(outcome.after(templated)),
                Err(failure) if is_retryable(&failure) && attempts < ATTEMPTS => attempts += 1,
                Err(failure) => return Err(failure.cause),
            }
        }
    }
}

/// Marks the files of a write that has only just finished as complete, so that reads need not wait
/// for them to settle.
fn trust_last_write(files: &Files, journal: &Journal) {
    let Some(record) = journal.newest_within(JUST_NOW) else {
        return;
    };

    let is_as_written = |step: &&Step| {
        step.version_after()
            .is_some_and(|after| files.version(step.path()).is_ok_and(|found| found == after))
    };
    files.note_own_changes(
        record
            .batches
            .iter()
            .flatten()
            .filter(is_as_written)
            .map(Step::path),
    );
}

/// A dry run: what [`Writer::write`] would do, with its diff. It takes no lock and writes nothing,
/// except that Obsidian saves its open editors.
pub(crate) fn preview(
    reader: &Reader<'_>,
    journal: &Journal,
    author: &Author,
    plan: impl Fn(&mut Draft<'_>) -> Result<()>,
) -> Result<Outcome> {
    reader.app.renew_and_save_typing()?;
    let planner = WritePlanner {
        reader,
        journal,
        author,
    };
    let planned = planner.make_plan(&plan)?;

    let would_wait = planner.must_wait(&planned);
    let mut outcome = planned.checked.outcome;
    if would_wait {
        outcome
            .remarks
            .push("this would wait for the owner's approval".to_owned());
    }
    Ok(Outcome {
        diff: Some(planned.checked.plan.diff()),
        ..outcome
    })
}

/// Whether a fresh plan could succeed where this one failed.
fn is_retryable(failure: &Failure) -> bool {
    let is_race = matches!(
        failure.cause.code,
        Code::Conflict | Code::Exists | Code::NotFound | Code::AppClosed
    );
    is_race && matches!(failure.effect, SideEffect::None)
}
