//! Operations with all that they do, for the owner to judge.

use std::collections::{HashMap, HashSet};

use notes::Result;
use notes::path::VaultPath;
use protocol::Version;
use protocol::settings::{Move, PathList};

use super::journal::Journal;
use super::parts::PlanPart;
use super::record::Record;
use super::texts::TextCache;
use super::view::{History, HistoryEntry};
use super::waiting::WaitingChange;
use crate::op_id::OpId;
use crate::plan::{Arrival, FileChange, Plan, Step};

/// What an operation does to the files.
pub struct ChangeSet {
    plan: Plan,
    parts: Vec<FileGroup>,
    file_count: usize,
    texts: TextCache,
    /// The texts that it would leave, if it is only a dry run.
    unsaved_texts: HashMap<Version, String>,
    /// Known only while it waits.
    arrivals: Vec<Arrival>,
}

/// Files that are approved or undone together.
pub struct FileGroup {
    /// The file or folder that the others follow.
    pub lead: VaultPath,
    /// Where that moves.
    pub destination: Option<VaultPath>,
    /// How many other files change with it.
    pub followers: usize,
    /// Every path that comes, goes or changes.
    pub paths: Vec<VaultPath>,
}

/// An operation with its changes.
pub struct OperationDetails {
    /// The operation, and what has become of it.
    pub entry: HistoryEntry,
    /// What it does.
    pub changes: ChangeSet,
    /// The file and the target of each link that it would break. Known only while it waits.
    pub broken_links: Vec<(String, String)>,
    /// The new paths of what it moves away from a `--review` flag, which cannot follow. Known only
    /// while it waits.
    pub leaves_review: Vec<String>,
}

impl ChangeSet {
    fn new(record: &Record, journal: &Journal) -> ChangeSet {
        let folder = journal.texts().folder.clone();
        ChangeSet {
            plan: record.plan(),
            parts: groups_of(record),
            file_count: record.operation.file_count(),
            unsaved_texts: HashMap::new(),
            texts: TextCache { folder },
            arrivals: Vec::new(),
        }
    }

    /// The changes of a plan that is only a dry run. `texts` are those that its edits would leave.
    pub(crate) fn of_unapplied(
        record: &Record,
        journal: &Journal,
        texts: Vec<String>,
    ) -> ChangeSet {
        let by_version = texts.into_iter().map(|text| (Version::of(&text), text));
        ChangeSet {
            unsaved_texts: by_version.collect(),
            ..ChangeSet::new(record, journal)
        }
    }

    /// Like a unified diff, without context lines.
    pub fn diff(&self) -> String {
        self.plan.diff() + &String::from_iter(self.arrivals.iter().map(Arrival::diff))
    }

    /// File by file, with each move followed by its link updates.
    pub fn by_file(&self) -> Vec<FileChange> {
        let unsaved = |version: &Version| self.unsaved_texts.get(version).cloned();
        let mut files = self
            .plan
            .by_file(|version| unsaved(version).or_else(|| self.texts.get(version)));
        files.extend(self.arrivals.iter().map(Arrival::as_change));
        files
    }

    /// See [`Operation::file_count`](super::Operation::file_count).
    pub fn file_count(&self) -> usize {
        self.file_count
    }

    /// The parts that can be taken or left, each by itself.
    pub fn parts(&self) -> &[FileGroup] {
        &self.parts
    }

    /// The bytes of the file at `path`, if it is made or trashed.
    pub fn content_of(&self, path: &str) -> Option<&[u8]> {
        self.plan.steps().iter().find_map(|step| match step {
            Step::Create { content, .. } | Step::Trash { content, .. } => {
                (step.path().as_str() == path).then_some(&*content.0)
            }
            _ => None,
        })
    }
}

fn groups_of(record: &Record) -> Vec<FileGroup> {
    let steps: Vec<&Step> = record.steps().collect();
    let group = |part: PlanPart| {
        let own = || part.steps.iter().map(|index| steps[*index]);
        let lead = own().find(|step| step.is_move()).or(own().next())?;
        let followers = own()
            .map(Step::path)
            .filter(|path| !lead.paths().contains(path));

        Some(FileGroup {
            lead: lead.path().clone(),
            destination: lead.paths().get(1).copied().cloned(),
            followers: HashSet::<&VaultPath>::from_iter(followers).len(),
            paths: part.files.clone(),
        })
    };
    record.parts().into_iter().filter_map(group).collect()
}

