//! Runs of periodic notes, such as `daily:2026-08-01..2026-08-07`.

use jiff::civil::Date;
use notes::{Result, bail};

use super::overlay::Overlay;
use super::periodic::Periodic;
use super::reader::Reader;
use crate::policy::Readable;

/// Ten years of days.
const MAX_DAYS: i32 = 3660;

/// What a span stands for.
pub struct PeriodicNotes {
    /// Its notes that exist, oldest first.
    pub notes: Vec<Readable>,
    /// Where they were looked for, if there is none.
    pub remark: Option<String>,
}

impl Reader<'_> {
    /// The notes of a span. `None` if `name` is no span.
    pub fn find_span(&self, name: &str) -> Result<Option<PeriodicNotes>> {
        let Some((first, last)) = name.trim().split_once("..") else {
            return Ok(None);
        };
        let Some(start) = Periodic::parse(self, first)? else {
            return Ok(None);
        };

        let period = first.split(':').next().unwrap_or_default();
        let note_of = |when: &str| Periodic::parse(self, &format!("{period}:{when}"));
        let end = note_of(last.strip_prefix(&format!("{period}:")).unwrap_or(last))?;
        let end = end.as_ref().unwrap_or(&start);

        let overlay = Overlay::new(self.parts);
        let mut notes = Vec::new();
        for day in days(start.date.date(), end.date.date())? {
            self.budget().check()?;
            if let Some(periodic) = note_of(&day.to_string())? {
                notes.extend(self.policy.readable(&overlay, &periodic.path)?);
            }
        }

        // Each day of a week or a month leads to the same note.
        notes.dedup();

        let remark = notes.is_empty().then(|| {
            if self.policy.is_hidden(&start.path) || self.policy.is_hidden(&end.path) {
                return format!("no note of {name} was found");
            }
            format!(
                "no note of {name} was found; Obsidian's settings put them at {} to {}, so use list_notes if they are elsewhere",
                start.path, end.path
            )
        });
        Ok(Some(PeriodicNotes { notes, remark }))
    }
}

fn days(first: Date, last: Date) -> Result<impl Iterator<Item = Date>> {
    match (last - first).get_days() {
        ..0 => bail!(
            Invalid,
            "the span ends before it starts; give the earlier date first"
        ),
        MAX_DAYS.. => bail!(
            TooLarge,
            "the span is over ten years long; read a part at a time"
        ),
        _ => Ok(
            std::iter::successors(Some(first), |day| day.tomorrow().ok())
                .take_while(move |day| *day <= last),
        ),
    }
}
