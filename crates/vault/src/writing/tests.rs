//! A failure, and a crash, at every step of a plan on disk. `tests/faults.test.mjs` does the same
//! through the plugin.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use notes::{Result, error};
use query::Budget;

use super::apply::apply;
use crate::changes::tests::{move_note, new_note, set_text};
use crate::changes::{Force, append, delete};
use crate::fixture::{Fixture, assert_refused, reader_of};
use crate::plan::{Edit, Step, Via};
use crate::store::{Applied, DiskStore, Failure, SideEffect, Store};
use crate::{Author, Draft, HistoryFilter, Limits};

/// How many steps [`long_plan`] has.
const STEPS: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    FullDisk,
    CrashBefore,
    CrashAfter,
    /// As Obsidian fails on a full disk: with only the start of the new text written.
    Tear,
    StateFolderRemoved,
    Unmounted,
}

struct Faulty<'a> {
    vault: &'a Fixture,
    disk: DiskStore<'a>,
    fault: Fault,
    steps_left: AtomicUsize,
}

impl Store for Faulty<'_> {
    fn apply(&self, step: &Step) -> Applied {
        if self.steps_left.fetch_sub(1, Relaxed) != 0 {
            return self.disk.apply(step);
        }

        match self.fault {
            Fault::FullDisk => Err(error!(Internal, "the disk is full").into()),
            Fault::Tear => Err(self.tear(step)),
            Fault::StateFolderRemoved => {
                fs::remove_dir_all(self.vault.state_dir()).unwrap();
                self.disk.apply(step)
            }
            Fault::Unmounted => {
                let root = self.vault.vault.root();
                fs::rename(root, root.with_file_name("away")).unwrap();
                fs::create_dir(root).unwrap();
                Err(error!(Internal, "the disk has gone").into())
            }
            Fault::CrashBefore => panic!("killed"),
            Fault::CrashAfter => self.disk.apply(step).map(|()| panic!("killed")),
        }
    }
}

impl Faulty<'_> {
    fn tear(&self, step: &Step) -> Failure {
        let old = self.vault.text(step.path());
        let inside_a_character = &old.as_bytes()[..4];
        fs::write(self.vault.file(step.path()), inside_a_character).unwrap();

        let torn = Step::Edit {
            edit: Edit::cut_short(step.path(), &old, inside_a_character),
            via: Via::Whole,
        };
        Failure {
            cause: error!(Internal, "the disk is full"),
            effect: SideEffect::Torn(Box::new(torn)),
        }
    }
}

fn vault() -> Fixture {
    Fixture::new(&[
        ("T.md", "[[T]]"),
        ("A.md", "[[T]]\n"),
        ("B.md", "![[T]]"),
        ("Gone.md", "g"),
    ])
}

fn long_plan(draft: &mut Draft<'_>) -> Result<()> {
    move_note(draft, "T", "new/deep/U")?;
    delete(draft, "Gone", Force::Off)?;
    new_note(draft, "T", "again")?;
    append(draft, "A", "more")
}

