//! Merging two notes, and moving a section, a block or a task, so that every link follows.

mod destination;
#[cfg(test)]
mod generated;
#[cfg(test)]
mod tests;

use notes::links::{Move, Resolver};
use notes::text::{Text, line_ending, with_line_ending};
use notes::transplant::{Files, NoteText, Part, Redirect, Transplant};
use notes::{Result, bail};
use protocol::Switch;
use rayon::prelude::*;

use super::find::{find_note, require_note};
use super::followers::{self, MovedPlace};
use super::headings::follow_headings;
use super::mend::{Force, Mended, Rewritten, guarded_links, write_mended};
use super::rename::{Links, Rename, remark_on_settings};
use super::source::Source;
use crate::draft::{Draft, FileText};
use crate::plan::Via;
use crate::policy::Writable;
use destination::Destination;

/// Appends the note `from` to the existing note `to`, unites their properties, and trashes it.
pub fn merge(draft: &mut Draft<'_>, request: &Rename<'_>) -> Result<()> {
    draft.reader.policy.check_switch(Switch::Delete)?;
    let Source::File(source) = Source::find(draft, request.from)? else {
        bail!(
            Invalid,
            "{} is a folder; give the path of one note",
            request.from
        );
    };
    require_note(source.path())?;

    let before = draft.overlay().resolver();
    let destination = Destination {
        note: find_note(draft, request.to)?,
        heading: None,
    };
    remark_on_settings(draft, source.path());

    let job = Job {
        source: &source,
        part: Part::Whole,
        destination,
        before,
        links: request.links,
        force: request.force,
    };
    job.plan(draft)
}

/// Moves `part` of a note to the end of `to`, which is `Note` or `Note#Heading`. A note or a
/// heading that is missing is made.
pub fn move_part(
    draft: &mut Draft<'_>,
    note: &Writable,
    part: Part<'_>,
    to: &str,
    force: Force,
) -> Result<()> {
    let before = draft.overlay().resolver();
    let job = Job {
        source: note,
        part,
        destination: Destination::find(draft, note, to)?,
        before,
        links: Links::Update,
        force,
    };
    job.plan(draft)
}

/// A merge or a move, with its notes found.
struct Job<'a> {
    source: &'a Writable,
    part: Part<'a>,
    destination: Destination,
    /// The vault's files before the destination was made, since a new name can capture links.
    before: Resolver,
    links: Links,
    force: Force,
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
            before: &self.before,
            after: &self.files_after(draft),
            is_secret: &|path| policy.is_hidden(path),
        };
        let redirect = Redirect::new(&moved, files);
        let finished = redirect.finish()?;
        self.check_withheld(finished.withheld)?;
        let mended = self.mend_others(draft, &redirect)?;

        // The owner's code moves along, and takes the target's line endings.
        let as_in_target = with_line_ending(&old_source, line_ending(&finished.target));
        draft.trust_scripts(self.source.path(), &old_target.raw_of(&as_in_target));

        // The text is in its new place before it leaves the old.
        draft.replace(target, &old_target, &finished.target, Via::Whole)?;
        let mut written = vec![rewritten(target, moved.unmended_target(), finished.target)];
        if let Some(rest) = finished.source {
            draft.replace(self.source, &old_source, &rest, Via::Whole)?;
            written.push(rewritten(self.source, moved.unmended_source(), rest));
        }
        written.extend(write_mended(draft, mended, self.force)?);
        if self.part == Part::Whole {
            draft.trash(self.source)?;
        }

        draft.outcome.links_rewritten += finished.rewritten;
        draft.outcome.remarks.extend(finished.remarks);
        if self.links == Links::Leave {
            return Ok(());
        }

        // A heading can hold a link, and then changes with it.
        follow_headings(draft, &written, self.force)?;
        match self.part {
            Part::Whole => self.follow_in_queries(draft),
            _ => followers::remark_on_parts(draft, self.source.path()),
        }
    }

    /// To a query, a merge is a move onto the other note.
    fn follow_in_queries(&self, draft: &mut Draft<'_>) -> Result<()> {
        let policy = &draft.reader.policy;
        let moved = Move {
            from: self.source.path(),
            to: self.destination.note.path(),
            before: &self.before,
            after: &draft.overlay().resolver(),
            is_secret: &|path| policy.is_hidden(path),
        };

        followers::follow(draft, &MovedPlace::new(draft, &moved))?;
        Ok(())
    }

    fn files_after(&self, draft: &Draft<'_>) -> Resolver {
        let mut files = draft.overlay().resolver();
        if self.part == Part::Whole {
            files.remove(self.source.path());
        }
        files
    }

    fn check_withheld(&self, is_withheld: bool) -> Result<()> {
        if is_withheld && self.force == Force::Off {
            return Err(guarded_links());
        }
        Ok(())
    }

    /// The other files that link to either note, with those links mended.
    fn mend_others(&self, draft: &mut Draft<'_>, redirect: &Redirect<'_>) -> Result<Vec<Mended>> {
        if self.links == Links::Leave {
            return Ok(Vec::new());
        }

        let notes = [self.source, &self.destination.note].map(|note| note.path().clone());
        let mut linkers = draft.linkers(&notes)?;
        linkers.retain(|file| !notes.contains(&file.path));

        let policy = &draft.reader.policy;
        let mend = |file: FileText| {
            let relinked = redirect.relink(&file.path, &file.text);
            Mended::new(file, relinked, policy, self.force)
        };
        linkers.into_par_iter().map(mend).collect()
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
