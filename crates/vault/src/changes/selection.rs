//! The notes that a `where` picks.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use notes::path::{self, Kind, VaultPath};
use notes::summary::Summary;
use notes::text::{counted, examples, listing};
use notes::{Error, Result, bail, error};
use rayon::prelude::*;
use search::{Digest, FileId, Filter, Source, WantedPath};

use crate::draft::{Draft, FileText};
use crate::index::Entry;

const EVERY_NOTE: &str = "*";

/// Whether the edit would change a note. The caller need not hear of others that are left out.
type WouldChange<'a> = &'a (dyn Fn(&FileText) -> bool + Sync);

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

/// A query for notes to change. It is never corrected or relaxed, and never picks a hidden note.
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
        if query.trim_matches('"').is_empty() {
            bail!(
                Invalid,
                "`where` is empty; give a search query, or * for every note"
            );
        }

        // A query that cannot run is refused before any work is done.
        Filter::parse(query)?;
        let query = Some(query.to_owned());
        Ok(Selection { query })
    }

    pub(super) fn is_every_note(&self) -> bool {
        self.query.is_none()
    }

    /// The notes as the plan has left them so far, in order of path. There is at least one.
    ///
    /// Templates are left out unless `path:` asks for them, since a change would overwrite their
    /// expressions, and then spread to every note that is made from them.
    pub(super) fn notes(
        &self,
        draft: &mut Draft<'_>,
        would_change: WouldChange<'_>,
    ) -> Result<Vec<FileText>> {
        let filter = self.filter(draft)?;
        let notes = picked_notes(draft, filter.as_ref(), would_change)?;

        let wanted_paths = filter.as_ref().map(Filter::wanted_paths);
        let notes = without_templates(
            draft,
            notes,
            &wanted_paths.unwrap_or_default(),
            would_change,
        )?;
        at_least_one(draft, notes)
    }

    /// As [`Selection::notes`], for a change that templates must share, such as a renamed key.
    pub(super) fn notes_and_templates(&self, draft: &mut Draft<'_>) -> Result<Vec<FileText>> {
        let filter = self.filter(draft)?;
        let notes = picked_notes(draft, filter.as_ref(), &|_| true)?;
        at_least_one(draft, notes)
    }

    fn filter(&self, draft: &Draft<'_>) -> Result<Option<Filter>> {
        let Some(query) = &self.query else {
            return Ok(None);
        };

        let mut filter = Filter::parse(query)?;
        filter.consult(draft.overlay().on_disk().words());
        Ok(Some(filter))
    }
}

fn at_least_one(draft: &Draft<'_>, notes: Vec<FileText>) -> Result<Vec<FileText>> {
    if notes.is_empty() {
        let cause = error!(
            NotFound,
            "no note matches `where`; it takes whole words, names and values with their accents, \
             so write them out, or use a /regex/"
        );
        return Err(with_remarks(draft, cause));
    }
    Ok(notes)
}