/// Applies a plan with a fault at `step`, and tells whether it went through.
fn run(vault: &Fixture, fault: Fault, step: usize, plan: fn(&mut Draft<'_>) -> Result<()>) -> bool {
    let reader = vault.reader();
    let mut draft = Draft::new(&reader).unwrap();
    plan(&mut draft).unwrap();

    let store = Faulty {
        vault,
        disk: DiskStore::new(&reader.parts.files),
        fault,
        steps_left: step.into(),
    };
    let attempt = || {
        apply(
            &reader,
            vault.vault.journal(),
            &store,
            &Author::default(),
            draft.finish().unwrap(),
        )
        .is_ok()
    };
    catch_unwind(AssertUnwindSafe(attempt)).unwrap_or(false)
}

/// The diffs in the history, once a new server has started.
fn log_after_restart(vault: &Fixture) -> Vec<String> {
    let server = vault.other_server(Limits::default());
    let reader = reader_of(&server);
    let history = server.history(&reader);

    let operations = history.operations(&HistoryFilter::default()).unwrap();
    operations
        .iter()
        .map(|operation| history.with_diff(operation.operation.id(), None).unwrap().1)
        .collect()
}

#[test]
fn a_plan_is_whole_or_absent() {
    let undisturbed = vault();
    assert!(run(&undisturbed, Fault::FullDisk, STEPS, long_plan));

    for fault in [
        Fault::FullDisk,
        Fault::CrashBefore,
        Fault::CrashAfter,
        Fault::StateFolderRemoved,
    ] {
        for step in 0..STEPS {
            let vault = vault();
            assert!(!run(&vault, fault, step, long_plan));
            let log = log_after_restart(&vault);

            let is_whole = step == STEPS - 1 && fault == Fault::CrashAfter;
            let expected = if is_whole {
                undisturbed.changes()
            } else {
                String::new()
            };
            assert_eq!(vault.changes(), expected, "{fault:?} at {step}");
            assert_eq!(log.len(), usize::from(is_whole), "{fault:?} at {step}");
        }
    }
}

#[test]
fn a_plan_is_rolled_back_once_the_disk_that_went_in_mid_write_is_back() {
    for step in 0..STEPS {
        let vault = vault();
        assert!(!run(&vault, Fault::Unmounted, step, long_plan));

        let root = vault.vault.root();
        fs::remove_dir(root).unwrap();
        fs::rename(root.with_file_name("away"), root).unwrap();

        assert_eq!(log_after_restart(&vault), Vec::<String>::new());
        assert_eq!(vault.changes(), "", "at {step}");
    }
}

#[test]
fn the_lock_holds_when_its_file_is_removed() {
    let vault = vault();
    let writer = |budget: &Budget| vault.vault.writer(Author::default(), budget);
    let _holder = writer(&Budget::unlimited()).unwrap();
    _ = fs::remove_file(vault.file(".my-bridge.lock"));

    let impatient = Budget::unlimited();
    impatient.cancel();
    assert_refused(writer(&impatient), "conflict: the call was cancelled");
}

#[test]
fn recovery_keeps_edits_made_since_the_crash() {
    let vault = vault();
    run(&vault, Fault::CrashAfter, 3, long_plan);
    vault.put("A.md", "[[U]]\ntyped since\n");
    vault.put("B.md", "all new");

    log_after_restart(&vault);
    assert_eq!(
        vault.changes(),
        "A.md: \"[[T]]\\ntyped since\\n\"\nB.md: \"all new\"\n"
    );
}

#[test]
fn recovery_leaves_the_same_edit_when_the_user_made_it() {
    let vault = Fixture::new(&[("A.md", "- [ ] tea\n")]);
    run(&vault, Fault::CrashBefore, 0, |draft| {
        set_text(draft, "A", "- [x] tea\n")
    });
    vault.put("A.md", "- [x] tea\nmore\n");

    log_after_restart(&vault);
    assert_eq!(vault.text("A.md"), "- [x] tea\nmore\n");
}

#[test]
fn lines_that_recovery_cannot_put_back_stay_in_the_history() {
    let vault = Fixture::new(&[("A.md", "one\nprecious\ntwo\n"), ("B.md", "")]);
    run(&vault, Fault::CrashAfter, 0, |draft| {
        set_text(draft, "A", "one\ntwo\n")?;
        append(draft, "B", "precious")
    });
    vault.put("A.md", "typed since\n");

    assert_eq!(
        log_after_restart(&vault),
        ["--- A.md\n+++ A.md\n@@ line 2 @@\n-precious\n"]
    );
    assert_eq!(vault.changes(), "A.md: \"typed since\\n\"\n");
}

#[test]
fn a_server_that_may_not_write_does_not_clear_up() {
    let vault = vault();
    run(&vault, Fault::CrashAfter, 3, long_plan);
    let halfway = vault.changes();

    reader_of(&vault.other_server(Limits {
        no_writes: true,
        ..Limits::default()
    }));
    assert_eq!(vault.changes(), halfway);
}

#[test]
fn a_change_between_plan_and_apply_leads_to_a_fresh_plan() {
    let vault = vault();
    let plans = AtomicUsize::new(0);
    let plan = |draft: &mut Draft<'_>| {
        append(draft, "A", "mine")?;
        if plans.fetch_add(1, Relaxed) == 0 {
            vault.put("A.md", "synced\n");
        }
        Ok(())
    };

    vault.write(plan).unwrap();
    assert_eq!(vault.text("A.md"), "synced\nmine");
}

