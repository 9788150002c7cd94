//! Replacing text in one file, or in the prose of many notes.

use notes::edit::body::{self, Occurrences};
use notes::edit::edits_in_clean_form;
use notes::edit::prose::{self, Replaced};
use notes::path;
use notes::text::cuts_word;
use notes::{Result, Span, bail, error};
use parking_lot::Mutex;
use query::Budget;
use query::js::{EditTemplate, Regex};
use query::meter::Meter;
use rayon::prelude::*;
use search::{Case, grep_regex};

use super::edit::edit;
use super::follow::{OffLimits, follow_headings};
use super::many::{NewText, edit_all};
use super::match_counts::{MatchCounts, remark_on_parts_of_words};
use super::selection::{Selection, with_remarks};
use crate::draft::{Draft, FileText};
use crate::policy::Writable;

const RENAME_FIRST: &str = "that link is to a heading which changes, so narrow `where`, \
                            or first rename the heading with edit_section and `force`";

/// What to find, and what to put in its place.
pub struct Replacement<'a> {
    old: &'a str,
    new: &'a str,
    /// `None` if `old` and `new` are literal text.
    regex: Option<RegexEdit<'a>>,
}

/// A regular expression, and the replacement that was checked against its groups.
struct RegexEdit<'a> {
    regex: Regex,
    template: EditTemplate<'a>,
}

impl<'a> Replacement<'a> {
    /// Of exact text.
    pub fn literal(old: &'a str, new: &'a str) -> Result<Replacement<'a>> {
        if old.is_empty() {
            bail!(Invalid, "`old` is empty; give the exact text to replace");
        }
        Ok(Replacement {
            old,
            new,
            regex: None,
        })
    }

    /// A replacement by regular expression. `new` can refer to groups as `$1`.
    pub fn regex(old: &'a str, new: &'a str) -> Result<Replacement<'a>> {
        let regex = grep_regex(&path::nfc(old), Case::Exact)?;
        let template = EditTemplate::parse(new, &regex)?;
        let regex = RegexEdit { regex, template };
        for sample in ["", "a"] {
            matches_of(&regex, sample, &Budget::unlimited())?;
        }
        Ok(Replacement {
            old,
            new,
            regex: Some(regex),
        })
    }

    fn in_prose(&self, FileText { path, text }: &FileText, budget: &Budget) -> Result<Replaced> {
        match &self.regex {
            Some(regex) => Ok(prose::replace_matches(
                path,
                text,
                matches_of(regex, text, budget)?,
            )),
            None => prose::replace(path, text, self.old, self.new),
        }
    }
}

fn matches_of(
    RegexEdit { regex, template }: &RegexEdit<'_>,
    text: &str,
    budget: &Budget,
) -> Result<Vec<(Span, String)>> {
    edits_in_clean_form(text, |clean| {
        let matches = regex.replacements(clean, template, &Meter::new(budget))?;
        if matches.last().is_some_and(|(span, _)| span.is_empty()) {
            bail!(
                Invalid,
                "the regular expression can match empty text; make it need a character, as + does"
            );
        }
        Ok(matches)
    })
}

/// Replaces matches anywhere in `file`, or only those that start on `line`.
pub fn replace_in(
    draft: &mut Draft<'_>,
    file: &Writable,
    replacement: &Replacement<'_>,
    which: Occurrences,
    line: Option<usize>,
) -> Result<()> {
    let Replacement { old, new, regex } = replacement;
    let line = line
        .map(|line| draft.line_as_read(file, line))
        .transpose()?;
    let reader = draft.reader;

    let mut in_words = 0;
    edit(draft, file, |text| {
        let matches = match regex {
            Some(regex) => matches_of(regex, text, reader.budget())?,
            None => body::literal_matches(text, old, new, which)?,
        };
        if matches.is_empty() {
            bail!(
                NotFound,
                "the regular expression matches nothing in the note; try it with search_content"
            );
        }
        // Whoever names one place has seen it, and a regular expression says where words end.
        if which == Occurrences::All && line.is_none() && regex.is_none() {
            in_words = matches
                .iter()
                .filter(|(span, _)| cuts_word(text, span))
                .count();
        }
        body::replace_matches(text, matches, which, line)
    })?;

    remark_on_parts_of_words(draft, in_words, [file.path()]);
    Ok(())
}

/// Replaces every match in the prose of the selected notes. Links to changed headings follow.
pub fn replace_where(
    draft: &mut Draft<'_>,
    selection: &Selection,
    replacement: &Replacement<'_>,
) -> Result<()> {
    let Replacement { old, new, regex } = replacement;
    let reader = draft.reader;

    let in_prose = |note: &FileText| replacement.in_prose(note, reader.budget());
    let notes = selection.notes(draft, &|note| {
        in_prose(note).is_ok_and(|it| it.replaced > 0)
    })?;

    let counts = Mutex::new(MatchCounts::default());
    let edited = edit_all(draft, notes, |note| {
        let done = in_prose(note)?;
        counts.lock().add(&note.path, &done);
        Ok(NewText::whole(done.text))
    })?;

    edited.check_not_all_failed()?;
    edited.remark_on_failed(draft);
    let counts = counts.into_inner();
    counts.remark_on_replaced(draft, &edited.written);
    if regex.is_none() {
        counts.remark_on_words(draft, &edited.written);
    }
    counts.remark_on_left(draft, new);

    if edited.written.is_empty() && old != new {
        let advice = match near_miss(draft, selection, old)? {
            _ if counts.has_left() => String::new(),
            Some(place) => format!(", but in {place}; copy it from there"),
            _ if regex.is_some() => "; try it with search_content".to_owned(),
            _ => "; copy it exactly from search_content".to_owned(),
        };
        let cause = error!(NotFound, "`old` is not in the prose of those notes{advice}");
        return Err(with_remarks(draft, cause));
    }

    follow_headings(draft, &edited.written, OffLimits::Refuse(RENAME_FIRST))
}

/// The first note that has `old` with other quotes or spaces, and the place in it.
fn near_miss(draft: &mut Draft<'_>, selection: &Selection, old: &str) -> Result<Option<String>> {
    let notes = selection.notes(draft, &|_| false)?;
    Ok(notes.par_iter().find_map_first(|note| {
        let place = body::describe_near_miss(&note.text, old)?;
        Some(format!("{}, {place}", note.path))
    }))
}
