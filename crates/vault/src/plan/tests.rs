use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Content, DiffPassage, Edit, FileFingerprint, Plan, Step, Via, hunk};
use crate::fixture::{assert_refused, path};

fn edit(name: &str, old: &str, new: &str) -> Step {
    Step::Edit {
        edit: Edit::new(&path(name), old, new),
        via: Via::Whole,
    }
}

fn create(name: &str, bytes: &[u8]) -> Step {
    Step::Create {
        path: path(name),
        content: Content(bytes.into()),
        via: Via::Whole,
    }
}

fn move_to(from: &str, to: &str) -> Step {
    Step::Move {
        from: path(from),
        to: path(to),
        file: FileFingerprint::default(),
    }
}

fn sample() -> Plan {
    Plan::from_iter([
        edit(
            "A.md",
            "one\ntwo\nthree\nfour\n",
            "zero\nzero\none\ntwo\n3\nfour\n",
        ),
        move_to("A.md", "B.md"),
        create("p.png", &[0xff]),
        create("N.md", b"new\n"),
    ])
}

#[test]
fn the_inverse_runs_backwards_with_the_lines_of_the_old_text() {
    assert_snapshot!(sample().inverse().diff(), @r"
    --- N.md
    +++ /dev/null
    -new
    --- p.png
    +++ /dev/null
    (binary)
    rename from B.md
    rename to A.md
    --- A.md
    +++ A.md
    @@ line 1 @@
    -zero
    -zero
    @@ line 3 @@
    -3
    +three
    ");
}

#[test]
fn lines_that_end_in_cr_alone_are_shown_as_lines() {
    let plan = Plan::from_iter([edit("A.md", "a\rb\rc\rd\r", "x\ry\ra\rb\rC\rd\r")]);

    assert_eq!(
        plan.inverse().diff(),
        "--- A.md\n+++ A.md\n@@ line 1 @@\n-x\n-y\n@@ line 3 @@\n-C\n+c\n"
    );
}

#[test]
fn a_stored_plan_reads_back_the_same() {
    let stored = serde_json::to_string(&sample().into_batches()).unwrap();
    let read: Vec<Vec<Step>> = serde_json::from_str(&stored).unwrap();

    assert_eq!(
        Plan::from_iter(read.into_iter().flatten()).diff(),
        sample().diff()
    );
    assert!(
        stored.contains(r#"{"step":"create","path":"p.png","content":{"base64":"/w=="}}"#),
        "{stored}"
    );
}

#[test]
fn a_stored_plan_cannot_name_a_path_outside_the_notes() {
    let step = r#"{"step":"create","path":"../x","content":{"text":""}}"#;
    assert!(serde_json::from_str::<Step>(step).is_err());
}

#[test]
fn a_batch_holds_different_files_and_a_move_stands_alone() {
    let plan = Plan::from_iter([
        create("A.md", b""),
        create("B.md", b""),
        edit("a.md", "", "x"),
        create("B.md", b""),
        move_to("C.md", "D.md"),
        create("E", b""),
        create("E/F.md", b""),
    ]);

    let sizes: Vec<usize> = plan.into_batches().iter().map(Vec::len).collect();
    assert_eq!(sizes, [2, 2, 1, 1, 1]);
}

#[test]
fn an_edit_applies_only_to_the_version_that_it_was_made_for() {
    let edit = Edit::new(&path("A.md"), "a\nb\n", "a\nc\n");

    assert_refused(edit.apply(Some(b"x\nb\n")), "conflict");
    assert_refused(edit.apply(None), "conflict");

    let damaged = Edit {
        hunks: hunk::between("a\nb\n", "a\nd\n"),
        ..edit
    };
    assert_refused(damaged.apply(Some(b"a\nb\n")), "internal");
}

#[test]
fn many_changed_lines_between_repeated_ones_are_a_hunk_each() {
    let log = |word: &str| {
        (0..20_000)
            .map(|line| format!("{word} {line}\n\nfiller\n"))
            .collect::<String>()
    };
    let (old, new) = (log("old"), format!("top\n{}end", log("new")));
    let edit = Edit::new(&path("A.md"), &old, &new);

    assert_eq!(edit.hunks.len(), 20_001);
    assert!(edit.apply(Some(old.as_bytes())).unwrap() == new);
}

#[test]
fn an_edit_in_a_very_long_line_keeps_little_of_it() {
    let side = "語".repeat(5000);
    let hunks = hunk::between(&format!("{side}a{side}"), &format!("{side}b{side}"));

    assert_eq!(hunks[0].old, format!("{0}a{0}", "語".repeat(133)));
}

#[test]
fn an_edits_base_is_found_again_only_where_its_version_proves_it() {
    let base = "Mon\n- [x] run\nTue";
    let edit = Edit::new(&path("A.md"), base, "Mon\n- [ ] run\nTue");

    for current in [
        "Mon\n- [x] run\nTue\n- [x] run\n",
        "Sun\n- [x] run\nMon\n- [x] run\nTue\r\nWed",
    ] {
        assert_eq!(edit.base_within(current), Some(base));
    }
    assert_eq!(edit.base_within("Wed\n- [x] run\nTue"), None);
}

#[test]
fn a_file_that_comes_or_goes_is_shown_from_its_first_line() {
    let made = Plan::from_iter([create("N.md", b"new\n")]);

    for (plan, old, new) in [(made.inverse(), "new\n", ""), (made, "", "new\n")] {
        let files = plan.by_file(|_| None);
        let [DiffPassage::Text(shown)] = &files[0].passages[..] else {
            panic!("a note is one passage of text");
        };
        assert_eq!((shown.line, &*shown.old, &*shown.new), (1, old, new));
    }
}

fn text() -> impl Strategy<Value = String> {
    let piece = prop::sample::select(vec![
        "a", "b", "語", "諸", "\n", "\r\n", "\r", "\u{feff}", "line\n",
    ]);
    prop::collection::vec(piece, 0..30).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn an_edit_and_its_inverse_keep_every_byte(old in text(), new in text()) {
        let edit = Edit::new(&path("A.md"), &old, &new);
        prop_assert_eq!(&edit.apply(Some(old.as_bytes())).unwrap(), &new);
        prop_assert_eq!(edit.inverse().apply(Some(new.as_bytes())).unwrap(), old);
    }
}
