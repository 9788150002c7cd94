//! The notes that a `where` picks.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use notes::path::{Kind, VaultPath};
use notes::summary::Summary;
use notes::text::listing;
use notes::{Error, Result, bail, error};
use query::search::{Digest, FileId, Mode, Options, Search, Source, check_length};
use rayon::prelude::*;

use crate::draft::{Draft, FileText};
use crate::index::Entry;

const EVERY_NOTE: &str = "*";

/// What a change is for.
pub enum Scope<'a> {
    /// The file of this name.
    One(&'a str),
    /// The notes that a query picks.
    Many(Selection),
}

impl<'a> Scope<'a> {
    /// From a tool's `path` and `where`, of which it needs just one.
    pub fn new(path: Option<&'a str>, query: Option<&str>) -> Result<Scope<'a>> {
        match (path, query) {
            (Some(path), None) => Ok(Scope::One(path)),
            (None, Some(query)) => Ok(Scope::Many(Selection::parse(query)?)),
            (Some(_), Some(_)) => {
                bail!(Invalid, "both `path` and `where` are given; leave one out")
            }
            (None, None) => bail!(
                Invalid,
                "`path` is missing; give it, or `where` for many notes"
            ),
        }
    }
}

/// A query for notes to change. It is never mended or relaxed, and never picks a hidden note.
pub struct Selection {
    /// `None` picks every note.
    query: Option<String>,
}

impl Selection {
    /// Reads Obsidian's search syntax, or `*`.
    pub fn parse(query: &str) -> Result<Selection> {
        let query = query.trim();
        if query == EVERY_NOTE {
            return Ok(Selection { query: None });
        }
        // To a search, every note has the empty phrase.
        if query.trim_matches('"').is_empty() {
            bail!(
                Invalid,
                "`where` is empty; give a search query, or * for every note"
            );
        }

        check_length(query)?;
        let query = Some(query.to_owned());
        Ok(Selection { query })
    }

    pub(super) fn is_every_note(&self) -> bool {
        self.query.is_none()
    }

    /// As [`Selection::notes`], for a change that templates must share, such as a renamed key.
    pub(super) fn notes_and_templates(&self, draft: &mut Draft<'_>) -> Result<Vec<FileText>> {
        self.notes(draft)
    }

    /// The notes as the plan has left them so far, in order of path. There is at least one.
    pub(super) fn notes(&self, draft: &mut Draft<'_>) -> Result<Vec<FileText>> {
        if draft.expects_version() {
            bail!(
                Invalid,
                "many notes have no one version; leave out `if_version`, or give `path`"
            );
        }

        let notes = match &self.query {
            Some(query) => matching_notes(draft, query)?,
            None => visible_texts(draft, |kind| kind == Kind::Note, |_| Ok(true))?,
        };
        if notes.is_empty() {
            let cause = error!(
                NotFound,
                "no note matches `where`; try it in search_notes with match=all"
            );
            return Err(with_remarks(draft, cause));
        }
        Ok(notes)
    }
}

/// A refusal has no remarks, yet they may name the very note that the caller meant.
pub(super) fn with_remarks(draft: &Draft<'_>, mut cause: Error) -> Error {
    for remark in &draft.outcome.remarks {
        cause.message += &format!(" ({remark})");
    }
    cause
}

/// The visible files of some kinds. `may_match` can rule out those that the index knows well.
pub(super) fn visible_texts(
    draft: &mut Draft<'_>,
    has_kind: fn(Kind) -> bool,
    may_match: impl Fn(&Entry) -> Result<bool> + Sync,
) -> Result<Vec<FileText>> {
    let reader = draft.reader;
    let is_visible = |path: &VaultPath| !reader.policy.is_hidden(path);
    let candidate = |entry: &Entry| {
        reader.budget().check()?;
        let is_wanted = has_kind(entry.kind)
            && is_visible(&entry.path)
            && (may_match(entry)? || draft.is_in_doubt(entry));
        Ok(is_wanted.then(|| entry.path.clone()))
    };

    let on_disk = draft
        .untouched()
        .map(candidate)
        .filter_map(Result::transpose);
    let mut paths: BTreeSet<VaultPath> = on_disk.collect::<Result<_>>()?;
    let planned = draft.overlay().planned();
    let planned = planned.filter(|path| has_kind(path.kind()) && is_visible(path));
    paths.extend(planned.cloned());

    draft.remark_on_unlisted();
    draft.texts_of(paths)
}

/// The index only narrows the choice. Each note is judged by the text that would be changed.
fn matching_notes(draft: &mut Draft<'_>, query: &str) -> Result<Vec<FileText>> {
    let options = Options {
        mode: Mode::All,
        ..Options::default()
    };
    let mut search = Search::new(query, options)?;
    search.consult(draft.overlay().on_disk().words());

    let candidates = visible_texts(
        draft,
        |kind| kind == Kind::Note,
        |entry| matches(&search, entry),
    )?;

    let budget = draft.reader.budget();
    let if_match = |note: FileText| {
        budget.check()?;
        let is_match = matches(&search, &Current::new(&note))?;
        Ok(is_match.then_some(note))
    };
    let judged = candidates.into_par_iter().map(if_match);
    let notes = judged
        .filter_map(Result::transpose)
        .collect::<Result<_>>()?;

    without_excluded(draft, notes)
}

/// A search shows no excluded file, so the caller cannot have seen that these match.
fn without_excluded(draft: &mut Draft<'_>, notes: Vec<FileText>) -> Result<Vec<FileText>> {
    let setting = draft.reader.parts.config.excluded()?;
    let (excluded, included): (Vec<_>, Vec<_>) = notes
        .into_iter()
        .partition(|note| setting.covers(&note.path));

    if !excluded.is_empty() {
        draft.remark(format!(
            "Obsidian's settings exclude these from searches, so only `path` or where=* reaches them: {}",
            listing(excluded.iter().map(|note| &note.path))
        ));
    }
    Ok(included)
}

fn matches(search: &Search, note: &impl Source) -> Result<bool> {
    let mut tally = search.tally();
    search.try_visit(&mut tally, 0, note)?;
    Ok(!tally.is_empty())
}

/// A note to search that is not in the index.
struct Current<'a> {
    note: &'a FileText,
    digest: OnceCell<Digest>,
    summary: OnceCell<Summary>,
}

impl<'a> Current<'a> {
    fn new(note: &'a FileText) -> Current<'a> {
        Current {
            note,
            digest: OnceCell::new(),
            summary: OnceCell::new(),
        }
    }
}

impl Source for Current<'_> {
    fn path(&self) -> &str {
        &self.note.path
    }

    fn id(&self) -> Option<FileId> {
        None
    }

    fn digest(&self) -> Option<&Digest> {
        self.digest.get()
    }

    fn keep_digest(&self, folded: &str) -> &Digest {
        self.digest
            .get_or_init(|| Digest::new(&self.note.path, folded, |_| false))
    }

    fn summary(&self) -> &Summary {
        self.summary
            .get_or_init(|| Summary::new(&self.note.path, &self.note.text))
    }

    fn prose(&self) -> Option<String> {
        Some(self.note.text.clone())
    }
}
