//! Telling the caller what a replacement in many notes did with its matches.

use std::collections::BTreeMap;

use notes::edit::prose::{Left, Replaced};
use notes::links::Link;
use notes::path::VaultPath;
use notes::text::{counted, examples};

use super::many::Rewritten;
use crate::draft::Draft;

/// A number of matches for each note that has any.
type ByNote = BTreeMap<VaultPath, usize>;

#[derive(Default)]
pub(super) struct MatchCounts {
    replaced: ByNote,
    in_words: ByNote,
    left: BTreeMap<Left, ByNote>,
}

impl MatchCounts {
    pub fn add(&mut self, note: &VaultPath, done: &Replaced) {
        let add_to = |counts: &mut ByNote, count: usize| {
            if count > 0 {
                *counts.entry(note.clone()).or_default() += count;
            }
        };

        add_to(&mut self.replaced, done.replaced);
        add_to(&mut self.in_words, done.in_words);
        for &cause in &done.left {
            add_to(self.left.entry(cause).or_default(), 1);
        }
    }

    pub fn has_left(&self) -> bool {
        !self.left.is_empty()
    }

    /// Only the `written` notes count, since another may have refused its new text.
    pub fn remark_on_replaced(&self, draft: &mut Draft<'_>, written: &[Rewritten]) {
        let (count, notes) = among(&self.replaced, written);
        if count > 0 {
            let (matches, notes) = (counted(count, "match"), counted(notes.len(), "note"));
            draft.remark(format!("replaced {matches} in {notes}"));
        }
    }

    pub fn remark_on_words(&self, draft: &mut Draft<'_>, written: &[Rewritten]) {
        let (count, notes) = among(&self.in_words, written);
        remark_on_parts_of_words(draft, count, notes);
    }

    pub fn remark_on_left(&self, draft: &mut Draft<'_>, new: &str) {
        let makes_links = Link::parse_whole(new).is_some();

        for (&cause, notes) in &self.left {
            let matches = counted(notes.values().sum(), "match");
            draft.remark(match cause {
                // These need no further step, so their notes are of no interest.
                Left::Link if makes_links => format!("left {matches} in existing links"),
                _ => format!(
                    "left {matches} {}: {}",
                    describe(cause),
                    examples(notes.keys())
                ),
            });
        }
    }
}

/// Literal text also matches a part of a word, which the caller may not have meant.
pub(super) fn remark_on_parts_of_words<'a>(
    draft: &mut Draft<'_>,
    count: usize,
    notes: impl IntoIterator<Item = &'a VaultPath>,
) {
    if count > 0 {
        draft.remark(format!(
            r"replaced {} inside longer words: {}; for whole words only, use `regex` with \b",
            counted(count, "match"),
            examples(notes)
        ));
    }
}

/// The sum for the `written` notes, and those of them that add to it.
fn among<'a>(counts: &ByNote, written: &'a [Rewritten]) -> (usize, Vec<&'a VaultPath>) {
    let paths = written.iter().map(|note| &note.path);
    let notes: Vec<_> = paths.filter(|&path| counts.contains_key(path)).collect();
    (
        notes.iter().filter_map(|&path| counts.get(path)).sum(),
        notes,
    )
}

fn describe(cause: Left) -> &'static str {
    match cause {
        Left::Properties => "in properties",
        Left::Code => "in code, maths or HTML",
        Left::Link => "in links",
        Left::Address => "in web or mail addresses",
        Left::Tag => "in tags",
        Left::Syntax => "in fields, ids, variables or other syntax",
        Left::PartOfWord => "inside longer words",
        Left::OwnNote => "that would link a note to itself",
    }
}