/// Adds the draft's remarks to an error. They would be lost otherwise, and may name the note that
/// the caller meant.
pub(super) fn with_remarks(draft: &Draft<'_>, mut cause: Error) -> Error {
    let mut remarks = draft.outcome.remarks.clone();
    remarks.dedup();
    for remark in remarks {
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
fn picked_notes(
    draft: &mut Draft<'_>,
    filter: Option<&Filter>,
    would_change: WouldChange<'_>,
) -> Result<Vec<FileText>> {
    if draft.expects_version() {
        bail!(
            Invalid,
            "many notes have no one version; leave out `if_version`, or give `path`"
        );
    }
    let is_note = |kind| kind == Kind::Note;
    let Some(filter) = filter else {
        return visible_texts(draft, is_note, |_| Ok(true));
    };

    let budget = draft.reader.budget();
    let candidates = visible_texts(draft, is_note, |entry| filter.picks(entry, budget))?;

    let if_match = |note: FileText| {
        budget.check()?;
        let is_match = filter.picks(&Current::new(&note), budget)?;
        Ok(is_match.then_some(note))
    };
    let judged = candidates.into_par_iter().map(if_match);
    let notes = judged
        .filter_map(Result::transpose)
        .collect::<Result<_>>()?;

    without_excluded(draft, notes, would_change)
}

fn without_templates(
    draft: &mut Draft<'_>,
    notes: Vec<FileText>,
    wanted_paths: &[WantedPath<'_>],
    would_change: WouldChange<'_>,
) -> Result<Vec<FileText>> {
    let folders = draft.reader.parts.config.template_folders()?;
    let folder_of = |file: &str| {
        let key = path::key(file);
        folders.iter().find(|folder| path::is_within(&key, folder))
    };
    if !notes.iter().any(|note| folder_of(&note.path).is_some()) {
        return Ok(notes);
    }

    // `path:Books` means the folder `Books` if there is one, and only otherwise `Templates/Books.md`.
    let means_only_templates = |wanted: &WantedPath<'_>| {
        let is_other = |file: &str| {
            wanted.matches(file)
                && folder_of(file).is_none()
                && !draft.reader.policy.is_hidden(file)
        };
        !draft.untouched().any(|entry| is_other(&entry.path))
            && !draft.overlay().planned().any(|file| is_other(file))
    };
    let wanted_paths: Vec<_> = wanted_paths
        .iter()
        .map(|it| (it, means_only_templates(it)))
        .collect();

    let is_meant = |note: &FileText| {
        folder_of(&note.path).is_none_or(|folder| {
            wanted_paths.iter().any(|&(wanted, means_only_templates)| {
                wanted.matches(&note.path) && (means_only_templates || wanted.spells_out(folder))
            })
        })
    };
    let (meant, mut templates): (Vec<_>, Vec<_>) = notes.into_iter().partition(is_meant);
    templates.retain(|note| meant.is_empty() || would_change(note));

    if !templates.is_empty() {
        draft.remark(format!(
            "left out {}: {}; to change templates, name their folder with path: in `where`",
            counted(templates.len(), "template"),
            examples(templates.iter().map(|note| &note.path))
        ));
    }
    Ok(meant)
}

/// A search shows no excluded file, so the caller cannot have seen that these match.
fn without_excluded(
    draft: &mut Draft<'_>,
    notes: Vec<FileText>,
    would_change: WouldChange<'_>,
) -> Result<Vec<FileText>> {
    let setting = draft.reader.parts.config.excluded()?;
    let (mut excluded, included): (Vec<_>, Vec<_>) = notes
        .into_iter()
        .partition(|note| setting.covers(&note.path));
    excluded.retain(|note| included.is_empty() || would_change(note));

    if !excluded.is_empty() {
        draft.remark(format!(
            "Obsidian's settings exclude these from searches, so only `path` or where=* reaches them: {}",
            listing(excluded.iter().map(|note| &note.path))
        ));
    }
    Ok(included)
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
        Some(self.note.text.to_string())
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;
    use crate::fixture::{Fixture, assert_refused};

    type Pick = fn(&Selection, &mut Draft<'_>) -> Result<Vec<FileText>>;

    fn notes(selection: &Selection, draft: &mut Draft<'_>) -> Result<Vec<FileText>> {
        selection.notes(draft, &|_| true)
    }

    /// The paths, and whether a remark names templates.
    fn picked(query: &str, pick: Pick) -> Result<(String, bool)> {
        let vault = Fixture::new(&[
            (".obsidian/templates.json", r#"{"folder": "meta/Forms/"}"#),
            (
                ".obsidian/plugins/templater-obsidian/data.json",
                r#"{"templates_folder": "Scripts"}"#,
            ),
            ("Books/A.md", "#x"),
            ("Meta/B.md", ""),
            ("Meta/Forms/Books.md", "#x"),
            ("Scripts/Call.md", "#x"),
        ]);

        let paths = RefCell::new(Vec::new());
        let outcome = vault.preview(|draft| {
            let notes = pick(&Selection::parse(query)?, draft)?;
            paths.replace(notes.iter().map(|note| note.path.to_string()).collect());
            Ok(())
        })?;
        let is_told = outcome.remarks.iter().any(|it| it.contains("template"));
        Ok((paths.take().join(" "), is_told))
    }

    #[test]
    fn templates_are_left_out_unless_a_path_names_them() {
        for (query, paths, is_told) in [
            ("*", "Books/A.md Meta/B.md", true),
            ("tag:x", "Books/A.md", true),
            ("path:Meta", "Meta/B.md", true),
            ("path:Books", "Books/A.md", true),
            ("tag:x -path:Scripts", "Books/A.md", true),
            ("path:Forms", "Meta/Forms/Books.md", false),
            ("path:Forms/Books", "Meta/Forms/Books.md", false),
            ("path:Call.md", "Scripts/Call.md", false),
            ("path:/^scr/", "Scripts/Call.md", false),
            ("tag:x OR path:Scripts", "Books/A.md Scripts/Call.md", true),
        ] {
            let got = picked(query, notes).unwrap();
            assert_eq!(got, (paths.to_owned(), is_told), "{query}");
        }
    }

    #[test]
    fn a_query_that_picks_only_templates_says_so() {
        let outcome = picked("file:Call", notes);
        assert!(
            outcome
                .clone()
                .unwrap_err()
                .message
                .contains("Scripts/Call.md")
        );
        assert_refused(outcome, "not_found: no note matches");
    }

    #[test]
    fn a_change_that_templates_must_share_reaches_them() {
        let (paths, _) = picked("tag:x", Selection::notes_and_templates).unwrap();
        assert_eq!(paths, "Books/A.md Meta/Forms/Books.md Scripts/Call.md");
    }
}