#[test]
fn a_file_that_never_stops_changing_is_a_conflict() {
    let vault = vault();
    let plans = AtomicUsize::new(0);
    let plan = |draft: &mut Draft<'_>| {
        append(draft, "A", "mine")?;
        vault.put("A.md", &plans.fetch_add(1, Relaxed).to_string());
        Ok(())
    };

    assert_refused(vault.write(plan), "conflict");
    assert_eq!(vault.text("A.md"), "3");
}

#[test]
fn a_call_that_waits_for_the_lock_can_be_cancelled() {
    let vault = vault();
    let _holder = vault
        .vault
        .writer(Author::default(), &Budget::unlimited())
        .unwrap();
    let budget = Budget::unlimited();
    budget.cancel();

    assert_refused(
        vault.vault.writer(Author::default(), &budget),
        "conflict: the call was cancelled",
    );
}

#[test]
fn a_crashed_move_is_finished_if_its_old_name_has_come_back() {
    let vault = Fixture::new(&[
        ("old/T.md", "t"),
        ("A.md", "[[old/T]]"),
        ("B.md", "[[old/T]]"),
    ]);
    run(&vault, Fault::CrashAfter, 1, |draft| {
        move_note(draft, "old", "new")
    });
    vault.put("old/Arrived.md", "synced");

    assert_eq!(log_after_restart(&vault).len(), 1);
    insta::assert_snapshot!(vault.changes(), @r#"
    old/T.md is gone
    A.md: "[[new/T]]"
    B.md: "[[new/T]]"
    new/: ""
    new/T.md: "t"
    old/Arrived.md: "synced"
    "#);
}

#[test]
fn a_rollback_that_fails_midway_goes_on_where_it_stopped() {
    let vault = Fixture::new(&[
        (
            "A.md", "a
",
        ),
        ("N.md", "same"),
    ]);
    let plan: fn(&mut Draft<'_>) -> Result<()> = |draft| {
        new_note(draft, "First", "")?;
        set_text(
            draft, "A", "b
",
        )?;
        delete(draft, "N", Force::Off)?;
        new_note(draft, "N", "same")?;
        set_text(
            draft, "A", "c
",
        )?;
        set_text(
            draft, "A", "d
",
        )
    };
    run(&vault, Fault::CrashBefore, 5, plan);

    // Nothing can be trashed, so the rollback stops at each note that the plan made.
    fs::rename(vault.file(".trash"), vault.file(".kept")).unwrap();
    fs::write(vault.file(".trash"), "").unwrap();
    log_after_restart(&vault);
    assert!(vault.vault.journal().has_pending());
    fs::remove_file(vault.file(".trash")).unwrap();
    fs::rename(vault.file(".kept"), vault.file(".trash")).unwrap();

    assert_eq!(log_after_restart(&vault), Vec::<String>::new());
    assert_eq!(vault.changes(), "");
}

#[test]
fn a_note_that_obsidian_wrote_only_in_part_gets_its_old_text_back() {
    let vault = Fixture::new(&[(
        "N.md",
        "十年分の日記
",
    )]);

    assert!(!run(&vault, Fault::Tear, 0, |draft| set_text(
        draft,
        "N",
        "十年分の日記です
"
    )));
    assert_eq!(vault.changes(), "");
}

#[test]
fn an_append_waits_for_an_editor_that_saves_in_place() {
    let vault = Fixture::new(&[("N.md", "")]);
    let writer = vault
        .vault
        .writer(Author::default(), &Budget::unlimited())
        .unwrap();

    let mut editor = fs::File::create(vault.file("N.md")).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            std::thread::sleep(std::time::Duration::from_millis(40));
            std::io::Write::write_all(
                &mut editor,
                b"ten years
",
            )
            .unwrap();
        });
        writer.write(|draft| append(draft, "N", "more")).unwrap();
    });
    assert_eq!(
        vault.text("N.md"),
        "ten years
more"
    );
}
