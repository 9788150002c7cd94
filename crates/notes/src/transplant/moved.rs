//! One move, worked out as far as it can be before any link is rewritten.

use super::cut::{Cut, Part, Reach};
use super::fit::{Fitting, Suffixes};
use super::landing::Landing;
use crate::edit::section;
use crate::headings::candidates;
use crate::parse::Note;
use crate::{Result, bail};

/// A note as it is before the move.
#[derive(Clone, Copy)]
pub struct NoteText<'a> {
    /// Its path in the vault.
    pub path: &'a str,
    /// Its whole text.
    pub text: &'a str,
}

/// A part of one note on its way into another, or to another place in the same.
pub struct Transplant<'a> {
    pub(super) source: NoteText<'a>,
    pub(super) target: NoteText<'a>,
    pub(super) reach: Reach,
    /// Its piece has been fitted to the target.
    pub(super) cut: Cut,
    pub(super) id_suffixes: Suffixes,
    pub(super) label_suffixes: Suffixes,
    /// The text that the piece goes into.
    pub(super) host: String,
    /// How many headings were added to the target, just above the piece.
    pub(super) added_headings: usize,
    pub(super) landing: Landing,
    /// The host with the piece in it.
    pub(super) joined: String,
    pub(super) remarks: Vec<String>,
}

impl<'a> Transplant<'a> {
    /// Moves `part` to the end of `target`, or of its section `heading`, which is made if need be.
    pub fn new(
        source: NoteText<'a>,
        part: Part<'_>,
        target: NoteText<'a>,
        heading: Option<&str>,
    ) -> Result<Transplant<'a>> {
        let reach = if source.path == target.path {
            Reach::SameNote
        } else {
            Reach::OtherNote
        };
        if reach == Reach::SameNote && part == Part::Whole {
            bail!(Invalid, "a note cannot be merged into itself; name another");
        }

        let mut cut = Cut::new(source.text, part, reach)?;
        let mut host = match reach {
            Reach::SameNote => cut.rest.clone(),
            Reach::OtherNote => target.text.to_owned(),
        };

        let mut remarks = Vec::new();
        let mut added_headings = 0;
        if let Some(name) = heading
            && !has_heading(&host, name)
        {
            if has_heading(target.text, name) {
                bail!(
                    Invalid,
                    "a section cannot move into itself; name another heading"
                );
            }
            host = section::ensure(&host, name)?;
            added_headings = 1;
            remarks.push(format!(
                "{} had no heading {name:?}, so it was added",
                target.path
            ));
        }
        let landing = Landing::find(&host, heading, cut.shape)?;

        let mut fitting = Fitting::new(cut.piece, &host);
        let label_suffixes = match reach {
            Reach::SameNote => Suffixes::new(),
            Reach::OtherNote => fitting.rename_labels(),
        };
        let id_suffixes = fitting.rename_ids();
        if let Some(level) = landing.parent_level {
            fitting.nest_under(level)?;
        }
        fitting.number_headings(landing.headings_above);
        remarks.extend(fitting.remark());
        cut.piece = fitting.piece;

        Ok(Transplant {
            joined: landing.join(&host, &cut.piece)?,
            source,
            target,
            reach,
            cut,
            id_suffixes,
            label_suffixes,
            host,
            added_headings,
            landing,
            remarks,
        })
    }

    /// What is left of the source, with its links as they were.
    pub fn source_before_relinking(&self) -> &str {
        &self.cut.rest
    }

    /// The target with the part in it, and its links as they were.
    pub fn target_before_relinking(&self) -> &str {
        &self.joined
    }
}

fn has_heading(text: &str, name: &str) -> bool {
    !candidates(text, &Note::parse(text), name).is_empty()
}