impl Journal {
    /// The plans that wait, oldest first.
    pub fn waiting_in_detail(&self) -> Vec<OperationDetails> {
        let mut all = Vec::new();
        for change in self.waiting().into_iter().rev() {
            all.push(OperationDetails {
                entry: change.entry(),
                leaves_review: leaving_review(&change),
                changes: ChangeSet {
                    arrivals: change.terms.arrivals,
                    ..ChangeSet::new(&change.record, self)
                },
                broken_links: change
                    .terms
                    .breaks
                    .into_iter()
                    .map(|it| (it.0, it.1))
                    .collect(),
            });
        }
        all
    }
}

fn leaving_review(change: &WaitingChange) -> Vec<String> {
    let flags = &change.terms.limits.review;
    let changed = &change.record.operation.changed;

    let mut followed = flags.clone();
    for step in change.record.steps() {
        if let Step::Move { from, to, .. } = step {
            let is_folder = changed.binary_search(from).is_err();
            followed = Move::new(from, to, is_folder, None::<&str>).applied_to(&followed, "");
        }
    }

    let covered = PathList::new(flags, "");
    followed.retain(|path| !flags.contains(path) && !covered.covers(path));
    followed
}

impl History<'_> {
    /// One operation, with its changes.
    pub fn in_detail(&self, op: &OpId) -> Result<OperationDetails> {
        let (entry, record) = self.entry_with_record(op)?;
        Ok(OperationDetails {
            entry,
            changes: ChangeSet::new(&record, self.journal),
            broken_links: Vec::new(),
            leaves_review: Vec::new(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::changes::tests::{move_note, set_text};
    use crate::fixture::Fixture;
    use crate::{ChangeKind, DiffPassage};

    const FILES: [(&str, &str); 4] = [
        ("A.md", "a\n"),
        ("B.md", "b\n"),
        (
            "In.md",
            "---\nup: \"[[A]]\"\n---\n- x\n\t- [[A#Top|お茶]]\r\n",
        ),
        ("Other.md", "See [[B]].\n"),
    ];

    fn kinds(changes: &ChangeSet) -> Vec<String> {
        let describe = |change: &FileChange| match change.kind {
            ChangeKind::Move(_) => format!("Move {}", change.path),
            ref kind => format!("{kind:?} {}", change.path),
        };
        changes.by_file().iter().map(describe).collect()
    }

    #[test]
    fn link_updates_follow_their_move_in_an_undo_too() {
        let vault = Fixture::new(&FILES);
        let moved = vault.write(|draft| move_note(draft, "A", "Sub/C"));
        let op = moved.unwrap().op.unwrap();

        let reader = vault.reader();
        let history = vault.vault.history(&reader);
        let done = history.in_detail(&op).unwrap().changes;
        let undone = crate::changes::dry_run(&history, |draft| {
            crate::changes::undo(draft, &history, Some(&op))
        });

        assert_eq!(kinds(&done), ["Move A.md", "LinkUpdate In.md"]);
        assert_eq!(
            kinds(&undone.unwrap().changes),
            ["Move Sub/C.md", "LinkUpdate In.md"]
        );
    }

    #[test]
    fn no_other_edit_passes_for_a_link_update() {
        let vault = Fixture::new(&FILES);
        let reader = vault.reader();
        let history = vault.vault.history(&reader);

        for text in [
            "See [[In]].\n",
            "See [[B|b]].\n",
            "Saw [[B]].\n",
            "See [[B]]!\n",
        ] {
            let dry_run = crate::changes::dry_run(&history, |draft| {
                move_note(draft, "A", "C")?;
                set_text(draft, "Other", text)
            });
            assert_eq!(
                kinds(&dry_run.unwrap().changes),
                ["Move A.md", "LinkUpdate In.md", "Edit Other.md"]
            );
        }
    }

    #[test]
    fn an_edit_comes_with_the_lines_around_it() {
        let vault = Fixture::new(&[("N.md", "# Tea\r\na\r\nb\r\nc\r\n# End")]);
        let edited =
            vault.write(|draft| set_text(draft, "N", "# Tea\r\na\r\nx\r\ny\r\nc\r\n# End"));
        let op = edited.unwrap().op.unwrap();

        let reader = vault.reader();
        let detailed = vault.vault.history(&reader).in_detail(&op).unwrap();
        let DiffPassage::Text(passage) = &detailed.changes.by_file()[0].passages[0] else {
            panic!("a note is text");
        };
        assert_eq!(passage.above.as_deref(), Some("a"));
        assert_eq!(passage.below.as_deref(), Some("c"));
        assert_eq!(passage.heading.as_deref(), Some("Tea"));
    }
}
