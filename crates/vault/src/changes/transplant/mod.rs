//! Merging two notes, and moving a section, a block or a task, so that every link follows.

mod destination;
#[cfg(test)]
mod generated;
#[cfg(test)]
mod tests;

use notes::links::{Move, Resolver};
use notes::text::{Text, line_ending, with_line_ending};
use notes::transplant::{Files, NoteText, Part, Redirect, Transplant};
use notes::{Code, Error, Result, bail};
use protocol::Switch;
use query::follow::{Heading, Parts, Renamed};

use super::find::{find_note, require_note};
use super::follow::{self, OffLimits, follow_headings, remark_on_settings, renamed_path};
use super::force::Force;
use super::many::Rewritten;
use super::redirect::redirect_links;
use super::rename::{Links, Rename};
use super::source::Source;
use crate::config::named::Name;
use crate::draft::Draft;
use crate::plan::Via;
use crate::policy::Writable;
pub(super) use destination::Destination;

/// Appends the note `from` to the existing note `to`, unites their properties, and trashes it.
///
/// If `from` does not exist, the links that name it are pointed at `to`.
pub fn merge(draft: &mut Draft<'_>, request: &Rename<'_>) -> Result<()> {
    let source = match Source::find(draft, request.from) {
        Err(cause) if cause.code == Code::NotFound => return redirect_links(draft, request, cause),
        found => found?,
    };
    draft.reader.policy.check_switch(Switch::Delete)?;
    let Source::File(source) = source else {
        bail!(
            Invalid,
            "{} is a folder; give the path of one note",
            request.from
        );
    };
    require_note(source.path())?;

    let destination = Destination {
        note: find_note(draft, request.to).map_err(advise_rename)?,
        heading: None,
    };
    remark_on_settings(draft, Name::Path(source.path()), source.path());

    let job = Job {
        source: &source,
        part: Part::Whole,
        destination,
        links: request.links,
        off_limits: request.force.into(),
    };
    job.plan(draft)
}

fn advise_rename(mut cause: Error) -> Error {
    if cause.code == Code::NotFound {
        cause.message += ". To give the note that name, leave out `merge`";
    }
    cause
}

/// Moves `part` of a note to the end of `destination`. A heading that is missing is made.
pub(super) fn transplant(
    draft: &mut Draft<'_>,
    note: &Writable,
    part: Part<'_>,
    destination: Destination,
    force: Force,
) -> Result<()> {
    let job = Job {
        source: note,
        part,
        destination,
        links: Links::Update,
        off_limits: force.into(),
    };
    job.plan(draft)
}

/// A merge or a move, with its notes found.
struct Job<'a> {
    source: &'a Writable,
    part: Part<'a>,
    destination: Destination,
    links: Links,
    off_limits: OffLimits<'a>,
}

impl Job<'_> {
    fn plan(&self, draft: &mut Draft<'_>) -> Result<()> {
        let target = &self.destination.note;
        let old_source = draft.text(self.source)?;
        let old_target = draft.text(target)?;
        let moved = Transplant::new(
            note_text(self.source, &old_source),
            self.part,
            note_text(target, &old_target),
            self.destination.heading.as_deref(),
        )?;

        let policy = &draft.reader.policy;
        let files = Files {
            before: &draft.overlay().resolver(),
            after: &self.files_after(draft),
            is_secret: &|path| policy.is_hidden(path),
        };
        let redirect = Redirect::new(&moved, files);
        let finished = redirect.finish()?;
        self.off_limits.check_withheld(finished.withheld)?;

        // The owner's code moves along, and takes the target's line endings.
        let as_in_target = with_line_ending(&old_source, line_ending(&finished.target));
        draft.trust_scripts(self.source.path(), &old_target.raw_of(&as_in_target));

        // Write the target first, so that a crash in between cannot lose the text.
        draft.replace(target, &old_target, &finished.target, Via::Whole)?;
        let mut written = vec![rewritten(
            target,
            moved.target_before_relinking(),
            finished.target,
        )];
        if let Some(rest) = finished.source {
            draft.replace(self.source, &old_source, &rest, Via::Whole)?;
            written.push(rewritten(
                self.source,
                moved.source_before_relinking(),
                rest,
            ));
        }
        if self.part == Part::Whole {
            draft.trash(self.source)?;
        }

        draft.outcome.links_rewritten += finished.rewritten;
        draft.outcome.remarks.extend(finished.remarks);
        if self.links == Links::Leave {
            draft.allow_captured_links();
            return Ok(());
        }

        self.follow(draft, &redirect, files)?;
        // Rewriting a link inside a heading changes that heading, so links to the heading must be
        // updated too.
        follow_headings(draft, &written, self.off_limits)
    }

    /// Follows the part in all other files, and in the queries of the two notes.
    fn follow(
        &self,
        draft: &mut Draft<'_>,
        redirect: &Redirect<'_>,
        files: Files<'_>,
    ) -> Result<()> {
        let notes = [self.source, &self.destination.note].map(|note| note.path().clone());

        // To a query's `FROM`, a merge is a move onto the other note.
        let merge = Move {
            from: &notes[0],
            to: &notes[1],
            before: files.before,
            after: files.after,
            is_secret: files.is_secret,
        };
        let renamed = match self.part {
            Part::Whole => renamed_path(draft, &merge, redirect),
            _ => {
                let old_names = redirect.names_that_left();
                for name in &old_names {
                    let shown = format!("{}#{name}", self.source);
                    remark_on_settings(draft, Name::Part(self.source.path(), name), &shown);
                }
                Renamed::Heading(Heading {
                    links: redirect,
                    old_names,
                })
            }
        };

        let job = follow::Job {
            renamed,
            targets: &notes,
            also: notes.clone().map(|note| (note, Parts::Queries)).into(),
            off_limits: self.off_limits,
        };
        job.plan(draft).map(drop)
    }

    fn files_after(&self, draft: &Draft<'_>) -> Resolver {
        let mut files = draft.overlay().resolver();
        if self.part == Part::Whole {
            files.remove(self.source.path());
        }
        files
    }
}

fn note_text<'a>(note: &'a Writable, text: &'a str) -> NoteText<'a> {
    NoteText {
        path: note.path(),
        text,
    }
}

fn rewritten(note: &Writable, old: &str, new: String) -> Rewritten {
    Rewritten {
        path: note.path().clone(),
        old: Text::new(old.to_owned()),
        new,
    }
}
