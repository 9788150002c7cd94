//! Operations with all that they do, for the owner to judge.

use notes::Result;
use protocol::settings::{Move, PathList};

use super::journal::Journal;
use super::texts::Texts;
use super::view::{History, Logged};
use super::waiting::Held;
use crate::draft::{Draft, Outcome};
use crate::op_id::OpId;
use crate::plan::{Arrival, FileChange, Plan, Step};

/// What an operation does to the files.
pub struct Changes {
    plan: Plan,
    texts: Texts,
    /// Known only while it waits.
    arrivals: Vec<Arrival>,
}

/// An operation with its changes.
pub struct Detailed {
    /// The operation, and what has become of it.
    pub logged: Logged,
    /// What it does.
    pub changes: Changes,
    /// How many links it would break. Known only while it waits.
    pub links_broken: usize,
    /// The new paths of what it moves away from a `--review` flag, which cannot follow. Known only
    /// while it waits.
    pub leaves_review: Vec<String>,
}

/// What one of the owner's own writes would do.
pub struct Forecast {
    /// What the write would report.
    pub outcome: Outcome,
    /// What it would do.
    pub changes: Changes,
}

impl Changes {
    fn new(plan: Plan, journal: &Journal) -> Changes {
        let folder = journal.texts().folder.clone();
        Changes {
            plan,
            texts: Texts { folder },
            arrivals: Vec::new(),
        }
    }

    /// Like a unified diff, without context lines.
    pub fn diff(&self) -> String {
        self.plan.diff() + &String::from_iter(self.arrivals.iter().map(Arrival::diff))
    }

    /// File by file, with each move followed by its link updates.
    pub fn by_file(&self) -> Vec<FileChange> {
        let mut files = self.plan.by_file(|version| self.texts.get(version));
        files.extend(self.arrivals.iter().map(Arrival::as_change));
        files
    }
}

impl Journal {
    /// The plans that wait, oldest first.
    pub fn waiting_in_detail(&self) -> Vec<Detailed> {
        let mut all = Vec::new();
        for held in self.waiting().into_iter().rev() {
            all.push(Detailed {
                logged: held.logged(),
                leaves_review: leaving_review(&held),
                changes: Changes {
                    arrivals: held.terms.arrivals,
                    ..Changes::new(held.record.plan(), self)
                },
                links_broken: held.terms.breaks.len(),
            });
        }
        all
    }
}

fn leaving_review(held: &Held) -> Vec<String> {
    let flags = &held.terms.limits.review;
    let changed = &held.record.operation.changed;

    let mut followed = flags.clone();
    for step in held.record.steps() {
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
    pub fn in_detail(&self, op: &OpId) -> Result<Detailed> {
        let (logged, record) = self.logged_record(op)?;
        Ok(Detailed {
            logged,
            changes: Changes::new(record.plan(), self.journal),
            links_broken: 0,
            leaves_review: Vec::new(),
        })
    }

    /// A dry run for the owner, whose writes build on nothing that waits.
    pub fn forecast(&self, plan: impl Fn(&mut Draft<'_>) -> Result<()>) -> Result<Forecast> {
        self.reader.app.renew_and_save_typing()?;
        let mut draft = Draft::new(self.reader)?;
        plan(&mut draft)?;

        let proposal = draft.finish()?;
        Ok(Forecast {
            outcome: proposal.outcome,
            changes: Changes::new(proposal.plan, self.journal),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::changes::tests::{move_note, set_text};
    use crate::fixture::Fixture;
    use crate::{ChangeKind, Passage};

    const FILES: [(&str, &str); 4] = [
        ("A.md", "a\n"),
        ("B.md", "b\n"),
        (
            "In.md",
            "---\nup: \"[[A]]\"\n---\n- x\n\t- [[A#Top|お茶]]\r\n",
        ),
        ("Other.md", "See [[B]].\n"),
    ];

    fn kinds(changes: &Changes) -> Vec<String> {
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
        let undone = history.forecast(|draft| crate::changes::undo(draft, &history, Some(&op)));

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
            let forecast = history.forecast(|draft| {
                move_note(draft, "A", "C")?;
                set_text(draft, "Other", text)
            });
            assert_eq!(
                kinds(&forecast.unwrap().changes),
                ["Move A.md", "LinkUpdate In.md", "Edit Other.md"]
            );
        }
    }

    #[test]
    fn an_edit_comes_with_the_lines_around_it() {
        let vault = Fixture::new(&[("N.md", "a\r\nb\r\nc\r\n")]);
        let edited = vault.write(|draft| set_text(draft, "N", "a\r\nx\r\ny\r\nc\r\n"));
        let op = edited.unwrap().op.unwrap();

        let reader = vault.reader();
        let detailed = vault.vault.history(&reader).in_detail(&op).unwrap();
        let Passage::Text(passage) = &detailed.changes.by_file()[0].passages[0] else {
            panic!("a note is text");
        };
        assert_eq!(passage.above.as_deref(), Some("a"));
        assert_eq!(passage.below.as_deref(), Some("c"));
    }
}
